// Gives axe-core's violations in the `regions` of a page, and the styles of text whose contrast it has now passed.
// Contrast is the slowest rule by far, so it is not checked again in the styles that have `passed` before.
async ({ regions, passed }) => {
  const backdrops = new Map([[null, ""]]);
  const backdropOf = (element) => {
    if (!backdrops.has(element)) {
      const { backgroundColor, backgroundImage, opacity, position } = getComputedStyle(element);
      const layer = [backgroundColor, backgroundImage, opacity, position].join();
      const isClear = layer === "rgba(0, 0, 0, 0),none,1,static";
      backdrops.set(element, backdropOf(element.parentElement) + (isClear ? "" : layer));
    }
    return backdrops.get(element);
  };
  const styleOf = (element) => {
    const { color, fontSize, fontWeight, textShadow } = getComputedStyle(element);
    return [color, fontSize, fontWeight, textShadow, backdropOf(element)].join();
  };

  const known = new Set(passed);
  const unchecked = [...document.querySelectorAll("body, body *")].filter((element) => !known.has(styleOf(element)));
  for (const element of unchecked) element.toggleAttribute("data-unchecked", true);
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-unchecked]" }] });
  const options = { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], selectors: false, elementRef: true };
  const { violations, passes } = await axe.run(regions ?? document, options);
  for (const element of unchecked) element.toggleAttribute("data-unchecked", false);
  return {
    violations: violations.map(({ id, nodes }) => [id, nodes[0].html]),
    passed: passes.filter(({ id }) => id === "color-contrast").flatMap(({ nodes }) => nodes.map(({ element }) => styleOf(element))),
    isTooWide: document.documentElement.scrollWidth > innerWidth,
  };
}
