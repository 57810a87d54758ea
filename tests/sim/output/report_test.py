"""report.html in headless Chromium."""

import collections
import contextlib
import csv
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1240,1000"""

# For each figure that is open: its words, and how many of its pixels are coloured.
CHARTS = """
return [...document.querySelectorAll("figure canvas")]
  .filter((canvas) => !canvas.closest("details:not([open])"))
  .map((canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let coloured = 0;
    for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 14;
    const figure = canvas.closest("figure");
    const { scales, data: { datasets } } = Chart.getChart(canvas);
    return {
      title: figure.querySelector("figcaption span").textContent,
      reading: figure.querySelector(".reading").textContent,
      units: [scales.x, scales.y].map((scale) => `${scale.options.title.text}`).join(""),
      coloured,
      lines: Object.fromEntries(datasets.map((one) => [one.label, one.data])),
      looks: Object.fromEntries(datasets.map((one) => [one.label, one.look])),
    };
  });
"""


def linkloop(*arguments):
    words = [word for argument in arguments for word in argument.split()]
    subprocess.run([os.environ["LINKLOOP"], *words], check=True, capture_output=True)


def rows(name):
    with open(name, newline="", encoding="utf-8", errors="replace") as file:
        return list(csv.DictReader(file))


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.enterClassContext(contextlib.chdir(folder))
        linkloop("generate --events 3000 --communities 3 --out log.csv --groups groups.csv")
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.add_experimental_option("prefs", {"download.default_directory": folder})
        service = Service(shutil.which("chromedriver"))
        cls.browser = cls.enterClassContext(webdriver.Chrome(service=service, options=options))

    def show(self, scenario="", flags="--events log.csv --groups groups.csv --step 1d"):
        Path("scenario.txtpb").write_text(scenario, encoding="utf-8")
        linkloop("run scenario.txtpb --out run --overwrite", flags)
        self.browser.get(Path("run/report.html").resolve().as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        log = self.browser.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        addresses = {event["params"]["request"]["url"] for event in sent}
        fetched = {address for address in addresses if not address.startswith("data:")}
        self.assertEqual(fetched, {Path("run/report.html").resolve().as_uri()})

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self):
        return self.find("main")[0].text

    def click(self, element):
        self.browser.execute_script("arguments[0].click()", element)

    def charts(self):
        self.browser.execute_script("drawAll()")
        return {chart["title"]: chart for chart in self.browser.execute_script(CHARTS)}

    def check_every_chart(self):
        for summary in self.find("details:not([open]) > summary"):
            self.click(summary)
        looks = {}
        for title, chart in self.charts().items():
            self.assertGreater(chart["coloured"], 30, title)
            self.assertTrue(chart["reading"] and chart["units"], title)
            for arm, look in chart["looks"].items():
                self.assertEqual(looks.setdefault(arm, look), look, title)
        overflow = "return document.documentElement.scrollWidth - innerWidth"
        self.assertLessEqual(self.browser.execute_script(overflow), 0)
        return looks

    def test_draws_the_numbers_of_the_tables(self):
        self.show("cohort: true horizon: '20%' window { from: '70%' state: off }")
        self.assertEqual([heading.text for heading in self.find("h2")[:1]], ["Findings"])
        self.assertRegex(self.text(), r"random lowers it by 0\.\d+")
        self.assertIn("the log has ended", self.text())
        self.check_every_chart()
        charts = self.charts()
        summary = {(row["arm"], row["metric"]): row for row in rows("run/summary.csv")}
        gini = summary["popularity", "in_degree_gini"]
        level = charts["In-degree Gini"]["lines"]["popularity"][-1]
        effect = charts["In-degree Gini: difference from the control"]["lines"]["popularity"][-1]
        self.assertAlmostEqual(level["y"], float(gini["value"]))
        self.assertAlmostEqual(effect["y"] + effect["margin"], float(gini["ci_high"]))
        self.assertIn(f"{float(gini['effect']):+#.3g}", self.find("table")[0].text)
        exposure = float(summary["random", "exposure_share:2"]["value"])
        self.assertAlmostEqual(charts["Exposure by group"]["lines"]["2"][-1], exposure)

    def test_shows_the_degrees_and_gains_of_the_exports(self):
        self.show("arm { predictor: 'popularity' } replicates: 1 rewire: 0.5")
        degrees = {}
        for arm in ["control", "popularity"]:
            linkloop(f"export run --arm {arm} --graph graph.csv")
            degrees[arm] = collections.Counter(row["target"] for row in rows("graph.csv"))
        charts = self.charts()
        for point in charts["In-degree distribution"]["lines"]["popularity"]:
            users = sum(degree >= point["x"] for degree in degrees["popularity"].values())
            self.assertAlmostEqual(point["y"], users / 300, places=6)
        gains = degrees["popularity"] - degrees["control"]
        account, _, before, gain = self.find("table.tight tbody tr")[0].text.split()
        self.assertEqual((int(before), float(gain)), (degrees["control"][account], gains[account]))
        self.assertEqual(gains[account], max(gains.values()))
        parts = charts["In-links gained, by standing in the control"]["lines"].values()
        total = degrees["popularity"].total() - degrees["control"].total()
        self.assertAlmostEqual(sum(part[0] for part in parts), total)
        self.assertIn("A single replicate supports no finding", self.text())

    def test_hides_an_arm_and_saves_a_chart(self):
        self.show("baseline: 'random'")
        self.click(self.find(".legend .arm")[2])
        for title, chart in self.charts().items():
            self.assertNotIn("popularity", chart["lines"], title)
        Select(self.find("select")[0]).select_by_visible_text("the control")
        self.assertIn("Clustering: difference from the control", self.charts())
        self.click(self.find("figcaption button")[0])
        image = Path("recommended-share.png")
        WebDriverWait(self.browser, 60).until(lambda _: image.exists() and image.stat().st_size)
        self.assertGreater(struct.unpack(">I", image.read_bytes()[16:20])[0], 2000)

    def test_keeps_users_text_as_text(self):
        markup = "</script><img src=x onerror=alert(1)><!--"
        log = Path("log.csv").read_text().replace(",1,", f",{markup},")
        Path("odd.csv").write_text(log.replace("\n1,", f"\n{markup},"))
        Path("odd-groups.csv").write_bytes(f"{markup},=<b>\n2,caf".encode() + b"\xe9\n")
        self.show(
            f"question: '{markup} {{{{report}}}}' arm {{ name: '={markup}' predictor: 'random' }}"
            "arm { name: '__proto__' predictor: 'popularity' }",
            "--events odd.csv --groups odd-groups.csv --step 1d",
        )
        self.assertEqual(self.find("h1")[0].text, markup + " {{report}}")
        self.assertEqual(self.find("img, main b"), [])
        self.assertIn(r"caf\xe9", self.text())
        self.assertEqual(rows("run/summary.csv")[0]["arm"], "'=" + markup)

    def test_tells_twenty_arms_apart_over_ten_thousand_steps(self):
        lengths = ",".join(str(length) for length in range(1, 21))
        self.show(
            f"arm {{ predictor: 'popularity' sweep: 'top_k={lengths}' }} replicates: 2",
            "--events log.csv --warmup 1d --step 4m --every 1d --distance-sources 8",
        )
        looks = self.check_every_chart()
        self.assertEqual(len({json.dumps(look) for look in looks.values() if look}), 21)
        self.assertRegex(self.text(), r"evenly spaced steps of 10,\d\d\d")
        self.assertLess(Path("run/report.html").stat().st_size, 5_000_000)

    def test_compares_studies_and_models_of_acceptance(self):
        self.show("sweep: 'seed=1,2' sweep: 'acceptance=rank,uniform' arm { predictor: 'random' }")
        self.assertRegex(self.text(), r"(?s)Across the studies.*In every case it")
        self.assertIn("Across models of acceptance in seed=2", self.text())
        Select(self.find("select")[0]).select_by_visible_text("seed=2")
        self.assertIn("Findings of seed=2", self.text())
        self.assertGreater(self.charts()["Top 1% share"]["coloured"], 30)

    def test_shows_one_measure_of_accuracy_and_how_full_the_lists_were(self):
        self.show()
        self.check_every_chart()
        self.assertNotIn("recision", self.text())
        summary = {(row["arm"], row["metric"]): row["value"] for row in rows("run/summary.csv")}
        cells = self.find("table.narrow tbody tr")[0].text.replace("%", "").split()
        for cell, metric in zip(cells[1:], ["hit_rate", "fill_rate"], strict=True):
            value = float(summary["adamic-adar", metric])
            self.assertAlmostEqual(float(cell) / 100, value, delta=0.05 * value)

    def test_leads_with_what_is_wrong_and_claims_nothing(self):
        linkloop("generate --events 3000 --duration 11s --out brief.csv")
        self.show("", "--events brief.csv")
        self.assertEqual(self.find("h2")[0].text, "What is wrong with this study")
        self.assertIn("The log spans only", self.find(".flaws")[0].text)
        self.assertEqual(self.find(".claimed"), [])
        self.assertNotRegex(self.text(), "raises|lowers it by|No difference")

    def test_opens_for_the_smallest_runs(self):
        Path("one.csv").write_text("a,b,1600000000\n")
        for flags in ["--predictors none", "--replicates 1", "--horizon 5s --baseline random"]:
            self.show("", f"--events one.csv {flags}")
            self.assertIn("In-degree Gini", self.charts())


if __name__ == "__main__":
    unittest.main()
