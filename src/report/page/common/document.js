// The page's prose, tables and controls. Text always goes in through `.text`, never as markup.

function addTitle(main, result, title) {
  const files = (result.inputs ?? []).map((input) => input.path.split("/").pop());
  document.title = [title, ...files.slice(0, 1)].join(": ");
  addText(main, [`auricle ${result.command}`, ...files].join("  ·  "), "source");
  main.append("h1").text(title);
}

function addSection(main, title) {
  const section = main.append("section");
  section.append("h2").text(title);
  return section;
}

function addText(parent, text, kind = null) {
  return parent.append("p").attr("class", kind).text(text);
}

function addVerdict(parent, { trusted, headline, text, warnings }) {
  const box = parent.append("div").attr("class", "verdict").classed("doubtful", !trusted);
  box.append("strong").text(`${headline} `);
  box.append("span").text(text);
  if (warnings.length === 0) return;
  box
    .append("ul")
    .selectAll("li")
    .data(warnings)
    .join("li")
    .text((text) => `Warning: ${text}.`);
}

/** `scores` are [label, text]. Those without a value are left out. */
function addScores(parent, scores) {
  const known = scores.filter(([, text]) => !text.startsWith(NO_VALUE));
  const items = parent
    .append("dl")
    .attr("class", "scores")
    .selectAll("div")
    .data(known)
    .join("div");
  items.append("dt").text(([label]) => label);
  items.append("dd").text(([, text]) => text);
}

/** `columns` maps a heading to a row's cell: its text, or a function that fills it. */
function addTable(parent, rows, columns) {
  const table = parent.append("div").attr("class", "table").append("table");
  const headings = table.append("thead").append("tr").selectAll("th").data(Object.keys(columns));
  headings.join("th").text((heading) => heading);
  const body = table.append("tbody");
  for (const row of rows) {
    const line = body.append("tr");
    for (const cellOf of Object.values(columns)) {
      const content = cellOf(row);
      if (typeof content === "function") line.append("td").call(content);
      else line.append("td").text(content);
    }
  }
}

function addFolded(parent, title) {
  const details = parent.append("details");
  details.append("summary").text(title);
  return details;
}

/** A menu, if there is a choice to make. `choose` gets the index of the name. */
function addMenu(controls, label, names, choose) {
  if (names.length < 2) return;
  const menu = controls.append("label").text(`${label} `).append("select");
  menu
    .selectAll("option")
    .data(names)
    .join("option")
    .text((name) => shortened(name, 80));
  menu.on("change", () => choose(menu.property("selectedIndex")));
}

function settingText(value) {
  if (value === null) return "";
  if (Array.isArray(value)) return value.map(settingText).join(", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${settingText(part)}`)
    .join("; ");
}

function addRunDetails(main, result) {
  const section = addSection(main, "This run");
  const threads = counted(result.threads, "thread");
  addText(
    section,
    `Auricle ${result.auricle_version}, seed ${result.seed}, ${threads}. ` +
      "The numbers are in result.json, beside this page.",
  );
  if (result.inputs.length > 0) {
    addTable(section, result.inputs, {
      "CRC-32": (file) => file.crc32,
      Input: (file) => file.path,
    });
  }
  const { case: caseText, ...settings } = result.settings;
  const given = Object.entries(settings).filter(([, value]) => settingText(value) !== "");
  addTable(addFolded(section, "Settings"), given, {
    Setting: ([name]) => name,
    Value: ([, value]) => settingText(value),
  });
  if (caseText) addFolded(section, "Case file").append("pre").text(caseText);
}
