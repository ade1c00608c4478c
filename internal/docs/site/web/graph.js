// The lineage graph, its toolbar and its list. All that it shows follows from the address, so Back and a shared link bring it back.

import { Stage } from "./catalog.js";
import { button, count, figure, h, redraw } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Group, everyFolder, membersOf } from "./folders.js";
import { iconButton } from "./icons.js";
import { pathLegend, tableHint } from "./legend.js";
import { Lineage } from "./lineage.js";
import { ColumnPath } from "./path.js";
import { PathList } from "./pathlist.js";
import { amend, amendSoon, go, route } from "./route.js";
import { everything, neighboursMove, neighboursOn, nextRing, pathScene, tableScene } from "./scene.js";
import { Viewport } from "./viewport.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** Beyond this, a model's CTEs are folded until the reader asks for them. Among all its relatives, any are. */
const mostSteps = 30;
/** The name under which the address asks for them. */
const everyStep = "ctes";
/** A browser can draw this many, but they are only offered. */
const mostCards = 400;
/** Below these scales, a column's name and a card's title are hard to read. */
const legibleScale = 0.8;
const overviewScale = 0.6;
export const zoomStep = 1.25;

export function toggleCTEs() {
  go({ ...route, ctes: route.ctes ? undefined : "hidden" });
}

/**
 * @param {string[] | undefined} list
 * @param {string} item
 */
