// Clicks write ordinary answer text, with semicolons between items. The marks on a matrix are drawn from that
// text, by looking for exactly what a click would have written. Nothing here judges an answer or knows the key.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const DOMINATED_BY = " is dominated by ";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const pill = (label, onclick) => element("button", { type: "button", className: "pill", onclick }, label);
function write(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Clicks on a matrix

// Typed labels with commas or arrows between them count too, if each is exactly what a click would write.
function itemsOf(field) {
  const labels = all("[data-strategy]", field.closest(".problem")).map((heading) => heading.dataset.strategy);
  const split = (text, separator) => text.split(separator).map((item) => item.trim()).filter((item) => item && item !== "none");
  return split(field.value, ";").flatMap((item) => {
    const pieces = split(item, /,|->|→/);
    return pieces.every((piece) => labels.includes(piece)) ? pieces : [item];
  });
}

function toggle(field, item) {
  const items = itemsOf(field);
  write(field, (items.includes(item) ? items.filter((other) => other !== item) : [...items, item]).join("; "));
}

class Matrix {
  constructor(problem, table) {
    this.problem = problem;
    this.headings = all("[data-strategy]", table);
    this.cells = all("[data-cell]", table);
    this.players = all(".player", table).map((heading) => heading.textContent).reverse();
    this.rough = problem.querySelector("[data-rough]");
    this.waiting = null; // a strategy whose dominator has still to be clicked
    for (const target of [...this.headings, ...this.cells]) {
      target.append(element("button", { type: "button", onclick: () => this.click(target) }, ...target.childNodes));
    }
    this.modes = [...all("[data-control]", problem).flatMap((field) => this.modesFor(field)), ...this.roughModes()];
    this.hint = element("p", {});
    this.echo = element("p", { className: "echo" });
    this.echo.setAttribute("aria-live", "polite");
    for (const mode of this.modes) mode.button = pill(mode.label, () => this.choose(mode));
    const buttons = element("div", { className: "modes" }, "Click to:", ...this.modes.map((mode) => mode.button));
    table.parentElement.after(element("div", { className: "tools" }, buttons, this.hint, this.echo));
    table.parentElement.removeAttribute("tabindex");
    table.addEventListener("keydown", (event) => this.move(event));
    for (const type of ["input", "refresh"]) problem.addEventListener(type, () => this.draw());
    this.choose(this.modes[0]);
  }

  modesFor(field) {
    const { control, number } = field.dataset;
    const mode = (label, hint, extra) => ({ field, control, label: `${number}: ${label}`, hint, ...extra });
    const modes = {
      cell: [mode("choose a cell", "Click the cell.")],
      cells: [mode("choose cells", "Click each cell. Click it again to undo.")],
      survivors: [mode("choose survivors", "Click each cell that survives. Click it again to undo.")],
      strategies: [mode("choose strategies", "Click the label of each strategy. Click it again to undo.")],
      order: [mode("strike out", "Click the labels of the strategies in the order in which you delete them. Click one again to undo.")],
      steps: [mode("strike out", "Click the label of a dominated strategy, and then the label of the strategy that dominates it.")],
      stars: [0, 1].map((player) => mode(`star for ${this.players[player]}`, `Click each cell where ${this.players[player]} makes a best response.`, { player })),
    }[control] || [];
    if (modes.length && !field.nextElementSibling) {
      const actions = [pill("Clear", () => write(field, ""))];
      if (["cells", "strategies", "order", "steps"].includes(control)) actions.unshift(pill("None", () => write(field, "none")));
      for (const button of actions) button.setAttribute("aria-label", `${button.textContent}, ${number}`);
      field.after(element("div", { className: "actions" }, ...actions));
    }
    if (modes.length) field.addEventListener("focus", () => this.mode.field === field || this.choose(modes[0]));
    return modes;
  }

  // Rough work is for whatever the parts do not already mark on the matrix.
  roughModes() {
    const has = (...controls) => controls.some((control) => this.problem.querySelector(`[data-control=${control}]`));
    const mode = (control, label, extra) => ({ field: this.rough, control, label, hint: "Rough work is not handed in.", ...extra });
    // Rough marks are kept by label, so they cannot tell two matrices apart.
    if (this.problem.querySelector("caption")) return [];
    return [
      ...(has("order", "steps") ? [] : [mode("order", "rough: strike out")]),
      ...(has("stars", "order", "steps") ? [] : [0, 1].map((player) => mode("stars", `rough: star for ${this.players[player]}`, { player }))),
    ];
  }

  choose(mode) {
    this.mode = mode;
    this.waiting = null;
    const targets = ["strategies", "order", "steps"].includes(mode.control) ? this.headings : this.cells;
    for (const target of [...this.headings, ...this.cells]) {
      target.firstChild.disabled = !targets.includes(target);
      target.firstChild.tabIndex = target === targets[0] ? 0 : -1;
    }
    for (const other of this.modes) other.button.setAttribute("aria-pressed", other === mode);
    for (const part of all(".part", this.problem)) part.classList.toggle("active", part.contains(mode.field));
    this.draw();
  }

  click(target) {
    const { field, control, player } = this.mode;
    const { cell, strategy } = target.dataset;
    if (control === "cell") write(field, field.value.trim() === cell ? "" : cell);
    else if (control === "stars") toggle(field, target.dataset[`star${player}`]);
    else if (control === "steps") this.step(target);
    else toggle(field, cell || strategy);
  }

  step(heading) {
    const { field } = this.mode;
    const { strategy, player } = heading.dataset;
    const earlier = itemsOf(field).find((item) => item.split(DOMINATED_BY)[0] === strategy);
    const waiting = this.waiting;
    this.waiting = null;
    if (waiting && waiting !== heading && waiting.dataset.player === player) {
      toggle(field, waiting.dataset.strategy + DOMINATED_BY + strategy);
    } else if (earlier) {
      toggle(field, earlier);
    } else if (waiting !== heading) {
      this.waiting = heading;
    }
    this.draw();
  }

  // The items of the chosen mode if it is of one of these kinds, and otherwise of the first such mode.
  shown(...controls) {
    const mode = [this.mode, ...this.modes].find((each) => controls.includes(each.control));
    return mode ? itemsOf(mode.field) : [];
  }

  draw() {
    const { field, control, hint } = this.mode;
    const struck = this.shown("order", "steps").map((item) => item.split(DOMINATED_BY)[0]);
    const stars = this.shown("stars");
    const chosen = [...this.shown("cell", "cells", "survivors"), ...(control === "strategies" ? itemsOf(field) : [])];
    const [rows, columns] = ["0", "1"].map((player) => this.headings.filter((h) => h.dataset.player === player));
    const pressed = control === "stars" ? stars : ["order", "steps"].includes(control) ? struck : chosen;
    for (const heading of this.headings) {
      const { strategy } = heading.dataset;
      heading.classList.toggle("struck", struck.includes(strategy));
      heading.classList.toggle("boxed", chosen.includes(strategy));
      heading.classList.toggle("waiting", heading === this.waiting);
      heading.dataset.step = field !== this.rough && pressed === struck ? struck.indexOf(strategy) + 1 || "" : "";
      heading.firstChild.setAttribute("aria-label", strategy);
      heading.firstChild.setAttribute("aria-pressed", pressed.includes(strategy));
    }
    this.cells.forEach((cell, index) => {
      const [row, column] = [rows[Math.floor(index / columns.length)], columns[index % columns.length]];
      cell.classList.toggle("struck-across", row.classList.contains("struck"));
      cell.classList.toggle("struck-down", column.classList.contains("struck"));
      cell.classList.toggle("boxed", chosen.includes(cell.dataset.cell));
      for (const player of [0, 1]) cell.querySelector(`.p${player}`).classList.toggle("starred", stars.includes(cell.dataset[`star${player}`]));
      cell.firstChild.setAttribute("aria-label", `${cell.dataset.cell}: ${cell.dataset.payoffs}`);
      cell.firstChild.setAttribute("aria-pressed", pressed.includes(cell.dataset[control === "stars" ? `star${this.mode.player}` : "cell"]));
    });
    this.hint.textContent = this.waiting ? `Now click the strategy that dominates ${this.waiting.dataset.strategy}.` : hint;
    this.echo.textContent = field === this.rough ? "" : `${field.dataset.number}: ${field.value.slice(0, 400) || "no answer yet"}`;
  }

  // A matrix is one tab stop. The arrow keys move within it.
  move(event) {
    const onCells = this.cells.includes(event.target.parentElement);
    const targets = onCells ? this.cells : this.headings;
    const down = onCells ? this.headings.filter((heading) => heading.dataset.player === "1").length : 1;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -down, ArrowDown: down }[event.key];
    const next = step && targets[targets.indexOf(event.target.parentElement) + step];
    if (step) event.preventDefault();
    if (!next) return;
    for (const target of targets) target.firstChild.tabIndex = target === next ? 0 : -1;
    next.firstChild.focus();
  }
}

