// Finds the words of a query in names and in prose.

const commonWords = new Set("a an and are as at by each every for from how in is it many of on or per that the to what where which who with".split(" "));

/** All but spaces, punctuation and signs, roughly. Patterns with Unicode's own classes take several times as long. */
const wordLetters = "a-z0-9\\u00c0-\\u1fff\\u3040-\\ufeff";
const wholeWords = new RegExp(`[${wordLetters}]+`, "g");
const wordStart = `(?<![${wordLetters}])`;
const wordEnd = `(?![${wordLetters}])`;
const wordGap = `[^${wordLetters}]`;
const wordEndings = "(?:e|es|ed|ing|s|y|ies|ied)";
/** These are written without spaces, so a word may start anywhere. */
const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** @param {string} text In plain letters. */
export function wordsIn(text) {
  return text.match(wholeWords) ?? [];
}

/**
 * Gives a text in lower case and without accents, with each character where it was.
 * @param {string} text
 */
export function plainLetters(text) {
  return text.replace(/[À-ɏ]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();
}

/**
 * A pattern for the English forms of a word: trip and trips, schedule and scheduled.
 * @param {string} word
 */
function formsOf(word) {
  const base = word.replace(/(?<=.{3})(?:ies|ied|ing|ed|(?<=[sxhz])es|(?<!s)s)$/, "");
  const stem = base.replace(/(?<=.{3})[ey]$/, "");
  return stem + wordEndings + (stem === base ? "?" : "");
}

/** A word of a query, or several that were typed as one, as in route_id. It reads texts that are in plain letters. */
export class Term {
  #whole;
  #form;
  #prefix;
  #anywhere;
  #isUnspaced;

  /** @param {string[]} words */
  constructor(words) {
    this.text = words.join("_");
    const typed = words.join(`${wordGap}*`);
    /** A pattern for it in any form. */
    this.forms = [...words.slice(0, -1), formsOf(words[words.length - 1])].join(`${wordGap}*`);
    this.#whole = new RegExp(wordStart + typed + wordEnd);
    this.#form = new RegExp(wordStart + this.forms + wordEnd);
    this.#prefix = new RegExp(wordStart + typed);
    this.#anywhere = new RegExp(`${this.forms}${wordEnd}|${typed}`);
    this.#isUnspaced = unspacedScript.test(typed);
    this.clue = words[0].slice(0, 3);
  }

  /**
   * How well a text has the term, from 0 to 1. Only in a name may it start within a word.
   * @param {string} text
   * @param {boolean} isName
   */
  fit(text, isName) {
    if (!text.includes(this.clue) || !this.#anywhere.test(text)) return 0;
    if (this.#whole.test(text)) return 1;
    if (this.#form.test(text) || this.#isUnspaced) return 0.9;
    if (this.#prefix.test(text)) return 0.6;
    return isName ? 0.3 : 0;
  }

  /**
   * Where a text has the term best.
   * @param {string} text
   * @param {boolean} isName
   */
  find(text, isName) {
    const match = this.#form.exec(text) ?? this.#prefix.exec(text) ?? (isName || this.#isUnspaced ? this.#anywhere.exec(text) : null);
    return match && { start: match.index, end: match.index + match[0].length };
  }
}

/**
 * The terms of a query. Words such as "the" count only if there is nothing else.
 * @param {string} query
 */
export function termsOf(query) {
  const all = plainLetters(query).split(/[\s.,]+/).map(wordsIn).filter((words) => words.length > 0).map((words) => new Term(words));
  const telling = all.filter((term) => !commonWords.has(term.text));
  return telling.length > 0 ? telling : all;
}

/**
 * Makes a function that gives the share of a query's neighbouring terms that are neighbours in a text too.
 * @param {Term[]} terms
 */
export function phraseFit(terms) {
  const between = `${wordGap}+(?:(?:${[...commonWords].join("|")})${wordGap}+)*`;
  const pairs = terms.slice(1).map((term, i) => new RegExp(wordStart + terms[i].forms + between + term.forms));
  return (/** @type {string} */ text) => pairs.filter((pair) => pair.test(text)).length / pairs.length;
}

/**
 * The edits that turn one word into another, a swap of neighbours being one.
 * @param {string} a
 * @param {string} b
 */
function editsBetween(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : Infinity;
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]), swapped);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/**
 * The commonest of the words that are nearest to one that seems misspelt. Few slips are in a first letter.
 * @param {string} word
 * @param {Map<string, number>} vocabulary How often each word occurs.
 */
export function respell(word, vocabulary) {
  const allowed = word.length < 4 ? 0 : word.length < 8 ? 1 : 2;
  let best = { word, edits: allowed + 1, uses: Infinity };
  for (const [other, uses] of vocabulary) {
    if (other[0] !== word[0] || Math.abs(other.length - word.length) > allowed) continue;
    const edits = editsBetween(word, other);
    if (edits < best.edits || (edits === best.edits && uses > best.uses)) best = { word: other, edits, uses };
  }
  return best.word;
}
