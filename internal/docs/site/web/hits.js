// Shows what a search has found: a row for each hit, and the page that lists them all.

import { addTo, nodeOf } from "./catalog.js";
import { count, empty, figure, gradually, h } from "./dom.js";
import { icon } from "./icons.js";
import { doubtBadges, routeTo } from "./links.js";
import { originName, reachInWords } from "./marks.js";
import { href } from "./route.js";
import { search } from "./search.js";
import { Term, plainLetters } from "./words.js";

/** @typedef {import("./search.js").Found} Found */

/** An excerpt starts about this many characters before its first term, and has this many in all. */
const excerptLead = 40;
const excerptLength = 220;

/**
 * @param {string} text
 * @param {Term[]} terms
 * @param {boolean} isName
 */
function termPlaces(text, terms, isName) {
  const plain = plainLetters(text);
  return terms.flatMap((term) => term.find(plain, isName) ?? []).sort((a, b) => a.start - b.start);
}

/**
 * @param {string} text
 * @param {Term[]} terms
 * @param {boolean} isName
 */
function withTermsLit(text, terms, isName) {
  let shown = 0;
  const parts = termPlaces(text, terms, isName).flatMap(({ start, end }) => {
    if (start < shown) return [];
    const before = text.slice(shown, start);
    shown = end;
    return [before, h("mark", {}, text.slice(start, end))];
  });
  return [...parts, text.slice(shown)];
}

/**
 * The part of some texts that best shows the terms, or else the start of the first.
 * @param {string[]} texts
 * @param {Term[]} terms
 */
function excerptOf(texts, terms) {
  const [{ text, places }] = texts.map((text) => ({ text, places: termPlaces(text, terms, false) })).sort((a, b) => b.places.length - a.places.length);
  const start = places.length > 0 && places[0].start > excerptLead ? text.lastIndexOf(" ", places[0].start - excerptLead / 2) + 1 : 0;
  return (start > 0 ? "…" : "") + text.slice(start, start + excerptLength);
}

/**
 * @param {number} slot
 * @param {Found} found
 */
export function hitRow(slot, { terms, marked, written }) {
  const node = nodeOf[slot];
  const isNode = slot === node.rows;
  const name = isNode ? node.name : node.nameOf(slot);
  const texts = [written.texts[Math.abs(written.descriptions[slot])], written.texts[written.notes[slot]]];
  const unnamed = terms.filter((term) => termPlaces(name, [term], true).length === 0);
  // A source's folder is a part of its name.
  const setting = !isNode ? node.name : node.kind === "source" ? "" : node.folder.slice(1).join("/");
  const lacking = unnamed.filter((term) => termPlaces(setting, [term], true).length + termPlaces(texts.join(" "), [term], false).length === 0);
  const ancestors = marked.get(slot);
  return h("a", { class: "hit", href: href(routeTo(node, slot)) },
    icon(isNode ? node.kind : "column"),
    h("span", "name", ...withTermsLit(name, terms, true)),
    h("span", "context", ...(isNode ? [] : ["in "]), ...withTermsLit(setting, unnamed, true)),
    h("span", "kind", ...lacking.map((term) => h("s", { title: "It does not have this word" }, term.text)), ...(isNode ? doubtBadges(node) : []), isNode ? node.noun : "column"),
    ancestors ? h("span", "excerpt", `Not marked itself: it holds data of ${ancestors.map(originName).join(", ")}`)
      : h("span", "excerpt", ...withTermsLit(excerptOf(texts, unnamed), terms, false)));
}

/** @param {MarkSummaryData} mark */
export function markRow(mark) {
  return h("a", { class: "hit", href: href({ mark: mark.name }) },
    icon("mark"), h("span", "name", mark.name), h("span", "context", reachInWords(mark)), h("span", "kind", mark.isTag ? "tag" : "meta"));
}

/** @param {Found} found */
export function tallyOf({ slots, terms, isRespelt }) {
  return count(slots.length, "result") + (isRespelt ? ` for “${terms.map((term) => term.text).join(" ")}”` : "");
}

/** @param {string} query */
export function noHits(query) {
  return empty(`Nothing matches “${query}”. Try other words, model.column, or tag:name.`);
}

/**
 * @param {string} query
 * @param {string} [kind] That of the nodes to list, or "column".
 */
export async function searchPage(query, kind) {
  const found = await search(query);
  /** @type {Map<string, number[]>} */
  const byKind = new Map();
  for (const slot of found.slots) addTo(byKind, slot === nodeOf[slot].rows ? nodeOf[slot].kind : "column", slot);
  /** @type {(only: string | undefined, label: string, size: number) => HTMLElement} */
  const choice = (only, label, size) => h("a", { href: href({ search: query, kind: only }), "aria-current": only === kind }, label, h("span", "size", figure(size)));
  const slots = kind ? (byKind.get(kind) ?? []) : found.slots;
  return h("article", "home search-page",
    h("h1", {}, query), h("p", "faint", tallyOf(found)),
    h("nav", { class: "tabs", "aria-label": "Kinds" }, choice(undefined, "all", found.slots.length),
      ...[...byKind].map(([only, list]) => choice(only, only.replace("_", " "), list.length))),
    ...(kind ? [] : found.marks.map(markRow)),
    slots.length > 0 ? gradually(h("div"), slots, (slot) => hitRow(slot, found)) : noHits(query));
}
