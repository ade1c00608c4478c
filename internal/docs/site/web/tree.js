// The sidebar: every node in its folder. Only the rows in view are drawn.

import { Stage, nodes } from "./catalog.js";
import { button, byId, figure, h, redraw } from "./dom.js";
import { nameInFolder } from "./folders.js";
import { icon } from "./icons.js";
import { doubtBadges, routeTo } from "./links.js";
import { keep, kept } from "./place.js";
import { href } from "./route.js";
import { wrapName, wrappedName } from "./ruler.js";

const headingOrder = [
  "Models", "Views", "Tables", "Queries", "Exposures", "Metrics", "Saved queries", "Semantic models", "Functions",
  "Snapshots", "Seeds", "Analyses", "Sources", "Packages",
];
// As in frame.css. The margins are all of a row but its name and its indent.
const treeLineHeight = 17;
const treeRowPadding = 9;
const treeIndent = 12;
const nodeMargins = 46;
const badgeWidth = 14;
const folderMargins = 84;
const narrowestName = 60;
const sidebarToggled = "sidebar-toggled";
const sidebarCovers = matchMedia("(max-width: 760px)");

/** How far beyond the view rows are drawn, in pixels. */
const spareHeight = 160;
/** A project of up to this many nodes starts with every folder open. */
const smallProject = 25;

class Folder {
  /** @type {Map<string, Folder>} */
  folders = new Map();
  /** @type {Stage[]} */
  nodes = [];
  size = 0;
  isOpen = nodes.length <= smallProject;

  /** @param {string[]} path */
  constructor(path) {
    this.path = path;
    this.id = path.join("/");
    this.name = path.at(-1) ?? "";
  }

  /** @param {string} name */
  child(name) {
    const folder = this.folders.get(name) ?? new Folder([...this.path, name]);
    this.folders.set(name, folder);
    return folder;
  }

  /** @returns {Folder[]} The folder, and every one within it. */
  all() {
    return [this, ...[...this.folders.values()].flatMap((folder) => folder.all())];
  }

  /** @returns {(Folder | Stage)[]} The folder, and all that is to be seen in it. */
  rows() {
    if (!this.isOpen) return [this];
    /** @type {(a: {name: string}, b: {name: string}) => number} */
    const byName = (a, b) => Number(a.name > b.name) - Number(a.name < b.name);
    return [this, ...[...this.folders.values()].sort(byName).flatMap((folder) => folder.rows()), ...this.nodes.sort(byName)];
  }
}

/**
 * @typedef {{item: Folder | Stage, lines: string[], top: number, bottom: number}} TreeRow
 * @typedef {{open: string[], top: number, width: string, isToggled: boolean}} TreeState
 */

export class Tree {
  #element = byId("tree");
  #where = h("div", "where name");
  #list = h("div", "rows");
  #root = new Folder([]);
  #headings;
  /** @type {TreeRow[]} */
  #rows = [];
  /** @type {Stage | undefined} */
  #current;
  #drawnFrom = -1;
  #listedWidth = 0;
  /** @type {Map<Folder | Stage, string[]>} The lines of each name, at that width. */
  #lines = new Map();
  /** What it was like before a save reloaded the page. */
  #former = /** @type {TreeState | undefined} */ (kept("tree"));

