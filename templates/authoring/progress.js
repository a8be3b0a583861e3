// Moves the bar of each job that is under way. When one ends, the page shows its result and keeps what has been typed.
"use strict";

{
  // A form that has not changed is carried over, with what she has typed into it.
  function replaceContent(old, now) {
    const focused = document.activeElement;
    const forms = new Map([...old.querySelectorAll("form")].map((form) => [form.outerHTML, form]));
    old.replaceChildren(...now.childNodes);
    for (const form of old.querySelectorAll("form")) {
      const kept = forms.get(form.outerHTML);
      if (forms.delete(form.outerHTML)) form.replaceWith(kept);
    }
    if (old.contains(focused)) focused.focus({ preventScroll: true });
  }

  async function renew() {
    const reply = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const old of document.querySelectorAll("[data-live]")) {
      const now = fresh.getElementById(old.id);
      if (now && now.innerHTML !== old.innerHTML) replaceContent(old, now);
    }
  }

  async function follow(bar) {
    const label = bar.querySelector("span");
    try {
      const reply = await (await fetch(bar.dataset.progress, { headers: { Accept: "application/json" } })).json();
      if (reply.ended) return await renew();
      label.textContent = reply.doing ?? reply.error;
      if (typeof reply.share === "number") bar.querySelector("progress").value = reply.share;
      else bar.querySelector("progress").removeAttribute("value");
    } catch {
      label.textContent = "Waiting for the site. Check that it is running and that you are signed in";
    }
  }

  async function poll() {
    for (const bar of document.querySelectorAll("[data-progress]")) await follow(bar);
    setTimeout(poll, 700);
  }
  poll();
}
