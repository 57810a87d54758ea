// Elements and numbers. Every string goes into the page as a text node, never as markup.

// `tag` is a name with any classes, as in "div.grid". Missing children are passed over.
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function chooser(label, options, chosen, onChange) {
  const select = element(
    "select",
    options.map((text) => element("option", text)),
  );
  select.selectedIndex = chosen;
  select.onchange = () => onChange(select.selectedIndex);
  return element("label", label, " ", select);
}

function factList(facts, write = (text) => text) {
  return element(
    "dl",
    facts.map(({ label, text }) => [element("dt", label), element("dd", write(text))]),
  );
}

function written(value, options) {
  return value === undefined ? "–" : value.toLocaleString("en-US", options).replace("-", "−");
}

function figure(value, digits = 3, signDisplay = "auto") {
  const whole = value === 0 || Math.abs(value) >= 10 ** digits;
  const precision = whole
    ? { maximumFractionDigits: 0 }
    : { minimumSignificantDigits: digits, maximumSignificantDigits: digits };
  return written(value, { ...precision, signDisplay });
}

const signed = (value, digits = 3) => figure(value, digits, "exceptZero");
const count = (value) => written(value, { maximumFractionDigits: 0 });
const percent = (share) => `${figure(100 * share, share < 0.1 ? 2 : 3)}%`;

// Lines that each satisfy `fits`, broken between words where that is enough.
function wrapped(text, fits) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length > 0 && fits(`${lines.at(-1)} ${word}`)) {
      lines.push(`${lines.pop()} ${word}`);
      continue;
    }
    lines.push("");
    for (const letter of word)
      lines.push(fits(lines.at(-1) + letter) ? lines.pop() + letter : letter);
  }
  return lines;
}

const SECOND = 1000;
const HOUR = 3600 * SECOND;
const DAY = 24 * HOUR;
const inUtc = (time, options) =>
  new Date(time).toLocaleString("en-GB", { ...options, timeZone: "UTC" });
const instant = (time) => `${inUtc(time, { dateStyle: "medium", timeStyle: "medium" })} UTC`;

// At most seven round instants from `first` to `last`, with their labels.
function timeTicks(first, last) {
  const lengths = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].map((n) => n * SECOND);
  lengths.push(...[1, 2, 3, 6, 12, 24, 48, 96, 168, 336].map((n) => n * HOUR));
  const length = lengths.find((one) => (last - first) / one <= 7);
  const ticks = [];
  if (length) {
    const clock = length < DAY ? { timeStyle: length < 60 * SECOND ? "medium" : "short" } : null;
    for (let value = Math.ceil(first / length) * length; value <= last; value += length) {
      const form = clock && value % DAY !== 0 ? clock : { day: "numeric", month: "short" };
      ticks.push({ value, label: inUtc(value, form) });
    }
    return ticks;
  }
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 1200].find(
    (n) => last - first <= 7 * 30 * n * DAY,
  );
  const year = new Date(first).getUTCFullYear();
  for (let month = 0; Date.UTC(year, month) <= last; month += months) {
    const value = Date.UTC(year, month);
    const form = months < 12 ? { month: "short", year: "numeric" } : { year: "numeric" };
    if (value >= first) ticks.push({ value, label: inUtc(value, form) });
  }
  return ticks;
}

// Such as "1 Jul 2012 to 8 Jul 2012".
function dateRange(first, last) {
  const days = [first, last].map((time) => inUtc(time, { dateStyle: "medium" }));
  return [...new Set(days)].join(" to ");
}