// Buttons and boxes under an answer

function watch(field, draw) {
  for (const type of ["input", "refresh"]) field.addEventListener(type, draw);
}

// One of the options, or with "picks" any number. A board's squares write into the part that was touched last.
function choice(field, [options]) {
  const problem = field.closest(".problem");
  const several = field.dataset.control === "picks";
  const chosen = () => (several ? field.value.split(",") : [field.value]).map((item) => item.trim()).filter(Boolean);
  const pick = (option) => {
    const others = several && option !== "none" ? chosen().filter((other) => other !== option && other !== "none") : [];
    write(field, [...others, ...(chosen().includes(option) ? [] : [option])].join(", "));
  };
  const squares = all("[data-square]", problem);
  const onBoard = squares.some((square) => options.includes(square.dataset.square));
  const buttons = options.map((option) => pill(option, () => pick(option)));
  const draw = () => {
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", chosen().includes(options[n])));
    if (!onBoard || !field.closest(".part").classList.contains("active")) return;
    for (const square of squares) square.classList.toggle("chosen", chosen().includes(square.dataset.square));
  };
  watch(field, draw);
  if (onBoard) {
    takeClicks(field, draw, () => {
      for (const square of squares) square.onclick = () => options.includes(square.dataset.square) && pick(square.dataset.square);
    });
  }
  return element("div", { className: "actions" }, ...buttons);
}

