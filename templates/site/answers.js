// What practice and a student's sheet share: asking the site, and showing how each answer is being read.
"use strict";

const form = document.getElementById("answers");
const boxes = all("[data-control]", form);
const boxNamed = (name) => boxes.find((box) => box.name === name);
const valuesOf = (fields) => Object.fromEntries(fields.map((field) => [field.name, field.value]));

// A failure carries the site's own words, and whether it is worth trying again.
async function ask(address, values, options = {}) {
  let response;
  try {
    response = await fetch(address, { method: "POST", headers: { Accept: "application/json" }, body: new URLSearchParams(values), ...options });
  } catch {
    throw Object.assign(new Error("The site cannot be reached. Check your connection."), { passing: true });
  }
  const reply = await response.json().catch(() => ({ error: "The site did not answer." }));
  if (reply.error) throw Object.assign(new Error(reply.error), { passing: response.status >= 429 });
  return reply;
}

// A reply about text that has changed since is dropped.
function showReadings(readings, sent) {
  for (const [name, html] of Object.entries(readings)) {
    const box = boxNamed(name);
    if (box.value === sent[name]) box.reading.innerHTML = html.trim();
  }
}

function afterAPause(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

function refresh() {
  for (const field of all("[data-field]", form)) field.dispatchEvent(new Event("refresh", { bubbles: true }));
}

addControls();
for (const box of boxes) {
  box.reading = element("p", { className: "reading", id: `reading-${box.dataset.number}` });
  box.reading.setAttribute("aria-live", "polite");
  box.setAttribute("aria-describedby", box.reading.id);
  box.after(box.reading);
}
// Enter in one of a part's small boxes would send the whole form.
form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
