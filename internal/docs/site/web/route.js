// The address bar, which holds all that a shared link must bring back:
// #/NODE?column=NAME&in=CTE&tab=NAME&line=N&ctes=hidden, or #/?search=WORDS&kind=KIND, or #/?mark=NAME
// Addresses are stored by their readers, so a field may be added, but none may change its meaning.

const routeFields = /** @type {const} */ (["column", "in", "tab", "line", "ctes", "search", "kind", "mark", "graph", "list", "find", "only", "at"]);
/** These may be given many times. */
const listFields = /** @type {const} */ (["more", "open", "unfold"]);

/** @typedef {{node?: string} & Partial<Record<typeof routeFields[number], string> & Record<typeof listFields[number], string[]>>} Route */

/**
 * What the reader has set stays set on a move that does not name it, for as long as some other fields stay the same.
 * @type {{fields: (keyof Route)[], within: (keyof Route)[]}[]}
 */
const lasting = [
  { fields: ["ctes", "graph", "list"], within: [] },
  { fields: ["more", "open", "unfold"], within: ["node"] },
  { fields: ["find", "only", "at"], within: ["node", "column", "in"] },
];

/** @type {Route} */
export let route = {};

/** @param {Route} target */
export function href(target) {
  const query = new URLSearchParams();
  for (const field of routeFields) if (target[field]) query.set(field, target[field]);
  for (const field of listFields) for (const value of target[field] ?? []) query.append(field, value);
  return `#/${encodeURIComponent(target.node ?? "")}?${query}`.replace(/\?$/, "");
}

/** @param {string} hash */
function parseRoute(hash) {
  const [, node = "", query = ""] = /^#\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  // Unlike decodeURIComponent, this accepts a link that was cut short.
  const values = new URLSearchParams(`node=${node}&${query}`);
  /** @type {Route} */
  const parsed = { node: values.get("node") || undefined };
  for (const field of routeFields) if (values.has(field)) parsed[field] = values.get(field) || undefined;
  for (const field of listFields) if (values.has(field)) parsed[field] = values.getAll(field);
  return parsed;
}

let onRoute = () => {};
let pendingAddress = 0;
/** Browsers limit how often a page may write its address. */
const addressDelay = 200;

function writeAddress() {
  clearTimeout(pendingAddress);
  pendingAddress = 0;
  history.replaceState(null, "", href(route));
}

/**
 * Changes the address where the reader is: it shows nothing, and adds no step for Back.
 * @param {Route} changes
 */
export function amend(changes) {
  Object.assign(route, changes);
  writeAddress();
}

/**
 * Is amend for changes that come many times a second.
 * @param {Route} changes
 */
export function amendSoon(changes) {
  Object.assign(route, changes);
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(writeAddress, addressDelay);
}

/** @param {Route} target */
export function go(target) {
  const staying = lasting.filter(({ within }) => within.every((field) => target[field] === route[field])).flatMap(({ fields }) => fields);
  const next = { ...Object.fromEntries(staying.map((field) => [field, route[field]])), ...target };
  if (href(next) === href(route)) return;
  if (pendingAddress) writeAddress();
  history.pushState(null, "", href(next));
  route = next;
  onRoute();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const address = event.target instanceof Element && event.target.closest('a[href^="#/"]')?.getAttribute("href");
  if (!address || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(parseRoute(address));
}

/**
 * Calls show now and after every move.
 * @param {() => void} show
 */
export function followRoutes(show) {
  onRoute = show;
  const arrive = () => {
    clearTimeout(pendingAddress);
    route = parseRoute(location.hash);
    show();
  };
  addEventListener("click", followLink);
  addEventListener("popstate", arrive);
  arrive();
}
