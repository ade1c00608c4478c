// Links to nodes, columns and lines, and the badges that go with them.

import { Stage, nodeOf } from "./catalog.js";
import { h, shortenable } from "./dom.js";
import { icon } from "./icons.js";
import { href, route } from "./route.js";

/**
 * @param {Stage} stage
 * @param {number} slot
 * @returns {import("./route.js").Route}
 */
export function routeTo(stage, slot = stage.rows) {
  const column = slot === stage.rows ? undefined : stage.nameOf(slot);
  return stage.isStep ? { node: route.node, column, in: column && stage.id } : { node: stage.id, column };
}

/**
 * Badges for what is unsure about a node. Nearly every source is open, so lists leave that out.
 * @param {Stage} node
 */
export function doubtBadges(node) {
  return node.doubts.filter((doubt) => doubt !== "open" || node.kind !== "source").map((doubt) => h("span", { class: `badge ${doubt}`, title: doubt }, doubt));
}

/**
 * @param {Stage} node
 * @param {string} text
 */
export function nodeLink(node, text = node.name) {
  return h("a", { class: "node-link", href: href(routeTo(node)), title: node.name }, icon(node.kind), shortenable(text), ...doubtBadges(node));
}

/** @param {number} slot One of a node's. */
export function slotLink(slot) {
  const node = nodeOf[slot];
  const isRows = slot === node.rows;
  return h("a", { class: "slot-link", href: href(routeTo(node, slot)) }, h("span", "owner", node.name + (isRows ? " " : ".")), node.nameOf(slot));
}

/** @param {PlaceData} place */
export function placeLink({ where, line }) {
  if (!line) return h("span", "place", where);
  return h("a", { class: "place", href: href({ node: route.node, column: route.column, in: route.in, tab: "source", line: String(line) }) }, where);
}
