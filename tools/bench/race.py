#!/usr/bin/env python3
"""Times `linkloop run` on a log, beside a peer if one is given.

The work is the control and one predictor, one replicate, on one thread. The figure is the CPU time
of the whole process, reading and writing included: the median of several runs.

The peer is a Python program that takes `LOG --step S --warmup S --predictors P --out FILE`, with
times in seconds, and prints `cpu_seconds=N`.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(command: list[str]) -> tuple[float, float]:
    """Returns the CPU seconds and peak megabytes of a command."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr is not None
    messages = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(messages)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def peer_seconds(args: argparse.Namespace, out: Path) -> float:
    # These variables hold OpenBLAS to an old kernel, which would flatter linkloop.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    command = [sys.executable, "-B", args.peer, args.log, f"--out={out}"]
    command += [f"--step={args.step}", f"--warmup={args.warmup}", f"--predictors={args.predictor}"]
    printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    return float(re.findall(rb"cpu_seconds=([\d.]+)", printed)[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("--step", type=int, required=True, help="seconds")
    parser.add_argument("--warmup", type=int, required=True, help="seconds")
    parser.add_argument("--predictor", default="adamic-adar")
    parser.add_argument("--peer", help="the peer's program")
    parser.add_argument("--linkloop", default="build/release/linkloop")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        command = [args.linkloop, "run", f"--events={args.log}", f"--out={scratch}", "--overwrite"]
        command += [f"--step={args.step}s", f"--warmup={args.warmup}s"]
        command += [f"--predictors={args.predictor}", "--replicates=1", "--threads=1"]
        times, peaks = zip(*(measure(command) for _ in range(args.runs)), strict=True)
        seconds = statistics.median(times)
        spread = f"{min(times):.2f} to {max(times):.2f}"
        print(f"linkloop: {seconds:.2f} s ({spread}), {max(peaks):.0f} MB", flush=True)
        if args.peer:
            peer = peer_seconds(args, Path(scratch) / "peer.csv")
            print(f"peer: {peer:.2f} s, {peer / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