  constructor() {
    for (const node of nodes) {
      const folders = this.#foldersOf(node);
      for (const folder of folders) folder.size++;
      folders.at(-1)?.nodes.push(node);
    }
    this.#headings = headingOrder.flatMap((name) => this.#root.folders.get(name) ?? []);
    if (this.#headings.length > 0) this.#headings[0].isOpen = true;
    this.#element.append(this.#where, this.#list);
    this.#element.addEventListener("scroll", () => this.#rowAt(this.#element.scrollTop) !== this.#drawnFrom && this.#draw());
    this.#element.addEventListener("keydown", (event) => this.#steer(event));
    this.#element.addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && this.uncover());
    new ResizeObserver(() => this.#resize()).observe(this.#element);
    keep("tree", () => this.#state);
  }

  /** @returns {TreeState} */
  get #state() {
    const open = this.#root.all().filter((folder) => folder.isOpen).map((folder) => folder.id);
    return { open, top: this.#element.scrollTop, width: this.#element.style.width, isToggled: document.body.classList.contains(sidebarToggled) };
  }

  /** @param {TreeState} state */
  #restore({ open, top, width, isToggled }) {
    const opened = new Set(open);
    for (const folder of this.#root.all()) folder.isOpen = opened.has(folder.id);
    this.#element.style.width = width;
    document.body.classList.toggle(sidebarToggled, isToggled);
    this.#relist();
    this.#element.scrollTop = top;
  }

  /** @param {Stage} node */
  #foldersOf(node) {
    let folder = this.#root;
    return node.folder.map((name) => (folder = folder.child(name)));
  }

  /** Hides the sidebar, or shows it on a screen too narrow to have it always. */
  toggle() {
    document.body.classList.toggle(sidebarToggled);
  }

  /** Puts the sidebar away where it covers the page. */
  uncover() {
    if (sidebarCovers.matches) document.body.classList.remove(sidebarToggled);
  }

  /** @param {Stage | undefined} node */
  reveal(node) {
    this.#current = node;
    if (this.#former) {
      this.#restore(this.#former);
      this.#former = undefined;
    } else {
      if (node) for (const folder of this.#foldersOf(node)) folder.isOpen = true;
      this.#relist();
      this.#scrollToCurrent();
    }
    this.#draw();
  }

  #resize() {
    const wasHidden = this.#listedWidth === 0;
    if (this.#element.clientWidth !== this.#listedWidth) this.#relist();
    if (wasHidden) this.#scrollToCurrent();
    this.#draw();
  }

  #scrollToCurrent() {
    const row = this.#rows.find(({ item }) => item === this.#current);
    const { scrollTop, clientHeight } = this.#element;
    if (row && (row.top < scrollTop || row.bottom > scrollTop + clientHeight - treeLineHeight)) this.#element.scrollTop = row.top - clientHeight / 2;
  }

  #relist() {
    if (this.#element.clientWidth !== this.#listedWidth) this.#lines.clear();
    const width = (this.#listedWidth = this.#element.clientWidth);
    let bottom = 0;
    this.#rows = (width > 0 ? this.#headings : []).flatMap((folder) => folder.rows()).map((item) => {
      const lines = this.#lines.get(item) ?? nameLines(item, width);
      this.#lines.set(item, lines);
      const top = bottom;
      bottom += treeRowPadding + lines.length * treeLineHeight;
      return { item, lines, top, bottom };
    });
    this.#list.style.height = `${bottom}px`;
  }

  /** @param {number} y */
  #rowAt(y) {
    const at = this.#rows.findIndex((row) => row.bottom > y);
    return at < 0 ? this.#rows.length : at;
  }

  #draw() {
    const { scrollTop } = this.#element;
    const first = (this.#drawnFrom = this.#rowAt(scrollTop));
    const rows = this.#rows.slice(this.#rowAt(scrollTop - spareHeight), this.#rowAt(scrollTop + innerHeight + spareHeight));
    this.#list.style.paddingTop = `${rows[0]?.top ?? 0}px`;
    redraw(this.#list, ...rows.map((row) => this.#drawRow(row)));
    const under = this.#rows[first + 1];
    this.#where.textContent = first > 0 && under ? foldersAbove(under.item).join(" / ") : "";
  }

  /** @param {TreeRow} row */
  #drawRow({ item, lines, top, bottom }) {
    const element = item instanceof Folder
      ? this.#drawFolder(item, wrappedName(lines))
      : h("a", { class: "node-link", href: href(routeTo(item)), title: item.name }, icon(item.kind), wrappedName(lines), ...doubtBadges(item));
    element.dataset.key = item.id;
    element.style.height = `${bottom - top}px`;
    element.style.setProperty("--depth", String(foldersAbove(item).length));
    if (item === this.#current) element.ariaCurrent = "page";
    return element;
  }

  /**
   * @param {Folder} folder
   * @param {HTMLElement} name
   */
  #drawFolder(folder, name) {
    const toggle = () => {
      folder.isOpen = !folder.isOpen;
      this.#relist();
      this.#draw();
    };
    return button({ class: folder.path.length > 1 ? "folder" : "folder top", "aria-expanded": String(folder.isOpen) }, toggle,
      icon("chevron"), name, h("span", "size", figure(folder.size)));
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const row = document.activeElement;
    const next = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
    if (row?.parentElement !== this.#list || !(next instanceof HTMLElement)) return;
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
    event.preventDefault();
  }
}

/** @param {Folder | Stage} row */
function foldersAbove(row) {
  return row instanceof Folder ? row.path.slice(0, -1) : row.folder;
}

/**
 * @param {Folder | Stage} row
 * @param {number} width The sidebar's.
 */
function nameLines(row, width) {
  const [name, margins] = row instanceof Folder ? [row.name, folderMargins] : [nameInFolder(row), nodeMargins + (row.doubts.length > 0 ? badgeWidth : 0)];
  return wrapName(name, "13px", Math.max(width - margins - treeIndent * foldersAbove(row).length, narrowestName));
}
