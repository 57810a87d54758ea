// The page: its data, its controls, and the order of its sections.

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

function method(run) {
  return section(
    "Repeating this run",
    factList(run.fact),
    element(
      "details",
      element("summary", "The scenario, with every default filled in"),
      element(
        "p.note",
        "Save it as scenario.txtpb beside the files that it names, and run: linkloop run scenario.txtpb --out again",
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
    flaws(),
  );
  const armLegend = legend([...looks.keys()]);
  const across = (report.robustness ?? []).map(robustness);
  const charts = (run) => {
    view.study = run.name;
    const hasArms = run.arm.length > 1;
    return [
      atAGlance(run),
      overTime(run),
      hasArms && accuracy(run),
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