// Makes a part the one that a figure's clicks go to, whenever it is touched. The first such part starts as that.
function takeClicks(field, draw, connect) {
  const problem = field.closest(".problem");
  const activate = () => {
    for (const part of all(".part", problem)) part.classList.toggle("active", part.contains(field));
    connect();
    draw();
  };
  for (const type of ["focusin", "click"]) field.closest(".part").addEventListener(type, activate);
  if (!problem.classList.contains("live")) activate();
  problem.classList.add("live");
}

// Controls that write one value for each of several names

const named = (names, values) => names.flatMap((name, n) => (values[n] ? [`${name}: ${values[n]}`] : [])).join("; ");

// Each name's value in "a: 1, b = 2", or null unless all of the text belongs to exactly one name.
function valuesByName(text, names) {
  const escaped = (piece) => piece.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const headings = names.map((name) => `(${name.match(/[\p{L}\p{N}]+|\S/gu).map(escaped).join("\\s*")})`);
  const matches = [...text.matchAll(new RegExp(`(?:^|[\\s,;]+)(?:${headings.join("|")})\\s*[:=]`, "giu"))];
  const values = names.map(() => "");
  for (const [n, match] of matches.entries()) {
    const exact = names.indexOf(match.slice(1).find(Boolean));
    const index = exact >= 0 ? exact : match.slice(1).findIndex(Boolean);
    if (values[index]) return null;
    values[index] = text.slice(match.index + match[0].length, matches[n + 1]?.index).replace(/;\s*$/, "").trim();
    if (!values[index]) return null;
  }
  return text.slice(0, matches[0]?.index).trim() ? null : values;
}

// The same for bare numbers, if there is one for each name, or a pair for each.
function valuesInOrder(text, names) {
  const numbers = [...text.matchAll(/[^\s,;|&()[\]{}]+/g)];
  const width = numbers.length / names.length;
  if (![1, 2].includes(width) || !numbers.every(([number]) => /^[-−–+]?[\d./]+%?$/.test(number))) return null;
  const values = names.map((_, n) => {
    const last = numbers[(n + 1) * width - 1];
    return text.slice(numbers[n * width].index, last.index + last[0].length);
  });
  return values.some((value) => /[()[\]{}\n]/.test(value)) ? null : values;
}

// Where a control cannot follow what was typed, it leaves the text alone, and this says why.
function refusalFor(field) {
  const note = element("p", { className: "refusal small" });
  note.setAttribute("role", "status");
  watch(field, () => { note.textContent = ""; });
  return [note, () => { note.textContent = "These controls cannot change the answer that you typed. Edit it in the large box, or empty that box to use the controls again."; }];
}

