// The kinds of chart, as Chart.js configurations.

const GRID = "#eceff2";

// All ticks get the decimals that their spacing needs.
function evenTick(value, _, ticks) {
  const spacing = ticks.length > 1 ? Math.abs(ticks[1].value - ticks[0].value) : 1;
  const decimals = Math.min(20, Math.max(0, -Math.floor(Math.log10(spacing) + 1e-9)));
  if (spacing >= 1000 && ticks.some((tick) => Math.abs(tick.value) >= 20000)) {
    return written(value + 0, { notation: "compact", maximumSignificantDigits: 4 });
  }
  return written(value + 0, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

// `reach` has values that the axis must cover. With `zero`, it has a line there.
function axis(title, { reach = [], zero = false } = {}) {
  const ends = zero ? [0, ...reach] : reach;
  return {
    type: "linear",
    title: { display: true, text: title },
    suggestedMin: ends.reduce((a, b) => Math.min(a, b), ends[0]),
    suggestedMax: ends.reduce((a, b) => Math.max(a, b), ends[0]),
    ticks: { callback: evenTick, maxTicksLimit: 8, maxRotation: 0, autoSkipPadding: 14 },
    grid: { drawBorder: false, color: ({ tick }) => (zero && tick?.value === 0 ? SOFT : GRID) },
  };
}

function logAxis(title, label) {
  const decade = ({ value }) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;
  const afterBuildTicks = (scale) => (scale.ticks = scale.ticks.filter(decade));
  return {
    ...axis(title),
    type: "logarithmic",
    afterBuildTicks,
    ticks: { callback: label, maxRotation: 0 },
  };
}

const labelLines = (label) => wrapped(label, ({ length }) => length <= 34);
const rowHeight = (labels) =>
  12 + 14 * Math.max(1, ...labels.map((label) => labelLines(label).length));

function rowAxis(labels) {
  const callback = (index) => labelLines(labels[index]);
  return {
    type: "category",
    labels,
    offset: true,
    grid: { display: false },
    ticks: { callback, autoSkip: false, color: INK },
  };
}

// Calls `paint` with a pen whose state is put back afterwards.
function painter(hook, paint) {
  return {
    [hook]({ ctx, data, scales, chartArea }) {
      ctx.save();
      paint(ctx, data.datasets, scales, chartArea);
      ctx.restore();
    },
  };
}

function lineBetween(pen, x1, y1, x2, y2) {
  pen.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
}

const bands = painter("beforeDatasetsDraw", (pen, datasets, { x, y }, area) => {
  Chart.helpers.clipArea(pen, area);
  for (const { data, label, look } of view.bands ? datasets : []) {
    if (view.focus !== null && view.focus !== label) continue;
    const points = data.filter((point) => point.y !== null);
    const edge = (sign) => points.map((point) => [point.x, point.y + sign * point.margin]);
    pen.beginPath();
    for (const [time, value] of [...edge(1), ...edge(-1).reverse()]) {
      pen.lineTo(x.getPixelForValue(time), y.getPixelForValue(value));
    }
    pen.fillStyle = faded(look.colour, datasets.length > 7 && view.focus === null ? 0.05 : 0.17);
    pen.fill();
  }
  Chart.helpers.unclipArea(pen);
});

const switchMarks = painter("afterDatasetsDraw", (pen, datasets, { x, y }) => {
  for (const { switches, borderColor, pointStyle } of datasets) {
    Object.assign(pen, { strokeStyle: borderColor, fillStyle: "#fff", lineWidth: 1.7 });
    for (const point of switches.filter((one) => one.y !== null)) {
      const symbol = { pointStyle, radius: 4, rotation: 0, borderWidth: 1 };
      Chart.helpers.drawPoint(
        pen,
        symbol,
        x.getPixelForValue(point.x),
        y.getPixelForValue(point.y),
      );
    }
  }
});

const beyondLog = (end) =>
  painter("beforeDatasetsDraw", (pen, _, { x }, { top, bottom, right }) => {
    const left = x.getPixelForValue(end);
    Object.assign(pen, {
      fillStyle: "#1c212609",
      strokeStyle: SOFT,
      font: `11px ${Chart.defaults.font.family}`,
    });
    pen.fillRect(left, top, right - left, bottom - top);
    pen.setLineDash([3, 3]);
    lineBetween(pen, left, top - 14, left, bottom);
    Object.assign(pen, { fillStyle: SOFT, textAlign: "right" });
    pen.fillText("log ends", left - 5, top - 5);
  });

const whiskers = (along) =>
  painter("beforeDatasetsDraw", (pen, datasets, { x, y }) => {
    for (const { data, borderColor } of datasets) {
      Object.assign(pen, { strokeStyle: borderColor, lineWidth: 1.5 });
      for (const point of data) {
        const [dx, dy] = along === "x" ? [point.margin, 0] : [0, point.margin];
        const end = (sign) => [
          x.getPixelForValue(point.x + sign * dx),
          y.getPixelForValue(point.y + sign * dy),
        ];
        lineBetween(pen, ...end(-1), ...end(1));
      }
    }
  });

const rays = painter("beforeDatasetsDraw", (pen, datasets, { x, y }) => {
  for (const { data, look } of datasets) {
    pen.strokeStyle = faded(look.colour, 0.3);
    const pixels = (point) => [x.getPixelForValue(point.x), y.getPixelForValue(point.y)];
    lineBetween(pen, ...pixels({ x: 0, y: 0 }), ...pixels(data[0]));
  }
});

const pointLegend = { labels: { usePointStyle: true, boxHeight: 6 } };
const withMargin = (value, margin, write) =>
  write(value) + (margin ? ` ± ${figure(margin, 2)}` : "");
const reachOf = (datasets, along) =>
  datasets.flatMap(({ data }) =>
    data
      .filter((point) => point[along] !== null)
      .flatMap((point) => [point[along] - point.margin, point[along] + point.margin]),
  );

// A 0 must come back as 0, whatever the float lost, or it would stretch an axis below it.
const restored = (mean, offset) =>
  Math.abs(mean + offset) < 1e-6 * Math.abs(offset) ? 0 : mean + offset;

// `lines` are pairs of an arm and its series. An open symbol marks where its policy switches.
function timeChart(run, lines, unit, isDifference) {
  const { time } = run;
  const datasets = lines
    .filter(([arm]) => isShown(arm.name))
    .map(([arm, series]) => {
      const data = time.map((x, i) => ({
        x,
        y: series.mean[i] === "NaN" ? null : restored(series.mean[i], series.offset),
        margin: series.margin?.[i] ?? 0,
      }));
      const bounds = (arm.period ?? []).flatMap(({ from, until }) => [from, until]);
      const switches = bounds
        .filter((bound) => bound > time[0] && bound < time.at(-1))
        .map((bound) => data.find(({ x }) => x >= bound));
      return { ...datasetFor(arm.name), data, switches, pointRadius: 0, borderJoinStyle: "round" };
    });
  const ticks = timeTicks(time[0], time.at(-1));
  const x = {
    ...axis(`${dateRange(time[0], time.at(-1))}, UTC`),
    min: time[0],
    max: time.at(-1),
    afterBuildTicks: (scale) => (scale.ticks = ticks.map(({ value }) => ({ value }))),
    ticks: {
      callback: (value) => ticks.find((tick) => tick.value === value)?.label,
      maxRotation: 0,
    },
  };
  const write = isDifference ? signed : (value) => figure(value, 4);
  const callbacks = {
    title: ([item]) => instant(item.raw.x),
    label: ({ dataset, raw }) => `${dataset.label}: ${withMargin(raw.y, raw.margin, write)}`,
  };
  const staysPositive =
    !isDifference && datasets.every(({ data }) => data.every(({ y }) => y >= 0));
  const reach = (view.bands ? reachOf(datasets, "y") : []).map((end) =>
    staysPositive ? Math.max(0, end) : end,
  );
  const caption = [
    `Means of ${count(run.replicates)} replicate${run.replicates > 1 ? "s" : ""}${view.bands && run.replicates > 1 ? "; bands show simulation noise (95%)" : ""}.`,
    datasets.some(({ switches }) => switches.length > 0) &&
      "An open symbol marks a switch of policy.",
  ];
  return {
    type: "line",
    caption: caption.filter(Boolean).join(" "),
    data: { datasets },
    plugins: [...(run.logEnd === undefined ? [] : [beyondLog(run.logEnd)]), bands, switchMarks],
    options: {
      parsing: false,
      normalized: true,
      layout: { padding: { top: run.logEnd === undefined ? 0 : 16 } },
      interaction: { mode: datasets.length > 8 ? "nearest" : "index", intersect: false },
      scales: { x, y: axis(unit, { reach, zero: isDifference }) },
      plugins: { tooltip: { callbacks } },
    },
  };
}

// `points` have a name, x, y and margin.
function scatterChart(points, xTitle, yTitle, withRays) {
  const datasets = points
    .filter(({ name }) => isShown(name))
    .map(({ name, ...point }) => ({
      ...datasetFor(name),
      data: [point],
      pointRadius: 5,
      clip: false,
    }));
  const label = ({ dataset, raw }) =>
    `${dataset.label}: ${withMargin(raw.y, raw.margin, signed)} at ${figure(raw.x)}`;
  return {
    type: "scatter",
    height: 235,
    caption: "Bars show simulation noise (95%).",
    data: { datasets },
    plugins: withRays ? [rays, whiskers("y")] : [whiskers("y")],
    options: {
      scales: {
        x: {
          ...axis(xTitle),
          min: 0,
          ticks: { callback: evenTick, maxTicksLimit: 5, maxRotation: 0 },
        },
        y: axis(yTitle, { reach: reachOf(datasets, "y"), zero: true }),
      },
      plugins: { tooltip: { callbacks: { label } } },
    },
  };
}

// `rows` have a name and an effect for each condition. One that is not supported is left open.
function forestChart(conditions, rows, unit, isSpread = true) {
  const shown = rows.filter(({ arm }) => isShown(arm));
  const datasets = shown.map(({ arm, effect }, i) => {
    const start = datasetFor(
      arm,
      looks.get(arm) ?? { colour: SOFT, dash: [], shape: SHAPES[i % SHAPES.length] },
    );
    const offset = isSpread ? (0.7 * (i + 0.5)) / shown.length - 0.35 : 0;
    const data = effect
      .map(({ effect: x, margin = 0, verdict }, row) => ({ x, y: row + offset, margin, verdict }))
      .filter(({ x }) => x !== undefined);
    const fills = data.map(({ verdict }) => (verdict === "supported" ? start.borderColor : "#fff"));
    return {
      ...start,
      data,
      pointRadius: 3.5,
      pointBackgroundColor: fills,
      borderDash: [],
      clip: false,
    };
  });
  const y = {
    min: -0.5,
    max: conditions.length - 0.5,
    reverse: true,
    afterBuildTicks: (scale) => (scale.ticks = conditions.map((_, value) => ({ value }))),
    ticks: { callback: (row) => labelLines(conditions[row]), autoSkip: false, color: INK },
    grid: { drawBorder: false, color: GRID },
  };
  const label = ({ dataset, raw }) => `${dataset.label}: ${withMargin(raw.x, raw.margin, signed)}`;
  return {
    type: "scatter",
    namesArms: !isSpread,
    height:
      100 +
      conditions.length * Math.max(rowHeight(conditions) - 4, isSpread ? 8 * shown.length : 0),
    data: { datasets },
    plugins: [whiskers("x")],
    options: {
      scales: { x: axis(unit, { reach: reachOf(datasets, "x"), zero: true }), y },
      plugins: {
        legend: { ...pointLegend, display: shown.some(({ arm }) => !looks.has(arm)) },
        tooltip: { callbacks: { label } },
      },
    },
  };
}

function tailChart(arms, side, noun) {
  const datasets = arms
    .filter(({ name }) => isShown(name))
    .map((arm) => {
      const { degree = [], share } = arm[side];
      return {
        ...datasetFor(arm.name),
        data: degree.map((x, i) => ({ x, y: share[i] })),
        pointRadius: degree.length > 1 ? 0 : 3,
      };
    });
  const label = ({ dataset, raw }) =>
    `${dataset.label}: ${percent(raw.y)} have ${count(raw.x)} or more`;
  const share = (value) => written(value, { style: "percent", maximumSignificantDigits: 1 });
  return {
    type: "line",
    height: 300,
    data: { datasets },
    plugins: [],
    options: {
      interaction: { mode: "nearest", intersect: false },
      scales: {
        x: { ...logAxis(`${noun}, log scale`, count), min: 1 },
        y: { ...logAxis("users with at least that many, log scale", share), max: 1 },
      },
      plugins: { tooltip: { callbacks: { title: () => "", label } } },
    },
  };
}

// `rows` have a name and a value for each of the `parts`.
function stackedChart(rows, parts, colours, unit, { write, most }) {
  const shown = rows.filter(({ name }) => isShown(name));
  const datasets = parts.map((label, i) => ({
    label,
    data: shown.map(({ values }) => values[i]),
    backgroundColor: colours[i],
    borderColor: "#fff",
    borderWidth: { right: 1 },
    maxBarThickness: 22,
  }));
  const label = ({ dataset, raw }) => `${dataset.label}: ${write(raw)}`;
  return {
    type: "bar",
    height: 100 + 14 * parts.length + rowHeight(shown.map(({ name }) => name)) * shown.length,
    data: { datasets, labels: shown.map(({ name }) => name) },
    plugins: [],
    options: {
      indexAxis: "y",
      scales: {
        x: { ...axis(unit, { zero: true }), stacked: true, max: most },
        y: { ...rowAxis(shown.map(({ name }) => name)), stacked: true },
      },
      plugins: {
        legend: { display: true, labels: { boxWidth: 12 } },
        tooltip: { callbacks: { label } },
      },
    },
  };
}
