// The life of a chart: its arms' looks, its caption, and redrawing it.

// Okabe and Ito's colours. Further arms repeat them with other dashes and shapes.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = [[], [7, 3], [2, 2.5], [9, 3, 2, 3], [14, 4], [2, 6]];
const SHAPES = ["circle", "triangle", "rect", "rectRot", "star", "crossRot"];
const INK = "#1c2126";
const SOFT = "#59636e";

const view = { hidden: new Set(), focus: null, bands: true, study: "" };
const looks = new Map([["control", { colour: INK, dash: [], shape: "circle" }]]);

// With more arms than colours, those whose names start alike share a colour, if that tells all apart.
function assignLooks(allNames) {
  const names = [...new Set(allNames)].filter((name) => !looks.has(name));
  const stemOf = (name) => name.split(/[ :]/)[0];
  const families = [...new Set(names.map(stemOf))].map((stem) =>
    names.filter((name) => stemOf(name) === stem),
  );
  const byFamily =
    names.length > COLOURS.length &&
    families.length <= COLOURS.length &&
    families.every(({ length }) => length <= DASHES.length);
  for (const [index, name] of names.entries()) {
    const family = families.findIndex((members) => members.includes(name));
    const lap = byFamily
      ? families[family].indexOf(name)
      : Math.floor(index / COLOURS.length) % DASHES.length;
    looks.set(name, {
      colour: COLOURS[byFamily ? family : index % COLOURS.length],
      dash: DASHES[lap],
      shape: SHAPES[lap],
    });
  }
}

const isShown = (name) => !view.hidden.has(name);
const faded = (colour, opacity) =>
  colour +
  Math.round(255 * opacity)
    .toString(16)
    .padStart(2, "0");

// The start of a dataset for an arm. The others recede while one has the focus.
function datasetFor(name, look = looks.get(name)) {
  const colour =
    view.focus === null || view.focus === name ? look.colour : faded(look.colour, 0.13);
  return {
    label: name,
    look,
    borderColor: colour,
    backgroundColor: colour,
    borderDash: look.dash,
    borderWidth: view.focus === name ? 2.6 : 1.7,
    pointStyle: look.shape,
  };
}

const SWATCH = 42;

// From (x, y) rightwards: the arm's symbol and then its line.
function paintSwatch(pen, { colour, dash, shape }, x, y) {
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.7 });
  pen.setLineDash(dash);
  pen.stroke(new Path2D(`M${x + 12} ${y}H${x + SWATCH}`));
  pen.setLineDash([]);
  Chart.helpers.drawPoint(
    pen,
    { pointStyle: shape, radius: 3.5, rotation: 0, borderWidth: 1 },
    x + 5,
    y,
  );
}

function swatch(name) {
  const canvas = element("canvas.swatch");
  [canvas.width, canvas.height] = [3 * SWATCH, 36];
  const pen = canvas.getContext("2d");
  pen.scale(3, 3);
  paintSwatch(pen, looks.get(name), 0, 6);
  return canvas;
}

// A sentence with its names set off in their colours. Those that extend `stem` go by the rest.
function prose(text, stem) {
  return text.split(/[\x02\x03]/).map((part, i) => {
    if (i % 2 === 0) return part;
    const rest = part.slice(`${stem} `.length);
    const name = element(
      "span.mention",
      part.startsWith(`${stem} `) && rest.includes("=") ? rest : part,
    );
    name.style.borderColor = looks.get(part)?.colour ?? "";
    return name;
  });
}

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: SOFT });
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.display = false;
Object.assign(Chart.defaults.plugins.legend, { position: "bottom", onClick: null });

const plots = new Map(); // By their box.

function draw(box) {
  const plot = plots.get(box);
  if (!plot?.stale || box.closest("details:not([open])")) return;
  plot.stale = false;
  plot.chart?.destroy();
  const config = plot.makeConfig();
  box.style.height = `${config.height ?? 270}px`;
  plot.chart = new Chart(box.firstChild, config);
}

const drawAll = () => plots.forEach((_, box) => draw(box));
const inSight = new Set();
const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      inSight[isIntersecting ? "add" : "delete"](target);
    inSight.forEach(draw);
  },
  { rootMargin: "300px" },
);
addEventListener("beforeprint", drawAll);

// Charts out of sight wait until they come into it.
function redraw() {
  plots.forEach((plot) => (plot.stale = true));
  inSight.forEach(draw);
}

// Forgets the charts that were there.
function replaceContent(node, ...children) {
  node.replaceChildren(...element("div", children).childNodes);
  for (const [box, plot] of plots) {
    if (!node.isConnected || box.isConnected) continue;
    plot.chart?.destroy();
    plots.delete(box);
    sight.unobserve(box);
  }
  if (node.isConnected) drawAll();
}

// `makeConfig` gives the chart for the arms that are shown at the time.
function chartFigure(title, reading, makeConfig) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${title}. ${reading}`);
  const box = element("div.plot", canvas);
  plots.set(box, { makeConfig, stale: true });
  sight.observe(box);
  const save = element("button", "Save PNG");
  const { study } = view;
  save.onclick = () => saveImage(study ? `${title} (${study})` : title, reading, makeConfig());
  return element(
    "figure",
    element("figcaption", element("span", title), save),
    element("p.reading", reading),
    box,
  );
}