function toggledIn(list = [], item) {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

export class Graph {
  viewport = new Viewport(() => amendSoon({ at: this.#cameraText }));
  #toolbar = h("div", "toolbar");
  #list = new PathList();
  element = h("section", { class: "graph", "aria-label": "Lineage" }, this.#toolbar, this.viewport.element, this.#list.element);
  /** @type {ColumnPath | undefined} */
  path;
  /** @type {{wanted: string, scene: Scene, drawing: Drawing} | undefined} */
  #shown;

  /**
   * @param {Stage} focus
   * @param {FlowData | undefined} flow
   */
  constructor(focus, flow) {
    this.lineage = new Lineage(focus, flow);
    new ResizeObserver(() => this.#aim()).observe(this.viewport.element);
  }

  get #showsAll() {
    return !this.path && Boolean(route.more?.includes(everything));
  }

  get #foldsSteps() {
    return !route.ctes && !route.in && !route.unfold?.includes(everyStep) && this.lineage.steps.length > (this.#showsAll ? 0 : mostSteps);
  }

  get #listsByDefault() {
    return Boolean(this.path) || this.#showsAll;
  }

  /**
   * Draws what the route asks for.
   * @param {Stage} [held] One whose card is to stay where it is on the screen.
   */
  show(held) {
    const { lineage } = this;
    const holder = route.in ? lineage.steps.find((step) => step.id === route.in) : lineage.focus;
    const chosen = route.column ? holder?.slotOf(route.column) : undefined;
    if (chosen !== this.path?.start) this.path = chosen === undefined ? undefined : new ColumnPath(lineage, chosen);

    const [before, hadKeyboard] = [this.#shown, this.element.contains(document.activeElement)];
    const wanted = JSON.stringify([route.column, route.in, route.ctes, route.more, route.open, route.unfold]);
    const { scene, drawing } = (this.#shown = before?.wanted === wanted ? before : { wanted, ...this.#compose() });
    document.body.classList.toggle("enlarged", Boolean(route.graph));
    this.element.classList.toggle("tracing", Boolean(this.path));
    this.#list.element.hidden = route.list ? route.list === "hidden" : !this.#listsByDefault;
    if (!this.#list.element.hidden) this.#list.show(lineage, this.path);
    this.#drawToolbar(scene);

    const [from, to] = [before?.drawing, drawing].map((one) => held && one?.boxOf(held));
    if (from && to) {
      const { x, y, scale } = this.viewport.camera;
      this.viewport.aim({ x: x + to.x - from.x, y: y + to.y - from.y, scale });
      amend({ at: this.#cameraText });
    }
    this.#aim();
    if (drawing === before?.drawing) return;
    drawing.paint(this.viewport.world, this.viewport.camera);
    if (hadKeyboard && (!this.element.contains(document.activeElement) || this.viewport.hidesKeyboard)) this.takeKeyboard(held);
  }

  #compose() {
    const { lineage, path } = this;
    const wishes = { withSteps: !route.ctes && !this.#foldsSteps, moves: route.more ?? [], opened: new Set(route.open), unfolded: new Set(route.unfold) };
    const scene = path ? pathScene(lineage, path, wishes) : tableScene(lineage, wishes);
    const drawing = new Drawing(scene, {
      lineage, chosen: path?.start, lit: scene.lit, toggle: (stage) => this.#toggleCard(stage), extras: (stage) => (path ? [] : this.#expanders(stage, scene)),
    });
    return { scene, drawing };
  }

  /**
   * Gives the keyboard to a card: the one that was asked for, or else the chosen column's or the focus.
   * @param {Stage} [stage]
   */
  takeKeyboard(stage = this.lineage.stageOf(this.path?.start ?? this.lineage.focus.rows)) {
    const card = this.#shown?.drawing.elementOf(stage);
    const control = card?.querySelector("[aria-current]") ?? card?.querySelector("a, button");
    (control instanceof HTMLElement ? control : this.viewport.element).focus({ preventScroll: true });
  }

  /**
   * @param {import("./route.js").Route} changes
   * @param {Stage} [held]
   */
  #change(changes, held) {
    amend(changes);
    this.show(held);
  }

  /** The camera is measured from the heart, so that it holds on another screen, and when cards come and go. */
  get #cameraText() {
    const [{ x, y, scale }, heart = { x: 0, y: 0 }] = [this.viewport.camera, this.#shown?.drawing.heart];
    return [Math.round(x - heart.x), Math.round(y - heart.y), Number(scale.toPrecision(4))].join("_");
  }

  /** Looks where the address says, unless there is nothing to see there. */
  #aim() {
    if (!this.#shown || !this.element.isConnected) return;
    const { heart, boxes } = this.#shown.drawing;
    const [x, y, scale] = (route.at ?? "").split("_").map(Number);
    if (Number.isFinite(x + y + scale)) {
      this.viewport.aim({ x: heart.x + x, y: heart.y + y, scale });
      if (boxes.some((box) => this.viewport.shows(box))) return;
    }
    this.viewport.frame(boxes, heart, this.#showsAll ? overviewScale : legibleScale);
  }

  fit() {
    if (!this.#shown) return;
    this.viewport.frame(this.#shown.drawing.boxes, this.#shown.drawing.heart);
    amend({ at: this.#cameraText });
  }

  enlarge() {
    this.#change({ graph: route.graph ? undefined : "large", at: undefined });
  }

  toggleList() {
    const wanted = Boolean(this.#list.element.hidden);
    this.#change({ list: wanted === this.#listsByDefault ? undefined : wanted ? "shown" : "hidden" });
  }

  /** @param {Stage} stage */
  #toggleCard(stage) {
    const field = stage instanceof Group ? "unfold" : "open";
    this.#change({ [field]: toggledIn(route[field], stage.id) }, membersOf(stage)[0]);
  }

  /**
   * The buttons at a card's sides that bring in its other neighbours.
   * @param {Stage} stage
   * @param {Scene} scene
   */
  #expanders(stage, { folding }) {
    return [-1, 1].flatMap((side) => {
      const hidden = folding.hidden(neighboursOn(stage, side));
      if (hidden.length === 0) return [];
      const [direction, inward] = [side < 0 ? "upstream" : "downstream", folding.sides.get(stage) === -side];
      const label = `Show more ${direction} of ${stage.name}`;
      const attributes = { class: `expander ${direction}${inward ? " inward" : ""}`, title: label, "aria-label": label };
      return button(attributes, () => this.#change({ more: [...(route.more ?? []), neighboursMove(stage, side)] }, stage), `+${figure(hidden.length)}`);
    });
  }

  /** @param {Scene} scene */
  #drawToolbar({ folding, links }) {
    const { path, lineage: { focus, steps } } = this;
    /** @type {(key: string, label: string, changes: () => import("./route.js").Route) => HTMLElement} */
    const offer = (key, label, changes) => button({ class: "offer", "data-key": key }, () => this.#change({ ...changes(), at: undefined }), label);
    const unfolding = (/** @type {string} */ name) => () => ({ unfold: toggledIn(route.unfold, name) });
    const canGrow = !path && !this.#showsAll && [-1, 1].some((side) => nextRing(folding, side).length > 0);
    const isChanged = [route.more, route.open, route.unfold].some((list) => list?.length);
    const ctes = { class: steps.length > 0 ? "switch" : "switch faint", role: "switch", "aria-checked": String(Boolean(route.ctes)), "data-key": "ctes" };
    const list = iconButton("list", "Show or hide the list (L)", () => this.toggleList());
    list.ariaPressed = String(!this.#list.element.hidden);
    redraw(this.#toolbar,
      h("div", "state", ...(path ? pathLegend(this.lineage.stageOf(path.start).nameOf(path.start), links) : tableHint(focus))),
      h("div", "offers",
        canGrow && offer("expand", "Expand all", () => ({ more: [everything], unfold: undefined })),
        folding.hasGroups && folding.sides.size <= mostCards && offer("ungroup", `Ungroup all ${figure(folding.sides.size)}`, unfolding(everyFolder)),
        this.#foldsSteps && offer("unfold", `Unfold ${count(steps.length, "CTE")}`, unfolding(everyStep)),
        isChanged && offer("reset", "Reset", () => ({ more: undefined, open: undefined, unfold: undefined }))),
      h("div", "controls",
        button({ ...ctes, title: `This has ${count(steps.length, "CTE")} (C)` }, toggleCTEs, "Hide CTEs"),
        iconButton("minus", "Zoom out (−)", () => this.viewport.zoom(1 / zoomStep)),
        iconButton("plus", "Zoom in (+)", () => this.viewport.zoom(zoomStep)),
        iconButton("fit", "Fit the whole graph (0)", () => this.fit()),
        iconButton("enlarge", "Enlarge or restore the graph (F)", () => this.enlarge()),
        list));
  }
}
