// A node's joins, by their tables and columns.

import { nodeById, nodeOf } from "./catalog.js";
import { snippet } from "./code.js";
import { gradually, h } from "./dom.js";
import { icon } from "./icons.js";
import { nodeLink, placeLink, slotLink } from "./links.js";
import { originLink } from "./marks.js";

/** @type {Record<string, string>} */
const cardinalityMeanings = {
  "one-to-one": "No row is repeated.",
  "many-to-one": "The rows on the left are not repeated.",
  "one-to-many": "A row on the left can be repeated.",
  "many-to-many": "Rows of both sides can be repeated.",
  unknown: "No known key settles it.",
};

/** @type {Record<string, string>} */
const conditionRemarks = { "non-equi": "Not by equality.", none: "No condition links the sides." };

/** @param {JoinedTableData} table */
function joinedTable({ node: id, name, alias, columns }) {
  const node = nodeById.get(id ?? "");
  /** @param {(typeof columns)[number]} column A CTE's is given as the parent's column that it is. */
  const item = ({ name, from }) => {
    if (node && from?.slot) return h("li", "own", slotLink(from.slot));
    const isRenamed = !from?.slot || nodeOf[from.slot].nameOf(from.slot).toLowerCase() !== name.toLowerCase();
    return h("li", {}, isRenamed && name, isRenamed && from && h("span", "faint", " ← "), from && originLink(from));
  };
  return h("div", "joined",
    h("div", "table", node ? nodeLink(node) : h("span", "local", icon("step"), name ?? alias ?? "a subquery"), alias && (node || name) && h("span", "faint", `as ${alias}`)),
    h("ul", {}, ...columns.map(item)));
}

/** @param {PageData} page */
export function joinList({ joins = [], source }) {
  return gradually(h("div"), joins, ({ kind, condition, cardinality, left, right, on, line }) => h("section", "join",
    h("header", {},
      h("b", {}, `${kind} join`), h("span", `chip ${cardinality}`, cardinality),
      h("span", "faint", cardinalityMeanings[cardinality], " ", conditionRemarks[condition]),
      Boolean(line) && placeLink({ where: `line ${line}`, line: source ? line : undefined })),
    h("div", {}, ...left.map(joinedTable)), h("div", {}, ...right.map(joinedTable)),
    on && snippet(`on ${on}`)));
}
