// The page: its sections, in order.

const report = JSON.parse(document.getElementById("report").textContent);
for (const run of report.run) {
  run.metric ??= [];
  run.comparison.forEach((comparison) => (comparison.row ??= []));
}
assignLooks(report.run.flatMap(({ arm }) => arm.map(({ name }) => name)));

const nameOf = (run, arm) => (arm === 0 ? "the control" : run.arm[arm].name);
const section = (title, ...content) => element("section", element("h2", title), content);

// A choice, and the part of the page that follows from it.
function switchable(label, options, chosen, contentFor) {
  const part = element("div", contentFor(chosen));
  const choice = chooser(label, options, chosen, (index) =>
    replaceContent(part, contentFor(index)),
  );
  return [options.length > 1 && element("div.controls", choice), part];
}

function legend(names) {
  const update = () => {
    for (const [i, name] of names.entries()) buttons[i].setAttribute("aria-pressed", isShown(name));
    redraw();
  };
  // A pointer that only crosses the legend redraws nothing.
  let resting;
  const focus = (name) => {
    clearTimeout(resting);
    const next = name !== null && isShown(name) ? name : null;
    if (next === view.focus) return;
    resting = setTimeout(() => {
      view.focus = next;
      redraw();
    }, 250);
  };
  const buttons = names.map((name) => {
    const button = element("button.arm", swatch(name), name);
    button.setAttribute("aria-pressed", isShown(name));
    button.onclick = () => {
      if (!view.hidden.delete(name)) view.hidden.add(name);
      clearTimeout(resting);
      view.focus = null;
      update();
    };
    button.onmouseenter = () => focus(name);
    button.onmouseleave = () => focus(null);
    return button;
  });
  const all = element("button", "All or none");
  all.onclick = () => {
    view.hidden = new Set(view.hidden.size > 0 ? [] : names);
    update();
  };
  const tick = Object.assign(element("input"), { type: "checkbox", checked: view.bands });
  tick.onchange = () => {
    view.bands = tick.checked;
    update();
  };
  const hint = element(
    "span.note",
    "Click an arm to hide it. ",
    all,
    " ",
    element("label", tick, " Bands"),
  );
  return element("nav.legend", buttons, hint);
}

