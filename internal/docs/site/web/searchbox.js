// The search box and its list of results.

import { byId, gradually, h } from "./dom.js";
import { hitRow, markRow, noHits, tallyOf } from "./hits.js";
import { icon } from "./icons.js";
import { go, href } from "./route.js";
import { loadCorpus, search } from "./search.js";

const queryBox = /** @type {HTMLInputElement} */ (byId("query"));
const resultList = byId("results");

const optionsInView = 10;

/** The search that the list shows, or soon will. */
let latestSearch = Promise.resolve();

/** @param {number} by */
function moveActiveOption(by) {
  const options = [...resultList.querySelectorAll('[role="option"]')];
  const at = options.findIndex((option) => option.ariaSelected);
  const next = options[Math.max(at + by, 0)];
  if (!next) return undefined;
  options[at]?.removeAttribute("aria-selected");
  next.ariaSelected = "true";
  queryBox.setAttribute("aria-activedescendant", next.id);
  return next;
}

/** @param {boolean} open */
function showResults(open) {
  resultList.hidden = !open;
  queryBox.setAttribute("aria-expanded", String(open));
}

async function listResults() {
  const query = queryBox.value.trim();
  resultList.ariaBusy = "true";
  const found = query === "" ? undefined : await search(query);
  if (query !== queryBox.value.trim()) return;
  showResults(found !== undefined && document.activeElement === queryBox);
  resultList.replaceChildren();
  resultList.ariaBusy = "false";
  if (!found) return;
  // A mark comes first only where it was asked for as one.
  const hits = found.terms.length > 0 ? [...found.slots.slice(0, 3), ...found.marks, ...found.slots.slice(3)] : [...found.marks, ...found.slots];
  const option = (/** @type {(typeof hits)[number]} */ hit, /** @type {number} */ at) =>
    Object.assign(typeof hit === "number" ? hitRow(hit, found) : markRow(hit), { id: `result-${at}`, role: "option", tabIndex: -1 });
  resultList.append(hits.length > 0 ? gradually(h("div"), hits, option, optionsInView) : noHits(query));
  if (found.slots.length > 0) {
    resultList.append(h("a", { class: "tally", tabindex: -1, href: href({ search: query }) }, tallyOf(found), h("span", {}, "Open as a page ", h("kbd", {}, "Shift Enter"))));
  }
  resultList.scrollTop = 0;
  moveActiveOption(1);
}

function runSearch() {
  latestSearch = listResults();
}

/** @param {KeyboardEvent} event */
async function steerResults(event) {
  if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  await latestSearch;
  if (event.key.startsWith("Arrow")) {
    moveActiveOption(event.key === "ArrowDown" ? 1 : -1)?.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter" && !event.shiftKey) {
    /** @type {HTMLElement | null} */ (resultList.querySelector("[aria-selected]"))?.click();
  } else {
    if (event.key === "Enter") go({ search: queryBox.value.trim() });
    queryBox.blur();
  }
}

export function openSearch() {
  queryBox.focus();
  queryBox.select();
  runSearch();
}

export function startSearchBox() {
  queryBox.before(icon("search"));
  queryBox.addEventListener("focus", loadCorpus);
  queryBox.addEventListener("input", runSearch);
  queryBox.addEventListener("click", runSearch);
  queryBox.addEventListener("keydown", steerResults);
  // The box stays the active element while the reader is in another window, such as an editor.
  queryBox.addEventListener("blur", () => showResults(!resultList.hidden && document.activeElement === queryBox));
  // The box keeps the focus while a result is pressed, or the list would close before the click.
  resultList.addEventListener("mousedown", (event) => event.preventDefault());
  resultList.addEventListener("click", () => queryBox.blur());
}
