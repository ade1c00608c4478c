// The list beside the graph: all that lies upstream and downstream, with counts, to be filtered and copied.

import { Stage, addTo } from "./catalog.js";
import { button, copyButton, count, empty, figure, gradually, h, redraw } from "./dom.js";
import { nameInFolder } from "./folders.js";
import { icon } from "./icons.js";
import { Lineage } from "./lineage.js";
import { doubtBadges, routeTo } from "./links.js";
import { ColumnPath, Reach, mayUse } from "./path.js";
import { amend, amendSoon, href, route } from "./route.js";
import { breakableName } from "./ruler.js";

/**
 * @typedef {object} Passage A column of a node that is on the path, or its rows.
 * @property {number} slot
 * @property {string} name
 * @property {string} remark
 *
 * @typedef {object} Entry
 * @property {Stage} node
 * @property {string} folder
 * @property {Passage[]} passages
 * @property {boolean} isUnsure Whether it is only known to read a table of the path.
 *
 * @typedef {{id: string, heading: string, entries: Entry[]}} Side
 */

/** In the order in which data reaches them. Any other kind comes last. */
const kindOrder = ["source", "seed", "table", "snapshot", "model", "view", "exposure", "metric"];

/**
 * @param {Stage[]} list
 * @returns {[string, string][]} Each kind among them, and how many there are in words.
 */
function kindCounts(list) {
  /** @type {Map<string, Stage[]>} */
  const byKind = new Map(kindOrder.map((kind) => [kind, []]));
  for (const node of list) addTo(byKind, node.kind, node);
  const plural = (/** @type {string} */ words) => words.replace(/ys$/, "ies").replace(/iss$/, "es");
  return [...byKind].filter(([, all]) => all.length > 0).map(([kind, all]) => [kind, plural(count(all.length, all[0].noun))]);
}

/** @param {Stage[]} list */
export function countedKinds(list) {
  return kindCounts(list).map(([, words]) => words);
}

/**
 * @param {Reach} reach
 * @returns {Omit<Entry, "folder">[]}
 */
function pathEntries({ byNode, stops, side }) {
  return [...byNode].map(([node, slots]) => {
    const isUnsure = side > 0 && node.isOpaque && slots.includes(node.rows);
    const passages = slots.filter((slot) => !isUnsure || slot !== node.rows).flatMap((slot) => {
      const { direct, guess, fields } = /** @type {import("./path.js").Stop} */ (stops.get(slot));
      const remark = [!direct && slot !== node.rows && "indirect", guess && "a guess"].filter(Boolean).join(", ");
      return (fields.length > 0 ? fields.map((field) => `.${field}`) : [""]).map((field) => ({ slot, name: node.nameOf(slot) + field, remark }));
    });
    return { node, passages, isUnsure };
  });
}

/**
 * @param {Lineage} lineage
 * @param {ColumnPath | undefined} path Without one, the list is of the focus's ancestors and descendants.
 * @returns {Side[]}
 */
function listedSides(lineage, path) {
  return [{ id: "up", heading: "Upstream", side: -1 }, { id: "down", heading: "Downstream", side: 1 }].map(({ id, heading, side }, at) => {
    const found = path ? pathEntries(path.sides[at]) : lineage.relatives(side).map((node) => ({ node, passages: [], isUnsure: false }));
    const entries = found.map((entry) => ({ ...entry, folder: entry.node.folder.join(" / ") }));
    return { id, heading, entries: entries.sort((a, b) => Number(a.folder > b.folder) - Number(a.folder < b.folder)) };
  });
}

/**
 * Keeps what has every word in its folder, its node's name or its own.
 * @param {Entry[]} entries
 * @param {string[]} words
 */
function matchingEntries(entries, words) {
  return entries.flatMap((entry) => {
    const owner = `${entry.node.folder.join("/")} ${entry.node.name}`.toLowerCase();
    if (words.every((word) => owner.includes(word))) return entry;
    const passages = entry.passages.filter(({ name }) => words.every((word) => `${owner}.${name.toLowerCase()}`.includes(word)));
    return passages.length > 0 ? { ...entry, passages } : [];
  });
}

/**
 * One line for each column. A line starts with a word of ours, so a spreadsheet takes no name for a formula.
 * @param {Side[]} sides
 */
