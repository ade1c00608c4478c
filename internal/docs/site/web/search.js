// Ranks nodes and columns by how close they are to some words.
//
// There is no index. A project has few distinct names and descriptions, so each
// term is tried on all of those, and each slot then looks its own texts up.

import { nodeOf, nodes } from "./catalog.js";
import { index, loadReach, loadWords } from "./store.js";
import { Term, phraseFit, plainLetters, respell, termsOf, wordsIn } from "./words.js";

/** What a term counts for in each place. A column's setting is its table's name, and a node's is its folder. */
const placeWeights = { name: 10, table: 6, notes: 4, description: 3.5, inherited: 2.5, folder: 2.5 };
/** What is added for a name that is all terms, for terms that stand together, and for what people are likelier to want. */
const bonuses = { coverage: 5, phraseInName: 3, phraseInProse: 1.5, node: 1.8, built: 0.5, readers: 0.15 };
/** The last word of a phrase tends to say what is wanted, and the others only which kind of it. */
const lastTermWeight = 1.5;

/** Distinct texts, in plain letters. */
class TextSet {
  /** @type {string[]} */
  texts = [];
  /** @type {Map<string, number>} */
  #places = new Map();

  /** @param {string} text */
  placeOf(text) {
    let place = this.#places.get(text);
    if (place === undefined) this.#places.set(text, (place = this.texts.push(plainLetters(text)) - 1));
    return place;
  }
}

/** All that is searched. */
class Corpus {
  /** @type {Map<string, number> | undefined} */
  #vocabulary;

  /** @param {WordsData} written */
  constructor(written) {
    const names = new TextSet();
    this.written = written;
    this.prose = written.texts.map(plainLetters);
    this.nameOf = new Int32Array(nodeOf.length);
    this.settingOf = new Int32Array(nodeOf.length);
    for (const node of nodes) {
      const name = (this.nameOf[node.rows] = names.placeOf(node.name));
      this.settingOf[node.rows] = names.placeOf(node.folder.slice(1).join("/"));
      this.settingOf.fill(name, node.rows + 1, node.rows + 1 + node.columns.length);
      node.columns.forEach((column, i) => (this.nameOf[node.rows + 1 + i] = names.placeOf(column)));
    }
    this.names = names.texts;
  }

  get vocabulary() {
    if (!this.#vocabulary) {
      this.#vocabulary = new Map();
      for (const word of wordsIn([...this.names, ...this.prose].join(" "))) this.#vocabulary.set(word, (this.#vocabulary.get(word) ?? 0) + 1);
    }
    return this.#vocabulary;
  }

  /**
   * Tries a term on every text. A long text has more words by chance, and a rare term tells more.
   * @param {Term} term
   */
  try(term) {
    let found = 0;
    /** @type {(texts: string[], isName: boolean) => Float32Array} */
    const fits = (texts, isName) => {
      const all = new Float32Array(texts.length);
      for (let i = 0; i < texts.length; i++) {
        all[i] = term.fit(texts[i], isName) / (1 + Math.max(texts[i].length - 200, 0) ** 0.5 / 100);
        if (all[i] > 0) found++;
      }
      return all;
    };
    const [inNames, inProse] = [fits(this.names, true), fits(this.prose, false)];
    return { term, inNames, inProse, found, weight: Math.log(2 + (this.names.length + this.prose.length) / (1 + found)) };
  }

  /**
   * Tries a term, or if that is nowhere, the term that was likely meant.
   * @param {Term} term
   */
  tryOrRespell(term) {
    const tried = this.try(term);
    return tried.found > 0 ? tried : this.try(new Term(wordsIn(term.text).map((word) => respell(word, this.vocabulary))));
  }
}

/** @type {Promise<Corpus> | undefined} */
let loadingCorpus;

/** The texts are inflated only once somebody means to search. */
export function loadCorpus() {
  return (loadingCorpus ??= loadWords().then((written) => new Corpus(written)));
}

/**
 * Makes a function that scores a slot, which is 0 unless it has enough of the terms, and one of them in its own texts.
 * @param {Corpus} corpus
 * @param {ReturnType<Corpus["try"]>[]} tried
 * @param {number} needed
 */
