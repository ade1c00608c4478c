// The bar between the graph and the details, which the reader can drag.

import { h } from "./dom.js";
import { keep, kept } from "./place.js";

const graphHeight = "--graph-height";
document.body.style.setProperty(graphHeight, String(kept(graphHeight) ?? ""));
keep(graphHeight, () => document.body.style.getPropertyValue(graphHeight));

/** @param {HTMLElement} above The element whose height it sets, on every page. */
export function splitter(above) {
  const bar = h("div", { class: "splitter", role: "separator", tabindex: 0, "aria-label": "Resize the graph" });
  /** @param {number} height */
  const resize = (height) => {
    const share = Math.min(Math.max(height / innerHeight, 0.1), 0.75);
    document.body.style.setProperty(graphHeight, `${100 * share}vh`);
  };
  bar.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener("pointermove", (event) => {
    if (bar.hasPointerCapture(event.pointerId)) resize(event.clientY - above.getBoundingClientRect().top);
  });
  bar.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowUp" || key === "ArrowDown") resize(above.offsetHeight + (key === "ArrowUp" ? -40 : 40));
  });
  return bar;
}
