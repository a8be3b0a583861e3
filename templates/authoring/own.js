// The form for a problem of her own: rows that come and go, the players' names, and pictures.
"use strict";

{
  const form = document.getElementById("own");
  const fields = document.getElementById("own-fields");
  const typed = () => new URLSearchParams(new FormData(form));
  const changed = () => form.dispatchEvent(new Event("input"));
  let isBusy = false;
  let uploads = 0;

  async function posted(address, body) {
    try {
      return await (await fetch(address, { method: "POST", headers: { Accept: "application/json" }, body })).json();
    } catch {
      return { error: "The site did not answer. Check that it is running and that you are signed in, and try again." };
    }
  }

  function reveal(element) {
    element?.closest("details")?.setAttribute("open", "");
    element?.focus();
  }

  const fieldIn = (name) => fields.querySelector(`[name="${name}"], [name^="${name}."]:not([type=hidden])`);

  // The field that now stands for an old one. If rows have moved, the same name may belong to another row.
  function successorOf(old) {
    if (old.isConnected) return old.matches("input, textarea") && old;
    return [...form.elements].find(({ name, value }) => name && name === old.name && value.trim() === old.value.trim());
  }

  // She goes on typing where she was, even after a space that the server has trimmed.
  function resume(field, { value, selectionStart, selectionEnd }) {
    reveal(field);
    if (typeof selectionStart === "number") Object.assign(field, { value, selectionStart, selectionEnd });
  }

  // The server makes the fields again. If she types meanwhile, it is asked again, so that nothing is lost.
  async function redraw(action) {
    if (isBusy) return;
    isBusy = true;
    const pressed = document.activeElement;
    let sent, reply;
    do {
      sent = String(typed());
      reply = await posted(form.getAttribute("action"), new URLSearchParams(`${sent}&do=${encodeURIComponent(action)}`));
    } while (reply.html && sent !== String(typed()));
    isBusy = false;
    if (!reply.html) {
      form.querySelector('[data-fault=""]').textContent = reply.error;
      return;
    }
    const [focused, picture] = [document.activeElement, document.getElementById("picture")];
    const open = [...fields.querySelectorAll("details[open]")].map(({ id }) => id);
    fields.innerHTML = reply.html;
    // The server knows nothing of a picture that is still to be added.
    document.getElementById("picture").replaceWith(picture);
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    const [verb] = action.split(" ");
    const button = (start) => fields.querySelector(`[data-do="${start}"]:enabled`);
    const resumed = focused !== pressed && successorOf(focused);
    if (resumed) resume(resumed, focused);
    else if (verb === "remove") reveal(button(`add ${reply.focus}`) ?? button("ask number"));
    else reveal(button(`${verb === "add" ? "" : verb} ${reply.focus}`) ?? fieldIn(reply.focus || focused.name));
    changed();
  }

  // A problem that was saved during an upload would lack the picture.
  function countUploads(change) {
    uploads += change;
    Object.assign(form.querySelector(".saving-bar button"), { disabled: uploads > 0, ariaDisabled: uploads > 0 });
  }

  async function addPicture() {
    const [words, file, status] = ["words", "file", "status"].map((name) => document.getElementById(`picture-${name}`));
    const description = words.value.replace(/[[\]]/g, "").trim();
    if (!description || !file.files.length) {
      status.textContent = "Choose a picture, and say what it shows.";
      return;
    }
    const body = new FormData();
    body.set("form_token", form.elements.form_token.value);
    body.set("picture", file.files[0]);
    countUploads(1);
    status.textContent = "The picture is being added…";
    const reply = await posted(form.dataset.pictures, body);
    countUploads(-1);
    status.textContent = reply.error ?? "The picture was added as the last line of the story. You can move that line.";
    const [story, line] = [fieldIn("story"), `![${description}](${reply.name})`];
    if (reply.error || story.value.includes(line)) return;
    // Her cursor stays where it is, since she may be typing the story.
    const gap = story.value ? "\n\n".slice(story.value.match(/\n*$/)[0].length) : "";
    story.setRangeText(gap + line, story.value.length, story.value.length, "preserve");
    changed();
  }

  // The second click of a double click on a button may land on anything, since the rows have moved.
  let wasOnButton = false;
  for (const kind of ["mousedown", "click"]) {
    form.addEventListener(kind, (event) => {
      if (event.detail < 2) wasOnButton = event.target.matches("button");
      else if (wasOnButton) event.preventDefault();
    });
  }
  form.addEventListener("click", ({ target, defaultPrevented }) => {
    if (defaultPrevented) return;
    if (target.id === "add-picture") addPicture();
    if (!target.dataset.do) return;
    // A whole question or branch is too much typing to lose to a slip.
    const row = target.dataset.do.match(/^remove (questions\.\d+|game\.tree\S+)$/)?.[1];
    const holds = row && [...typed()].filter(([name, value]) => name.startsWith(`${row}.`) && /\.(prompt|moves\.\d+\.text)$/.test(name.slice(row.length)) && value);
    if (!holds?.length || confirm(`${target.title}, with all that is in it?`)) redraw(target.dataset.do);
  });
  form.addEventListener("change", ({ target }) => target.name?.endsWith(".mover") && redraw("redraw"));
  form.addEventListener("input", ({ target }) => {
    const number = target.name?.match(/^game\.players\.(\d)/)?.[1];
    if (!number) return;
    const name = target.value.trim() || target.placeholder;
    for (const each of fields.querySelectorAll(`[data-player="${number}"]`)) each.textContent = name;
    for (const each of fields.querySelectorAll(`.mover [value="${Number(number) + 1}"]`)) each.textContent = `${name} moves`;
  });
  // In so long a form, Enter in a box is seldom meant to save and leave.
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.target.type !== "file" && event.preventDefault());

  if ("refused" in form.dataset) {
    changed();
    reveal(fieldIn(form.dataset.refused));
  }
}
