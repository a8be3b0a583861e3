// A practice game: reading, hints, marks and the solution.
"use strict";

const { family, game } = form.dataset;
const status = document.getElementById("status");
const fields = all("[data-field]", form);

// The answers and the progress last for as long as the tab does, so a look at the glossary loses nothing.
function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

// `hints` and `marks` go by part. `earned` is what the game has added to the streak or the stars.
const progress = { hints: {}, marks: {}, earned: "", isRevealed: false, scroll: 0, ...recall(`progress ${game}`) };

function keep() {
  try {
    sessionStorage.setItem(game, JSON.stringify(valuesOf(fields)));
    sessionStorage.setItem(`progress ${game}`, JSON.stringify({ ...progress, scroll: scrollY }));
  } catch { /* they last for this page only */ }
}

function say(mood, ...message) {
  status.replaceChildren(...message);
  status.className = `note ${mood}`;
}

// The buttons stay under the finger while the page grows above them, so a second tap cannot land on another.
function steadily(change) {
  const buttons = form.querySelector(".ending");
  const before = buttons.getBoundingClientRect().top;
  change();
  if (before < innerHeight) scrollBy(0, buttons.getBoundingClientRect().top - before);
}

function announce(change) {
  steadily(change);
  status.scrollIntoView({ block: "nearest" });
}

function showStreak() {
  const streak = Stars.read().streaks[family] || 0;
  document.getElementById("streak").textContent = streak ? `${streak} in a row` : "";
  return streak;
}

async function read() {
  const sent = valuesOf(boxes);
  try {
    const { readings } = await ask(form.dataset.read, sent);
    steadily(() => showReadings(readings, sent));
  } catch { /* Check will say what is wrong */ }
}

function addHints(template) {
  const box = boxNamed(template.dataset.hints);
  const waiting = [...template.content.children];
  const list = element("ol", { className: "hints" });
  list.setAttribute("aria-live", "polite");
  const show = (count) => {
    list.append(...waiting.splice(0, count));
    progress.hints[box.name] = list.children.length;
    button.textContent = !waiting.length ? "No more hints" : list.children.length ? "Another hint" : "Hint";
    button.setAttribute("aria-label", `${button.textContent}, ${box.dataset.number}`);
    button.setAttribute("aria-disabled", !waiting.length);
    linkTerms(list);
  };
  const button = pill("", () => {
    show(1);
    keep();
  });
  show(progress.hints[box.name] ?? 0);
  const row = all(".actions:not([role])", box.parentElement).at(-1) || box.parentElement.appendChild(element("div", { className: "actions" }));
  row.append(button);
  box.parentElement.append(list);
}

function finish() {
  document.getElementById("to-lab")?.removeAttribute("hidden");
  document.getElementById("check").classList.remove("main");
  document.getElementById("new").classList.add("main");
}

function praise() {
  const more = Stars.STREAK - (showStreak() % Stars.STREAK);
  if (progress.earned === "star") say("good earned", "★ All your answers are right, and you have earned a star!");
  else if (progress.earned) say("good", `All your answers are right! Solve ${more} more in a row to earn a star.`);
  else say("good", "All your answers are right! A game counts towards a star only if you solve it on the first try, without seeing the solution. Try a new game.");
  finish();
}

// A blank, unreadable or roughly rounded part is not a wrong one, so it does not end a streak.
function verdictOf({ status, is_rough: isRough }) {
  return isRough ? "rough" : { correct: "right", wrong: "wrong", partial: "wrong" }[status] ?? "open";
}

function linkTo(box) {
  const onclick = (event) => {
    event.preventDefault();
    Object.assign(box.marks, { tabIndex: -1 }).focus({ preventScroll: true });
    box.marks.scrollIntoView({ block: "center" });
  };
  return element("a", { href: `#n${box.dataset.number}`, onclick }, box.dataset.number);
}

function showMarks() {
  for (const box of boxes) {
    box.marks.innerHTML = progress.marks[box.name]?.html ?? "";
    linkTerms(box.marks);
  }
  if (!boxes.every((box) => progress.marks[box.name])) return;
  const judged = (verdict) => boxes.filter((box) => verdictOf(progress.marks[box.name]) === verdict);
  if (judged("right").length === boxes.length) return praise();
  const sentence = (verdict, before, after) => {
    const links = judged(verdict).flatMap((box) => [", ", linkTo(box)]).slice(1);
    return links.length ? [before, ...links, after] : [];
  };
  say(
    judged("wrong").length ? "bad" : "",
    ...sentence("wrong", "Not right yet: ", ". Read why, and try again. "),
    ...sentence("rough", "Rounded too much: ", ". Give fractions, or more decimal places. "),
    ...sentence("open", "Still to answer: ", "."),
  );
}

async function check(sent) {
  const { marks } = await ask(form.dataset.check, sent);
  const verdicts = Object.values(marks).map(verdictOf);
  if (verdicts.includes("wrong")) Stars.settle(family, game, false);
  if (verdicts.every((verdict) => verdict === "right")) progress.earned ||= Stars.settle(family, game, true);
  // A mark for text that has changed since is dropped.
  progress.marks = Object.fromEntries(Object.entries(marks).filter(([name]) => boxNamed(name).value === sent[name]));
  announce(() => {
    showStreak();
    showMarks();
  });
  keep();
}

async function showSolution() {
  const { solutions } = await ask(form.dataset.solution, {});
  for (const box of boxes) {
    box.solution.innerHTML = solutions[box.name];
    linkTerms(box.solution);
  }
  finish();
}

async function reveal() {
  await showSolution();
  Stars.settle(family, game, false);
  showStreak();
  progress.isRevealed = true;
  say("", "The worked solution is under each part.");
  Object.assign(boxes[0].solution, { tabIndex: -1 }).focus();
  keep();
}

async function share() {
  let message = "The link is copied. Anyone who opens it gets this same game.";
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    message = `This game's link is ${location.href}`;
  }
  announce(() => say("", message));
}

const report = (error) => announce(() => say("bad", error.message));
// Presses are answered in the order in which she made them, each with the answers that she had then.
let pending = Promise.resolve();
const inTurn = (action) => (event) => {
  event.preventDefault();
  const given = valuesOf(boxes);
  pending = pending.then(() => action(given)).catch(report);
};

const answers = recall(game);
for (const field of fields) {
  // What she typed before this script arrived is newer than what was kept.
  if (field.value) delete progress.marks[field.name];
  else field.value = answers[field.name] ?? "";
}
all("template[data-hints]").forEach(addHints);
for (const box of boxes) box.parentElement.append(box.marks = element("div", { className: "marked" }), box.solution = element("div", {}));

const readSoon = afterAPause(read, 300);
form.addEventListener("input", ({ target }) => {
  if (!target.dataset.field) return;
  target.marks?.replaceChildren();
  delete progress.marks[target.name];
  say("");
  readSoon();
  keep();
});
form.onsubmit = inTurn(check);
document.getElementById("reveal").onclick = inTurn(reveal);
document.getElementById("share").onclick = share;
window.addEventListener("pagehide", keep);
showStreak();
refresh();
showMarks();

// The readings and the solution are not kept. They arrive, in either order, after the browser has tried to put the scroll back.
const awaited = [boxes.some((box) => box.value) && read(), progress.isRevealed && showSolution()].filter(Boolean);
let hasMovedOn = document.activeElement !== document.body;
for (const type of ["wheel", "pointerdown", "keydown", "focusin"]) window.addEventListener(type, () => { hasMovedOn = true; });
if (awaited.length) Promise.all(awaited).then(() => hasMovedOn || scrollTo(0, progress.scroll), report);
