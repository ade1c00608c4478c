// Keyboard shortcuts, and the sheet that lists them.

import { h } from "./dom.js";
import { toggleCTEs, zoomStep } from "./graph.js";
import { clearColumn } from "./legend.js";
import { routeTo } from "./links.js";
import { NodeView } from "./nodeview.js";
import { go, route } from "./route.js";
import { openSearch } from "./searchbox.js";

/**
 * @param {NodeView} view
 * @param {number} by
 */
function stepColumn({ node }, by) {
  const slots = node.columnSlots;
  const at = slots.indexOf((route.column && node.slotOf(route.column)) || -1);
  const next = slots.at(at < 0 ? Math.min(by, 0) : (at + by) % slots.length);
  if (next) go(routeTo(node, next));
}

/** @type {{keys: string[], does: string, anywhere?: () => void, onNode?: (view: NodeView) => void}[]} */
const shortcuts = [
  { keys: ["/"], does: "Search (also Ctrl K)", anywhere: () => openSearch() },
  { keys: ["j"], does: "Next column", onNode: (view) => stepColumn(view, 1) },
  { keys: ["k"], does: "Previous column", onNode: (view) => stepColumn(view, -1) },
  { keys: ["Escape"], does: "Clear the column", onNode: clearColumn },
  { keys: ["c"], does: "Hide or show CTEs", onNode: toggleCTEs },
  { keys: ["f"], does: "Enlarge or restore the graph", onNode: (view) => view.graph.enlarge() },
  { keys: ["l"], does: "Show or hide the list beside it", onNode: (view) => view.graph.toggleList() },
  { keys: ["+", "="], does: "Zoom in (also pinch, or Ctrl and the wheel)", onNode: (view) => view.graph.viewport.zoom(zoomStep) },
  { keys: ["-"], does: "Zoom out", onNode: (view) => view.graph.viewport.zoom(1 / zoomStep) },
  { keys: ["0"], does: "Fit the whole graph", onNode: (view) => view.graph.fit() },
  { keys: ["?"], does: "Show these keys", anywhere: showKeys },
];

export function showKeys() {
  const sheet = h("dialog", { "aria-label": "Keys" }, h("h2", {}, "Keys"),
    h("dl", {}, ...shortcuts.flatMap(({ keys, does }) => [h("dt", {}, h("kbd", {}, keys[0])), h("dd", {}, does)])));
  sheet.addEventListener("click", () => sheet.close());
  sheet.addEventListener("close", () => sheet.remove());
  document.body.appendChild(sheet).showModal();
}

/** @param {() => NodeView | undefined} currentView */
export function listenForKeys(currentView) {
  addEventListener("keydown", (event) => {
    const withCommand = event.ctrlKey || event.metaKey;
    if (withCommand && event.key === "k") {
      event.preventDefault();
      openSearch();
    }
    if (withCommand || event.altKey || event.target instanceof HTMLInputElement || document.querySelector("dialog")) return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key));
    if (!shortcut) return;
    event.preventDefault();
    const view = currentView();
    shortcut.anywhere?.();
    if (view) shortcut.onNode?.(view);
  });
}
