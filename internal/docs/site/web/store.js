// Inflates the data that the page carries, each chunk when it is first needed.

import { byId } from "./dom.js";

/** @type {Map<string, Promise<unknown[]>>} */
const inflated = new Map();

/** @param {string} id */
function inflate(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const inflater = new DecompressionStream("gzip");
  const writer = inflater.writable.getWriter();
  writer.write(bytes);
  writer.close();
  return new Response(inflater.readable).json();
}

/**
 * @param {string} name
 * @param {number[]} starts The first record of each chunk.
 * @param {number} position
 */
async function record(name, starts, position) {
  const chunk = starts.findLastIndex((start) => start <= position);
  const id = `${name}-${chunk}`;
  const records = inflated.get(id) ?? inflate(id);
  inflated.set(id, records);
  return (await records)[position - starts[chunk]];
}

export const index = /** @type {IndexData} */ (await record("index", [0], 0));

/** @param {number} position A node's, in the index. */
export async function loadPage(position) {
  return /** @type {PageData} */ (await record("page", index.pageChunks, position));
}

/** @param {number} reference A page's source or SQL. */
export async function loadCode(reference) {
  return String(await record("code", index.codeChunks, reference - 1)).trimEnd();
}

/** @param {number} position A mark's, in the index. */
export async function loadReach(position) {
  return /** @type {ReachData} */ (await record("mark", index.markChunks, position));
}

export async function loadWords() {
  return /** @type {WordsData} */ (await record("words", [0], 0));
}
