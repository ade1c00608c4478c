// Chooses what the graph shows: the tables around a node, or the path of a column.

import { Stage, addTo, bundle, nodeById } from "./catalog.js";
import { Folding, Group } from "./folders.js";
import { Lineage } from "./lineage.js";
import { ColumnPath, mayUse } from "./path.js";
import { onCards } from "./wiring.js";

/**
 * @typedef {object} Card
 * @property {Stage} stage
 * @property {number[]} slots The columns that it lists.
 * @property {boolean} isOpen Whether the reader has asked for all its columns.
 * @property {number} unlisted How many columns its last row stands for, if it has such a row. None of them is on the path.
 * @property {number} litColumns How many columns of the path a group holds.
 *
 * @typedef {object} Link
 * @property {Stage} from
 * @property {Stage} to
 * @property {number} [fromSlot]
 * @property {number} [toSlot]
 * @property {string} style
 * @property {string} [title]
 * @property {boolean} [isLoose] Whether it is left out of the layout, and shown only with one of its cards.
 *
 * @typedef {object} Scene
 * @property {Card[]} cards
 * @property {Link[]} links
 * @property {Set<number>} lit The slots on the chosen column's path.
 * @property {Folding} folding
 *
 * @typedef {object} Wishes What the reader has asked to see.
 * @property {boolean} withSteps
 * @property {string[]} moves In order: everything, or a node's neighbours as neighboursMove names them.
 * @property {Set<string>} opened The ids of the cards that list all their columns.
 * @property {Set<string>} unfolded The ids of the groups that are broken up.
 */

export const everything = "all";

// These keep a scene legible. The last two are for each side of the focus.
const comfortableCards = 12;
const mostRows = 8;
const mostUngroupedRelatives = 12;
const mostUngroupedOnPath = 40;
/** If the focus has no more neighbours on a side, they keep their cards among the groups. */
const fewNeighbours = 3;

/**
 * @param {Stage} node
 * @param {number} side
 */
export function neighboursOn(node, side) {
  return side < 0 ? node.parents : node.children;
}

/**
 * @param {Stage} node
 * @param {number} side
 */
export function neighboursMove(node, side) {
  return `${side < 0 ? "up" : "down"}.${node.id}`;
}

/**
 * The nodes that are out of view, one step further out on a side.
 * @param {Folding} folding
 * @param {number} side
 */
export function nextRing(folding, side) {
  const inner = [...folding.sides].filter(([, at]) => at !== -side).map(([node]) => node);
  return folding.hidden([...new Set(inner.flatMap((node) => neighboursOn(node, side)))]);
}

/**
 * @param {Folding} folding
 * @param {Stage[]} relatives
 * @param {number} side
 * @param {number} most How many may come without being grouped.
 */
function revealRelatives(folding, relatives, side, most) {
  const neighbours = new Set(neighboursOn(folding.focus, side));
  const nearest = relatives.filter((node) => neighbours.has(node));
  if (nearest.length <= fewNeighbours) folding.reveal(nearest, side);
  folding.reveal(relatives, side, most);
}

/**
 * @param {Lineage} lineage
 * @param {Wishes} wishes
 */
function neighbourhood(lineage, { moves, unfolded }) {
  const folding = new Folding(lineage.focus, unfolded);
  if (moves.includes(everything)) {
    for (const side of [-1, 1]) revealRelatives(folding, lineage.relatives(side), side, mostUngroupedRelatives);
  } else {
    for (const side of [-1, 1]) folding.reveal(neighboursOn(lineage.focus, side), side);
    for (const side of [-1, 1, -1, 1]) {
      const ring = folding.sides.size < comfortableCards ? nextRing(folding, side) : [];
      if (folding.sides.size + ring.length <= comfortableCards) folding.reveal(ring, side, Infinity);
    }
  }
  for (const move of moves) {
    const [, direction, id = ""] = /^(up|down)\.(.*)$/s.exec(move) ?? [];
    const [node, side] = [nodeById.get(id), direction === "up" ? -1 : 1];
    if (node && folding.sides.has(node)) folding.reveal(neighboursOn(node, side), side, mostUngroupedRelatives);
  }
  return folding;
}

/**
 * @param {Stage} stage
 * @param {number[]} lit Its slots on the path, all of which it lists.
 * @param {boolean} filled Whether other columns take up what room is left.
 * @param {Wishes} wishes
 * @returns {Card}
 */
