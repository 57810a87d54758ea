// The tables.

function table(kind, headings, rows) {
  const head = element("thead", element("tr", headings));
  return element("div.scroll", element(kind, head, element("tbody", rows)));
}

const armHeading = (name) => element("th", looks.has(name) && swatch(name), name);

function effectCell({ effect, margin, perThousand, p, verdict }) {
  if (effect === undefined) return element("td.unclaimed", "–");
  const size = element(verdict === "supported" ? "span.claimed" : "span.unclaimed", signed(effect));
  const cell = element(
    "td",
    size,
    margin !== undefined && element("small", `± ${figure(margin, 2)}`),
    perThousand !== undefined && element("small", `${signed(perThousand, 2)} per 1,000`),
  );
  if (p !== undefined) cell.title = `Adjusted p ${p < 0.0001 ? "< 0.0001" : `= ${figure(p, 2)}`}`;
  return cell;
}

// The headline metrics that the comparison has, each with its index and the baseline's level.
function headlinesOf(run, rows) {
  return run.metric
    .map((metric, index) => {
      const effect = rows.map((row) => row.effect[index]).find((one) => one.effect !== undefined);
      return { ...metric, index, level: effect?.baseline };
    })
    .filter(({ headline, level }) => headline && level !== undefined);
}

// Even parts of at most six columns, so that no table is wider than the page.
function inParts(columns) {
  const size = Math.ceil(columns.length / Math.ceil(columns.length / 6));
  return columns.flatMap((_, i) => (i % size === 0 ? [columns.slice(i, i + size)] : []));
}

function effectsTable(run, { row: rows, baseline }) {
  const line = ({ name, linksAdded, linksLeft }, cells) =>
    element(
      "tr",
      armHeading(name),
      element(
        "td",
        count(linksAdded),
        linksLeft !== undefined && element("small", `${count(linksLeft)} remain`),
      ),
      cells,
    );
  return inParts(headlinesOf(run, rows)).map((metrics) =>
    table(
      "table",
      ["Arm", "Links added", ...metrics.map(({ title }) => title)].map((text) =>
        element("th", text),
      ),
      [
        line(
          run.arm[baseline],
          metrics.map(({ level }) => element("td", figure(level, 4))),
        ),
        rows.map(({ arm, effect }) =>
          line(
            run.arm[arm],
            metrics.map(({ index }) => effectCell(effect[index])),
          ),
        ),
      ],
    ),
  );
}

function accuracyTable(run) {
  const cell = (share) => element("td", share === undefined ? "–" : percent(share));
  return table(
    "table.narrow",
    ["Arm", "Hit rate", "Fill rate"].map((text) => element("th", text)),
    run.arm
      .slice(1)
      .map(({ name, hitRate, fillRate }) =>
        element("tr", armHeading(name), cell(hitRate), cell(fillRate)),
      ),
  );
}

function robustnessTable({ condition, row: rows }) {
  const words = (tag, text) => element(`${tag}.words`, text);
  return inParts([...condition.keys()]).map((cases) =>
    table(
      "table",
      [
        element("th", "Arm"),
        words("th", "Metric"),
        words("th", "Sign"),
        cases.map((i) => element("th", condition[i])),
      ],
      rows.map(({ arm, metric, verdict, effect, linksAdded }, index) => {
        const dose = (i) =>
          element("td", count(effect[i].effect === undefined ? undefined : linksAdded[i]));
        return [
          arm !== rows[index - 1]?.arm &&
            element(
              "tr",
              armHeading(arm),
              words("td", "Links added"),
              element("td"),
              cases.map(dose),
            ),
          element(
            "tr",
            element("th"),
            words("td", metric.title),
            words("td", verdict),
            cases.map((i) => effectCell(effect[i])),
          ),
        ];
      }),
    ),
  );
}

function gainersTable(run, { gainer = [] }) {
  if (gainer.length === 0)
    return element("p.note", "Nobody has more in-links than in the control.");
  const mean = (value) => written(value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  return table(
    "table.tight",
    ["Account", run.group && "Group", "In-links in the control", "Gained"].map(
      (text) => text && element("th", text),
    ),
    gainer.map(({ id, group, before, gain }) =>
      element(
        "tr",
        element("th", id),
        run.group && element("td.name", group || "–"),
        element("td", count(before)),
        element("td", `+${mean(gain)}`),
      ),
    ),
  );
}

function mixingTable(run, arm) {
  const sharesOf = ({ links }) => {
    const total = links.reduce((a, b) => a + b);
    return links.map((some) => (total > 0 ? some / total : undefined));
  };
  const cell = (share, control) => {
    if (share === undefined) return element("td.unclaimed", "–");
    const change =
      arm !== run.arm[0] &&
      control !== undefined &&
      element(
        "small",
        `${written(100 * (share - control), { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "exceptZero" })} points`,
      );
    const node = element("td", percent(share), change);
    node.style.background = faded("#59636e", 0.3 * Math.sqrt(share));
    return node;
  };
  return table(
    "table.tight",
    [element("th", "From ↓ to →"), run.group.map(({ name }) => element("th", name))],
    run.group.map(({ name }, from) => {
      const control = sharesOf(run.arm[0].group[from]);
      return element(
        "tr",
        element("th", name),
        sharesOf(arm.group[from]).map((share, to) => cell(share, control[to])),
      );
    }),
  );
}