function slotScorer({ names, prose, nameOf, settingOf, written }, tried, needed) {
  const totalWeight = tried.reduce((sum, { weight }) => sum + weight, 0);
  const togetherIn = phraseFit(tried.map(({ term }) => term));
  return (/** @type {number} */ slot) => {
    const node = nodeOf[slot];
    const isNode = slot === node.rows;
    const name = nameOf[slot], description = Math.abs(written.descriptions[slot]);
    const descriptionWeight = written.descriptions[slot] < 0 ? placeWeights.inherited : placeWeights.description;
    let sum = 0, matched = 0, inName = 0, inDescription = 0, letters = 0, hasOwn = false;
    for (const { term, inNames, inProse, weight } of tried) {
      const named = placeWeights.name * inNames[name];
      const told = Math.max(descriptionWeight * inProse[description], placeWeights.notes * inProse[written.notes[slot]]);
      const set = (isNode ? placeWeights.folder : placeWeights.table) * inNames[settingOf[slot]];
      if (named + told + set === 0) continue;
      matched++;
      hasOwn ||= named + told > 0;
      sum += weight * Math.max(named, told, set);
      if (inProse[description] > 0) inDescription++;
      if (named > 0) [inName, letters] = [inName + 1, letters + term.text.length + 1];
    }
    if (matched < needed || !hasOwn) return 0;
    const closeness = sum / totalWeight + bonuses.coverage * Math.min(letters / (names[name].length + 1), 1) +
      (inName > 1 ? bonuses.phraseInName * togetherIn(names[name]) : 0) + (inDescription > 1 ? bonuses.phraseInProse * togetherIn(prose[description]) : 0);
    const standing = (isNode ? bonuses.node * (1 + inName) : 0) + (node.parents.length > 0 ? bonuses.built : 0) + bonuses.readers * Math.log(1 + node.children.length);
    return (closeness + standing) * Math.sqrt(matched / tried.length);
  };
}

/**
 * The slots that score, best first.
 * @param {Iterable<number>} slots
 * @param {(slot: number) => number} score
 */
function rankSlots(slots, score) {
  // Each is packed with its score into one number, as those sort many times faster than objects.
  const packed = [];
  for (const slot of slots) {
    const points = Math.ceil(score(slot) * 1000);
    if (points > 0) packed.push(points * nodeOf.length + (nodeOf.length - 1 - slot));
  }
  return Array.from(Float64Array.from(packed).sort().reverse(), (both) => nodeOf.length - 1 - (both % nodeOf.length));
}

/** @typedef {Map<number, OriginData[] | undefined>} Marked The slots that have a mark, and with their ancestors those that only carry it. */

/**
 * @param {string} wanted The name of a tag or a key, or KEY=VALUE. It must be whole, in any letter case.
 * @returns {Promise<Marked>}
 */
async function markedSlots(wanted) {
  const squashed = (/** @type {string} */ text) => text.toLowerCase().replaceAll(" ", "");
  /** @type {Marked} */
  const marked = new Map();
  for (const [at, { name }] of index.marks.entries()) {
    if (!squashed(wanted).startsWith(squashed(name))) continue;
    const rest = squashed(wanted).slice(squashed(name).length);
    if (!/^$|^[=:]/.test(rest)) continue;
    const { bearers, carriers } = await loadReach(at);
    for (const { slot, from } of rest ? [] : carriers) if (!marked.has(slot)) marked.set(slot, from);
    for (const { slot, value = "" } of bearers) if (!rest || squashed(value) === rest.slice(1)) marked.set(slot, undefined);
  }
  return marked;
}

const markFilter = /(?<!\S)(?:tag|meta):(?:"([^"]*)"?|(\S*))/gi;

/**
 * @typedef {object} Found
 * @property {number[]} slots All the hits, best first.
 * @property {MarkSummaryData[]} marks The tags and keys of meta that the query may mean.
 * @property {Term[]} terms
 * @property {boolean} isRespelt Whether those differ from what was typed.
 * @property {Marked} marked
 * @property {WordsData} written
 */

/**
 * @param {string} query Words, and any of tag:NAME and meta:KEY=VALUE.
 * @returns {Promise<Found>}
 */
export async function search(query) {
  const corpus = await loadCorpus();
  const filters = [...query.matchAll(markFilter)].map((match) => match[1] ?? match[2]);
  const [marked = new Map(), ...alsoMarked] = await Promise.all(filters.map(markedSlots));
  const candidates = () => (filters.length > 0 ? [...marked.keys()].filter((slot) => alsoMarked.every((other) => other.has(slot))) : nodeOf.keys());
  const typed = termsOf(query.replace(markFilter, ""));
  const tried = typed.map((term) => corpus.tryOrRespell(term));
  if (tried.length > 1) tried[tried.length - 1].weight *= lastTermWeight;
  const terms = tried.map(({ term }) => term);

  const rank = (/** @type {number} */ needed) => {
    const score = terms.length > 0 ? slotScorer(corpus, tried, needed) : () => filters.length;
    // A column that only carries a mark comes after those that have it.
    return rankSlots(candidates(), (slot) => score(slot) * (marked.get(slot) ? 0.01 : 1));
  };
  let slots = rank(Math.ceil((2 * terms.length) / 3));
  if (slots.length === 0 && terms.length > 1) slots = rank(1);

  const meant = filters.at(-1)?.toLowerCase();
  const marks = index.marks.filter(({ name }) => terms.length > 0
    ? filters.length === 0 && terms.every((term) => term.fit(plainLetters(name), false) >= 0.9)
    : meant !== undefined && name.toLowerCase().startsWith(meant));
  marks.sort((a, b) => a.name.length - b.name.length);
  return { slots, marks, terms, marked, written: corpus.written, isRespelt: terms.some((term, i) => term.text !== typed[i].text) };
}
