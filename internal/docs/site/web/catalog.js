// The project's nodes, their columns and the edges between them.

import { index } from "./store.js";

/** A node or a result set: anything with columns. */
export class Stage {
  /**
   * @param {StepData & Partial<NodeData>} data
   * @param {number} position
   * @param {number} rows The slot of its rows, which those of its columns follow.
   */
  constructor(data, position, rows) {
    this.position = position;
    this.rows = rows;
    this.id = data.id;
    this.name = data.name;
    this.kind = data.kind ?? "step";
    this.noun = this.kind.replace("_", " ");
    this.form = data.form ?? "";
    this.folder = data.folder ?? [];
    this.summary = data.summary ?? "";
    this.doubts = data.doubts ?? [];
    this.problems = data.problems ?? 0;
    /** Whether it may use any column of its parents, as an exposure or a Python or failed model may. */
    this.isOpaque = data.opaque ?? false;
    this.columns = data.columns ?? [];
    /** @type {Stage[]} */
    this.parents = [];
    /** @type {Stage[]} */
    this.children = [];
  }

  get isStep() {
    return this.kind === "step";
  }

  get columnSlots() {
    return this.columns.map((_, i) => this.rows + 1 + i);
  }

  /** @param {number} slot */
  nameOf(slot) {
    return slot === this.rows ? "(rows)" : this.columns[slot - this.rows - 1];
  }

  /**
   * Finds a column as spelt, or else in any letter case.
   * @param {string} name
   */
  slotOf(name) {
    let at = this.columns.indexOf(name);
    if (at < 0) at = this.columns.findIndex((column) => column.toLowerCase() === name.toLowerCase());
    return at < 0 ? undefined : this.rows + 1 + at;
  }
}

/**
 * @param {(StepData & Partial<NodeData>)[]} list
 * @param {number} firstSlot
 * @returns The stages, and the stage of each slot from the first on.
 */
export function numberStages(list, firstSlot) {
  /** @type {Stage[]} */
  const owners = [];
  const stages = list.map((data, position) => {
    const stage = new Stage(data, position, firstSlot + owners.length);
    for (let i = 0; i <= stage.columns.length; i++) owners.push(stage);
    return stage;
  });
  return { stages, owners };
}

/** @typedef {{from: number, to: number, subtype: string, direct: boolean, guess: boolean}} Edge */

/**
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} value
 */
export function addTo(lists, key, value) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** The places of the triples that have each slot at one end, as chains: a project has too many for a list each. */
class Chains {
  /**
   * @param {number[]} triples
   * @param {0 | 1} end
   */
  constructor(triples, end) {
    let lastSlot = 0;
    for (let at = end; at < triples.length; at += 3) lastSlot = Math.max(lastSlot, triples[at]);
    this.first = new Int32Array(lastSlot + 1).fill(-1);
    this.next = new Int32Array(triples.length);
    for (let at = triples.length - 3; at >= 0; at -= 3) {
      this.next[at] = this.first[triples[at + end]];
      this.first[triples[at + end]] = at;
    }
  }
}

/** Edges, by the slot at either end. */
export class Net {
  #triples;
  #into;
  #outOf;

  /** @param {number[]} triples */
  constructor(triples) {
    this.#triples = triples;
    this.#into = new Chains(triples, 0);
    this.#outOf = new Chains(triples, 1);
  }

  /**
   * @param {Chains} chains
   * @param {number} slot
   */
  #edges({ first, next }, slot) {
    /** @type {Edge[]} */
    const edges = [];
    for (let at = first[slot] ?? -1; at >= 0; at = next[at]) {
      const [to, from, how] = this.#triples.slice(at, at + 3);
      const { name, direct } = index.subtypes[how >> 1];
      edges.push({ to, from, subtype: name, direct, guess: how % 2 === 1 });
    }
    return edges;
  }

  /** @param {number} slot */
  inputs(slot) {
    return this.#edges(this.#into, slot);
  }

  /** @param {number} slot */
  uses(slot) {
    return this.#edges(this.#outOf, slot);
  }
}

export const { stages: nodes, owners: nodeOf } = numberStages(index.nodes, 0);
export const nodeById = new Map(nodes.map((node) => [node.id, node]));
export const net = new Net(index.edges);

for (const node of nodes) {
  node.parents = (index.nodes[node.position].parents ?? []).map((slot) => nodeOf[slot]);
  for (const parent of node.parents) parent.children.push(node);
}

/** @type {Record<string, string>} */
const wordings = { identity: "passed on", transformation: "transformed", aggregation: "aggregated", group_by: "group by", rows: "counted" };

/**
 * Joins the edges that lie between the same two slots.
 * @param {Edge[]} edges
 * @returns {(Edge & {how: string})[]}
 */
export function bundle(edges) {
  /** @type {Map<string, Edge[]>} */
  const alike = new Map();
  for (const edge of edges) addTo(alike, `${edge.from} ${edge.to}`, edge);
  return [...alike.values()].map((all) => {
    const guess = all.every((edge) => edge.guess);
    const uses = new Set(all.map((edge) => wordings[edge.subtype] ?? edge.subtype));
    return { ...all[0], guess, direct: all.some((edge) => edge.direct), how: [...uses].join(", ") + (guess ? ", a guess" : "") };
  });
}