const correction = () =>
  `Only effects that pass a paired t-test at 5% are claimed, after Holm's correction for the ${count(report.tests)} tests on this page.`;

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
  const lead =
    run.replicates > 1
      ? correction()
      : "A single replicate supports no finding. The table has its differences.";
  return [
    section(
      report.run.length > 1 ? `Findings of ${run.name}` : "Findings",
      both(({ finding = [] }) => factList(finding, (text) => prose(text, stem))),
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

// With many arms, the sentences name only the extremes.
function atAGlance(run) {
  const { row: rows, baseline } = run.comparison[0];
  const forest = ({ title, unit, index }) =>
    chartFigure(
      `${title}: effect of each arm`,
      "Filled points are claimed. Bars are 95% intervals.",
      () => {
        const shown = rows.filter(({ arm }) => isShown(run.arm[arm].name));
        const names = shown.map(({ arm }) => run.arm[arm].name);
        const points = shown.map(({ effect }, i) => ({
          arm: names[i],
          effect: names.map((_, row) => (row === i ? effect[index] : {})),
        }));
        return forestChart(
          names,
          points,
          `difference from ${nameOf(run, baseline)} (${unit})`,
          false,
        );
      },
    );
  return (
    rows.length > 4 &&
    section("Effects at a glance", element("div.grid", headlinesOf(run, rows).map(forest)))
  );
}

function overTime(run) {
  const level = ({ title, unit, reading, index }) =>
    chartFigure(title, reading, () =>
      timeChart(
        run,
        run.arm.map((arm) => [arm, arm.level[index]]),
        unit,
        false,
      ),
    );
  const metrics = run.metric.map((metric, index) => ({ ...metric, index }));
  const doses = metrics
    .filter(({ name }) => run.arm.length > 1 && ["recommended_share", "links"].includes(name))
    .reverse();
  const content = (chosen) => {
    const { baseline, row: rows } = run.comparison[chosen];
    const pair = (metric) => {
      const lines = rows
        .map((row) => [run.arm[row.arm], row.difference[metric.index]])
        .filter(([, series]) => series.mean.some((value) => value !== "NaN"));
      if (lines.length === 0) return [level(metric)];
      const title = `${metric.title}: difference from ${nameOf(run, baseline)}`;
      const reading = "Above 0, the arm is higher. Bands are paired 95% intervals at each step.";
      return [
        level(metric),
        chartFigure(title, reading, () =>
          timeChart(run, lines, `difference (${metric.unit})`, true),
        ),
      ];
    };
    const grid = (some) => {
      const figures = some.map(pair).sort((a, b) => b.length - a.length);
      return element("div.grid", figures);
    };
    const others = metrics.filter((metric) => !metric.headline && !doses.includes(metric));
    const more = element(
      "details",
      element("summary", `${others.length} more metrics`),
      grid(others),
    );
    more.ontoggle = drawAll;
    return [
      element("div.grid", doses.map(level)),
      grid(metrics.filter(({ headline }) => headline)),
      more,
    ];
  };
  const notes = [
    `Lines are means of ${count(run.replicates)} replicate${run.replicates > 1 ? "s" : ""}.`,
    run.time.length < run.steps &&
      `They go through ${run.time.length} evenly spaced steps of ${count(run.steps)}; trace.csv has them all.`,
    run.arm.some(({ period }) => period) &&
      "An open symbol marks where an arm's policy goes on, goes off or changes.",
    run.logEnd !== undefined &&
      "In the shaded stretch the log has ended, and only modelled behaviour goes on.",
  ];
  const baselines = run.comparison.map(({ baseline }) => nameOf(run, baseline));
  return section(
    "Over time",
    element("p.note", notes.filter(Boolean).join(" ")),
    switchable("Differences from", baselines, 0, content),
  );
}

function tradeOffs(run) {
  const rows = run.comparison.at(-1).row;
  const measures = [
    ["linksAdded", "links added", "links", "A steeper ray is a greater effect for each link."],
    [
      "acceptanceRate",
      "acceptance rate",
      "share of entries shown",
      "Further right, users took more of what they saw.",
    ],
    [
      "hitRate",
      "hit rate",
      "share of entries that the log made",
      "Further right is more accurate, at equal doses.",
    ],
  ].filter(([key]) => run.arm.some((arm) => arm[key] !== undefined));
  const content = (chosen) => {
    const [key, noun, unit, reading] = measures[chosen];
    const scatter = ({ index, title, unit: effectUnit }) => {
      const points = rows
        .map(({ arm, effect }) => ({
          name: run.arm[arm].name,
          x: run.arm[arm][key],
          y: effect[index].effect,
          margin: effect[index].margin ?? 0,
        }))
        .filter(({ x, y }) => x !== undefined && y !== undefined);
      const isDose = key === "linksAdded";
      const titles = [
        isDose ? noun : `${noun} (${unit})`,
        ["difference from the control", `(${effectUnit})`],
      ];
      return chartFigure(`${title} against ${noun}`, reading, () =>
        scatterChart(points, ...titles, isDose),
      );
    };
    return element("div.grid.three", headlinesOf(run, rows).map(scatter));
  };
  // It opens on the first measure in which the arms differ by a tenth.
  const differs = ([key]) => {
    const values = rows.map(({ arm }) => run.arm[arm][key]).filter((value) => value !== undefined);
    return Math.max(...values) > 1.1 * Math.min(...values);
  };
  const first = Math.max(0, measures.findIndex(differs));
  return section(
    "Acceptance against structural effect",
    switchable(
      "Across",
      measures.map(([, noun]) => noun),
      first,
      content,
    ),
  );
}

function degrees(run) {
  const tail = (side, title, noun) =>
    chartFigure(title, `A line further right has more users with many ${noun}.`, () =>
      tailChart(run.arm, side, noun),
    );
  return section(
    "Final degree distributions",
    element(
      "div.grid",
      tail("inDegrees", "In-degree distribution", "in-links"),
      tail("outDegrees", "Out-degree distribution", "out-links"),
    ),
  );
}

// A table for one arm at a time, in the shape of a figure.
function armFigure(run, title, reading, tableFor) {
  const arms = run.arm.length > 1 ? run.arm.slice(1) : run.arm;
  const content = switchable(
    "Arm",
    arms.map(({ name }) => name),
    0,
    (index) => tableFor(run, arms[index]),
  );
  const caption = arms.length > 1 ? title : `${title}: ${arms[0].name}`;
  return element(
    "figure",
    element("figcaption", caption),
    element("p.reading", reading),
    element("div", content),
  );
}

function gains(run) {
  const shades = ["#d9d3e8", "#b2a6d1", "#8573b3", "#594391", "#2f1b5e"];
  const classes = run.degreeClass
    .map((one, i) => ({ ...one, i }))
    .filter(({ ofUsers }) => ofUsers > 0);
  const rows = run.arm
    .slice(1)
    .map(({ name, classGain }) => ({ name, values: classes.map(({ i }) => classGain[i]) }));
  const labels = classes.map(
    ({ name, ofUsers }) => `${name} in-links (${percent(ofUsers)} of users)`,
  );
  return section(
    "Who gained",
    element(
      "div.grid",
      chartFigure(
        "In-links gained, by standing in the control",
        "Darker parts went to accounts that are popular without any recommendations.",
        () =>
          stackedChart(
            rows,
            labels,
            classes.map(({ i }) => shades[i]),
            "in-links beyond the control's",
            { write: count },
          ),
      ),
      armFigure(
        run,
        "The accounts that gained most",
        "In-links beyond the control's, as means over the replicates.",
        gainersTable,
      ),
    ),
  );
}

function groups(run) {
  // Paul Tol's muted colours, so that no group looks like an arm.
  const colours = ["#332288", "#ddcc77", "#44aa99", "#882255", "#88ccee", "#999933", "#aa4499"];
  const names = run.group.map(({ name }) => name);
  const users = { name: "(all users)", values: run.group.map(({ ofUsers = 0 }) => ofUsers) };
  const shares = (key, title, unit) => {
    const rows = run.arm
      .filter(({ group }) => group[0][key] !== undefined)
      .map(({ name, group }) => ({ name, values: group.map((one) => one[key]) }));
    const reading =
      "A part wider than in the top bar is more than the group's share of users. Any gap is users without a group.";
    return (
      rows.length > 0 &&
      chartFigure(title, reading, () =>
        stackedChart([users, ...rows], names, colours, unit, { write: percent, most: 1 }),
      )
    );
  };
  const mixing = armFigure(
    run,
    "Mixing matrix",
    "Where each group's links to grouped users go, and the change from the control, which is not tested. mixing.csv has each replicate.",
    mixingTable,
  );
  mixing.classList.toggle("wide", names.length > 3);
  return section(
    "Groups",
    element(
      "div.grid",
      shares("exposureShare", "Exposure by group", "share of all entries shown"),
      shares("inLinkShare", "In-links by group", "share of all links"),
      mixing,
    ),
  );
}

function method(run) {
  return section(
    "Repeating this run",
    factList(run.fact),
    element(
      "details",
      element("summary", "The scenario, with every default filled in"),
      element(
        "p.note",
        "Save it as scenario.txtpb, and run: linkloop run scenario.txtpb --out again",
      ),
      element("pre", run.scenario),
    ),
  );
}

function page() {
  const [first] = report.run;
  const several = report.run.length > 1;
  const questions = new Set(report.run.map(({ question }) => question));
  const title =
    (questions.size === 1 && first.question) || "How do these recommenders reshape the network?";
  document.title = title;
  const facts = Object.fromEntries(first.fact.map(({ label, text }) => [label, text]));
  const about = several
    ? `${report.run.length} studies, each with its own control.`
    : `${facts.kept}, in ${count(first.steps - 1)} steps after the warm-up. ${first.name ? `Study: ${first.name}.` : ""}`;
  const head = element(
    "header",
    element("div.brand", `linkloop ${report.programVersion}`),
    element("h1", title),
    element("p.note", about),
  );
  const armLegend = legend([...looks.keys()]);
  const across = (report.robustness ?? []).map(robustness);
  const charts = (run) => {
    view.study = run.name;
    const hasArms = run.arm.length > 1;
    return [
      atAGlance(run),
      overTime(run),
      hasArms && tradeOffs(run),
      degrees(run),
      hasArms && gains(run),
      run.group && groups(run),
      method(run),
    ];
  };
  if (!several) return [head, findings(first), armLegend, across, charts(first)];
  const study = (index) => [findings(report.run[index]), charts(report.run[index])];
  const studies = section(
    "Each study",
    switchable(
      "Study",
      report.run.map(({ name }) => name),
      0,
      study,
    ),
  );
  return [head, armLegend, across, across.length > 0 && limits(report.run), studies];
}

replaceContent(document.querySelector("main"), page());
