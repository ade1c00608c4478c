// Pans and zooms a drawing, by pointer, fingers, wheel and keys.

import { h } from "./dom.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number}} Area
 * @typedef {Point & {scale: number}} Camera The point of the drawing that is in the middle of the viewport, and how large it is drawn.
 */

const smallestScale = 0.05;
const largestScale = 2;
const viewMargin = 28;
/** A pointer that moves less than this is clicking. */
const dragThreshold = 4;

/** @type {Record<string, [number, number]>} */
const panKeys = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The middle of one or two pointers, and how far apart they are.
 * @param {Point[]} points
 */
function grip([a, b = a]) {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

export class Viewport {
  world = h("div", "world");
  element = h("div", { class: "viewport", tabindex: 0, role: "group", "aria-label": "Lineage graph. Arrow keys pan." }, this.world);
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  /** @type {Map<number, Point>} The pointers that are down, where each last moved the drawing. */
  #pointers = new Map();
  #onMove;

  /** @param {() => void} onMove Is told when the reader has panned or zoomed. */
  constructor(onMove) {
    this.#onMove = onMove;
    const { element } = this;
    element.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#pointers.clear();
      if (event.button === 0) this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) element.addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("dragstart", (event) => event.preventDefault());
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Without a related target, the keyboard is only being given back after a redraw.
    element.addEventListener("focusin", ({ target, relatedTarget }) => {
      if (!relatedTarget || !(target instanceof Element) || !target.matches(":focus-visible")) return;
      const way = this.#wayTo(target);
      if (way) this.#pan(...way);
    });
    element.addEventListener("keydown", (event) => {
      if (!panKeys[event.key] || event.altKey || event.metaKey) return;
      this.#pan(...panKeys[event.key]);
      event.preventDefault();
    });
  }

  /** @param {Camera} camera */
  aim({ x, y, scale }) {
    scale = clamp(scale, smallestScale, largestScale);
    this.camera = { x, y, scale };
    const [left, top] = [this.element.clientWidth / 2 - x * scale, this.element.clientHeight / 2 - y * scale];
    this.world.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px) scale(${scale})`;
  }

  /**
   * @param {number} right In pixels of the screen, as is down.
   * @param {number} down
   */
  #pan(right, down) {
    const { x, y, scale } = this.camera;
    this.aim({ x: x - right / scale, y: y - down / scale, scale });
    this.#onMove();
  }

  /**
   * @param {number} factor
   * @param {Point} [still] The point of the window that stays where it is, if not the viewport's middle.
   */
  zoom(factor, still) {
    const before = this.camera.scale;
    this.aim({ ...this.camera, scale: before * factor });
    const shrink = 1 - this.camera.scale / before;
    const { left, top, width, height } = this.element.getBoundingClientRect();
    this.#pan(still ? (still.x - left - width / 2) * shrink : 0, still ? (still.y - top - height / 2) * shrink : 0);
  }

  /** @param {Area} area */
  shows({ x, y, width, height }) {
    const [across, down] = [this.element.clientWidth, this.element.clientHeight].map((size) => size / this.camera.scale);
    return Math.abs(x + width / 2 - this.camera.x) < (width + across) / 2 && Math.abs(y + height / 2 - this.camera.y) < (height + down) / 2;
  }

  /**
   * Shows all the areas or, if that takes a scale below the least, as much as fits around their heart.
   * @param {Area[]} areas
   * @param {Point} heart
   */
  frame(areas, heart, least = smallestScale) {
    const [left, right] = [Math.min(...areas.map((area) => area.x)), Math.max(...areas.map((area) => area.x + area.width))];
    const [top, bottom] = [Math.min(...areas.map((area) => area.y)), Math.max(...areas.map((area) => area.y + area.height))];
    const [width, height] = [this.element.clientWidth - 2 * viewMargin, this.element.clientHeight - viewMargin];
    const fitting = Math.min(width / (right - left), height / (bottom - top), 1);
    // A drawing that nearly fits is better seen whole.
    const scale = fitting >= 0.8 * least ? fitting : least;
    /** @type {(room: number, start: number, end: number, wish: number) => number} */
    const middle = (room, start, end, wish) => (end - start <= room ? (start + end) / 2 : clamp(wish, start + room / 2, end - room / 2));
    this.aim({ x: middle(width / scale, left, right, heart.x), y: middle(height / scale, top, bottom, heart.y), scale });
  }

  /**
   * One pointer pans, and two also zoom.
   * @param {PointerEvent} event
   */
  #drag({ pointerId, clientX: x, clientY: y }) {
    const last = this.#pointers.get(pointerId);
    if (!last || (!this.element.hasPointerCapture(pointerId) && Math.hypot(x - last.x, y - last.y) < dragThreshold)) return;
    // Capturing the pointer also keeps the drag from ending as a click on a card.
    this.element.setPointerCapture(pointerId);
    const before = grip([...this.#pointers.values()]);
    const after = grip([...this.#pointers.set(pointerId, { x, y }).values()]);
    this.#pan(after.x - before.x, after.y - before.y);
    if (before.span > 0) this.zoom(after.span / before.span, after);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
    // A pinch on a trackpad arrives as the wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-clamp(event.deltaY * pixels, -25, 25) / 100), { x: event.clientX, y: event.clientY });
    else this.#pan(-event.deltaX * pixels, -event.deltaY * pixels);
  }

  /** Whether the keyboard is on something that has been panned out of sight. */
  get hidesKeyboard() {
    const control = document.activeElement;
    return Boolean(control && this.world.contains(control) && this.#wayTo(control));
  }

  /**
   * @param {Element} target
   * @returns {[number, number] | undefined} The pan that brings it into view, unless it is there.
   */
  #wayTo(target) {
    const [view, at] = [this.element.getBoundingClientRect(), target.getBoundingClientRect()];
    const right = at.left < view.left ? view.left + viewMargin - at.left : at.right > view.right ? view.right - viewMargin - at.right : 0;
    const down = at.top < view.top ? view.top + viewMargin - at.top : at.bottom > view.bottom ? view.bottom - viewMargin - at.bottom : 0;
    return right || down ? [right, down] : undefined;
  }
}
