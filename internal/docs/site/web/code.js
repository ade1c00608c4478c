// Shows SQL and Jinja in colour.

import { copyButton, h } from "./dom.js";

const sqlKeywords = `all and anti as asc between by case cast create cross delete desc distinct else end except exists false filter
  from full group having if ilike in inner insert intersect interval into is join lateral left like limit matched merge not null on or
  order outer over partition pivot qualify recursive right rows select semi set table then true union unnest unpivot update using
  values view when where window with`.split(/\s+/);

const tokenPatterns = {
  comment: /--.*|\/\*[^]*?(?:\*\/|$)|\{#[^]*?(?:#\}|$)/,
  jinja: /\{\{[^]*?(?:\}\}|$)|\{%[^]*?(?:%\}|$)/,
  string: /'[^'\n]*'/,
  quoted: /"[^"\n]*"|`[^`\n]*`/,
  number: /\b\d[\w.]*/,
  keyword: new RegExp(`(?<!\\.)\\b(?:${sqlKeywords.join("|")})\\b`),
  call: /\b\w+(?=\()/,
};
const tokenKinds = Object.keys(tokenPatterns);
const anyToken = new RegExp(Object.values(tokenPatterns).map((pattern) => `(${pattern.source})`).join("|"), "gi");

/** Past this many tokens, the rest of a generated line is left plain. */
const mostLineTokens = 300;

/**
 * @param {string} text
 * @returns {Generator<[string, string]>} Each stretch of the text, and its kind.
 */
function* tokens(text) {
  let end = 0;
  for (const match of text.matchAll(anyToken)) {
    yield [text.slice(end, match.index), ""];
    yield [match[0], tokenKinds[match.findLastIndex(Boolean) - 1]];
    end = match.index + match[0].length;
  }
  yield [text.slice(end), ""];
}

/** @param {string} text */
function* colouredLines(text) {
  let [line, plain] = [h("div", "line"), ""];
  for (const [stretch, kind] of tokens(text)) {
    for (const [i, part] of stretch.split("\n").entries()) {
      if (i > 0) {
        line.append(plain);
        yield line;
        [line, plain] = [h("div", "line"), ""];
      }
      if (kind && line.childElementCount < mostLineTokens) {
        line.append(plain, h("span", kind, part));
        plain = "";
      } else {
        plain += part;
      }
    }
  }
  line.append(plain);
  yield line;
}

/**
 * An expression, without the indentation that it had in its file.
 * @param {string} text
 */
export function snippet(text) {
  const indents = text.split("\n").slice(1).filter((line) => line.trim()).map((line) => line.search(/\S/));
  const margin = new RegExp(`\\n[ \\t]{0,${Math.min(...indents, 200)}}`, "g");
  return h("code", "sql", ...colouredLines(text.replace(margin, "\n")));
}

/** A listing is laid out and coloured in blocks of at most so many lines, and tokens, as they come into view. */
const blockLines = 100;
const mostBlockTokens = 4000;

/** Colours that leave the text's nodes alone, or the browser's own search would lose its place. An old browser has none. */
const tokenHighlights = CSS.highlights && tokenKinds.map((kind) => {
  const highlight = new Highlight();
  CSS.highlights.set(`sql-${kind}`, highlight);
  return highlight;
});

const enclosingToken = new RegExp([tokenPatterns.comment, tokenPatterns.jinja, tokenPatterns.string, tokenPatterns.quoted].map(({ source }) => source).join("|"), "g");

/**
 * Where each comment or tag that takes several lines starts and ends.
 * @param {string} text
 */
function tallTokens(text) {
  const tall = [];
  for (const { 0: token, index: start } of text.matchAll(enclosingToken)) {
    if (token.includes("\n")) tall.push({ start, end: start + token.length });
  }
  return tall;
}

/**
 * @param {string} text
 * @param {Text} part The node that holds some of it.
 * @param {number} start Where that part starts.
 * @param {number} from Where its first token starts, which may be before that.
 */
function colourPart(text, part, start, from) {
  const end = start + part.length;
  anyToken.lastIndex = from;
  for (let left = mostBlockTokens, match; left > 0 && (match = anyToken.exec(text)) && match.index < end; left--) {
    const [startOffset, endOffset] = [Math.max(match.index, start) - start, Math.min(anyToken.lastIndex, end) - start];
    tokenHighlights[match.findLastIndex(Boolean) - 1].add(new StaticRange({ startContainer: part, startOffset, endContainer: part, endOffset }));
  }
  anyToken.lastIndex = 0;
}

/**
 * Colours each block while it is in view.
 * @param {string} text
 * @param {Map<Element, {part: Text, start: number}>} blocks
 */
function colourInView(text, blocks) {
  /** @type {ReturnType<typeof tallTokens> | undefined} */
  let tall;
  const watcher = new IntersectionObserver((entries) => {
    const changed = new Set(entries.map(({ target }) => /** @type {Node | undefined} */ (blocks.get(target)?.part)));
    for (const highlight of tokenHighlights) {
      for (const range of highlight) if (changed.has(range.startContainer) || !range.startContainer.isConnected) highlight.delete(range);
    }
    for (const { target, isIntersecting } of entries) {
      const block = blocks.get(target);
      if (!block || !isIntersecting) continue;
      const open = block.start > 0 ? (tall ??= tallTokens(text)).find(({ start, end }) => start < block.start && block.start < end) : undefined;
      colourPart(text, block.part, block.start, open?.start ?? block.start);
    }
  });
  for (const block of blocks.keys()) watcher.observe(block);
}

/**
 * A whole file, with line numbers. All of its text is in the page, so that the browser can search it.
 * @param {string} text
 * @param {number[]} marked The lines to light.
 */
export function listing(text, marked) {
  const lines = text.split("\n");
  const lit = new Set(marked);
  /** @type {Parameters<typeof colourInView>[1]} */
  const blocks = new Map();
  for (let first = 0, end = 1, start = 0; first < lines.length; end++) {
    if (end < lines.length && end - first < blockLines && lit.has(end + 1) === lit.has(first + 1)) continue;
    const part = new Text(`${lines.slice(first, end).join("\n")}\n`);
    const numbers = Array.from({ length: end - first }, (_, i) => first + i + 1).join("\n");
    const block = h("div", { class: "block", "data-lines": numbers, "aria-current": lit.has(first + 1) }, h("span", {}, part));
    block.style.setProperty("--lines", String(end - first));
    blocks.set(block, { part, start });
    [first, start] = [end, start + part.length];
  }
  if (tokenHighlights) colourInView(text, blocks);
  return h("div", {}, copyButton("offer copy", () => text), h("code", "sql listing", ...blocks.keys()));
}
