#!/usr/bin/env python3
"""Prints the tables of docs/performance.md.

Unless a table says otherwise, the work is the control and adamic-adar, one replicate, on one
thread, and a figure is the CPU time of the whole process. Run it with build/python/bin/python.
"""

import argparse
import gzip
import math
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import made_up
from timing import Cost, measure, print_table, seconds

Rows = Iterator[Sequence[object]]
DAY = 86400

# The file within the data folder, and the warm-up and step in seconds.
LOGS = {
    "Higgs": ("higgs/higgs-activity_time.txt.gz", DAY, 3600),
    "Sanremo": ("sanremo/Sanremo2016_final-activity.txt.gz", 3600, 600),
    "MathOverflow": ("mathoverflow/sx-mathoverflow.txt.gz", 90 * DAY, 14 * DAY),
    "CollegeMsg": ("collegemsg/CollegeMsg.txt.gz", 14 * DAY, 2 * DAY),
}
PREDICTORS = """random popularity common-neighbors jaccard adamic-adar local-path katz global-lhn
matrix-forest pagerank salsa user-knn item-knn implicit-mf""".split()  # noqa: SIM905
WITHOUT_PEER = ["cbcf", "cbcf-plus", "splr", "factblr", "shortest-path"]
OPTIONS = [
    "",
    "--weak-ties 0.5 --long-tail 0.5 --diversity 0.5",
    "--exposure-cap 20 --cooldown 14d",
    "--placebo no_feedback",
    "--acceptance choice --contact-bias 0.5",
    "--onward 0.2 --reciprocate 0.2 --rewire 1",
    "--link-lifetime LIFETIME",
    "--audience all",
    "--distance-sources 4096",
    "--metrics all",
    "--keep-lists",
    "--checkpoint-every 0.1s",
]

