// The front page, and the page for a link that leads nowhere.

import { Stage, nodeOf, nodes } from "./catalog.js";
import { button, count, empty, figure, h } from "./dom.js";
import { nodeLink, slotLink } from "./links.js";
import { search } from "./search.js";
import { markChip } from "./searchbox.js";
import { index } from "./store.js";
import { problemList } from "./tabs.js";

const shortList = 6;
const mostMarks = 24;

/**
 * @param {string} heading
 * @param {Stage[]} list
 * @param {(node: Stage) => string} remark
 */
function shelf(heading, list, remark) {
  const entry = (/** @type {Stage} */ node) => h("li", {}, nodeLink(node), h("span", "faint", remark(node)));
  const entries = h("ul", {}, ...list.slice(0, shortList).map(entry));
  const more = button("offer", () => {
    for (const node of list.slice(shortList)) entries.append(entry(node));
    more.remove();
  }, `${figure(list.length - shortList)} more`);
  return list.length > 0 && h("section", "shelf", h("h2", {}, heading), entries, list.length > shortList && more);
}

function totals() {
  const ofKind = (/** @type {string} */ kind) => nodes.filter((node) => node.kind === kind);
  /** @type {(value: string, label: string, title?: string) => HTMLElement} */
  const tile = (value, label, title) => h("div", { class: "tile", title }, h("b", {}, value), label);
  /** @type {(n: number, noun: string) => HTMLElement | false} */
  const counted = (n, noun) => n > 0 && tile(figure(n), n === 1 ? noun : `${noun}s`);
  const modelColumns = ofKind("model").reduce((sum, node) => sum + node.columns.length, 0);
  const { described, inherited } = index;
  return h("div", "tiles",
    ...["model", "source", "seed", "snapshot", "metric", "exposure", "table", "view"].map((kind) => counted(ofKind(kind).length, kind)),
    counted(nodeOf.length - nodes.length, "column"),
    modelColumns > 0 && tile(`${Math.floor((100 * (described + inherited)) / modelColumns)}%`, "of model columns described",
      `${figure(described)} in YAML, and ${figure(inherited)} inherited`));
}

function commonMarks() {
  const marks = Object.entries(index.marks).sort(([, a], [, b]) => b.length - a.length).slice(0, mostMarks);
  return marks.length > 0 && h("section", "shelf", h("h2", {}, "Tags and meta"), h("div", "chips", ...marks.map(([mark]) => markChip(mark))));
}

function homePage() {
  const isTable = (/** @type {Stage} */ node) => !["exposure", "semantic_model", "metric", "saved_query", "function"].includes(node.kind);
  const built = nodes.filter((node) => node.parents.length > 0 && isTable(node));
  const final = built.filter((node) => !node.children.some(isTable));
  /** @type {(list: Stage[], size: (node: Stage) => number) => Stage[]} */
  const largest = (list, size) => list.filter((node) => size(node) > 0).sort((a, b) => size(b) - size(a));
  const failedFirst = (/** @type {Stage} */ node) => node.problems && (node.doubts.includes("failed") ? 3 : node.doubts.includes("partial") ? 2 : 1);
  return h("article", "home",
    h("h1", {}, index.title),
    h("p", "faint", `${index.setup} Press `, h("kbd", {}, "/"), " to search, or ", h("kbd", {}, "?"), " for all the keys."),
    nodes.length === 0 ? empty("The scan found no model or table.") : totals(),
    h("div", "shelves",
      shelf("Most read", largest(built, (node) => node.children.length).slice(0, 50), (node) => `read by ${figure(node.children.length)}`),
      shelf("Final tables", largest(final, (node) => node.parents.length), (node) => count(node.columns.length, "column")),
      shelf("Exposures", nodes.filter((node) => node.kind === "exposure"), (node) => node.form),
      shelf("Needs attention", largest(nodes, failedFirst), (node) => count(node.problems, "diagnostic")),
      commonMarks(),
      index.problems.length > 0 && h("section", "shelf wide", h("details", {},
        h("summary", {}, h("h2", {}, `Other diagnostics · ${figure(index.problems.length)}`)), problemList(index.problems)))));
}

/** @param {string} id */
function missingPage(id) {
  const near = search(id.slice(id.lastIndexOf(".") + 1)).slots.slice(0, shortList);
  return h("article", "home",
    h("h1", {}, "Not found"),
    h("p", "faint", "There is no ", h("code", {}, id), " here. It may have been renamed, or left out of the selection."),
    near.length > 0 && h("section", "shelf", h("h2", {}, "Similar names"),
      h("ul", {}, ...near.map((slot) => h("li", {}, slot === nodeOf[slot].rows ? nodeLink(nodeOf[slot]) : slotLink(slot))))));
}

/**
 * The page for a route that leads to no node.
 * @param {import("./route.js").Route} asked
 */
export async function otherPage({ node }) {
  return node ? missingPage(node) : homePage();
}
