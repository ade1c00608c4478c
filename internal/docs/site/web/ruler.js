// Measures text before it is drawn, for what is placed by arithmetic: cards, and the sidebar's rows.

import { h } from "./dom.js";

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const pageFont = getComputedStyle(document.body).fontFamily;

/** @type {Map<string, number>} */
const wordWidths = new Map();

/** @param {string} text */
const breakableWords = (text) => text.split(/(?<=[_./ ])(?![_./ ])/);

/**
 * @param {string} word
 * @param {string} font A weight and a size.
 */
function wordWidth(word, font) {
  const key = `${font} ${word}`;
  let width = wordWidths.get(key);
  if (width === undefined) {
    ruler.font = `${font} ${pageFont}`;
    wordWidths.set(key, (width = ruler.measureText(word).width));
  }
  return width;
}

/**
 * @param {string} text
 * @param {string} font
 */
export function textWidth(text, font) {
  return breakableWords(text).reduce((sum, word) => sum + wordWidth(word, font), 0);
}

/**
 * Breaks a name into lines, between its words where it can. Long names differ anywhere, so none is cut short.
 * @param {string} name
 * @param {string} font
 * @param {number} room
 */
export function wrapName(name, font, room) {
  const lines = [""];
  let used = 0;
  for (const piece of breakableWords(name).flatMap((word) => (wordWidth(word, font) > room ? [...word] : word))) {
    const width = wordWidth(piece, font);
    if (used > 0 && used + width > room) {
      lines.push("");
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += width;
  }
  return lines;
}

/** @param {string[]} lines */
export function wrappedName(lines) {
  return h("span", "wrapped", ...lines.map((line) => h("span", {}, line)));
}

/**
 * A name for the browser to break between its words.
 * @param {string} name
 */
export function breakableName(name) {
  return h("span", "breakable", ...breakableWords(name).flatMap((word) => [word, h("wbr")]));
}