PANDAS = """import sys, time, pandas
start = time.process_time()
rows = pandas.read_csv(sys.argv[1], sep=" ", header=None)
pandas.factorize(pandas.concat([rows[0], rows[1]]))
print(time.process_time() - start)"""
TABLE = """import sys, time, pandas
start = time.process_time()
pandas.read_csv(sys.argv[1], dtype=str)
print(time.process_time() - start)"""
JSON = """import sys, time, json
start = time.process_time()
for line in open(sys.argv[1]): json.loads(line)
print(time.process_time() - start)"""
MODULE = """import sys, time, pandas, scipy.sparse
sys.path.insert(0, sys.argv[1])
import linkloop
def own(graph, audience, ids):
    contacts = (graph + graph.T).sign()
    for first in range(0, len(audience), 1000):
        yield contacts[audience[first : first + 1000]] @ graph
path, warmup, step = sys.argv[2:]
frame = pandas.read_csv(path, sep=" ", header=None)
def timed(work):
    start = time.process_time()
    result = work()
    print(time.process_time() - start)
    return result
def run(events, predictor):
    result = linkloop.run(events=events, predictors=predictor, warmup=warmup + "s",
                          step=step + "s", replicates=1, threads=1, quiet=True)
    return result, result.trace
result, _ = timed(lambda: run(path, "adamic-adar"))
timed(lambda: run(frame, "adamic-adar"))
timed(lambda: run(path, own))
timed(lambda: run(path, "pagerank"))
timed(lambda: result.graph("adamic-adar"))
timed(lambda: linkloop.evaluate(events=path, split="80%", predictors="adamic-adar", threads=1,
                                quiet=True))"""


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.out = scratch / "run"

    def log(self, name: str) -> list[object]:
        file, warmup, step = LOGS[name]
        return ["--events", self.args.data / file, f"--warmup={warmup}s", f"--step={step}s"]

    def run(self, *options: object, runs: int = 1, stdin: str | None = None) -> Cost:
        usual = ["--predictors=adamic-adar", "--replicates=1", "--threads=1", "--overwrite"]
        return measure(
            self.args.linkloop, "run", "--out", self.out, *usual, *options, runs=runs, stdin=stdin
        )

    def generated(self, events: int) -> Path:
        """As source, target and time, with blanks between."""
        path = self.scratch / f"{events}.txt"
        if not path.exists():
            script = '"$0" generate --events $1 | tail -n +2 | cut -d, -f1-3 | tr , " " > "$2"'
            measure("sh", "-c", script, self.args.linkloop, events, path)
        return path

    def unpacked(self, name: str) -> Path:
        path = self.scratch / f"{name}.txt"
        path.write_bytes(gzip.decompress((self.args.data / LOGS[name][0]).read_bytes()))
        return path

    def race(self) -> Rows:
        """Log | Warm-up | Step | linkloop | Peer | Ratio"""
        logs = {name: (self.args.data / file, *clock) for name, (file, *clock) in LOGS.items()}
        logs["300,000 generated events"] = (self.generated(300_000), 3 * DAY, DAY // 4)
        ratios = []
        for name, (path, warmup, step) in logs.items():
            own = self.run("--events", path, f"--warmup={warmup}s", f"--step={step}s", runs=5)
            peer = measure(
                sys.executable,
                "-B",
                self.args.peers / "peer_loop.py",
                path,
                f"--warmup={warmup}",
                f"--step={step}",
                "--predictors=adamic-adar",
                "--out",
                self.scratch / "peer.csv",
            )
            cpu = float(re.findall(r"cpu_seconds=([\d.]+)", peer.output)[-1])
            ratios.append(cpu / own.cpu)
            yield [
                name,
                f"{warmup / 3600:g}h",
                f"{step / 60:g}m",
                own,
                seconds(cpu),
                f"{ratios[-1]:.0f}",
            ]
        yield [
            "Geometric mean of the first three",
            "",
            "",
            "",
            "",
            f"{math.prod(ratios[:3]) ** (1 / 3):.0f}",
        ]

    def predictors(self) -> Rows:
        """Predictor | Twitter | Peer | Ratio | Sanremo"""
        train, test = (self.args.data / "twitter2015" / name for name in ("train.txt", "test.txt"))
        for name in PREDICTORS + WITHOUT_PEER:
            own = measure(
                self.args.linkloop,
                "evaluate",
                "--train",
                train,
                "--test",
                test,
                "--metrics=precision",
                "--threads=1",
                "--predictors",
                "pagerank:dead_ends=anyone" if name == "pagerank" else name,  # As the peer's is.
                runs=3,
            )
            beside = ["", ""]
            if name in PREDICTORS:
                peer = measure(
                    "env",
                    "OPENBLAS_NUM_THREADS=1",
                    sys.executable,
                    "-B",
                    self.args.peers / "evaluate.py",
                    train,
                    test,
                    "--tolerance=1e-5",
                    "--predictors",
                    name,
                )
                cpu = float(re.findall(r"ranked in ([\d.]+)", peer.output)[-1])
                beside = [seconds(cpu), f"{cpu / own.cpu:.0f}"]
            yield [
                f"`{name}`",
                seconds(own.cpu),
                *beside,
                self.run(*self.log("Sanremo"), "--predictors", name),
            ]

    def options(self) -> Rows:
        """Flags | Higgs | MathOverflow"""
        for flags in OPTIONS:
            costs = [
                self.run(*self.log(name), *flags.replace("LIFETIME", lifetime).split())
                for name, lifetime in (("Higgs", "1d"), ("MathOverflow", "52w"))
            ]
            yield [f"`{flags.replace('LIFETIME', '1d` or `52w')}`" if flags else "none", *costs]

    def shapes(self) -> Rows:
        """Log | Time and memory"""
        for name, events, link in (
            ("Dense: a million events among 2,000 users", 1_000_000, made_up.dense),
            ("Half of 500,000 events at one hub, among 200,000 users", 500_000, made_up.hub),
            ("A hub that links back to its 20,000 followers", 100_000, made_up.hub_that_links_back),
        ):
            yield [
                name,
                self.run("--events", made_up.write_log(self.scratch / "shape", events, link)),
            ]
        yield ["Higgs in 8,640 steps", self.run(*self.log("Higgs"), "--step=1m")]
        measure(
            self.args.linkloop, "generate", "--events=150000", "--out", self.scratch / "text.csv"
        )
        yield [
            "`content` on 150,000 generated events, whose texts have few distinct words",
            self.run("--events", self.scratch / "text.csv", "--predictors=content"),
        ]
        yield [
            "CollegeMsg with exact distances",
            self.run(*self.log("CollegeMsg"), "--distance-sources=all"),
        ]

    def scale(self) -> Rows:
        """Events | Users | Time and memory"""
        for events in (10**6, 10**7, 10**8)[: 3 if self.args.huge else 2]:
            cost = self.run("--events", self.generated(events), "--warmup=3d", "--step=389m")
            yield [f"{events:,}", f"{events // 10:,}", cost]

    def threads(self) -> Rows:
        """Run | One thread | Two | Gain | Serial share"""
        for name, flags in (
            ("Higgs", "--predictors adamic-adar,popularity,random --replicates 5"),
            ("Sanremo", "--predictors pagerank"),
            ("Sanremo", "--predictors cbcf"),
            ("MathOverflow", "--predictors adamic-adar"),
        ):
            one, two = (
                self.run(*self.log(name), *flags.split(), "--threads", n, runs=3).wall
                for n in (1, 2)
            )
            yield [
                f"{name}, `{flags}`",
                seconds(one),
                seconds(two),
                f"{one / two:.2f}",
                f"{max(2 * two / one - 1, 0):.0%}",
            ]

    def reading(self) -> Rows:
        """File | `inspect` | Peer | Ratio"""
        for name, path, peer in (
            ("Higgs, unpacked", self.unpacked("Higgs"), PANDAS),
            ("A million generated events", self.generated(10**6), PANDAS),
            ("Ten million", self.generated(10**7), PANDAS),
            (
                "50,000 made-up v1.1 tweets",
                made_up.write_tweets(self.scratch / "json", 50_000),
                JSON,
            ),
            (
                "100,000 made-up tweets in twarc's CSV",
                made_up.write_tweet_table(self.scratch / "csv", 100_000),
                TABLE,
            ),
        ):
            own = measure(
                "taskset", "-c", 0, self.args.linkloop, "inspect", "--events", path, runs=3
            )
            cpu = min(float(measure(sys.executable, "-c", peer, path).output) for _ in range(3))
            yield [name, seconds(own.cpu), seconds(cpu), f"{cpu / own.cpu:.1f}"]

    def interfaces(self) -> Rows:
        """On Higgs | Time"""
        file, warmup, step = LOGS["Higgs"]
        measure(
            "sh",
            "-c",
            'sort -s -k3,3n "$0" > "$1"',
            self.unpacked("Higgs"),
            self.scratch / "sorted",
        )
        yield [
            "`run` on a stream",
            seconds(
                self.run(
                    *self.log("Higgs")[2:], "--events=-", stdin=str(self.scratch / "sorted"), runs=3
                ).cpu
            ),
        ]
        yield ["`run` on the file", seconds(self.run(*self.log("Higgs"), runs=3).cpu)]
        module = measure(
            self.args.python,
            "-B",
            "-c",
            MODULE,
            self.args.linkloop.parent / "python",
            self.args.data / file,
            warmup,
            step,
        )
        names = [
            "The same from Python, with `.trace`",
            "With a DataFrame",
            "With common neighbours in SciPy",
            "With `pagerank`",
            "`.graph()`",
            "`evaluate` from Python",
        ]
        yield from (
            [name, seconds(float(cpu))]
            for name, cpu in zip(names, module.output.split(), strict=True)
        )
        for form in ("csv", "gexf"):
            cost = measure(
                self.args.linkloop,
                "export",
                self.out,
                "--arm=adamic-adar",
                "--graph",
                self.scratch / f"graph.{form}",
            )
            yield [f"`export --graph` as `.{form}`", seconds(cost.cpu)]
        yield ["`report`", seconds(measure(self.args.linkloop, "report", self.out).cpu)]
        self.run(*self.log("Higgs"), "--step=10s")
        yield [
            "`report` on 51,840 steps",
            seconds(measure(self.args.linkloop, "report", self.out).cpu),
        ]
        yield [
            "`run` with `pagerank`",
            seconds(self.run(*self.log("Higgs"), "--predictors=pagerank").cpu),
        ]
        evaluate = [
            "evaluate",
            *self.log("Higgs")[:2],
            "--split=80%",
            "--predictors=adamic-adar",
            "--threads=1",
        ]
        yield ["`evaluate`", seconds(measure(self.args.linkloop, *evaluate).cpu)]


def main() -> None:
    tables = [
        "race",
        "predictors",
        "options",
        "shapes",
        "scale",
        "threads",
        "reading",
        "interfaces",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default="../shared/data", help="the real logs")
    parser.add_argument("--peers", type=Path, default="../shared/reference", help="their programs")
    parser.add_argument("--linkloop", type=Path, default="build/release/linkloop")
    parser.add_argument("--python", default="/usr/bin/python3", help="that of the module's build")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--huge", action="store_true", help="also a hundred million events")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for name in args.tables:
            rows = getattr(bench, name)
            print_table(rows.__doc__, rows())


if __name__ == "__main__":
    main()
