// The page of one node: its title, its graph, its tabs and what is written about it.

import { aboutNode, nodeTitle } from "./about.js";
import { Stage } from "./catalog.js";
import { h } from "./dom.js";
import { Graph } from "./graph.js";
import { splitter } from "./splitter.js";
import { Tabs } from "./tabs.js";

export class NodeView {
  #tabs;

  /**
   * @param {Stage} node
   * @param {PageData} page
   */
  constructor(node, page) {
    this.node = node;
    this.graph = new Graph(node, page.flow);
    this.#tabs = new Tabs(node, page);
    this.element = h("article", "node",
      nodeTitle(node, page), this.graph.element, splitter(this.graph.element),
      h("div", "lower", this.#tabs.element, aboutNode(page)));
  }

  /** Shows what the route asks for. The view must be in the document, where it can be measured. */
  async show() {
    this.graph.show();
    await this.#tabs.show();
  }
}