function newCard(stage, lit, filled, { opened }) {
  const isOpen = opened.has(stage.id);
  const all = [...new Set([...lit, ...(isOpen || filled ? stage.columnSlots : [])])];
  const room = Math.max(lit.length, mostRows);
  const slots = isOpen || all.length <= room + 1 ? all : all.slice(0, room);
  const order = (/** @type {number} */ slot) => (slot === stage.rows ? Infinity : slot);
  return { stage, slots: slots.sort((a, b) => order(a) - order(b)), isOpen, unlisted: all.length - slots.length, litColumns: 0 };
}

/**
 * @param {Lineage} lineage
 * @param {Wishes} wishes
 * @returns {Scene}
 */
export function tableScene(lineage, wishes) {
  const folding = neighbourhood(lineage, wishes);
  const { sides } = folding;
  const stages = [...sides.keys(), ...(wishes.withSteps ? lineage.steps : [])];
  const links = stages.flatMap((to) => (wishes.withSteps ? lineage.sources(to) : to.parents).filter((from) => from.isStep || sides.has(from))
    .map((from) => ({ from, to, style: sides.get(from) === -1 && sides.get(to) === 1 ? "table aside" : "table" })));
  const cards = [...new Set(stages.map((stage) => folding.cardOf(stage)))].map((stage) => newCard(stage, [], stage === lineage.focus, wishes));
  const isOverview = wishes.moves.includes(everything) && stages.length === sides.size;
  return { cards, links: onCards(links, folding, isOverview), lit: new Set(), folding };
}

/**
 * @param {Lineage} lineage
 * @param {ColumnPath} path
 * @param {Wishes} wishes
 * @returns {Scene}
 */
export function pathScene(lineage, path, wishes) {
  const { focus } = lineage;
  const folding = new Folding(focus, wishes.unfolded);
  for (const { byNode, side } of path.sides) revealRelatives(folding, [...byNode.keys()], side, mostUngroupedOnPath);

  const edges = path.edges(wishes.withSteps);
  const lit = new Set([path.start, ...edges.flatMap((edge) => [edge.from, edge.to])]);
  /** @type {Map<Stage, number[]>} */
  const litByCard = new Map([[focus, []]]);
  for (const slot of lit) addTo(litByCard, folding.cardOf(lineage.stageOf(slot)), slot);
  const cards = [...litByCard].map(([stage, slots]) => {
    if (!(stage instanceof Group)) return newCard(stage, slots.filter((slot) => slot !== stage.rows || !stage.isOpaque), stage === focus, wishes);
    return { ...newCard(stage, [], false, wishes), litColumns: slots.filter((slot) => slot !== lineage.stageOf(slot).rows).length };
  });

  return { cards, links: onCards(pathLinks(lineage, edges, folding), folding), lit, folding };
}

/**
 * @param {Lineage} lineage
 * @param {import("./catalog.js").Edge[]} edges
 * @param {Folding} folding
 */
function pathLinks(lineage, edges, folding) {
  const crossing = edges.filter(({ from, to }) => {
    const card = folding.cardOf(lineage.stageOf(from));
    return !(card instanceof Group) || card !== folding.cardOf(lineage.stageOf(to));
  });
  // Where lines coincide, as at a group, a direct one is to be kept.
  const sure = bundle(crossing.filter((edge) => edge.subtype !== mayUse)).sort((a, b) => Number(b.direct) - Number(a.direct));
  // One line from a table is enough to say that another may use it.
  const unsure = new Map(crossing.filter((edge) => edge.subtype === mayUse).reverse().map((edge) => [`${lineage.stageOf(edge.from).rows} ${edge.to}`, edge]));
  return [...sure, ...bundle([...unsure.values()])].map((edge) => edgeLink(lineage, edge));
}

/**
 * @param {Lineage} lineage
 * @param {ReturnType<typeof bundle>[number]} edge
 * @returns {Link}
 */
function edgeLink(lineage, edge) {
  const [from, to] = [lineage.stageOf(edge.from), lineage.stageOf(edge.to)];
  if (edge.subtype === mayUse) return { from, to, fromSlot: edge.from, style: "unsure", title: `${to.name} reads ${from.name}, and may use any of its columns` };
  const carriesRows = edge.to === to.rows && edge.subtype === "identity";
  return {
    from, to, fromSlot: edge.from, toSlot: edge.to,
    style: (edge.direct && !carriesRows ? "direct" : "indirect") + (edge.guess ? " guess" : ""),
    title: `${from.nameOf(edge.from)} → ${to.nameOf(edge.to)}: ${edge.how}`,
  };
}
