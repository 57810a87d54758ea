// The sections of one run's charts.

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
      const reading = "Above 0, the arm is higher. Differences are paired by replicate.";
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
    run.replicates > 1 && "Bands are 95% intervals at each step, for simulation noise alone.",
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

function accuracy(run) {
  return againstEffects(
    run,
    "Accuracy against structural effect",
    [
      [
        "hitRate",
        "hit rate",
        "share of entries that the log made",
        "Further right is more accurate, at equal doses.",
      ],
      ["fillRate", "fill rate", "share of list places", "Further right, the lists were fuller."],
    ],
    element(
      "p.note",
      "The hit rate is the share of the entries shown that the log made before the next round. Read it with the fill rate: a predictor that offers little can hit more often.",
    ),
    accuracyTable(run),
  );
}

function tradeOffs(run) {
  return againstEffects(run, "Acceptance against structural effect", [
    ["linksAdded", "links added", "links", "A steeper ray is a greater effect for each link."],
    [
      "acceptanceRate",
      "acceptance rate",
      "share of entries shown",
      "Further right, users took more of what they saw.",
    ],
  ]);
}

// A scatter of the arms for each headline metric, with a choice of measures across.
function againstEffects(run, heading, choices, ...introduction) {
  const rows = run.comparison.at(-1).row;
  const measures = choices.filter(([key]) => run.arm.some((arm) => arm[key] !== undefined));
  if (measures.length === 0) return false;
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
    heading,
    introduction,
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
