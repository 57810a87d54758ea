"""GEXF and GraphML exports, read back by NetworkX and compared with the CSV ones."""

import contextlib
import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import networkx

READERS = {
    "g.gexf": networkx.read_gexf,
    "g.GraphML": networkx.read_graphml,
    "g.gexf.gz": networkx.read_gexf,
}


def linkloop(arguments):
    subprocess.run([os.environ["LINKLOOP"], *arguments.split()], check=True, capture_output=True)


def rows(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class GraphXml(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def test_holds_what_the_tables_do(self):
        linkloop("generate --events 2000 --out log.csv --groups groups.csv")
        with open("log.csv", "a", encoding="utf-8") as log:
            log.write('"<b>&""x""",é 漢,1705000000,reply,\n')
        linkloop(
            "run --events log.csv --groups groups.csv --out run --predictors jaccard "
            "--replicates 1 --step 2d --onward 0.5 --reciprocate 0.5 --accept 0.3"
        )
        linkloop("export run --arm jaccard --graph graph.csv --communities communities.csv")
        links = {(row.pop("source"), row.pop("target")): row for row in rows("graph.csv")}
        communities = {row["user"]: int(row["community"]) for row in rows("communities.csv")}
        groups = {row["user"]: row["group"] for row in rows("groups.csv")}
        self.assertEqual(len({link["origin"] for link in links.values()}), 5)
        self.assertIn(('<b>&"x"', "é 漢"), links)
        for name, read in READERS.items():
            linkloop(f"export run --arm jaccard --graph {name}")
            graph = read(name)
            self.assertTrue(graph.is_directed())
            edges = graph.edges.items()
            found = {pair: {"origin": one["origin"], "time": one["time"]} for pair, one in edges}
            self.assertEqual(found, links)
            self.assertEqual(networkx.get_node_attributes(graph, "community"), communities)
            self.assertEqual(networkx.get_node_attributes(graph, "group"), groups)

    def test_escapes_ids_that_xml_cannot_hold(self):
        Path("log.csv").write_bytes(b"caf\xe9,caf\xe8,1600000000\na\x01,b,1600000001\n")
        linkloop("run --events log.csv --out run --predictors none")
        for name, read in READERS.items():
            linkloop(f"export run --graph {name}")
            self.assertEqual(set(read(name)), {r"caf\xe9", r"caf\xe8", r"a\x01", "b"})


if __name__ == "__main__":
    unittest.main()
