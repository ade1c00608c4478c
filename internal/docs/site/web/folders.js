// Puts the nodes of a large neighbourhood or path on a few cards, by their folders.

import { Stage, addTo } from "./catalog.js";

/** The most cards that many nodes are grouped into, and that a group opens into. */
const groupedCards = 8;
const openedCards = 16;
/** So few cards say little, and then a folder is broken up even if it does not fit whole. */
const fewCards = 3;
/** The name under which the address asks for no groups at all. */
export const everyFolder = "folders";

/**
 * A node's name where its folder is given, which for a source is the first part of its name.
 * @param {Stage} node
 */
export function nameInFolder({ kind, name, folder }) {
  const prefix = `${folder.at(-1)}.`;
  return kind === "source" && name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/** @param {Stage[]} members */
function sharedFolder([first, ...others]) {
  const differs = first.folder.findIndex((name, depth) => others.some((other) => other.folder[depth] !== name));
  return differs < 0 ? first.folder : first.folder.slice(0, differs);
}

/** Nodes that share a card: those of a folder, or those that are left when some of its parts have cards of their own. */
export class Group extends Stage {
  /**
   * @param {Stage[]} members
   * @param {number} side
   * @param {string} [restOf] The id of the group that these are left from.
   */
  constructor(members, side, restOf) {
    const folder = sharedFolder(members);
    const id = restOf ? `${restOf}~` : `${side < 0 ? "up" : "down"}.${folder.join("/")}`;
    // The first is the heading of a kind, which the card's count already says.
    const place = folder.slice(folder.length > 1 ? 1 : 0).join("/");
    super({ id, name: restOf ? `Others in ${place || "the project"}` : place, kind: "folder", folder }, -1, -1);
    this.members = members;
    this.side = side;
    this.isRest = Boolean(restOf);
  }

  /** @returns {Stage[]} Its folders, largest first, and then the nodes that are alone in theirs or in none. */
  get parts() {
    /** @type {Map<string | Stage, Stage[]>} */
    const lists = new Map();
    for (const member of this.members) addTo(lists, member.folder[this.folder.length] ?? member, member);
    return [...lists.values()].sort((a, b) => b.length - a.length).map((list) => (list.length > 1 ? new Group(list, this.side) : list[0]));
  }

  /**
   * Breaks it into no more than some number of cards.
   * @param {number} room
   */
  split(room) {
    const { parts } = this;
    if (parts.length <= room) return parts;
    const left = new Set(parts.slice(room - 1).flatMap(membersOf));
    return [...parts.slice(0, room - 1), new Group(this.members.filter((member) => left.has(member)), this.side, this.id)];
  }
}

/** @param {Stage} card */
export function membersOf(card) {
  return card instanceof Group ? card.members : [card];
}

/**
 * Breaks a group up as far as there is room: the largest folders first, and whole ones before any in part.
 * @param {Group} whole
 * @param {number} most
 */
function spreadGroup(whole, most) {
  const cards = whole.split(most);
  for (;;) {
    const room = most - cards.length + 1;
    const groups = cards.filter((card) => card instanceof Group).filter((group) => !group.isRest).sort((a, b) => b.members.length - a.members.length);
    const next = groups.find((group) => group.parts.length <= room) ?? (cards.length <= fewCards ? groups[0] : undefined);
    if (!next) return cards;
    cards.splice(cards.indexOf(next), 1, ...next.split(room));
  }
}

/** The nodes in view, each upstream (-1) or downstream (1) of the focus, and the card that each is on. */
export class Folding {
  /** @type {Map<Stage, number>} */
  sides = new Map();
  /** @type {Map<Stage, Group>} */
  #groups = new Map();
  #unfolded;

  /**
   * @param {Stage} focus
   * @param {Set<string>} unfolded The ids of the groups that the reader has opened.
   */
  constructor(focus, unfolded) {
    this.focus = focus;
    this.sides.set(focus, 0);
    this.#unfolded = unfolded;
  }

  /** @param {Stage[]} stages */
  hidden(stages) {
    return stages.filter((stage) => !this.sides.has(stage));
  }

  /**
   * Brings nodes into view, and leaves the cards of those that are there as they are.
   * @param {Stage[]} stages Nearest first.
   * @param {number} side
   * @param {number} most How many may come without being grouped.
   */
  reveal(stages, side, most = groupedCards) {
    const hidden = this.hidden(stages);
    for (const stage of hidden) this.sides.set(stage, side);
    if (hidden.length > most && !this.#unfolded.has(everyFolder)) this.#place(new Group(hidden, side), groupedCards);
  }

  /**
   * @param {Group} group
   * @param {number} most
   */
  #place(group, most) {
    for (const card of spreadGroup(group, most)) {
      if (!(card instanceof Group)) continue;
      if (!this.#unfolded.has(card.id)) for (const member of card.members) this.#groups.set(member, card);
      else if (card.members.length > openedCards) this.#place(card, openedCards);
    }
  }

  /** @param {Stage} stage */
  cardOf(stage) {
    return this.#groups.get(stage) ?? stage;
  }

  get hasGroups() {
    return this.#groups.size > 0;
  }
}
