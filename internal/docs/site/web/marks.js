// Tags and meta: their chips, and the page that says where each is written and where its data goes.

import { Stage, addTo, nodeOf } from "./catalog.js";
import { count, empty, figure, gradually, h } from "./dom.js";
import { nodeLink, routeTo, slotLink } from "./links.js";
import { dataTable, lazyFold, shortList } from "./lists.js";
import { href } from "./route.js";
import { index, loadReach } from "./store.js";

const markPlaces = new Map(index.marks.map(({ name }, at) => [name, at]));

/**
 * A link to a mark's page. A key that is only ever false has none.
 * @param {string} name
 * @param {string} kind Its classes.
 * @param {import("./dom.js").Child[]} label
 */
export function markLink(name, kind, ...label) {
  return markPlaces.has(name) ? h("a", { class: kind, href: href({ mark: name }) }, ...label) : h("span", kind, ...label);
}

/** @param {MarkData} mark One that is written on the thing that shows it. */
export function markChip({ name, value }) {
  const text = value ? `${name}: ${value}` : name;
  return Object.assign(markLink(name, "chip mark", text), { title: text });
}

/** @param {OriginData} origin */
export function originName({ slot, label, field }) {
  return (slot ? `${nodeOf[slot].name}.${nodeOf[slot].nameOf(slot)}` : label) + (field ? `.${field}` : "");
}

/** @param {OriginData} origin */
export function originLink({ slot, label, field, unsure }) {
  return h("span", {}, slot ? slotLink(slot) : label, field && `.${field}`, unsure && h("span", { class: "how indirect", title: "The way here rests on a guess" }, "unsure"));
}

/** @param {MarkSummaryData} mark */
export function reachInWords({ bearers, carriers }) {
  return `written in ${count(bearers, "place")}${carriers > 0 ? `, reaches ${count(carriers, "column")}` : ""}`;
}

/**
 * Lays out things that have slots, a row for each table.
 * @template {{slot: number}} T
 * @param {T[]} items
 * @param {string} heading
 * @param {(node: Stage, items: T[]) => HTMLElement} cell
 */
function byTable(items, heading, cell) {
  /** @type {Map<Stage, T[]>} */
  const tables = new Map();
  for (const item of items) addTo(tables, nodeOf[item.slot], item);
  return dataTable([count(tables.size, "table"), heading], [...tables], ([node, own]) => [nodeLink(node), cell(node, own)]);
}

/** @param {{slot: number, field?: string}} column */
function bareColumnLink({ slot, field }) {
  return h("a", { href: href(routeTo(nodeOf[slot], slot)) }, nodeOf[slot].nameOf(slot) + (field ? `.${field}` : ""));
}

/** @param {ReachData["bearers"]} bearers */
function bearerList(bearers) {
  const isNode = (/** @type {{slot: number}} */ { slot }) => slot === nodeOf[slot].rows;
  if (bearers.every(isNode)) return gradually(h("div", "node-grid"), bearers, ({ slot }) => nodeLink(nodeOf[slot]));
  return byTable(bearers, "Columns", (_, own) => h("div", "spaced", ...own.map((bearer) => (isNode(bearer) ? h("span", "faint", "the table itself") : bareColumnLink(bearer)))));
}

/** @param {ReachData["bearers"]} bearers */
function bearersByValue(bearers) {
  /** @type {Map<string, ReachData["bearers"]>} */
  const values = new Map();
  for (const bearer of bearers) addTo(values, bearer.value ?? "", bearer);
  if (values.size === 1) return h("div", {}, bearers[0].value && h("p", "faint", "The value is ", h("code", {}, bearers[0].value), "."), bearerList(bearers));
  return gradually(h("div", "values"), [...values].sort(([, a], [, b]) => b.length - a.length), ([value, own]) =>
    lazyFold(`value ${value}`, h("summary", {}, value ? h("code", {}, value) : "as a tag", " ", h("span", "size", figure(own.length))), () => bearerList(own)));
}

