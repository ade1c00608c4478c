// A node's title, and what is written about it.

import { Stage } from "./catalog.js";
import { h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { href, route } from "./route.js";
import { markChip } from "./searchbox.js";

/**
 * @param {Stage} node
 * @param {PageData} page
 */
export function nodeTitle(node, { caveats = [], tags = [] }) {
  return h("header", "title",
    icon(node.kind), h("h1", { title: node.name }, node.name),
    h("span", "faint", [node.noun, node.form].filter(Boolean).join(" · ")),
    ...caveats.map(({ name, value }) => h("span", { class: `badge ${name}`, title: value }, name)),
    h("span", "chips", ...tags.map((tag) => markChip(tag))));
}

/** @param {FactData} fact */
function factValue({ name, value }) {
  const isLink = name === "URL" && /^https?:\/\//i.test(value);
  const breakable = value.split(/(?<=[./])/).flatMap((part) => [part, h("wbr")]);
  return isLink ? h("a", { href: value, target: "_blank", rel: "noopener noreferrer" }, ...breakable) : h("span", {}, ...breakable);
}

/** @param {PageData} page */
export function aboutNode({ caveats = [], description, facts = [], problems }) {
  /** @param {FactData} caveat */
  const notice = ({ name, value }) => h("p", `caveat ${name}`, h("b", {}, `${name}. `), value, " ",
    problems && (name === "partial" || name === "failed") && h("a", { href: href({ node: route.node, tab: "diagnostics" }) }, "See why"));
  return h("aside", { "aria-label": "About" },
    ...caveats.map(notice),
    description ? prose(description) : h("p", "faint", "No description."),
    h("dl", {}, ...facts.flatMap((fact) => [h("dt", {}, fact.name), h("dd", {}, factValue(fact))])));
}
