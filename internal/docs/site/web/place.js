// Carries the reader's place over the reload that follows a save.
//
// An element with a data-keep name keeps its scroll, its typed text and, if it is a
// <details>, whether it is open. Any other state is handed to keep, and asked of kept.

/** @typedef {{top: number, left: number, open?: boolean, text?: string, caret?: [number, number]}} ElementState */
/** @typedef {{address: string, elements: Record<string, ElementState>, parts: Record<string, unknown>}} Place */

const placeKey = "headwater-place";

/** Only a served page reloads itself, and a browser may refuse storage to a file. */
function takeSavedPlace() {
  /** @type {Place} */
  const nowhere = { address: location.hash, elements: {}, parts: {} };
  if (!document.body.dataset.version) return nowhere;
  /** @type {Place | null} */
  const saved = JSON.parse(sessionStorage.getItem(placeKey) ?? "null");
  sessionStorage.removeItem(placeKey);
  return saved?.address === location.hash ? saved : nowhere;
}

/** What has not been put back stays here, for a page that one save takes away and the next brings back. */
const savedPlace = takeSavedPlace();
let isPlaceRestored = false;

/** @type {Map<string, () => unknown>} */
const keepers = new Map();

/**
 * Has some state saved before each reload.
 * @param {string} name
 * @param {() => unknown} read Gives it as plain data. It should name things by id, as slots change.
 */
export function keep(name, read) {
  keepers.set(name, read);
}

/**
 * Gives, once, the state that was saved under a name.
 * @param {string} name
 */
export function kept(name) {
  const state = savedPlace.address === location.hash ? savedPlace.parts[name] : undefined;
  delete savedPlace.parts[name];
  return state;
}

function keptElements() {
  return /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-keep]"));
}

/** @param {HTMLElement} element */
function stateOf(element) {
  /** @type {ElementState} */
  const state = { top: element.scrollTop, left: element.scrollLeft };
  if (element instanceof HTMLDetailsElement) state.open = element.open;
  if (element instanceof HTMLInputElement) {
    state.text = element.value;
    if (element === document.activeElement) state.caret = [element.selectionStart ?? 0, element.selectionEnd ?? 0];
  }
  return state;
}

export function savePlace() {
  const { elements, parts } = savedPlace.address === location.hash ? savedPlace : /** @type {Place} */ ({ elements: {}, parts: {} });
  for (const element of keptElements()) elements[element.dataset.keep ?? ""] ??= stateOf(element);
  for (const [name, read] of keepers) parts[name] = read();
  sessionStorage.setItem(placeKey, JSON.stringify({ address: location.hash, elements, parts }));
}

const afterPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/**
 * @param {HTMLElement} element
 * @param {ElementState} state
 */
async function restoreElement(element, { open, text, caret }) {
  if (element instanceof HTMLDetailsElement && element.open !== open) {
    element.open = Boolean(open);
    await new Promise((done) => element.addEventListener("toggle", done, { once: true }));
  }
  if (!(element instanceof HTMLInputElement)) return;
  if (caret) element.focus({ preventScroll: true });
  if (element.value !== text) {
    element.value = text ?? "";
    element.dispatchEvent(new Event("input"));
  }
  if (caret) element.setSelectionRange(...caret);
}

/**
 * A long list grows as its end comes into view, so it may take several frames to get there.
 * @param {HTMLElement} element
 * @param {ElementState} state
 */
async function restoreScroll(element, { top, left }) {
  for (let height = -1; element.scrollHeight > height;) {
    height = element.scrollHeight;
    element.scrollTo(left, top);
    if (element.scrollTop >= top - 1) return;
    await afterPaint();
    await afterPaint();
  }
}

/** Puts back what the elements had, once the first page has been drawn. */
export async function restorePlace() {
  if (isPlaceRestored) return;
  isPlaceRestored = true;
  /** @type {Map<string, HTMLElement>} */
  const restored = new Map();
  const { elements } = savedPlace;
  // Opening a fold, or scrolling a list, draws further elements.
  for (let before = -1; restored.size > before;) {
    before = restored.size;
    for (const element of keptElements()) {
      const name = element.dataset.keep ?? "";
      if (restored.has(name) || !Object.hasOwn(elements, name)) continue;
      restored.set(name, element);
      await restoreElement(element, elements[name]);
    }
    for (const [name, element] of restored) await restoreScroll(element, elements[name]);
  }
  // A hidden tab paints nothing, so it may reload again before it gets here.
  for (const name of restored.keys()) delete elements[name];
}
