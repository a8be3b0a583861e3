// A draft saves itself. Changes that the site has not yet confirmed are kept in this browser, and sent later.
"use strict";

const variant = form.elements.variant.value;
const opened = form.elements.opened.value;
const fits = (text) => text.length <= form.dataset.longest;
const fields = all("[data-field]", form);
const status = document.getElementById("status");
const storageKey = `gamedrill-unsent-${variant}`;
const saved = Object.fromEntries(fields.map((field) => [field.name, field.defaultValue]));
// For each field that has changed, the text that the site is known to have. She may have typed before this script arrived.
const unsent = new Map(fields.filter((field) => field.value !== saved[field.name]).map((field) => [field, saved[field.name]]));
// Texts that lost to another text of the same answer, as [name, text]. The site keeps them until she has chosen.
// These are the ones that it does not have yet, and the ones that it can now let go.
let unsentOthers = [];
let settled = [];
let savesUnderWay = 0;
// Whether a save was put off or sent while another was under way, so that one more must follow.
let isBehind = false;
// The site may store overlapping saves in either order, so their replies confirm nothing.
let haveOverlapped = false;

function say(message, isBad = false) {
  status.textContent = message;
  status.classList.toggle("bad", isBad);
}

// Each change is [name, the text before or null, text, the page where it was made].
function storedChanges() {
  try {
    return [...JSON.parse(localStorage.getItem(storageKey))];
  } catch {
    return [];
  }
}

// What other tabs have stored stays.
function keepUnsent(ofOtherTabs = storedChanges().filter((change) => change[3] !== opened)) {
  const changes = [
    ...ofOtherTabs,
    ...[...unsent].map(([field, before]) => [field.name, before, field.value, opened]),
    ...unsentOthers.map(([name, text]) => [name, null, text, opened]),
  ];
  try {
    if (changes.length) localStorage.setItem(storageKey, JSON.stringify(changes));
    else localStorage.removeItem(storageKey);
  } catch { /* the site's copy is the one that matters */ }
}

// A change from an earlier visit goes into its box, unless something newer has been saved. Then it is offered.
function recoverUnsent() {
  for (const [name, before, text] of storedChanges()) {
    const field = fields.find((each) => each.name === name);
    if (!field) continue;
    if ([before?.trim(), text.trim()].includes(field.value.trim())) {
      unsent.set(field, saved[name]);
      field.value = text;
    } else if (boxNamed(name) && text.trim()) {
      unsentOthers.push([name, text.trim()]);
      offer(name, text.trim());
    }
  }
  keepUnsent([]);
}

function offer(name, text) {
  const box = boxNamed(name);
  const isThis = (other) => other[0] === name && other[1] === text;
  if (settled.some(isThis) || all(".other .typed", box.parentElement).some((each) => each.textContent === text)) return;
  const note = element("div", { className: "note bad other" }, element("p", {}, "You wrote a different answer in another tab, on another device or while offline:"), element("p", { className: "typed" }, text));
  note.setAttribute("role", "alert");
  const settle = (chosen) => () => {
    note.remove();
    unsentOthers = unsentOthers.filter((other) => !isThis(other));
    settled.push([name, text]);
    write(box, chosen());
    box.focus();
  };
  note.append(element("div", { className: "actions" }, pill("Use that", settle(() => text)), pill("Keep this", settle(() => box.value))));
  box.reading.after(note);
}

// Saves take turns, except that a page that may be about to close cannot wait.
async function save({ keepalive = false } = {}) {
  if (!(unsent.size || unsentOthers.some(([, text]) => fits(text)))) return;
  isBehind = savesUnderWay > 0;
  if (isBehind && !keepalive) return;
  haveOverlapped = isBehind;
  const sent = valuesOf([...unsent.keys()]);
  const [sentOthers, sentSettled] = [unsentOthers.filter(([, text]) => fits(text)), [...settled]];
  const values = [
    ...Object.entries({ ...sent, variant, opened, save: "yes" }),
    ...sentOthers.map(([name, text]) => [`other ${name}`, text]),
    ...sentSettled.map(([name, text]) => [`settled ${name}`, text]),
  ];
  savesUnderWay += 1;
  try {
    const reply = await ask(form.dataset.draft, values, { keepalive });
    showReadings(reply.readings, sent);
    if (haveOverlapped) return;
    unsentOthers = unsentOthers.filter((other) => !sentOthers.includes(other));
    settled = settled.filter((other) => !sentSettled.includes(other));
    for (const [name, texts] of Object.entries(reply.others)) texts.forEach((text) => offer(name, text));
    Object.assign(saved, sent);
    for (const field of unsent.keys()) {
      if (field.value === saved[field.name] && !settled.some(([name]) => name === field.name)) unsent.delete(field);
      else unsent.set(field, saved[field.name]);
    }
    keepUnsent();
    if (unsent.size) saveSoon();
    else say("Draft saved, not handed in");
  } catch (error) {
    say(`Not saved. ${error.message}`, true);
    if (error.passing) retrySoon();
  } finally {
    savesUnderWay -= 1;
    if (isBehind) saveSoon();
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
