// A practice game: reading, hints, marks and the solution.
"use strict";

const { family, game } = form.dataset;
const status = document.getElementById("status");
const fields = all("[data-field]", form);

function say(message, mood = "") {
  status.textContent = message;
  status.className = `note ${mood}`;
}

function showStreak() {
  const streak = Stars.read().streaks[family] || 0;
  document.getElementById("streak").textContent = streak ? `${streak} in a row` : "";
  return streak;
}

async function read() {
  const sent = valuesOf(boxes);
  try {
    showReadings((await ask(form.dataset.read, sent)).readings, sent);
  } catch { /* Check will say what is wrong */ }
}

function addHints(template) {
  const box = boxNamed(template.dataset.hints);
  const waiting = [...template.content.children];
  const list = element("ol", { className: "hints" });
  list.setAttribute("aria-live", "polite");
  const name = (words) => {
    button.textContent = words;
    button.setAttribute("aria-label", `${words}, ${box.dataset.number}`);
    button.setAttribute("aria-disabled", !waiting.length);
  };
  const button = pill("", () => {
    list.append(...waiting.splice(0, 1));
    name(waiting.length ? "Another hint" : "No more hints");
  });
  name("Hint");
  box.marks = element("div", { className: "marked" });
  box.solution = element("div", {});
  const row = all(".actions:not([role])", box.parentElement).at(-1) || box.parentElement.appendChild(element("div", { className: "actions" }));
  row.append(button);
  box.parentElement.append(list, box.marks, box.solution);
}

function finish() {
  document.getElementById("to-lab")?.removeAttribute("hidden");
  document.getElementById("check").classList.remove("main");
  document.getElementById("new").classList.add("main");
}

function praise() {
  const outcome = Stars.settle(family, game, true);
  const more = Stars.STREAK - (showStreak() % Stars.STREAK);
  if (outcome === "star") say("★ All right, and you have earned a star!", "good earned");
  else if (outcome === "streak") say(`All right! ${more} more in a row for a star.`, "good");
  else say("All right! Only a first try, with the solution unseen, adds to a streak, so try a new game.", "good");
  finish();
}

// A blank or unreadable part is not a wrong one, so it does not end a streak.
async function check() {
  const { marks } = await ask(form.dataset.check, valuesOf(boxes));
  const numbers = (...statuses) => boxes.filter((box) => statuses.includes(marks[box.name].status)).map((box) => box.dataset.number).join(", ");
  for (const box of boxes) {
    box.marks.innerHTML = marks[box.name].html;
    if (marks[box.name].status === "unreadable") box.reading.replaceChildren(); // the mark says the same
  }
  const [wrong, open] = [numbers("wrong", "partial"), numbers("blank", "unreadable")];
  if (!wrong && !open) return praise();
  if (wrong) Stars.settle(family, game, false);
  showStreak();
  const said = [wrong && `Not right yet: ${wrong}. Read why, and try again.`, open && `Still to answer: ${open}.`];
  return say(said.filter(Boolean).join(" "), wrong ? "bad" : "");
}

async function reveal() {
  const { solutions } = await ask(form.dataset.solution, {});
  Stars.settle(family, game, false);
  showStreak();
  for (const box of boxes) box.solution.innerHTML = solutions[box.name];
  say("The worked solution is under each part.");
  finish();
  Object.assign(boxes[0].solution, { tabIndex: -1 }).focus();
}

async function share() {
  try {
    await navigator.clipboard.writeText(location.href);
    say("Copied. Whoever opens the link gets this game.");
  } catch {
    say(`This game's link is ${location.href}`);
  }
}

const reporting = (action) => (event) => {
  event.preventDefault();
  action().catch((error) => say(error.message, "bad"));
};

// Answers last for as long as the tab does, so a look at the glossary loses nothing.
try {
  const kept = JSON.parse(sessionStorage.getItem(game)) || {};
  for (const field of fields) field.value = kept[field.name] ?? field.value;
} catch { /* they start blank */ }

const readSoon = afterAPause(read, 300);
form.addEventListener("input", ({ target }) => {
  if (!target.dataset.field) return;
  target.marks?.replaceChildren();
  say("");
  readSoon();
  try {
    sessionStorage.setItem(game, JSON.stringify(valuesOf(fields)));
  } catch { /* as above */ }
});
all("template[data-hints]").forEach(addHints);
form.onsubmit = reporting(check);
document.getElementById("reveal").onclick = reporting(reveal);
document.getElementById("share").onclick = share;
showStreak();
refresh();
if (boxes.some((box) => box.value)) read();
