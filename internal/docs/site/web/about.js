// A node's title, and what is written about it.

import { Stage } from "./catalog.js";
import { h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { markChip, markLink } from "./marks.js";
import { href, route } from "./route.js";

/**
 * @param {Stage} node
 * @param {PageData} page
 */
export function nodeTitle(node, { caveats = [], marks = [] }) {
  return h("header", "title",
    icon(node.kind), h("h1", { title: node.name }, node.name),
    h("span", "faint", [node.noun, node.form].filter(Boolean).join(" · ")),
    ...caveats.map(({ name, meaning }) => h("span", { class: `badge ${name}`, title: meaning }, name)),
    h("span", "chips", ...marks.filter(({ value }) => !value).map(markChip)));
}

/**
 * Text that breaks after its dots and slashes, and is a link if it is an address on the web or of mail.
 * @param {string} value
 */
function factValue(value) {
  const breakable = value.split(/(?<=[./])/).flatMap((part) => [part, h("wbr")]);
  const address = /^https?:\/\/\S+$/i.test(value) ? value : /^[\w.+-]+@[\w.-]+(, [\w.+-]+@[\w.-]+)*$/.test(value) && `mailto:${value.replaceAll(" ", "")}`;
  return h("dd", {}, address ? h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, ...breakable) : h("span", {}, ...breakable));
}

/** @param {PageData} page */
export function aboutNode({ caveats = [], description, facts = [], marks = [], feed, problems }) {
  /** @param {CaveatData} caveat */
  const notice = ({ name, meaning, reasons = [] }) => h("div", `caveat ${name}`,
    h("b", {}, `${name}. `), meaning, h("ul", {}, ...reasons.map((reason) => h("li", {}, reason))),
    problems && reasons.length > 0 && h("a", { href: href({ node: route.node, tab: "diagnostics" }) }, "See where"));
  const meta = marks.flatMap(({ name, value }) => (value ? [h("dt", {}, markLink(name, "meta-key", name)), factValue(value)] : []));
  return h("aside", { "aria-label": "About", "data-keep": "about" },
    ...caveats.map(notice),
    description ? prose(description) : !feed && h("p", "faint", "No description."),
    feed && h("section", "feed", h("h3", {}, `The source ${feed.name}`), prose(feed.description ?? "")),
    h("dl", "facts", ...facts.flatMap(({ name, value }) => [h("dt", {}, name), factValue(value)])),
    meta.length > 0 && h("dl", { class: "meta", "aria-label": "Meta" }, ...meta));
}