// One option for each place. Together they write "place: option; place: option".
function selections(field, places) {
  const names = places.map(([place]) => place);
  const [note, refuse] = refusalFor(field);
  const chosen = () => {
    const values = valuesByName(field.value, names);
    return values?.every((value, n) => !value || places[n].includes(value, 1)) ? values : null;
  };
  const pick = (index, option) => {
    const values = chosen();
    if (!values) return refuse();
    values[index] = values[index] === option ? "" : option;
    write(field, named(names, values));
  };
  const rows = places.map(([place, ...options], index) => {
    const buttons = options.map((option) => {
      const button = pill(option, () => pick(index, option));
      button.setAttribute("aria-label", `${place}: ${option}`);
      watch(field, () => button.setAttribute("aria-pressed", chosen()?.[index] === option));
      return button;
    });
    return element("div", { className: "actions" }, element("span", { className: "place" }, `${place}:`), ...buttons);
  });
  return element("div", {}, ...rows, note);
}

function keys(field, [signs]) {
  const type = (sign) => {
    field.setRangeText(`${sign} `.padStart(sign.length + (field.value.slice(0, field.selectionStart).match(/\S$/) ? 2 : 1)), field.selectionStart, field.selectionEnd, "end");
    write(field, field.value);
    field.focus();
  };
  return element("div", { className: "actions" }, ...signs.map((sign) => pill(sign, () => type(sign))));
}

// Gives each name `width` boxes, which together write "name: text, text; name: text", and a note to put below them.
function boxesFor(field, names, width) {
  const boxes = names.map(() => Array.from({ length: width }, () => element("input", { type: "text", autocomplete: "off" })));
  const [note, refuse] = refusalFor(field);
  // A gap before a second payoff is written as a question mark, so that it is not taken for the first.
  const value = (own) => {
    const [first, second] = own.map((box) => box.value.trim());
    return second ? `${first || "?"}, ${second}` : first;
  };
  const text = () => named(names, boxes.map(value));
  const typed = () => {
    const values = valuesByName(field.value, names);
    // A word may refer to another box, as in "c: 1; a, b: 2", unless these boxes wrote the text.
    if (values && (named(names, values) === field.value || !/\p{L}/u.test(values.join("")))) return values;
    return valuesInOrder(field.value, names);
  };
  const pieces = (value) => (width > 1 ? value.replace(/^\((.*)\)$/, "$1").split(/\s*,\s*|\s+/) : [value]);
  for (const box of boxes.flat()) {
    box.oninput = () => write(field, text());
    box.onfocus = () => box.readOnly && refuse();
  }
  watch(field, () => {
    const split = field.value === text() ? boxes.map((own) => own.map((box) => box.value)) : typed()?.map(pieces);
    const values = split?.every((own) => own.length <= width) ? split : null;
    boxes.forEach((own, n) => own.forEach((box, place) => {
      const shown = values?.[n][place] ?? "";
      box.readOnly = !values;
      if (box.value !== shown) box.value = width > 1 && shown === "?" ? "" : shown;
    }));
  });
  return [boxes, note];
}

// One box for each name.
function slots(field, rows) {
  const names = rows.flat();
  const [boxes, note] = boxesFor(field, names, 1);
  const grid = element("div", { className: "slots" }, ...names.map((name, n) => element("label", {}, name, ...boxes[n])));
  grid.style.gridTemplateColumns = rows.length > 1 && rows[0].length > 1 ? `repeat(${rows[0].length}, 1fr)` : "repeat(auto-fill, minmax(5rem, 1fr))";
  grid.append(note);
  return grid;
}

// A matrix with a box for each payoff. The empty matrix above shows the same numbers, so later parts can be clicked on it.
function payoffGrid(field, [rows, columns, players]) {
  const names = rows.flatMap((row) => columns.map((column) => `(${row}, ${column})`));
  const [boxes, note] = boxesFor(field, names, players.length);
  boxes.forEach((own, n) => own.forEach((box, player) => {
    box.setAttribute("aria-label", `${names[n]}: payoff of ${players[player]}`);
    box.style.cssText = "width: 3.6rem; min-width: 0; text-align: center";
  }));
  const cells = all("[data-cell]", field.closest(".problem"));
  watch(field, () => cells.forEach((cell, n) => {
    const payoffs = boxes[n].map((box) => box.value.trim());
    cell.dataset.payoffs = payoffs.filter(Boolean).join(", ");
    payoffs.forEach((payoff, player) => { cell.querySelector(`.p${player}`).textContent = payoff; });
    const comma = cell.querySelector(".comma") ?? element("span", { className: "comma" });
    comma.textContent = payoffs[1] ? ", " : "";
    cell.querySelector(".p0").after(comma);
  }));
  const heading = (label, scope) => element("th", { scope }, label);
  const entry = ([first, second]) => element("td", { style: "white-space: nowrap" }, first, ...(second ? [" , ", second] : []));
  const line = (row, i) => element("tr", {}, heading(row, "row"), ...columns.map((_, j) => entry(boxes[i * columns.length + j])));
  const top = element("tr", {}, element("td", {}), ...columns.map((column) => heading(column, "col")));
  const table = element("table", { className: "plain" }, top, ...rows.map(line));
  return element("div", {}, element("div", { className: "figure" }, table), note);
}

