// Builds elements. Strings become text nodes, so a project's words stay words.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Attributes} attributes A string is the class.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), typeof attributes === "string" ? { class: attributes } : attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string | Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", attributes, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * A button that copies some text, where the browser allows that.
 * @param {string} style
 * @param {() => string} text
 */
export function copyButton(style, text) {
  const element = button(style, async () => {
    await navigator.clipboard.writeText(text());
    element.textContent = "Copied";
    setTimeout(() => (element.textContent = "Copy"), 2000);
  }, "Copy");
  return navigator.clipboard && element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * The one place where HTML enters the page: a description that Go has rendered.
 * @param {string} html
 */
export function prose(html) {
  const element = h("div", "prose");
  element.innerHTML = html;
  return element;
}

/** @param {Child[]} children */
export function empty(...children) {
  return h("p", "empty", ...children);
}

/**
 * A name that gives way in its middle, because long names tend to differ at their ends.
 * @param {string} name
 */
export function shortenable(name) {
  const [, start, end] = /^(.{12,})(_[^_]{1,12})$/.exec(name) ?? [];
  return end ? h("span", "name split", h("span", "name", start), h("span", {}, end)) : h("span", "name", name);
}

const numberFormat = new Intl.NumberFormat("en");

/** @param {number} n */
export function figure(n) {
  return numberFormat.format(n);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * Fills a list a batch at a time, as its end scrolls into view.
 * @template T
 * @template {HTMLElement} E
 * @param {E} list
 * @param {Iterable<T>} items
 * @param {(item: T, position: number) => HTMLElement} render
 * @param {number} reach How many items must be there from the start.
 */
export function gradually(list, items, render, reach = 0) {
  const batch = 16;
  const source = items[Symbol.iterator]();
  let position = 0;
  const watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) extend(4 * batch);
  });
  /** @param {number} size */
  function extend(size) {
    watcher.disconnect();
    for (let left = size; left > 0; left--) {
      const next = source.next();
      if (next.done) return;
      const element = list.appendChild(render(next.value, position++));
      if (left === 1 || left === batch / 2) watcher.observe(element);
    }
  }
  extend(reach + batch);
  return list;
}

/**
 * Replaces an element's content, and gives the keyboard back to the control with the same data-key.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function redraw(parent, ...children) {
  const active = document.activeElement;
  const key = active && parent.contains(active) && active.getAttribute("data-key");
  parent.replaceChildren(...children);
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
