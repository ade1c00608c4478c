// The address bar, which holds all that a shared link must bring back:
// #/NODE?column=NAME&in=CTE&tab=NAME&line=N&ctes=hidden, or #/?search=WORDS&kind=KIND, or #/?mark=NAME

const routeFields = /** @type {const} */ (["column", "in", "tab", "line", "ctes", "search", "kind", "mark"]);

/** @typedef {{node?: string} & Partial<Record<typeof routeFields[number], string>>} Route */

/** @type {Route} */
export let route = {};

/** @param {Route} target */
export function href(target) {
  const query = new URLSearchParams();
  for (const field of routeFields) {
    const value = target[field];
    if (value) query.set(field, value);
  }
  return `#/${encodeURIComponent(target.node ?? "")}?${query}`.replace(/\?$/, "");
}

/** @param {string} hash */
function parseRoute(hash) {
  const [, node = "", query = ""] = /^#\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  // Unlike decodeURIComponent, this accepts a link that was cut short.
  const values = new URLSearchParams(`node=${node}&${query}`);
  /** @type {Route} */
  const parsed = { node: values.get("node") || undefined };
  for (const field of routeFields) parsed[field] = values.get(field) || undefined;
  return parsed;
}

let onRoute = () => {};

/** @param {Route} target */
export function go(target) {
  if (href(target) === href(route)) return;
  history.pushState("settled", "", href(target));
  route = target;
  onRoute();
}

/**
 * Calls show now and after every move.
 * @param {() => void} show
 */
export function followRoutes(show) {
  onRoute = show;
  const arrive = () => {
    const target = parseRoute(location.hash);
    // A link leaves CTEs as the reader set them, while Back brings back what was.
    if (history.state === null) {
      target.ctes ??= route.ctes;
      history.replaceState("settled", "", href(target));
    }
    route = target;
    show();
  };
  addEventListener("popstate", arrive);
  arrive();
}
