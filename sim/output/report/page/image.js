// A chart as a PNG for a paper: on white, with its title above, and its legend and caption below.

const IMAGE = { width: 720, margin: 16, line: 18, scale: 4 };

// Where the words go, in pixels from the top of their block.
function layOut(pen, datasets, caption) {
  const room = IMAGE.width - 2 * IMAGE.margin;
  const width = (text) => pen.measureText(text).width;
  const items = [];
  let [x, y] = [0, 0];
  for (const { label, look } of datasets.filter((dataset) => dataset.look)) {
    const lines = wrapped(label, (text) => SWATCH + 6 + width(text) <= room);
    const needed = lines.length > 1 ? room : SWATCH + 6 + width(label);
    if (x > 0 && x + needed > room) [x, y] = [0, y + IMAGE.line];
    items.push(
      { look, x, y },
      ...lines.map((text, i) => ({ text, colour: INK, x: x + SWATCH + 6, y: y + i * IMAGE.line })),
    );
    [x, y] = [x + needed + 18, y + (lines.length - 1) * IMAGE.line];
  }
  y += x > 0 ? 6 : -IMAGE.line;
  for (const text of wrapped(caption, (line) => width(line) <= room))
    items.push({ text, colour: SOFT, x: 0, y: (y += IMAGE.line) });
  return { items, height: y + IMAGE.line };
}

function saveImage(title, reading, config) {
  const { width, margin, line, scale } = IMAGE;
  const canvas = element("canvas");
  const font = `12px ${Chart.defaults.font.family}`;
  const { items, height } = layOut(
    Object.assign(canvas.getContext("2d"), { font }),
    config.namesArms ? [] : config.data.datasets,
    `${reading} ${config.caption ?? ""}`.trim(),
  );
  const heading = wrapped(title, ({ length }) => length <= 80);
  [canvas.width, canvas.height] = [
    width,
    (config.height ?? 270) + 70 + line * heading.length + height,
  ];
  const padding = { left: margin, right: margin, top: 4, bottom: height + margin };
  Object.assign(config.options, {
    responsive: false,
    devicePixelRatio: scale,
    layout: { padding },
  });
  const { plugins } = config.options;
  plugins.title = {
    display: true,
    text: heading,
    color: INK,
    align: "start",
    font: { size: 15 },
    padding: { top: 10, bottom: 20 },
  };
  if (items.some(({ look }) => look)) plugins.legend = { display: false };
  const top = canvas.height - height;
  config.plugins.push(
    painter("beforeDraw", (pen) => {
      Object.assign(pen, { fillStyle: "#fff", font, textBaseline: "middle" });
      pen.fillRect(0, 0, width, top + height);
      for (const { look, text, colour, x, y } of items) {
        if (look) paintSwatch(pen, look, margin + x, top + y);
        else Object.assign(pen, { fillStyle: colour }).fillText(text, margin + x, top + y);
      }
    }),
  );
  const chart = new Chart(canvas, config);
  const link = element("a");
  link.download = `${title
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    .join("-")
    .slice(0, 120)}.png`;
  link.href = chart.toBase64Image();
  link.click();
  chart.destroy();
}
