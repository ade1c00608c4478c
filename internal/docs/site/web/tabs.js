// What the tabs under the graph hold.

import { Stage } from "./catalog.js";
import { listing } from "./code.js";
import { chosenColumn, columnTable } from "./columns.js";
import { figure, gradually, h, redraw } from "./dom.js";
import { joinList } from "./joins.js";
import { nodeLink, placeLink } from "./links.js";
import { dataTable } from "./lists.js";
import { href, route } from "./route.js";
import { loadCode } from "./store.js";
import { testList } from "./tests.js";

/** @param {ProblemData[]} problems */
export function problemList(problems) {
  const errorsFirst = problems.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  return gradually(h("ul", "problems"), errorsFirst, (problem) => h("li", {},
    h("span", `badge ${problem.severity}`, problem.severity),
    h("div", {}, h("div", {}, problem.message), problem.hint && h("div", "faint", problem.hint), placeLink(problem), " ", h("span", "place", problem.code))));
}

/**
 * The lines to light in a node's code: the one that the route names, or else those of the chosen column.
 * @param {Stage} node
 * @param {PageData} page
 * @param {"line" | "rendered"} text Which of a definition's lines is in that code.
 */
function linesToLight(node, page, text) {
  const definitions = chosenColumn(node, page)?.definitions ?? [];
  const asked = Number(route.line);
  const lines = definitions.flatMap(({ sql, [text]: first }) => {
    if (!first || (asked && first !== asked)) return [];
    // In the source, a macro's call may be shorter than what it makes.
    return text === "line" ? [first] : sql.split("\n").map((_, i) => first + i);
  });
  return lines.length > 0 || !asked ? lines : [asked];
}

/**
 * @param {Stage} node
 * @param {PageData} page
 */
async function sourceListing(node, page) {
  const lines = linesToLight(node, page, "line");
  return listing(await loadCode(page.source ?? 0), lines.length === 0 && page.line && page.line > 1 ? [page.line] : lines);
}

/**
 * @param {Stage} node
 * @param {PageData} page
 */
async function renderedListing(node, page) {
  const sql = await loadCode(page.sql ?? 0);
  const variables = new Set(sql.match(/\$\{\w+\}/g));
  const gaps = [
    variables.size > 0 && `fill in ${[...variables].join(", ")} from the environment`,
    sql.includes("__hw_unknown_") && "fill in each __hw_unknown_N__, which only dbt and a warehouse could give",
    page.lacking && `add the CTE of ${page.lacking.join(", ")}, which could not be rendered`,
  ].filter(Boolean);
  return h("div", {}, gaps.length > 0 && h("p", "caveat gaps", `To run this, ${gaps.join("; and ")}.`), listing(sql, linesToLight(node, page, "rendered")));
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
 * @property {string | false} [remark]
 * @property {string} [tone] The class of its size.
 * @property {(reach: number) => HTMLElement | Promise<HTMLElement>} draw
 */

/**
 * The tabs that a node has something for.
 * @param {Stage} node
 * @param {PageData} page
 * @returns {Tab[]}
 */
function tabsOf(node, page) {
  const { tests = [], joins = [], config = [], problems = [], source = 0, sql = 0 } = page;
  const disabled = tests.filter((test) => test.disabled).length;
  /** @type {(Tab | false)[]} */
  const tabs = [
    node.kind !== "exposure" && { id: "columns", label: "Columns", size: node.columns.length, draw: (reach) => columnTable(node, page, reach) },
    source > 0 && { id: "source", label: "Source", draw: () => sourceListing(node, page) },
    sql > 0 && { id: "sql", label: "Rendered SQL", draw: () => renderedListing(node, page) },
    (tests.length > 0 || node.kind === "model") && {
      id: "tests", label: "Tests", size: tests.length - disabled, remark: disabled > 0 && `+ ${figure(disabled)} disabled`, draw: () => testList(node, tests),
    },
    joins.length > 0 && { id: "joins", label: "Joins", size: joins.length, draw: () => joinList(page) },
    { id: "dependencies", label: "Dependencies", size: node.parents.length + node.children.length, draw: () => neighbourLists(node) },
    config.length > 0 && { id: "config", label: "Config", draw: () => dataTable(["Setting", "Value"], config, ({ name, value }) => [name, h("code", {}, value)]) },
    problems.length > 0 && {
      id: "diagnostics", label: "Diagnostics", size: problems.length, draw: () => problemList(problems),
      tone: problems.some(({ severity }) => severity === "error") ? "error" : "warning",
    },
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
    }, tab.label, tab.size !== undefined && h("span", `size ${tab.tone ?? ""}`, figure(tab.size), tab.remark && ` ${tab.remark}`))));

    const scrolled = current.id === this.#shown ? this.#panel.scrollTop : 0;
    const leastRowHeight = 32;
    const content = await current.draw(Math.ceil(scrolled / leastRowHeight));
    if (asked !== route) return;
    this.#shown = current.id;
    redraw(this.#panel, content);
    this.#panel.scrollTop = scrolled;
    const marked = content.querySelector("[aria-current]");
    if (marked && current.id === "columns") this.#reveal(marked);
    else marked?.scrollIntoView({ block: "start", inline: "start" });
  }

  /**
   * Scrolls the panel alone, as on a narrow screen the page would scroll the graph away.
   * @param {Element} row
   */
  #reveal(row) {
    const [box, view] = [row.getBoundingClientRect(), this.#panel.getBoundingClientRect()];
    const toTop = box.top - view.top - parseFloat(getComputedStyle(this.#panel).scrollPaddingTop);
    this.#panel.scrollTop += Math.min(toTop, Math.max(box.bottom - view.bottom, 0));
  }
}
