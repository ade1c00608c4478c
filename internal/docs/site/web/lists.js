// Lists, tables and folds, each drawn only as far as the reader goes.

import { figure, gradually, h } from "./dom.js";

/**
 * @param {string} name It tells the fold from the others on its page, so that a reload can open it again.
 * @param {HTMLElement} summary
 * @param {() => Node | Promise<Node>} draw
 */
export function lazyFold(name, summary, draw) {
  const element = h("details", { "data-keep": name }, summary);
  element.addEventListener("toggle", async () => element.append(await draw()), { once: true });
  return element;
}

/**
 * A list of the first few items, with the rest in a fold.
 * @template T
 * @param {string} name The fold's.
 * @param {T[]} items
 * @param {number} few
 * @param {(item: T) => HTMLElement} render
 */
export function shortList(name, items, few, render) {
  // A fold takes the room of one item.
  const shown = items.length === few + 1 ? items.length : few;
  return h("div", "short-list",
    h("ul", {}, ...items.slice(0, shown).map(render)),
    items.length > shown && lazyFold(name, h("summary", "offer", `${figure(items.length - shown)} more`), () => gradually(h("ul"), items.slice(shown), render)));
}

/**
 * @template T
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T) => import("./dom.js").Child[]} cells
 */
export function dataTable(headings, items, cells) {
  return h("table", "data",
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", {}, heading)))),
    gradually(h("tbody"), items, (item) => h("tr", {}, ...cells(item).map((cell) => h("td", {}, cell)))));
}
