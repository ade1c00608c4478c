// What the tabs under the graph hold.

import { Stage } from "./catalog.js";
import { listing } from "./code.js";
import { columnTable } from "./columns.js";
import { empty, figure, gradually, h, redraw } from "./dom.js";
import { nodeLink, placeLink, slotLink } from "./links.js";
import { href, route } from "./route.js";
import { loadCode } from "./store.js";

/**
 * @template T
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T) => import("./dom.js").Child[]} cells
 */
function dataTable(headings, items, cells) {
  return h("table", "data",
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", {}, heading)))),
    gradually(h("tbody"), items, (item) => h("tr", {}, ...cells(item).map((cell) => h("td", {}, cell)))));
}

/** @param {ProblemData[]} problems */
export function problemList(problems) {
  return gradually(h("ul", "problems"), problems, (problem) => h("li", {},
    h("span", `badge ${problem.severity}`, problem.severity),
    h("div", {}, h("div", {}, problem.message), problem.hint && h("div", "faint", problem.hint), placeLink(problem), " ", h("span", "place", problem.code))));
}

/**
 * @param {Stage} node
 * @param {TestData[]} tests
 */
function testTable(node, tests) {
  const columnLink = (/** @type {string} */ name) => {
    const slot = node.slotOf(name);
    return h("div", "own", slot ? slotLink(slot) : name);
  };
  return dataTable(["Test", "Columns", "Declared in"], tests, (test) => [test.name, h("div", {}, ...(test.columns ?? []).map(columnLink)), placeLink(test)]);
}

/** @type {Record<string, string>} */
const cardinalityMeanings = {
  "one-to-one": "No row is repeated.",
  "many-to-one": "The rows on the left are not repeated.",
  "one-to-many": "A row on the left can be repeated.",
  "many-to-many": "Rows of both sides can be repeated.",
  unknown: "No known key settles it.",
};

/** @param {PageData} page */
function joinTable({ joins = [], source }) {
  return dataTable(["Join", "To", "Condition", "Cardinality", ""], joins, (join) => [
    join.kind, h("code", {}, join.right), join.condition,
    h("div", {}, h("span", `chip ${join.cardinality}`, join.cardinality), " ", h("span", "faint", cardinalityMeanings[join.cardinality])),
    Boolean(join.line) && placeLink({ where: `line ${join.line}`, line: source ? join.line : undefined }),
  ]);
}

/** @param {Stage} node */
function neighbourLists({ parents, children }) {
  /** @type {(heading: string, list: Stage[], none: string) => HTMLElement} */
  const side = (heading, list, none) => h("div", {},
    h("h3", {}, `${heading} · ${figure(list.length)}`),
    list.length > 0 ? gradually(h("div"), list, (other) => nodeLink(other)) : h("p", "faint", none));
  return h("div", "neighbours", side("Reads", parents, "Nothing."), side("Read by", children, "Nothing in this project."));
}

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} label
 * @property {number} [size]
 * @property {(reach: number) => HTMLElement | Promise<HTMLElement>} draw
 */

/**
 * The tabs that a node has something for.
 * @param {Stage} node
 * @param {PageData} page
 * @returns {Tab[]}
 */
function tabsOf(node, page) {
  const { tests = [], joins = [], config = [], problems = [], source = 0, sql = 0, line = 0 } = page;
  const markedLine = () => Number(route.line) || (line > 1 ? line : 0);
  /** @type {(Tab | false)[]} */
  const tabs = [
    node.kind !== "exposure" && { id: "columns", label: "Columns", size: node.columns.length, draw: (reach) => columnTable(node, page, reach) },
    source > 0 && { id: "source", label: "Source", draw: async () => listing(await loadCode(source), markedLine()) },
    sql > 0 && { id: "sql", label: "Rendered SQL", draw: async () => listing(await loadCode(sql), 0) },
    (tests.length > 0 || node.kind === "model") && {
      id: "tests", label: "Tests", size: tests.length, draw: () => (tests.length > 0 ? testTable(node, tests) : empty("Nothing tests this model.")),
    },
    joins.length > 0 && { id: "joins", label: "Joins", size: joins.length, draw: () => joinTable(page) },
    { id: "dependencies", label: "Dependencies", size: node.parents.length + node.children.length, draw: () => neighbourLists(node) },
    config.length > 0 && { id: "config", label: "Config", draw: () => dataTable(["Setting", "Value"], config, ({ name, value }) => [name, h("code", {}, value)]) },
    problems.length > 0 && { id: "diagnostics", label: "Diagnostics", size: problems.length, draw: () => problemList(problems) },
  ];
  return tabs.flatMap((tab) => tab || []);
}

export class Tabs {
  #bar = h("nav", { class: "tabs", "aria-label": "Details" });
  #panel = h("div", { class: "panel", "data-keep": "panel" });
  #tabs;
  #shown = "";
  element = h("section", "details", this.#bar, this.#panel);

  /**
   * @param {Stage} node
   * @param {PageData} page
   */
  constructor(node, page) {
    this.#tabs = tabsOf(node, page);
  }

  /** Shows the tab that the route asks for. */
  async show() {
    const asked = route;
    const current = this.#tabs.find((tab) => tab.id === route.tab) ?? this.#tabs[0];
    redraw(this.#bar, ...this.#tabs.map((tab, at) => h("a", {
      href: href({ node: route.node, column: route.column, in: route.in, tab: at > 0 ? tab.id : undefined }), "aria-current": tab === current, "data-key": tab.id,
    }, tab.label, tab.size !== undefined && h("span", "size", figure(tab.size)))));

    const scrolled = current.id === this.#shown ? this.#panel.scrollTop : 0;
    const leastRowHeight = 32;
    const content = await current.draw(Math.ceil(scrolled / leastRowHeight));
    if (asked !== route) return;
    this.#shown = current.id;
    redraw(this.#panel, content);
    this.#panel.scrollTop = scrolled;
    content.querySelector("[aria-current]")?.scrollIntoView({ block: current.id === "source" ? "center" : "nearest" });
  }
}
