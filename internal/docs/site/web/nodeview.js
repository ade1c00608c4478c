// The page of one node: its title, its graph, its tabs and what is written about it.

import { aboutNode, nodeTitle } from "./about.js";
import { Stage } from "./catalog.js";
import { chosenColumn, definitionList } from "./columns.js";
import { h } from "./dom.js";
import { Graph } from "./graph.js";
import { splitter } from "./splitter.js";
import { Tabs } from "./tabs.js";

export class NodeView {
  #tabs;
  #page;
  #stepNote = h("section", { class: "step-note", "aria-label": "The chosen column" });

  /**
   * @param {Stage} node
   * @param {PageData} page
   */
  constructor(node, page) {
    this.node = node;
    this.graph = new Graph(node, page.flow);
    this.#tabs = new Tabs(node, page);
    this.#page = page;
    this.element = h("article", "node",
      nodeTitle(node, page), this.graph.element, splitter(this.graph.element), this.#stepNote,
      h("div", "lower", this.#tabs.element, aboutNode(page)));
  }

  /** Shows what the route asks for. The view must be in the document, where it can be measured. */
  async show() {
    this.graph.show();
    this.#noteStep();
    await this.#tabs.show();
  }

  /** A CTE's column has no row in the table of columns, so its expression is given here. */
  #noteStep() {
    const slot = this.graph.path?.start ?? this.node.rows;
    const step = this.graph.lineage.stageOf(slot);
    this.#stepNote.hidden = !step.isStep;
    if (!step.isStep) return;
    const definitions = definitionList(chosenColumn(this.node, this.#page) ?? {});
    this.#stepNote.replaceChildren(
      h("h2", {}, h("span", "faint", `${step.name}.`), step.nameOf(slot)),
      definitions || h("p", "faint", "It has no expression of its own."));
  }
}
