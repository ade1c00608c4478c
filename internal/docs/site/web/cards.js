// Measures and draws the cards of the graph. The heights here are those in graph.css.

import { Stage } from "./catalog.js";
import { button, count, figure, h, shortenable } from "./dom.js";
import { Group } from "./folders.js";
import { icon } from "./icons.js";
import { Box } from "./layout.js";
import { Lineage } from "./lineage.js";
import { doubtBadges, routeTo } from "./links.js";
import { countedKinds } from "./pathlist.js";
import { href } from "./route.js";
import { textWidth, wrapName, wrappedName } from "./ruler.js";

/** @typedef {import("./scene.js").Card} Card */

/** A head is its title's lines and this much more. */
const headPadding = 27;
const titleLineHeight = 17;
const rowHeight = 22;
const titleFont = "600 13px";
const widestTitle = 215;
const widestRow = 420;
const lowestPort = 121;

/**
 * @typedef {object} CardSetting
 * @property {Lineage} lineage
 * @property {Set<number>} lit
 * @property {number | undefined} chosen
 * @property {(stage: Stage) => void} toggle Opens or closes a card's list of columns, or breaks up a group.
 * @property {(stage: Stage) => HTMLElement[]} extras Controls to hang on a card.
 */

/**
 * A source is titled by its table, with the source's own name beneath.
 * @param {Card} card
 * @param {boolean} onPath
 */
function titles({ stage, litColumns }, onPath) {
  if (stage instanceof Group) return [stage.name, [...countedKinds(stage.members), ...(litColumns > 0 ? [count(litColumns, "column")] : [])].join(", ")];
  const dot = stage.kind === "source" ? stage.name.indexOf(".") : -1;
  if (dot > 0) return [stage.name.slice(dot + 1), stage.name.slice(0, dot)];
  return [stage.name, (stage.form || stage.noun) + (onPath ? " · may use it" : "")];
}

/**
 * A sign for a column that is computed rather than passed on.
 * @param {Lineage} lineage
 * @param {number} slot
 */
function computedSign(lineage, slot) {
  const subtypes = lineage.inputs(slot).map((edge) => edge.subtype);
  if (subtypes.includes("aggregation") || subtypes.includes("rows")) return h("span", { class: "sign", title: "Aggregated" }, "Σ");
  return subtypes.some((subtype) => subtype !== "identity") && h("span", { class: "sign", title: "Computed" }, "ƒ");
}

/** A card's size and place, and then its element. */
export class CardView {
  #card;
  #setting;
  #title;
  #subtitle;
  #headHeight;

  /**
   * @param {Card} card
   * @param {CardSetting} setting
   */
  constructor(card, setting) {
    const { stage, slots, unlisted } = card;
    const [title, subtitle] = titles(card, stage.isOpaque && setting.lit.has(stage.rows));
    this.stage = stage;
    this.#card = card;
    this.#setting = setting;
    this.#title = wrapName(title, titleFont, widestTitle);
    this.#subtitle = subtitle;
    this.#headHeight = headPadding + this.#title.length * titleLineHeight;
    const widestName = slots.reduce((widest, slot) => Math.max(widest, textWidth(stage.nameOf(slot), "600 12px")), 0);
    const under = textWidth(subtitle, "11px") + (stage.columns.length > 0 ? 86 : 46) + 54 * doubtBadges(stage).length;
    const width = Math.max(...this.#title.map((line) => textWidth(line, titleFont) + 46), Math.min(Math.max(under, widestName + 42), widestRow));
    this.box = new Box(Math.ceil(width), this.#headHeight + (slots.length + Number(unlisted > 0)) * rowHeight);
  }

  /**
   * Where a link meets it: at its column, or else in its middle.
   * @param {number} [slot]
   */
  port(slot = -1) {
    const row = this.#card.slots.indexOf(slot);
    return { box: this.box, offset: row < 0 ? Math.min(this.box.height / 2, lowestPort) : this.#headHeight + (row + 0.5) * rowHeight };
  }

  draw() {
    const { stage, slots, isOpen, unlisted } = this.#card;
    const { lineage, toggle, extras } = this.#setting;
    const opener = stage.columns.length > 0 && button(
      { class: "opener", title: count(stage.columns.length, "column"), "aria-expanded": String(isOpen), "data-key": `open ${stage.id}` },
      () => toggle(stage), figure(stage.columns.length), icon("chevron"));
    const element = h("div", { class: `card is-${stage.kind}${stage === lineage.focus ? " focus" : ""}`, "data-name": stage.name },
      h("div", "head", icon(stage.kind), this.#heading(), h("span", "under", h("span", "form", this.#subtitle), ...doubtBadges(stage), opener)),
      ...slots.map((slot) => this.#row(slot)),
      unlisted > 0 && button("row foot", () => toggle(stage), count(unlisted, "other column")),
      ...extras(stage));
    const { x, y, width, height } = this.box;
    Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    return element;
  }

  #heading() {
    const { stage } = this;
    const name = wrappedName(this.#title);
    if (stage instanceof Group) return button({ class: "heading", title: `Open ${stage.folder.join(" / ")}` }, () => this.#setting.toggle(stage), name);
    if (stage.isStep) return h("span", { class: "heading", title: stage.id }, name);
    return h("a", { class: "heading", href: href(routeTo(stage)), title: `${stage.name}\n${stage.summary}`.trim(), "data-key": stage.id }, name);
  }

  /** @param {number} slot */
  #row(slot) {
    const [{ stage }, { lineage, lit, chosen }] = [this, this.#setting];
    const name = stage.nameOf(slot);
    if (slot === stage.rows) return h("div", { class: "row rows lit", title: "Which rows there are: filters, joins and grouping" }, name);
    const isChosen = slot === chosen;
    return h("a", {
      class: `row${lit.has(slot) ? " lit" : ""}`, href: href(isChosen ? routeTo(lineage.focus) : routeTo(stage, slot)),
      title: name, "aria-current": isChosen, "data-key": `${stage.id} ${name}`,
    }, shortenable(name), computedSign(lineage, slot));
  }
}
