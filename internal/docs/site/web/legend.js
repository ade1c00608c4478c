// What the toolbar says of the graph: a hint, or the chosen column and the meanings of its lines.

import { Stage } from "./catalog.js";
import { button, h, svg } from "./dom.js";
import { icon } from "./icons.js";
import { go, route } from "./route.js";

const lineStyles = [
  { style: "direct", label: "direct", title: "The values flow into the column" },
  { style: "indirect", label: "indirect", title: "It steers the result: a condition, filter, join, group, window or count" },
  { style: "guess", label: "guess", title: "One of several candidates" },
  { style: "unsure", label: "may use it", title: "An exposure, or a Python or failed model, reads the table. Which columns it uses is not known" },
];

export function clearColumn() {
  go({ node: route.node, tab: route.tab, line: route.line });
}

/** @param {Stage} focus */
export function tableHint(focus) {
  if (route.column) return [h("span", "hint warning", `There is no column named ${route.column} here.`)];
  if (focus.parents.length + focus.children.length === 0) return [h("span", "hint", "This reads nothing, and nothing here reads it.")];
  return [focus.columns.length > 0 && h("span", "hint", "Choose a column to light its path.")];
}

/**
 * @param {string} name The chosen column's.
 * @param {import("./scene.js").Link[]} links
 */
export function pathLegend(name, links) {
  const used = new Set(links.flatMap((link) => link.style.split(" ")));
  return [
    button({ class: "chosen", title: "Clear (Esc)" }, clearColumn, h("span", "name", name), icon("close")),
    links.length === 0 && h("span", "hint", "No other table feeds it or reads it."),
    ...lineStyles.filter(({ style }) => used.has(style)).map(({ style, label, title }) =>
      h("span", { class: "key", title }, svg("svg", { class: "wires" }, svg("path", { class: style, d: "M0 5h22" })), label)),
  ];
}
