// The sections that state findings.

const correction = () =>
  `Only effects that pass a paired t-test at 5% are claimed, after Holm's correction for the ${count(report.tests)} tests on this page.`;

// It comes before anything else.
function flaws() {
  const items = (report.flaw ?? []).map((text) => element("li", text));
  return items.length > 0 && section("What is wrong with this study", element("ul.flaws", items));
}

function limits(runs) {
  const standing = [
    "Replayed events are history and do not react to the recommendations, so an effect can fade merely because the log keeps growing.",
    "Modularity is measured on the communities that the tracker finds. It is not polarisation.",
    "The Gini index saturates when most users have no in-link, so read the top 1% share beside it.",
  ];
  const caveats = new Set(runs.flatMap(({ caveat }) => caveat));
  return element(
    "ul.limits",
    [...caveats, ...standing].map((text) => element("li", text)),
  );
}

function findings(run) {
  if (run.arm.length === 1)
    return section(
      "Findings",
      element("p", "This run has the control alone, so there are no effects."),
    );
  const [main, second] = run.comparison.filter(({ row }) => row.length > 0);
  const both = (contentFor) => [
    contentFor(main),
    second &&
      element("details", element("summary", "Each arm against the control"), contentFor(second)),
  ];
  const stem = run.arm[main.baseline].name;
  const hasFindings = run.comparison.some(({ finding }) => finding);
  let lead = correction();
  if (report.flaw && !hasFindings)
    lead = "No finding is claimed, for the reason at the top of the page.";
  if (run.replicates === 1)
    lead = "A single replicate supports no finding. The table has its differences.";
  return [
    section(
      report.run.length > 1 ? `Findings of ${run.name}` : "Findings",
      hasFindings && both(({ finding = [] }) => factList(finding, (text) => prose(text, stem))),
      element("p.note", prose(run.doses, stem), " ", lead),
      limits([run]),
    ),
    section(
      `Effects against ${nameOf(run, main.baseline)}`,
      element(
        "p.note",
        `At step ${count(run.steps - 1)}, ${instant(run.time.at(-1))}${run.logEnd === undefined ? "" : ", which is beyond the log"}. The first row has the levels. `,
        "The others have differences from it, with the 95% interval and the effect per 1,000 links added. Those in bold are claimed.",
      ),
      both((comparison) => effectsTable(run, comparison)),
    ),
  ];
}

function robustness(comparison) {
  const metrics = new Map(comparison.row.map(({ metric }) => [metric.name, metric]));
  const forest = ({ name, title, unit }) => {
    const rows = comparison.row.filter(({ metric }) => metric.name === name);
    const reading =
      "A finding holds if its points are all filled and on one side of 0. Bars are 95% intervals.";
    return chartFigure(`${title}: effect in each case`, reading, () =>
      forestChart(comparison.condition, rows, `difference from ${comparison.against} (${unit})`),
    );
  };
  return section(
    prose(comparison.title),
    factList(comparison.finding ?? [], prose),
    element(
      "p.note",
      `The ${comparison.condition.length} cases are: ${comparison.condition.join("; ")}. ${correction()}`,
    ),
    element("details", element("summary", "The effects as a table"), robustnessTable(comparison)),
    element("div.grid", [...metrics.values()].map(forest)),
  );
}
