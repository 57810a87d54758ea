"""Measuring commands, and printing the figures as Markdown."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass

# These variables hold OpenBLAS to an old kernel, which would flatter linkloop.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{seconds(self.cpu)}, {self.megabytes:,.0f} MB"


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value < 10 else f"{value:.0f} s"


def measure_once(command: list[str], stdin: str | None) -> Cost:
    start = time.perf_counter()
    with open(stdin or os.devnull, "rb") as source:
        process = subprocess.Popen(
            command, env=ENVIRONMENT, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    assert process.stdout is not None
    output = process.stdout.read().decode()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    wall = time.perf_counter() - start
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output)


def measure(*command: object, runs: int = 1, stdin: str | None = None) -> Cost:
    """Of the whole process, as the median of the runs."""
    costs = [measure_once([str(word) for word in command], stdin) for _ in range(runs)]
    return Cost(
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.wall for cost in costs),
        max(cost.megabytes for cost in costs),
        costs[-1].output,
    )


def print_table(headings: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"| {headings} |\n" + "|---" * (headings.count("|") + 1) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
