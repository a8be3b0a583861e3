// Clicks write ordinary answer text, with semicolons between items. The marks on a matrix are drawn from that
// text, by looking for exactly what a click would have written. Nothing here reads an answer or knows the key.
"use strict";

const sheet = document.body.dataset;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fields = all("[data-field]");
const storageKey = JSON.stringify(["gamedrill", sheet.assignment, sheet.variant, sheet.student]);
const DOMINATED_BY = " is dominated by ";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const pill = (label, onclick) => element("button", { type: "button", className: "pill", onclick }, label);
const say = (message) => { document.getElementById("status").textContent = message; };

// Saving

function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) || {};
  } catch {
    return {};
  }
}

// Only the changed field is written, so a second tab never wipes the first one's work.
function save(field) {
  try {
    localStorage.setItem(storageKey, JSON.stringify({ ...stored(), [field.dataset.field]: field.value }));
  } catch {
    document.getElementById("no-storage").hidden = false;
  }
}

function load() {
  const values = stored();
  for (const field of fields) {
    if (typeof values[field.dataset.field] === "string") field.value = values[field.dataset.field];
    field.dispatchEvent(new Event("refresh", { bubbles: true }));
  }
}

function write(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function fit(field) {
  if (field.tagName !== "TEXTAREA") return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

// Answering by clicks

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
      cells: [mode("choose cells", "Click each cell. Click it again to take it back.")],
      survivors: [mode("choose survivors", "Click each cell that survives. Click it again to take it back.")],
      strategies: [mode("choose strategies", "Click the label of each strategy. Click it again to take it back.")],
      order: [mode("strike out", "Click strategies' labels, in the order of deletion. Click one again to take it back.")],
      steps: [mode("strike out", "Click the label of a dominated strategy, and then the label of its dominator.")],
      stars: [0, 1].map((player) => mode(`star for ${this.players[player]}`, `Click each cell where ${this.players[player]} makes a best response.`, { player })),
    }[control] || [];
    if (modes.length) {
      const actions = [pill("Clear", () => write(field, ""))];
      if (["cells", "strategies", "order", "steps"].includes(control)) actions.unshift(pill("None", () => write(field, "none")));
      for (const button of actions) button.setAttribute("aria-label", `${button.textContent}, ${number}`);
      field.after(element("div", { className: "actions" }, ...actions));
      field.addEventListener("focus", () => this.mode.field === field || this.choose(modes[0]));
    }
    return modes;
  }

  // Rough work is for whatever the parts do not already mark on the matrix.
  roughModes() {
    const has = (...controls) => controls.some((control) => this.problem.querySelector(`[data-control=${control}]`));
    const mode = (control, label, extra) => ({ field: this.rough, control, label, hint: "Rough work is not handed in.", ...extra });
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

// Handing in

const valueOf = (name) => fields.find((field) => field.dataset.field === name)?.value.replace(/\s+/g, " ").trim();
const studentId = () => sheet.student || valueOf("student");

function answerText() {
  const lines = [
    `gamedrill: ${sheet.format}`,
    `assignment: ${sheet.assignment}`,
    `variant: ${sheet.variant}`,
    `student: ${studentId()}`,
    ...(sheet.student ? [] : [`name: ${valueOf("name")}`]),
    `saved: ${new Date().toISOString()}`,
    "",
    ...all("[data-control]").map((field) => `${field.dataset.field}: ${field.value.trim().replace(/\r?\n/g, "\n  | ")}`),
  ];
  return `${lines.join("\n")}\n`;
}

function handIn(action) {
  if (!studentId()) {
    say("Type your student ID at the top first.");
    document.querySelector("[data-field=student]").focus();
    return;
  }
  const box = document.getElementById("text");
  box.value = answerText();
  box.parentElement.hidden = false;
  fit(box);
  const blank = all("[data-control]").filter((field) => !field.value.trim()).map((field) => field.dataset.number);
  action(box, (message) => say(message + (blank.length ? ` Still blank: ${blank.join(", ")}.` : "")));
}

function download(box, done) {
  const name = `${sheet.assignment}-${sheet.student ? sheet.file : studentId().replace(/[^\w.@-]/g, "_")}.txt`;
  const link = element("a", { href: URL.createObjectURL(new Blob([box.value], { type: "text/plain" })), download: name });
  link.click();
  done(`Saved as ${name}. Hand in that file.`);
}

async function copy(box, done) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    done("Copied. Paste it where you hand in.");
  } catch {
    done(document.execCommand("copy") ? "Copied. Paste it where you hand in." : "Copy the selected text below.");
  }
}

for (const problem of all(".problem")) {
  const table = problem.querySelector(".matrix");
  if (table) new Matrix(problem, table);
}
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.field) return;
  save(target);
  fit(target);
  // Text that was shown for copying is out of date now.
  document.getElementById("text").parentElement.hidden = true;
  say("");
});
document.addEventListener("refresh", ({ target }) => fit(target));
window.addEventListener("storage", load);
window.addEventListener("resize", () => fields.forEach(fit));
document.getElementById("download").onclick = () => handIn(download);
document.getElementById("copy").onclick = () => handIn(copy);
load();
