// Follows a column up to its origins and down to its uses. Between nodes, it finds just what `headwater trace` does.

import { Net, Stage, addTo, net, nodeOf } from "./catalog.js";
import { Lineage, reachable } from "./lineage.js";
import { index } from "./store.js";

/** @typedef {import("./catalog.js").Edge} Edge */

/**
 * @typedef {object} Stop A column, or a table's rows, on a path.
 * @property {boolean} direct Whether the values themselves flow between it and the start.
 * @property {boolean} guess Whether every way to it goes through a guess.
 * @property {string[]} fields The fields that are on the path. None means the whole.
 */

/** The subtype of an edge to a node that may use any column. */
export const mayUse = "may use it";

const { fields: structFields, inputs: fieldInputs, uses: fieldUses } = index.fieldPaths;
const fieldNets = { from: new Net(fieldInputs), to: new Net(fieldUses) };

// The slots after the nodes' are those of CTEs, so a walk numbers fields below zero.
const packField = (/** @type {number} */ slot) => (slot < nodeOf.length ? slot : ~(slot - nodeOf.length));
const unpackField = (/** @type {number} */ place) => (place < 0 ? nodeOf.length + ~place : place);
const columnAt = (/** @type {number} */ place) => (place < 0 ? structFields[~place].column : place);

/**
 * @param {Edge} edge
 * @param {(end: number) => number} renumber
 */
function withEnds(edge, renumber) {
  const [from, to] = [renumber(edge.from), renumber(edge.to)];
  return from === edge.from && to === edge.to ? edge : { ...edge, from, to };
}

/**
 * @param {number} place A node's slot, or a field.
 * @param {"from" | "to"} end
 * @returns {Edge[]}
 */
function outerEdges(place, end) {
  const direction = end === "from" ? "inputs" : "uses";
  const ofFields = fieldNets[end][direction](unpackField(place));
  return place < 0 || ofFields.length > 0 ? ofFields.map((edge) => withEnds(edge, packField)) : net[direction](place);
}

/** All that lies on one side of a column. */
export class Reach {
  /** @type {Map<number, Stop>} By slot, nearest first, and without the start. */
  stops = new Map();
  /** @type {Map<Stage, number[]>} The slots of those in each node. CTEs are left out. */
  byNode = new Map();
  /** @type {Edge[]} */
  edges = [];

  /**
   * @param {Lineage} lineage
   * @param {number} start
   * @param {number} side Upstream is -1, and downstream 1.
   */
  constructor(lineage, start, side) {
    this.side = side;
    const end = side < 0 ? "from" : "to";
    /** @type {Map<Stage, Stage[]>} */
    const opaqueReaders = new Map();
    /** @type {Map<number, Edge[]>} */
    const onward = new Map();
    const places = reachable([start], (place) => {
      const stage = lineage.stageOf(columnAt(place));
      const edges = stage.isStep ? lineage.innerEdges(place, side) : outerEdges(place, end);
      const readers = opaqueReaders.get(stage) ?? (side > 0 ? stage.children.filter((child) => child.isOpaque) : []);
      opaqueReaders.set(stage, readers);
      for (const reader of readers) edges.push({ from: place, to: reader.rows, subtype: mayUse, direct: false, guess: false });
      onward.set(place, edges);
      return edges.map((edge) => edge[end]);
    });
    const along = (/** @type {(edge: Edge) => boolean} */ taken) =>
      reachable([start], (place) => (onward.get(place) ?? []).filter(taken).map((edge) => edge[end]));
    const [direct, certain] = [along((edge) => edge.direct), along((edge) => !edge.guess)];
    for (const place of places) {
      const slot = columnAt(place);
      for (const edge of onward.get(place) ?? []) this.edges.push(withEnds(edge, columnAt));
      if (slot === start) continue;
      const stop = this.stops.get(slot) ?? { direct: false, guess: true, fields: [] };
      stop.direct ||= direct.has(place);
      stop.guess &&= !certain.has(place);
      if (!places.has(slot)) stop.fields.push(structFields[~place].path);
      this.stops.set(slot, stop);
    }
    for (const slot of this.stops.keys()) if (nodeOf[slot]) addTo(this.byNode, nodeOf[slot], slot);
  }
}

export class ColumnPath {
  #lineage;

  /**
   * @param {Lineage} lineage
   * @param {number} start A column of the focus, or of one of its CTEs.
   */
  constructor(lineage, start) {
    this.#lineage = lineage;
    this.start = start;
    this.sides = [new Reach(lineage, start, -1), new Reach(lineage, start, 1)];
  }

  /**
   * The edges to draw.
   * @param {boolean} withSteps
   */
  edges(withSteps) {
    const [up, down] = this.sides;
    if (nodeOf[this.start]) return [...(withSteps ? this.#throughSteps(up) : up.edges), ...down.edges];
    return this.sides.flatMap((reach) => (withSteps ? reach.edges : this.#pastSteps(reach)));
  }

  /**
   * Puts the way through the CTEs in place of each edge into the start.
   * @param {Reach} up
   */
  #throughSteps(up) {
    const inputs = new Set(up.edges.filter((edge) => edge.to === this.start).map((edge) => edge.from));
    /** @type {Edge[]} */
    const inner = [];
    const met = reachable([this.start], (slot) => {
      if (slot !== this.start && nodeOf[slot]) return [];
      const edges = this.#lineage.innerEdges(slot, -1).filter((edge) => !nodeOf[edge.from] || inputs.has(edge.from));
      for (const edge of edges) inner.push(edge);
      return edges.map((edge) => edge.from);
    });
    return [...inner, ...up.edges.filter((edge) => edge.to !== this.start || !met.has(edge.from))];
  }

  /**
   * Joins a CTE's column straight to the nodes around it.
   * @param {Reach} reach
   */
  #pastSteps({ edges, stops, side }) {
    const [near, far] = side < 0 ? /** @type {const} */ (["to", "from"]) : /** @type {const} */ (["from", "to"]);
    return edges.filter((edge) => nodeOf[edge[far]]).map((edge) => {
      if (nodeOf[edge[near]] || edge[near] === this.start) return edge;
      const { direct, guess } = /** @type {Stop} */ (stops.get(edge[far]));
      return { ...edge, [near]: this.start, subtype: "through other CTEs", direct, guess };
    });
  }
}
