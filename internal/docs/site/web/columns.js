// The table of a node's columns. The chosen one opens to say how it is made and used.

import { Stage, bundle, net } from "./catalog.js";
import { snippet } from "./code.js";
import { count, empty, figure, gradually, h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { nodeLink, placeLink, routeTo, slotLink } from "./links.js";
import { shortList } from "./lists.js";
import { markChip, markLink, originLink, originName } from "./marks.js";
import { go, href, route } from "./route.js";

const firstEdges = 5;
const longestPreview = 200;

/**
 * What a page has of the column that the route names, which may be a CTE's.
 * @param {Stage} node
 * @param {PageData} page
 * @returns {ColumnData | undefined}
 */
export function chosenColumn(node, { columns = [], flow }) {
  const step = flow?.steps.find(({ id }) => id === route.in);
  if (route.in) return step?.details?.[step.columns?.indexOf(route.column ?? "") ?? -1];
  const slot = route.column && node.slotOf(route.column);
  return slot ? columns[slot - node.rows - 1] : undefined;
}

/** @param {OriginData} from */
function inheritedFrom(from) {
  return h("div", "origin", icon("inherited"), h("span", {}, "described in ", originLink(from)));
}

/**
 * The marks of a column's ancestors, in one line that names the ancestor.
 * @param {CarriedData[]} carried
 */
function carriedLine(carried) {
  const ancestors = new Set(carried.flatMap(({ from }) => from.map(originName)));
  return h("div", "origin carried", icon("inherited"), h("div", {},
    h("span", {}, "data of ", ancestors.size === 1 ? originLink(carried[0].from[0]) : count(ancestors.size, "column"), ", marked"),
    ...carried.flatMap(({ name }) => [" ", markLink(name, "chip inherited", name)])));
}

/**
 * @param {string} heading
 * @param {(() => HTMLElement)[]} items Each draws one. A hub has thousands, of which few are shown.
 * @param {string} none
 */
function detailList(heading, items, none = "") {
  return h("div", {}, h("h3", {}, heading), items.length > 0 ? shortList(heading, items, firstEdges, (draw) => draw()) : h("p", "faint", none));
}

/**
 * @param {ReturnType<typeof bundle>} edges
 * @param {"from" | "to"} end
 */
function edgeItems(edges, end) {
  return edges.map((edge) => () => h("li", {}, slotLink(edge[end]), " ", h("span", `how ${edge.direct ? "direct" : "indirect"}`, edge.how)));
}

/** @param {string} type */
function typeLabel(type) {
  // What a type has in quotes or brackets, such as a field's name, keeps its letter case.
  const text = type.replace(/^[^(<'"]*/, (name) => name.toLowerCase());
  return h("span", { class: "type", title: type.endsWith("?") ? "Unconfirmed, so it may be stale" : type }, text);
}

/** @param {EntryData} entry A field, or an entry in YAML that names no column. */
function entryRow({ name, type, description, marks = [] }) {
  return h("div", "cells entry",
    h("div", {}, h("span", "name", name), type && typeLabel(type)),
    h("div", "about", description && prose(description), h("div", "chips", ...marks.map(markChip))));
}

/**
 * The chosen column's expressions, with links to where each is written and to where it is in the rendered SQL.
 * @param {ColumnData} column
 */
export function definitionList({ definitions = [], more = 0 }) {
  const renderedLink = (/** @type {number} */ line) =>
    h("a", { class: "place", href: href({ node: route.node, column: route.column, in: route.in, tab: "sql", line: String(line) }) }, "rendered SQL");
  return definitions.length > 0 && h("div", "definitions",
    ...definitions.map((definition) =>
      h("div", "definition", snippet(definition.sql), h("span", "spaced", placeLink(definition), definition.rendered ? renderedLink(definition.rendered) : ""))),
    more > 0 && h("p", "faint", `And ${count(more, "more definition")}, in the rendered SQL.`));
}

/**
 * @param {Stage} node
 * @param {number} slot
 * @param {ColumnData} column
 */
function columnDetail(node, slot, column) {
  const { definitions = [], inferred, declared, fields = [], carried = [] } = column;
  const unfed = inferred ? "Known only because something names it." : definitions.length > 0 ? "No other column." : "It starts here.";
  const mayUse = node.children.filter((child) => child.isOpaque).map((child) => () => h("li", "may-use", nodeLink(child), h("span", "how indirect", "may use it")));
  return h("div", "detail",
    declared && h("p", "wide faint", "YAML gives its type as ", h("code", {}, declared), "."),
    definitionList(column),
    fields.length > 0 && h("div", "wide", h("h3", {}, "Fields"), ...fields.map(entryRow)),
    detailList("Comes from", edgeItems(bundle(net.inputs(slot)), "from"), unfed),
    detailList("Used by", [...edgeItems(bundle(net.uses(slot)), "to"), ...mayUse], "No other column."),
    ...carried.map(({ name, from }) => detailList(`Ancestors marked ${name}`, from.map((origin) => () => h("li", {}, originLink(origin))))));
}

/** @param {ColumnData} column */
function expressionPreview({ definitions = [], more = 0 }) {
  if (definitions.length === 0) return [];
  const others = definitions.length - 1 + more;
  return [snippet(definitions[0].sql.slice(0, longestPreview).replace(/\s+/g, " ")), others > 0 && h("span", "faint", `+${figure(others)}`)];
}

/**
 * @param {Stage} node
 * @param {number} slot
 * @param {ColumnData} column
 * @param {boolean} isChosen
 */
function columnRow(node, slot, column, isChosen) {
  const { tests = [], constraints = [], marks = [], carried = [], fields = [] } = column;
  const name = node.nameOf(slot);
  const target = routeTo(node, isChosen ? undefined : slot);
  const cells = h("div", "cells",
    h("div", {}, h("a", { class: "name", href: href(target), "data-key": name }, name), column.type && typeLabel(column.type)),
    h("div", "about",
      column.description && prose(column.description),
      h("div", "chips",
        column.from && inheritedFrom(column.from),
        ...tests.map((test) => h("span", "chip test", test)),
        ...constraints.map((constraint) => h("span", { class: "chip", title: `A constraint: ${constraint}` }, constraint)),
        ...marks.map(markChip),
        fields.length > 0 && h("span", "chip", `${count(fields.length, "field")} described`)),
      carried.length > 0 && carriedLine(carried)),
    h("div", "expression", ...expressionPreview(column)));
  cells.addEventListener("click", (event) => {
    const isPlainClick = event.target instanceof Element && !event.target.closest("a, button") && getSelection()?.isCollapsed;
    if (isPlainClick) go(target);
  });
  return h("div", { class: "column", role: "listitem", "aria-current": isChosen }, cells, isChosen && columnDetail(node, slot, column));
}

/** @type {WeakMap<Stage, string>} */
const columnFilters = new WeakMap();

/**
 * @param {Stage} node
 * @param {PageData} page
 * @param {number} reach How many rows to draw at once, so that the table can be scrolled to where it was.
 */
export function columnTable(node, { columns = [], strays = [] }, reach) {
  if (columns.length + strays.length === 0) return empty(node.doubts.includes("failed") ? "The columns are not known." : "No column is declared or read here.");
  const chosen = route.column && !route.in ? node.slotOf(route.column) : undefined;
  const filter = h("input", { type: "search", placeholder: "Filter columns", "aria-label": "Filter columns", "data-keep": "column filter", value: columnFilters.get(node) });
  const body = h("div");
  const fill = () => {
    columnFilters.set(node, filter.value);
    const wanted = filter.value.trim().toLowerCase();
    const slots = node.columnSlots.filter((slot) => slot === chosen || node.nameOf(slot).toLowerCase().includes(wanted));
    const row = (/** @type {number} */ slot) => columnRow(node, slot, columns[slot - node.rows - 1], slot === chosen);
    const list = gradually(h("div", { role: "list" }), slots, row, Math.max(slots.indexOf(chosen ?? -1), reach));
    body.replaceChildren(slots.length > 0 ? list : empty("No column has that in its name."));
  };
  filter.addEventListener("input", fill);
  fill();
  const computed = columns.some((column) => column.definitions);
  return h("div", computed ? "columns" : "columns declared",
    h("div", "cells heading", h("div", {}, columns.length > 12 ? filter : "Column"), h("div", {}, "Description"), h("div", "expression", "Expression")),
    body,
    strays.length > 0 && h("section", "strays", h("h3", {}, "In YAML, but not among the columns"), ...strays.map(entryRow)));
}
