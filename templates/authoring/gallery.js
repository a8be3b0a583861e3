// Fetches the gallery's samples as their cards come into view. One is asked for at a time, so that the site stays free.
"use strict";

{
  const wanted = new Set();
  let isFetching = false;

  const levelOf = (glimpse) => glimpse.closest("li").querySelector("select")?.value ?? "";

  async function fill(glimpse) {
    const level = levelOf(glimpse);
    try {
      const reply = await (await fetch(`${glimpse.dataset.sample}?level=${level}`, { headers: { Accept: "application/json" } })).json();
      if (level !== levelOf(glimpse)) return wanted.add(glimpse);
      if (reply.busy) return await new Promise((resume) => setTimeout(resume, 400)).then(() => wanted.add(glimpse));
      if (!reply.html) throw new Error(reply.error);
      glimpse.innerHTML = reply.html;
      watcher.unobserve(glimpse);
    } catch {
      glimpse.textContent = "The sample could not be loaded.";
    }
  }

  async function want(glimpse) {
    wanted.add(glimpse);
    if (isFetching) return;
    isFetching = true;
    for (const next of wanted) {
      wanted.delete(next);
      await fill(next);
    }
    isFetching = false;
  }

  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) isIntersecting ? want(target) : wanted.delete(target);
  }, { rootMargin: "300px" });

  for (const card of document.querySelectorAll(".offers > li")) {
    const [glimpse, link] = [card.querySelector(".glimpse"), card.querySelector("form a")];
    watcher.observe(glimpse);
    card.addEventListener("change", ({ target }) => {
      const address = new URL(link.href);
      address.searchParams.set("level", target.value);
      link.href = address;
      want(glimpse);
    });
  }
}