/** @param {ReachData["carriers"]} carriers */
function carrierList(carriers) {
  const line = (/** @type {(typeof carriers)[number]} */ { slot, from }) =>
    h("li", {}, bareColumnLink({ slot }), h("span", "faint", " ← "), originLink(from[0]),
      from.length > 1 && h("span", { class: "faint", title: from.slice(1).map(originName).join("\n") }, ` and ${figure(from.length - 1)} more`));
  return byTable(carriers, "Columns, and whose data they hold", (node, own) => shortList(`carriers ${node.id}`, own, 4, line));
}

/**
 * Says what a policy keeps the mark out of, and where the mark gets in.
 * @param {ReachData["policies"][number]} policy
 */
function policyNote({ neverIn, idle = [], breaches }) {
  const sure = breaches.filter(({ unsure }) => !unsure).length;
  const doubts = breaches.length - sure;
  const verdicts = [
    sure > 0 && `It is breached in ${count(sure, "column")}.`,
    doubts > 0 && `It may be breached in ${count(doubts, sure > 0 ? "other place" : "place")}.`,
    ...idle.map((why) => `It guards nothing: ${why}.`),
  ].filter(Boolean);
  const line = (/** @type {(typeof breaches)[number]} */ { slot, unsure, why }) =>
    h("li", {}, slot === nodeOf[slot].rows ? nodeLink(nodeOf[slot]) : slotLink(slot), unsure && h("span", "how indirect", "unsure"), h("span", "faint", ` ${why}`));
  return h("div", sure > 0 ? "caveat policy error" : "caveat policy",
    "A policy keeps it out of ", h("code", {}, neverIn), `. ${verdicts.join(" ") || "Nothing breaches it."}`,
    breaches.length > 0 && shortList(`breaches ${neverIn}`, breaches, 5, line));
}

/**
 * @param {string} name
 * @param {string} [part] The tab: goes, or may.
 */
export async function markPage(name, part) {
  const at = markPlaces.get(name);
  if (at === undefined) return h("article", "home", h("h1", {}, "Not found"), h("p", "faint", "Nothing here has the tag or the key ", h("code", {}, name), "."));
  const { bearers, carriers, mayHold, policies } = await loadReach(at);
  const filter = h("input", { type: "search", class: "filter", placeholder: "Filter", "aria-label": "Filter", "data-keep": "mark filter" });
  /** @type {<T extends {slot: number}>(items: T[], draw: (items: T[]) => HTMLElement) => HTMLElement} */
  const filtered = (items, draw) => {
    const wanted = filter.value.trim().toLowerCase();
    const left = items.filter(({ slot }) => `${nodeOf[slot].folder.join("/")}/${originName({ slot, label: nodeOf[slot].name })}`.toLowerCase().includes(wanted));
    return left.length > 0 ? draw(left) : empty("Nothing.");
  };
  const parts = [
    { id: undefined, label: "Written on", size: bearers.length, note: "", draw: () => filtered(bearers, bearersByValue) },
    {
      id: "goes", label: "Where the data goes", size: carriers.length, draw: () => filtered(carriers, carrierList),
      note: "These columns hold the data of a marked column, as it is or computed. The mark is that ancestor's, and need not be true of them.",
    },
    {
      id: "may", label: "May hold it", size: mayHold.length, draw: () => filtered(mayHold.map((slot) => ({ slot })), bearerList),
      note: "These read marked data, and it is not known which columns they use: exposures, Python, partial and failed models, and what takes data from those.",
    },
  ].filter(({ id, size }) => size > 0 || (id === "goes" && bearers.some(({ slot }) => slot !== nodeOf[slot].rows)));
  const current = parts.find(({ id }) => id === part) ?? parts[0];
  const body = h("div", "reach", current.draw());
  filter.addEventListener("input", () => body.replaceChildren(current.draw()));
  return h("article", "home",
    h("h1", {}, name), h("p", "faint", `${index.marks[at].isTag ? "A tag" : "A key of meta"}, ${reachInWords(index.marks[at])}.`),
    ...policies.map(policyNote),
    h("nav", { class: "tabs", "aria-label": "Parts" },
      ...parts.map(({ id, label, size }) => h("a", { href: href({ mark: name, tab: id }), "aria-current": id === current.id }, label, h("span", "size", figure(size)))), filter),
    current.note && h("p", "faint note", current.note), body);
}
