// Line icons, drawn on a grid of 16 by 16.

import { button, svg } from "./dom.js";

const grid = "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1z";

/** @type {Record<string, string>} */
const outlines = {
  brand: "M1.5 3c5 0 3 5 8 5h5M1.5 13c5 0 3-5 8-5M1.5 8h2",
  model: "M8 1.8l5.5 3.1v6.2L8 14.2l-5.5-3.1V4.9zM2.5 4.9L8 8l5.5-3.1M8 8v6.2",
  source: "M3 4c0-2.6 10-2.6 10 0S3 6.6 3 4v8c0 2.6 10 2.6 10 0V4M3 8c0 2.6 10 2.6 10 0",
  seed: "M8 14V8M8 9.5C4 9.5 2.5 7.5 2.5 4.5 6 4.5 8 6 8 9.5M8 7.5c0-3.5 2-5 5.5-5 0 3-1.5 5-5.5 5",
  snapshot: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 4.8V8l2.2 1.5",
  exposure: "M2 2.5h12v8.5H2zM5.5 14h5M8 11v3M5 8.5V7M8 8.5V5M11 8.5V6",
  function: "M11 2.5c-2.5 0-3 1-3.3 3l-.9 5c-.3 2-.8 3-3.3 3M4.8 6.5h5.4",
  semantic_model: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  metric: "M2.5 12a6 6 0 1 1 11 0M8 10l2.5-3.5",
  saved_query: "M4 2h8v12l-4-3-4 3z",
  analysis: "M2.5 2.5v11h11M5 10l3-3.5 2 2 3-4",
  table: `${grid}M2.5 6.2h11M6.5 6.2v7.3`,
  view: "M1.5 8C4.5 2.5 11.5 2.5 14.5 8 11.5 13.5 4.5 13.5 1.5 8M8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4",
  query: "M3 4.5L6.5 8 3 11.5M8.5 12H13",
  step: "M5.5 2.5C2.5 5 2.5 11 5.5 13.5M10.5 2.5c3 2.5 3 8.5 0 11",
  column: `${grid}M6.2 2.5v11M9.8 2.5v11`,
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3L14 14",
  sidebar: `${grid}M6.2 2.5v11`,
  theme: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7",
  help: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M6.2 6.4c0-2.2 3.6-2.2 3.6 0C9.8 7.7 8 7.7 8 9M8 11.2v.1",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  enlarge: "M9.5 2.5h4v4M13.5 2.5L9.3 6.7M6.5 13.5h-4v-4M2.5 13.5l4.2-4.2",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  inherited: "M3.5 3v4a2 2 0 0 0 2 2h7M10 6.5L12.5 9 10 11.5",
  folder: "M2 4a1 1 0 0 1 1-1h3.2l1.6 1.8H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  list: "M6 4h7.5M6 8h7.5M6 12h7.5M2.7 4h.1M2.7 8h.1M2.7 12h.1",
  mark: "M2.5 2.5h5l6 6-5 5-6-6zM5.5 5.5v.1",
  chevron: "M6 4l4 4-4 4",
};

/** @param {string} name An icon's, or a kind of node's. */
export function icon(name) {
  return svg("svg", { class: `icon is-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: outlines[name] }));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => void} action
 */
export function iconButton(name, label, action) {
  return button({ class: "tool", title: label, "aria-label": label, "data-key": name }, action, icon(name));
}
