// The lab works as a plain form. This sends it without leaving the page, so the focus and the scroll stay put.
"use strict";

let pending = Promise.resolve();

function arrive(bench) {
  // Practice has the same games, and any step, right or wrong, shows some of this one's solution.
  if (bench.dataset.spoils) Stars.spoil(bench.dataset.spoils);
  linkTerms(bench);
}

async function send(name, value, id) {
  const bench = document.getElementById("bench");
  const address = (form, more = {}) => `${form.getAttribute("action")}?${new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...more })}`;
  const wanted = address(bench, { [name]: value });
  const text = await fetch(wanted).then((response) => response.text()).catch(() => null);
  const said = document.getElementById("said");
  if (text === null) {
    said.className = "note bad";
    said.textContent = "The site cannot be reached. Check your connection, and try again.";
    return;
  }
  const next = new DOMParser().parseFromString(text, "text/html").getElementById("bench");
  if (!next) return location.assign(wanted);
  const [task, scroll] = [document.getElementById("task").textContent, bench.querySelector(".figure").scrollLeft];
  // While she waited, she may have gone on to something else, such as typing a game.
  const isElsewhere = !bench.contains(document.activeElement) && !document.activeElement.contains(bench);
  bench.replaceWith(next);
  arrive(next);
  next.querySelector(".figure").scrollLeft = scroll;
  history.replaceState(null, "", address(next));
  const [latest, now] = ["latest", "task"].map((each) => document.getElementById(each));
  said.className = "unseen";
  said.textContent = `${latest?.textContent ?? ""} ${now.textContent === task ? "" : now.textContent}`;
  if (isElsewhere) return;
  (document.getElementById(id) || now).focus({ preventScroll: true });
  latest?.scrollIntoView({ block: "nearest" });
}

arrive(document.getElementById("bench"));

// Quick presses are taken in turn, each from where the last one led.
document.addEventListener("submit", (event) => {
  if (event.target.id !== "bench") return;
  event.preventDefault();
  const { name, value, id } = event.submitter;
  pending = pending.then(() => send(name, value, id));
});

document.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  [...document.querySelectorAll("[data-branch]")].find((button) => button.dataset.branch === action)?.click();
});
