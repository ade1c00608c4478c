// The graph as seen from one node, whose CTEs may stand between it and its parents.

import { Net, Stage, net, nodeOf, numberStages } from "./catalog.js";

/** @typedef {import("./catalog.js").Edge} Edge */

/**
 * Lists the starts and all that can be reached from them, nearest first.
 * @template T
 * @param {Iterable<T>} starts
 * @param {(from: T) => Iterable<T>} next
 */
export function reachable(starts, next) {
  const met = new Set(starts);
  for (const from of met) for (const to of next(from)) met.add(to);
  return met;
}

export class Lineage {
  #flow;
  #stepOf;
  /** @type {Map<Stage, Stage[]>} */
  #sources = new Map();

  /**
   * @param {Stage} focus
   * @param {FlowData} flow
   */
  constructor(focus, flow = { steps: [], edges: [] }) {
    this.focus = focus;
    const { stages, owners } = numberStages(flow.steps, nodeOf.length);
    this.steps = stages;
    this.#stepOf = owners;
    this.#flow = new Net(flow.edges);
  }

  /** @param {number} slot */
  stageOf(slot) {
    return nodeOf[slot] ?? this.#stepOf[slot - nodeOf.length];
  }

  /**
   * The focus's ancestors (-1) or descendants (1), nearest first.
   * @param {number} side
   */
  relatives(side) {
    return [...reachable([this.focus], (node) => (side < 0 ? node.parents : node.children))].slice(1);
  }

  /**
   * What a stage reads, when the CTEs are shown.
   * @param {Stage} stage
   */
  sources(stage) {
    if (this.#sources.size === 0 && this.steps.length > 0) this.#linkSteps();
    return this.#sources.get(stage) ?? stage.parents;
  }

  #linkSteps() {
    /** @type {Set<Stage>} */
    const read = new Set();
    for (const stage of [...this.steps, this.focus]) {
      // The filters of an incremental run are kept on the model, and would seem to go round the CTEs that hold them.
      const goesRound = (/** @type {Edge} */ edge) => stage.form === "incremental" && read.has(nodeOf[edge.from]);
      const edges = [...stage.columnSlots.flatMap((slot) => this.#flow.inputs(slot)), ...this.#flow.inputs(stage.rows).filter((edge) => !goesRound(edge))];
      // A parent that no edge leads from is still a parent.
      const sources = new Set([...edges.map((edge) => this.stageOf(edge.from)), ...stage.parents.filter((parent) => !read.has(parent))]);
      this.#sources.set(stage, [...sources]);
      for (const source of sources) read.add(source);
    }
  }

  /**
   * The edges into a slot: from CTEs for a CTE's, and from nodes for a node's.
   * @param {number} slot
   */
  inputs(slot) {
    return (this.stageOf(slot).isStep ? this.#flow : net).inputs(slot);
  }

  /**
   * The edges that a path takes from a slot of the focus or of a CTE, within the focus's own SQL.
   * @param {number} slot
   * @param {number} side
   */
  innerEdges(slot, side) {
    const edges = side < 0 ? this.#flow.inputs(slot) : this.#flow.uses(slot);
    const { rows, isStep } = this.stageOf(slot);
    // Within one query, a count is not said to depend on a filter, so from a CTE's rows a path only goes to other rows.
    return isStep && slot === rows ? edges.filter((edge) => edge.subtype === "identity") : edges;
  }
}
