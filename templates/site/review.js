// Marking by keyboard. Saving one mark loads the page again, so what was typed for the other answers is put back.
"use strict";

const decisions = [...document.querySelectorAll("form.decision")];
// She may have begun to type before this script arrived.
const inUse = decisions.find((form) => form.contains(document.activeElement));
const boxesOf = (form) => [...form.querySelectorAll("input[type=text], textarea")];

for (const form of decisions) {
  const { part, about, was } = form.elements;
  const boxes = boxesOf(form);
  const key = JSON.stringify([form.action, part.value, about.value, was.value, boxes.length]);
  try {
    JSON.parse(sessionStorage.getItem(key))?.forEach((text, n) => { if (boxes[n] !== document.activeElement) boxes[n].value = text; });
    form.oninput = () => sessionStorage.setItem(key, JSON.stringify(boxes.map((box) => box.value)));
    if (form === inUse) form.oninput();
    form.onsubmit = () => sessionStorage.removeItem(key);
  } catch { /* without storage, marks are saved one at a time */ }
}

const queue = document.getElementById("queue") ? decisions.filter((form) => boxesOf(form).length) : [];

function goTo(form) {
  boxesOf(form)[0].focus({ preventScroll: true });
  (form === queue[0] ? document.body : form.closest("section")).scrollIntoView();
  boxesOf(form)[0].scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("form.decision");
  const step = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  else if (step && queue.length) {
    const next = queue[queue.indexOf(form) + step];
    if (next) goTo(next);
    else document.getElementById(step > 0 ? "later" : "earlier")?.click();
  } else return;
  event.preventDefault();
});
if (queue.length && !inUse) goTo(queue[0]);
