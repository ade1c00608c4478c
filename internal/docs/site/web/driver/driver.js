// Lets the Go tests use Puppeteer, which drives both Chromium and Firefox as they are installed.
// Each line of input is [tab, action, argument], and is answered by a line with a value or an error.

import { argv, getuid, stdin } from "node:process";
import { createInterface } from "node:readline";
import { launch } from "puppeteer-core";

/** @typedef {{x: number, y: number}} Point */

const [name, executablePath] = argv.slice(2);
const patience = 60_000;
const chromiumFlags = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(getuid?.() === 0 ? ["--no-sandbox"] : [])];
// Puppeteer's own profile turns off updates, and most else that calls out.
const extraPrefsFirefox = { "toolkit.telemetry.enabled": false, "datareporting.policy.dataSubmissionEnabled": false, "app.update.auto": false };
const browser = await launch({
  executablePath, timeout: patience, defaultViewport: { width: 1440, height: 800 },
  ...(name === "firefox" ? { browser: "firefox", extraPrefsFirefox } : { args: chromiumFlags }),
});

class Tab {
  /** @type {string[]} */
  #requests = [];
  /** @type {string[]} */
  #faults = [];
  #page;

  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.#page = page;
    page.setDefaultTimeout(patience);
    page.on("request", (request) => this.#requests.push(request.url()));
    page.on("pageerror", (error) => this.#faults.push(String(error)));
  }

  static async open() {
    const page = await browser.newPage();
    await page.evaluateOnNewDocument(() => addEventListener("securitypolicyviolation", (event) => reportError(new Error(`breach of ${event.violatedDirective}`))));
    return new Tab(page);
  }

  /** @param {string} address */
  async visit(address) {
    await this.#page.goto(address);
  }

  /** @param {string} script */
  evaluate(script) {
    return this.#page.evaluate(script);
  }

  /** @param {string} selector */
  async click(selector) {
    await this.#page.waitForSelector(selector, { visible: true });
    await this.#page.click(selector);
  }

  /** @param {import("puppeteer-core").KeyInput} key */
  press(key) {
    return this.#page.keyboard.press(key);
  }

  /** @param {string} text */
  write(text) {
    return this.#page.keyboard.type(text);
  }

  /** @param {{width: number, height: number}} size */
  resize(size) {
    return this.#page.setViewport(size);
  }

  /** @param {{from: Point, to: Point}} stroke */
  async drag({ from, to }) {
    const { mouse } = this.#page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 5 });
    await mouse.up();
  }

  /** @param {{from: Point, to: Point}[]} strokes One for each finger. */
  async touch(strokes) {
    const fingers = [];
    for (const { from } of strokes) fingers.push(await this.#page.touchscreen.touchStart(from.x, from.y));
    for (const [i, { to }] of strokes.entries()) await fingers[i].move(to.x, to.y);
    for (const finger of fingers) await finger.end();
  }

  requests() {
    return this.#requests;
  }

  /** Gives the script errors and the breaches of the page's policy. */
  async close() {
    await this.#page.close();
    return this.#faults;
  }
}

/** @type {Map<number, Tab>} */
const tabs = new Map();

for await (const line of createInterface(stdin)) {
  /** @type {[number, keyof Tab, never]} */
  const [id, action, argument] = JSON.parse(line);
  try {
    const tab = tabs.get(id) ?? await Tab.open();
    tabs.set(id, tab);
    console.log(JSON.stringify({ value: await tab[action](argument) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser.close();