function sidesAsText(sides) {
  /** @type {(node: Stage, column: string, remark: string) => string} */
  const line = (node, column, remark) => `  ${`${node.noun} ${node.name}${column}${remark && ` (${remark})`}`.replace(/\s/g, " ")}\n`;
  const lines = (/** @type {Entry} */ { node, passages, isUnsure }) => [
    isUnsure || passages.length === 0 ? line(node, "", isUnsure ? mayUse : "") : "",
    ...passages.map(({ slot, name, remark }) => line(node, slot === node.rows ? ` ${name}` : `.${name}`, remark)),
  ];
  return sides.filter(({ entries }) => entries.length > 0)
    .map(({ heading, entries }) => `${heading}: ${countedKinds(entries.map(({ node }) => node)).join(", ")}\n${entries.flatMap(lines).join("")}`).join("");
}

/** @param {Entry} entry */
function entryItem({ node, passages, isUnsure }) {
  const passage = (/** @type {Passage} */ { slot, name, remark }) => h("li", {},
    slot === node.rows ? h("span", "rows", name) : h("a", { href: href(routeTo(node, slot)) }, breakableName(name)), remark && h("span", "remark", remark));
  return h("li", "entry",
    h("a", { class: "owner", href: href(routeTo(node)) }, icon(node.kind), breakableName(nameInFolder(node)), ...doubtBadges(node), isUnsure && h("span", "remark unsure", mayUse)),
    passages.length > 0 && h("ul", {}, ...passages.map(passage)));
}

/**
 * The entries under the names of their sides and folders.
 * @param {Side[]} sides
 */
function* listItems(sides) {
  for (const { heading, entries } of sides) {
    /** @type {Map<string, Entry[]>} */
    const byFolder = new Map();
    for (const entry of entries) addTo(byFolder, entry.folder, entry);
    if (entries.length > 0) yield h("li", "side", h("h2", {}, heading));
    for (const [folder, all] of byFolder) {
      yield h("li", "place", h("span", {}, folder), h("span", "size", figure(all.length)));
      for (const entry of all) yield entryItem(entry);
    }
  }
}

export class PathList {
  #filter = h("input", { type: "search", placeholder: "Filter by name or folder", "aria-label": "Filter the list", "data-keep": "path filter" });
  #counts = h("div", "counts");
  #body = h("div", { class: "entries", "data-keep": "path" });
  element = h("section", { class: "path-list", "aria-label": "Upstream and downstream" },
    h("div", "finder", this.#filter, copyButton("offer", () => sidesAsText(this.#listed))), this.#counts, this.#body);
  /** @type {Side[]} */
  #sides = [];
  /** @type {Side[]} */
  #listed = [];
  /** @type {Lineage | ColumnPath | undefined} */
  #subject;
  #filledFor = "";

  constructor() {
    this.#filter.addEventListener("input", () => {
      amendSoon({ find: this.#filter.value || undefined });
      this.#fill();
    });
  }

  /**
   * @param {Lineage} lineage
   * @param {ColumnPath | undefined} path
   */
  show(lineage, path) {
    if (this.#subject === (path ?? lineage) && this.#filledFor === `${route.only} ${route.find}`) return;
    this.#subject = path ?? lineage;
    this.#sides = listedSides(lineage, path);
    this.#filter.value = route.find ?? "";
    this.#fill();
  }

  #fill() {
    this.#filledFor = `${route.only} ${route.find}`;
    const words = (route.find ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const matching = this.#sides.map((side) => ({ ...side, entries: matchingEntries(side.entries, words) }));
    const isWanted = (/** @type {Side} */ { id }, /** @type {Entry} */ { node }) => [undefined, id, `${id}.${node.kind}`].includes(route.only);
    this.#listed = matching.map((side) => ({ ...side, entries: side.entries.filter((entry) => isWanted(side, entry)) }));
    redraw(this.#counts, ...matching.flatMap((side) => this.#countsOf(side)));
    const isEmpty = this.#listed.every(({ entries }) => entries.length === 0);
    this.#body.replaceChildren(isEmpty ? empty(route.find || route.only ? "Nothing matches." : "Nothing.") : gradually(h("ul"), listItems(this.#listed), (item) => item));
    this.#body.scrollTop = 0;
  }

  /**
   * A side's counts, each of which narrows the list to what it counts.
   * @param {Side} side
   */
  #countsOf({ id, heading, entries }) {
    /** @type {(only: string, label: string) => HTMLElement} */
    const choice = (only, label) => button({ "aria-pressed": String(route.only === only), "data-key": only }, () => {
      amend({ only: route.only === only ? undefined : only });
      this.#fill();
    }, label);
    const kinds = kindCounts(entries.map(({ node }) => node)).map(([kind, words]) => choice(`${id}.${kind}`, words));
    return [choice(id, heading), h("div", { "data-side": id }, ...kinds, kinds.length === 0 && h("span", "faint", "nothing"))];
  }
}
