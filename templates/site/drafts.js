// A draft saves itself. Changes that the site has not yet confirmed are kept in this browser, and sent later.
"use strict";

const variant = form.elements.variant.value;
const fields = all("[data-field]", form);
const status = document.getElementById("status");
const storageKey = `gamedrill-unsent-${variant}`;
// For each field that has changed, the text that the site is known to have.
const unsent = new Map();
const saved = valuesOf(fields);
let isSaving = false;

function say(message, isBad = false) {
  status.textContent = message;
  status.classList.toggle("bad", isBad);
}

function keepUnsent() {
  const changes = [...unsent].map(([field, before]) => [field.name, before, field.value]);
  try {
    if (changes.length) localStorage.setItem(storageKey, JSON.stringify(changes));
    else localStorage.removeItem(storageKey);
  } catch { /* the site's copy is the one that matters */ }
}

// A change from an earlier visit is taken up only if nothing newer has been saved, as on another device.
function recoverUnsent() {
  try {
    for (const [name, before, text] of JSON.parse(localStorage.getItem(storageKey)) || []) {
      const field = fields.find((each) => each.name === name);
      if (field && field.value === before.trim()) {
        unsent.set(field, field.value);
        field.value = text;
      }
    }
  } catch { /* there is none */ }
  keepUnsent();
}

// Where two pages have changed one answer, the text that lost is offered back.
function offer(name, text) {
  const box = boxNamed(name);
  const note = element("div", { className: "note bad" }, element("p", {}, "In another tab or on another device, you had:"), element("p", { className: "typed" }, text));
  note.setAttribute("role", "alert");
  const settle = (chosen) => () => {
    note.remove();
    write(box, chosen());
    box.focus();
  };
  note.append(element("div", { className: "actions" }, pill("Use that", settle(() => text)), pill("Keep this", settle(() => box.value))));
  box?.reading.after(note);
}

async function save(options) {
  if (!unsent.size || (isSaving && !options)) return;
  const sent = valuesOf([...unsent.keys()]);
  isSaving = true;
  try {
    const reply = await ask(form.dataset.draft, { ...sent, variant, opened: form.elements.opened.value, save: "yes" }, options);
    showReadings(reply.readings, sent);
    for (const [name, text] of Object.entries(reply.displaced)) offer(name, text);
    Object.assign(saved, sent);
    for (const field of unsent.keys()) {
      if (field.value === saved[field.name]) unsent.delete(field);
      else unsent.set(field, saved[field.name]);
    }
    keepUnsent();
    if (unsent.size) saveSoon();
    else say("Draft saved, not handed in");
  } catch (error) {
    say(`Not saved. ${error.message}`, true);
    if (error.passing) retrySoon();
  } finally {
    isSaving = false;
  }
}

const saveSoon = afterAPause(save, 500);
const retrySoon = afterAPause(save, 5000);

form.addEventListener("input", ({ target }) => {
  if (!target.dataset.field) return;
  unsent.set(target, saved[target.name]);
  keepUnsent();
  if (!status.classList.contains("bad")) say("");
  saveSoon();
});
document.addEventListener("visibilitychange", () => document.hidden && save({ keepalive: true }));
window.addEventListener("online", () => save());
// A page from the browser's history may be behind the draft.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const each of all("[data-displaced]")) offer(each.dataset.displaced, each.value);
recoverUnsent();
refresh();
save();
const shown = valuesOf(boxes);
ask(form.dataset.draft, { ...shown, variant }).then(({ readings }) => showReadings(readings, shown), () => {});
