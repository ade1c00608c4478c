// Lays a scene out, and puts it on the screen.

import { CardView } from "./cards.js";
import { Stage, addTo } from "./catalog.js";
import { redraw, svg } from "./dom.js";
import { Group } from "./folders.js";
import { layOut, strayCurve } from "./layout.js";

/** @typedef {import("./viewport.js").Point} Point */

const cardsInAFrame = 40;

export class Drawing {
  /** @type {Map<Stage, CardView>} */
  #views;
  /** @type {Map<Stage, {other: Stage, wire: SVGElement}[]>} */
  #wires = new Map();
  /** @type {Map<Stage, HTMLElement>} */
  #painted = new Map();
  #folding;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./cards.js").CardSetting} setting
   */
  constructor({ cards, links, folding }, setting) {
    const { lineage, chosen } = setting;
    this.#folding = folding;
    // Where the wires leave a choice, the layout keeps this order.
    const isRest = (/** @type {import("./scene.js").Card} */ { stage }) => Number(stage instanceof Group && stage.isRest);
    this.#views = new Map(cards.toSorted((a, b) => isRest(a) - isRest(b)).map((card) => [card.stage, new CardView(card, setting)]));
    const port = (/** @type {Stage} */ stage, /** @type {number | undefined} */ slot) => /** @type {CardView} */ (this.#views.get(stage)).port(slot);
    const ends = links.map((link) => ({ link, from: port(link.from, link.fromSlot), to: port(link.to, link.toSlot) }));
    const heart = port(lineage.stageOf(chosen ?? lineage.focus.rows), chosen);
    const isStray = (/** @type {(typeof ends)[number]} */ { link }) => link.isLoose || link.from === link.to;
    const firm = ends.filter((wire) => !isStray(wire));
    const curves = layOut(this.boxes, firm, heart.box);
    /** The middle of the chosen column's row, or of the focus: what the drawing is arranged around. */
    this.heart = { x: heart.box.x + heart.box.width / 2, y: heart.box.y + heart.offset };
    for (const [i, { link }] of firm.entries()) this.#addWire(link, curves[i]);
    for (const wire of ends.filter(isStray)) this.#addWire(wire.link, strayCurve(wire));
  }

  /**
   * @param {import("./scene.js").Link} link
   * @param {string} curve
   */
  #addWire({ from, to, style, title, isLoose }, curve) {
    const wire = svg("path", { class: isLoose ? `${style} loose` : style, d: curve }, title && svg("title", {}, title));
    addTo(this.#wires, from, { other: to, wire });
    addTo(this.#wires, to, { other: from, wire });
  }

  get boxes() {
    return [...this.#views.values()].map(({ box }) => box);
  }

  /** @param {Stage} stage One that may be in a group. */
  boxOf(stage) {
    return this.#views.get(this.#folding.cardOf(stage))?.box;
  }

  /** @param {Stage} stage One that may be in a group. */
  elementOf(stage) {
    return this.#painted.get(this.#folding.cardOf(stage));
  }

  /**
   * Replaces what the world holds. A large scene arrives over several frames, from one point outwards.
   * @param {HTMLElement} world
   * @param {Point} centre
   */
  paint(world, { x, y }) {
    const distance = (/** @type {CardView} */ { box }) => Math.hypot(Math.max(box.x - x, x - box.x - box.width, 0), Math.max(box.y - y, y - box.y - box.height, 0));
    const waiting = [...this.#views.values()].sort((a, b) => distance(a) - distance(b));
    const sheet = svg("svg", { class: "wires" });
    // The order within a batch is the order of the Tab key.
    const batch = () => waiting.splice(0, cardsInAFrame).sort((a, b) => a.box.x - b.box.x || a.box.y - b.box.y).map((view) => this.#paintCard(view, sheet));
    const goOn = () => waiting.length > 0 && requestAnimationFrame(() => setTimeout(() => {
      if (!sheet.isConnected) return;
      world.append(...batch());
      goOn();
    }, 16));
    redraw(world, sheet, ...batch());
    goOn();
  }

  /**
   * @param {CardView} view
   * @param {SVGElement} sheet
   */
  #paintCard(view, sheet) {
    const [element, wires] = [view.draw(), this.#wires.get(view.stage) ?? []];
    this.#painted.set(view.stage, element);
    for (const { other, wire } of wires) if (this.#painted.has(other)) sheet.append(wire);
    for (const [type, isNear] of Object.entries({ pointerenter: true, pointerleave: false, focusin: true, focusout: false })) {
      element.addEventListener(type, () => {
        if (type !== "focusin" || element.querySelector(".heading:focus-visible")) for (const { wire } of wires) wire.classList.toggle("near", isNear);
      });
    }
    return element;
  }
}
