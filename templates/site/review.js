// Saving one mark loads the page again. What was typed for the other answers is put back.
"use strict";

for (const form of document.querySelectorAll("form.decision")) {
  const { part, about, was } = form.elements;
  const boxes = [...form.querySelectorAll("input[type=text], textarea")];
  const key = JSON.stringify([form.action, part.value, about.value, was.value, boxes.length]);
  try {
    JSON.parse(sessionStorage.getItem(key))?.forEach((text, n) => { boxes[n].value = text; });
    form.oninput = () => sessionStorage.setItem(key, JSON.stringify(boxes.map((box) => box.value)));
    form.onsubmit = () => sessionStorage.removeItem(key);
  } catch { /* without storage, marks are saved one at a time */ }
}
