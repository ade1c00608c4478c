// Chooses the lines between cards, where some of the cards are groups.
// Folders read each other every way round, so only the shortest ways from the focus shape such a drawing.

import { Stage, addTo } from "./catalog.js";
import { Folding, Group, membersOf } from "./folders.js";

/**
 * @typedef {import("./scene.js").Link} Link
 *
 * @typedef {object} Way How a card is reached from the focus.
 * @property {number} side Upstream (-1), downstream (1), or by a way that turns round (0), as to an ancestor's other readers.
 * @property {number} distance
 * @property {Stage} first The card that it starts with.
 * @property {Link[]} links The last of each way that is as short.
 */

/**
 * Moves the ends of links onto the cards that hold them, and keeps the first of those that then coincide.
 * @param {Link[]} links
 * @param {Folding} folding
 * @param {boolean} isOverview Whether being small matters more than showing each step.
 */
export function onCards(links, folding, isOverview = false) {
  const { focus } = folding;
  /** @type {Map<string, Link>} */
  const kept = new Map();
  for (const link of links) {
    const [from, to] = [folding.cardOf(link.from), folding.cardOf(link.to)];
    const [fromSlot, toSlot] = [from === link.from ? link.fromSlot : undefined, to === link.to ? link.toSlot : undefined];
    // Of a table that reads itself, only a line from one of its rows to another says anything.
    if ((from === to && fromSlot === toSlot) || (from === focus && to.isStep)) continue;
    const key = `${fromSlot ?? membersOf(from)[0].rows} ${toSlot ?? membersOf(to)[0].rows}`;
    if (!kept.has(key)) kept.set(key, { from, to, fromSlot, toSlot, style: link.style, title: from === link.from && to === link.to ? link.title : undefined });
  }
  if (!folding.hasGroups) return [...kept.values()];
  return (isOverview ? inTwoColumns : loosenGroups)([...kept.values()], focus);
}

/**
 * @param {Link[]} links
 * @param {Stage} focus
 */
function shortestWays(links, focus) {
  /** @type {Map<Stage, Way>} */
  const ways = new Map([[focus, { side: 0, distance: 0, first: focus, links: [] }]]);
  for (const side of [-1, 1, 0]) {
    /** @type {Map<Stage, [Stage, Link][]>} */
    const onward = new Map();
    for (const link of links) {
      if (side <= 0) addTo(onward, link.to, [link.from, link]);
      if (side >= 0) addTo(onward, link.from, [link.to, link]);
    }
    for (const [card, here] of ways) {
      if (side !== 0 && here.side === -side) continue;
      for (const [next, link] of onward.get(card) ?? []) {
        const way = ways.get(next) ?? { side, distance: here.distance + 1, first: card === focus ? next : here.first, links: [] };
        ways.set(next, way);
        if (way.side === side && way.distance === here.distance + 1) way.links.push(link);
      }
    }
  }
  return ways;
}

/**
 * @param {Link[]} links
 * @param {Stage} focus
 */
function loosenGroups(links, focus) {
  const firm = new Set([...shortestWays(links, focus).values()].flatMap((way) => way.links));
  return links.map((link) => ({ ...link, isLoose: (link.from instanceof Group || link.to instanceof Group) && !firm.has(link) }));
}

/**
 * A long chain would fit the screen only as a sliver. So each side has a column of neighbours, and one of all that lies beyond them.
 * @param {Link[]} links
 * @param {Stage} focus
 * @returns {Link[]}
 */
function inTwoColumns(links, focus) {
  const firm = new Set([...shortestWays(links, focus)].flatMap(([card, { side, distance, first, links: last }]) => {
    if (side === 0 || distance <= 2) return last;
    const [from, to] = side < 0 ? [card, first] : [first, card];
    return { from, to, style: "table distant", title: `${from.name} reaches ${to.name} through other cards` };
  }));
  return [...firm, ...links.filter((link) => !firm.has(link)).map((link) => ({ ...link, isLoose: true }))];
}
