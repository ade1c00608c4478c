// The front page, and the page for a link that leads nowhere.

import { Stage, nodeOf, nodes } from "./catalog.js";
import { count, empty, figure, h, prose } from "./dom.js";
import { hitRow, searchPage } from "./hits.js";
import { nodeLink } from "./links.js";
import { lazyFold, shortList } from "./lists.js";
import { markLink, markPage, reachInWords } from "./marks.js";
import { search } from "./search.js";
import { index } from "./store.js";
import { problemList } from "./tabs.js";

const shelfLength = 6;
const firstTags = 30;
/** Past so much HTML, an overview would push all else out of sight. */
const longOverview = 2500;

/**
 * @param {string} heading
 * @param {Stage[]} list
 * @param {(node: Stage) => string} remark
 */
function shelf(heading, list, remark) {
  const entry = (/** @type {Stage} */ node) => h("li", {}, nodeLink(node), h("span", "faint", remark(node)));
  return list.length > 0 && h("section", "shelf", h("h2", {}, heading), shortList(heading, list, shelfLength, entry));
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

/**
 * @param {string} heading
 * @param {MarkSummaryData[]} marks
 */
function markShelf(heading, marks) {
  const chip = (/** @type {MarkSummaryData} */ mark) =>
    h("li", { title: reachInWords(mark) }, markLink(mark.name, "chip mark", mark.name, " ", h("span", "size", figure(mark.bearers))));
  const commonFirst = marks.toSorted((a, b) => b.bearers - a.bearers);
  return marks.length > 0 && h("section", "shelf marks", h("h2", {}, heading), shortList(heading, commonFirst, firstTags, chip));
}

/** @param {EntryData} overview */
function overviewSection({ name, description = "" }) {
  const readOn = description.length > longOverview && h("details", { class: "read-on", "data-keep": "overview" }, h("summary", "offer", "The whole overview"));
  if (name === index.title) return h("section", "overview", prose(description), readOn);
  return h("section", "overview", lazyFold(`overview ${name}`, h("summary", {}, h("h2", {}, `About ${name}`)), () => prose(description)));
}

function homePage() {
  const isTable = (/** @type {Stage} */ node) => !["exposure", "semantic_model", "metric", "saved_query", "function"].includes(node.kind);
  const built = nodes.filter((node) => node.parents.length > 0 && isTable(node));
  const final = built.filter((node) => !node.children.some(isTable));
  /** @type {(list: Stage[], size: (node: Stage) => number) => Stage[]} */
  const largest = (list, size) => list.filter((node) => size(node) > 0).sort((a, b) => size(b) - size(a));
  const hasFault = (/** @type {Stage} */ node) => node.doubts.includes("error") || node.doubts.includes("failed");
  const doubtful = nodes.filter((node) => !hasFault(node) && (node.problems > 0 || node.doubts.includes("partial")));
  const diagnosed = (/** @type {Stage} */ node) => (node.problems > 0 ? count(node.problems, "diagnostic") : "");
  return h("article", "home",
    h("h1", {}, index.title),
    h("p", "faint", `${index.setup} Press `, h("kbd", {}, "/"), " to search, or ", h("kbd", {}, "?"), " for all the keys."),
    nodes.length === 0 ? empty("The scan found no model or table.") : totals(),
    ...index.overviews.map(overviewSection),
    h("div", "shelves",
      shelf("Errors", nodes.filter(hasFault), diagnosed),
      shelf("Most read", largest(built, (node) => node.children.length).slice(0, 50), (node) => `read by ${figure(node.children.length)}`),
      shelf("Final tables", largest(final, (node) => node.parents.length), (node) => count(node.columns.length, "column")),
      shelf("Exposures", nodes.filter((node) => node.kind === "exposure"), (node) => node.form),
      shelf("Doubts and warnings", largest(doubtful, (node) => 1 + Number(node.doubts.includes("partial"))), diagnosed),
      markShelf("Tags", index.marks.filter((mark) => mark.isTag)),
      markShelf("Meta", index.marks.filter((mark) => !mark.isTag)),
      index.problems.length > 0 && otherProblems()));
}

function otherProblems() {
  const errors = index.problems.filter(({ severity }) => severity === "error").length;
  const summary = h("summary", {}, h("h2", {}, `Other diagnostics · ${figure(index.problems.length)} `), errors > 0 && h("span", "badge error", count(errors, "error")));
  return h("section", "shelf wide", lazyFold("other diagnostics", summary, () => problemList(index.problems)));
}

/** @param {string} id */
async function missingPage(id) {
  const found = await search(id.slice(id.lastIndexOf(".") + 1));
  return h("article", "home",
    h("h1", {}, "Not found"),
    h("p", "faint", "There is no ", h("code", {}, id), " here. It may have been renamed, or left out of the selection."),
    found.slots.length > 0 && h("section", "shelf", h("h2", {}, "Similar names"), ...found.slots.slice(0, shelfLength).map((slot) => hitRow(slot, found))));
}

/**
 * The page for a route that leads to no node.
 * @param {import("./route.js").Route} asked
 */
export async function otherPage(asked) {
  if (asked.node) return missingPage(asked.node);
  if (asked.search) return searchPage(asked.search, asked.kind);
  return asked.mark ? markPage(asked.mark, asked.tab) : homePage();
}