// Names in groups, written as "{a, b}; {c, d}". Clicks edit the last group.
function grouping(field, [names]) {
  const [note, refuse] = refusalFor(field);
  const text = (sets) => sets.map((set) => (set.length ? `{${set.join(", ")}}` : "")).join("; ");
  const chosen = () => {
    const sets = field.value.replace(/^none$/, "").split(";").map((set) => set.split(/[\s{},]+/).filter(Boolean));
    return sets.flat().every((name) => names.includes(name)) && !/\}[^;]*\{/.test(field.value) ? sets : null;
  };
  const edit = (change) => (chosen() ? write(field, text(change(chosen()))) : refuse());
  const pick = (name) => edit((sets) => [...sets.slice(0, -1), names.filter((each) => sets.at(-1).includes(each) !== (each === name))]);
  const buttons = names.map((name) => pill(name, () => pick(name)));
  watch(field, () => buttons.forEach((button, n) => button.setAttribute("aria-pressed", Boolean(chosen()?.at(-1).includes(names[n])))));
  const another = pill("Add another group", () => edit((sets) => [...sets.filter((set) => set.length), []]));
  return element("div", {}, element("div", { className: "actions" }, ...buttons, another, pill("None", () => write(field, "none"))), note);
}

// One action for each node, by its button or by its branch. Clicks edit the last of several answers.
function actions(field, nodes) {
  const problem = field.closest(".problem");
  const plans = () => field.value.split(";").map((plan) => plan.trim());
  const chosen = () => plans().at(-1).split(/,(?!\d{3})/).map((action) => action.trim()).filter(Boolean);
  const pick = (action) => {
    const rivals = nodes.find((node) => node.includes(action));
    if (!rivals) return;
    const kept = [...chosen().filter((other) => !rivals.includes(other)), ...(chosen().includes(action) ? [] : [action])];
    kept.sort((a, b) => nodes.flat().indexOf(a) - nodes.flat().indexOf(b));
    write(field, [...plans().slice(0, -1), kept.join(", ")].join("; "));
  };
  const branches = all("[data-action]", problem);
  const buttons = new Map(nodes.flat().map((action) => [action, pill(action, () => pick(action))]));
  const draw = () => {
    for (const [action, button] of buttons) button.setAttribute("aria-pressed", chosen().includes(action));
    if (!field.closest(".part").classList.contains("active")) return;
    for (const branch of branches) branch.classList.toggle("chosen", chosen().includes(branch.dataset.action));
  };
  watch(field, draw);
  takeClicks(field, draw, () => {
    for (const branch of branches) branch.onclick = () => pick(branch.dataset.action);
  });
  const another = field.dataset.control === "plans" ? [pill("Add another", () => write(field, `${field.value}; `))] : [];
  const groups = nodes.map((node) => element("span", { className: "group" }, ...node.map((action) => buttons.get(action))));
  return element("div", { className: "actions" }, ...groups, ...another);
}

function fit(field) {
  if (field.tagName !== "TEXTAREA") return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

function addControls() {
  for (const type of ["input", "refresh"]) document.addEventListener(type, ({ target }) => fit(target));
  window.addEventListener("resize", () => all("textarea").forEach(fit));
  for (const problem of all(".problem")) {
    const tables = all(".matrix", problem).filter((each) => each.querySelector("[data-cell]"));
    // Marks are kept by label, so only a caption can tell two matrices apart.
    for (const table of tables) if (tables.length === 1 || table.caption) new Matrix(problem, table);
  }
  for (const field of all("[data-control]")) {
    const make = { choice, picks: choice, selections, keys, slots, grid: payoffGrid, groups: grouping, actions, plans: actions }[field.dataset.control];
    if (!make) continue;
    const controls = make(field, JSON.parse(field.dataset.groups));
    controls.setAttribute("role", "group");
    controls.setAttribute("aria-label", `Helps to write ${field.dataset.number}`);
    field.after(controls);
  }
}
