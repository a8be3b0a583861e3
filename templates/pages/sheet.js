// Saving the answers in the browser, and handing them in.
const sheet = document.body.dataset;
const fields = all("[data-field]");
const storageKey = JSON.stringify(["gamedrill", sheet.assignment, sheet.variant, sheet.student]);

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
    done("Copied. Paste the text where you hand in your work.");
  } catch {
    done(document.execCommand("copy") ? "Copied. Paste the text where you hand in your work." : "Copy the selected text below.");
  }
}

addControls();
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.field) return;
  save(target);
  // Text that was shown for copying is out of date now.
  document.getElementById("text").parentElement.hidden = true;
  say("");
});
window.addEventListener("storage", load);
document.getElementById("download").onclick = () => handIn(download);
document.getElementById("copy").onclick = () => handIn(copy);
load();
