"""The Python module, beside the command line."""

import contextlib
import datetime
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import linkloop
import networkx
import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

CLOCK = {"warmup": "5d", "step": "3d", "replicates": 2, "quiet": True}


def program(arguments):
    done = subprocess.run(
        [os.environ["LINKLOOP"], *arguments.split()], capture_output=True, text=True
    )
    return done.stderr


def common_neighbours(graph, audience, ids):
    contacts = (graph + graph.T).sign()
    for first in range(0, len(audience), 50):
        yield contacts[audience[first : first + 50]] @ graph


def rows_of(result, arm):
    return result.trace[result.trace.arm == arm].drop(columns="arm").reset_index(drop=True)


class Module(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        program("generate --events 3000 --out log.csv --groups groups.csv")

    def test_gives_the_numbers_of_the_command_line(self):
        program(
            "run --events log.csv --groups groups.csv --warmup 5d --step 3d --replicates 2 "
            "--top-k 3 --out cli"
        )
        events = pd.read_csv("log.csv")
        events["time"] = pd.to_datetime(events.time, unit="s", utc=True).dt.tz_convert("Asia/Tokyo")
        options = {**CLOCK, "step": datetime.timedelta(days=3), "top_k": 3}
        for frame in ("log.csv", events, events.set_index("time"), [events[:99], events[99:]]):
            result = linkloop.run(events=frame, groups=pd.read_csv("groups.csv"), **options)
            self.assertEqual(
                (result.folder / "trace.csv").read_text(), Path("cli/trace.csv").read_text()
            )
        stored = pd.read_csv("cli/trace.csv", parse_dates=["time"], float_precision="round_trip")
        assert_frame_equal(result.trace, stored, check_dtype=False, check_exact=True)
        assert_frame_equal(result.summary, pd.read_csv("cli/summary.csv"))
        assert_frame_equal(linkloop.load("cli").summary, result.summary)
        self.assertIn("links added", repr(result))
        self.assertRegex(result._repr_html_(), '^<iframe srcdoc="[^"<]+" title')

    def test_a_graph_keeps_its_ids_and_suits_networkx(self):
        ids = ["007", "7", "=1+1", "a,b", "1234567890123456789", "é"]
        events = pd.DataFrame(
            {"source": ids, "target": ids[1:] + ids[:1], "time": range(0, 60, 10)}
        )
        result = linkloop.run(events=events, predictors="random", accept=1, out="out", quiet=True)
        graph = networkx.from_pandas_edgelist(result.graph("random"), create_using=networkx.DiGraph)
        self.assertEqual(set(graph), set(ids))
        self.assertEqual(
            len(graph.edges), rows_of(result, "random").query("replicate == 0").links.iloc[-1]
        )
        self.assertEqual(list(result.communities().user), ids)
        self.assertEqual(list(linkloop.read_events(events, quiet=True).source), ids)
        linkloop.run(events="log.csv", out="out", overwrite=True, **CLOCK)
        self.assertRaisesRegex(linkloop.Error, "replaced", result.graph)
        self.assertEqual(result.trace.users.max(), 6)

    def test_a_predictor_gives_the_trace_of_the_built_in_one(self):
        def dense(graph, audience, ids):
            return ((graph + graph.T).sign()[audience] @ graph).toarray()

        for more in (
            {},
            {"cooldown": "6d", "exposure_cap": 3, "weak_ties": 0.5},
            {"placebo": "no_feedback"},
        ):
            result = linkloop.run(
                events="log.csv",
                predictors=["common-neighbors", common_neighbours, dense],
                accept=0.3,
                **CLOCK,
                **more,
            )
            for arm in ("common_neighbours", "dense"):
                assert_frame_equal(
                    rows_of(result, arm), rows_of(result, "common-neighbors"), check_exact=True
                )
        scores = linkloop.evaluate(
            events="log.csv",
            split="80%",
            predictors=["common-neighbors", common_neighbours],
            fill=True,
            quiet=True,
        ).set_index("predictor")
        self.assertTrue(scores.loc["common_neighbours"].equals(scores.loc["common-neighbors"]))

    def test_a_class_has_an_instance_for_each_replicate_and_may_give_candidates(self):
        rounds = []

        class Newest:
            def __init__(self):
                self.draws = []
                rounds.append(self.draws)

            def __call__(self, graph, audience, ids, rng):
                self.draws.append(rng.random())
                return [np.arange(len(ids))[::-1][:30] for _ in audience]

        result = linkloop.run(
            events="log.csv", predictors="new", using={"new": Newest}, keep_lists=True, **CLOCK
        )
        self.assertEqual([len(set(draws)) for draws in rounds], [result.trace.step.max()] * 2)
        newest = result.communities("new", step=0).user.iloc[-1]
        lists = result.recommendations("new", step=1)
        self.assertEqual(lists[lists["rank"] == 1].candidate.mode()[0], newest)

    def test_errors_are_those_of_the_command_line(self):
        with self.assertRaises(linkloop.Error) as caught:
            linkloop.run(events="log.csv", top_kk=3)
        self.assertEqual(
            f"linkloop: {caught.exception}\n", program("run --events log.csv --top-kk 3")
        )
        rounded = pd.DataFrame({"source": [1234567890123456789, None], "target": 5, "time": 1e9})
        self.assertRaisesRegex(linkloop.Error, "has been rounded", linkloop.run, events=rounded)
        for function, message in (
            (lambda graph, audience, ids: graph[audience[1:]], "rows for an audience"),
            (lambda graph, audience, ids: np.ones((len(audience), 2)), "columns"),
            (lambda graph, audience, ids: [[-1]] * len(audience), "a candidate is -1"),
            (lambda graph, audience, ids: np.full((len(audience), len(ids)), np.nan), "NaN"),
            (lambda graph, audience, ids: 1 / 0, 'the arm "mine" at step 1: ZeroDivisionError'),
        ):
            with self.assertRaisesRegex(linkloop.Error, message) as caught:
                linkloop.run(events="log.csv", predictors="mine", using={"mine": function}, **CLOCK)
        self.assertIsInstance(caught.exception.__cause__, ZeroDivisionError)

    def test_other_threads_run_and_ctrl_c_stops_at_a_checkpoint(self):
        def interrupt():
            while not Path("out/journals/arm-1-replicate-1.pb").exists():
                pass
            os.kill(os.getpid(), signal.SIGINT)

        options = {
            **CLOCK,
            "events": "log.csv",
            "predictors": "cbcf",
            "step": "4h",
            "replicates": 6,
        }
        threading.Thread(target=interrupt, daemon=True).start()
        self.assertRaises(KeyboardInterrupt, linkloop.run, out="out", **options)
        self.assertFalse(Path("out/trace.csv").exists())
        with self.assertWarnsRegex(UserWarning, "unfinished"):
            linkloop.load("out")
        assert_frame_equal(
            linkloop.run(out="out", resume=True, **options).trace, linkloop.run(**options).trace
        )

    def test_loading_the_module_starts_no_threads(self):
        code = "import os, linkloop; print(len(os.listdir('/proc/self/task')))"
        environment = {k: v for k, v in os.environ.items() if k != "OPENBLAS_NUM_THREADS"}
        limited = ["sh", "-c", 'ulimit -v 250000; ulimit -t 20; exec "$@"', "sh"]
        threads = subprocess.check_output([*limited, sys.executable, "-c", code], env=environment)
        self.assertEqual(int(threads), 1)

    def test_shards_of_a_sweep_merge(self):
        options = {
            **CLOCK,
            "events": "log.csv",
            "predictors": common_neighbours,
            "sweep": {"link_lifetime": ["9d", "forever"]},
        }
        for index in range(2):
            linkloop.run_shard(shard=f"{index}/2", out=f"part{index}", **options)
        result = linkloop.merge(["part0", "part1"], "out")
        assert_frame_equal(result.trace, linkloop.run(**options).trace)
        self.assertEqual(list(result.trace.study.unique()), result.studies)
        self.assertLess(*(len(result.graph(study=study)) for study in result.studies))


if __name__ == "__main__":
    unittest.main()
