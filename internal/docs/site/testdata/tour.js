/* exported tour */

// Visits each node as a reader would, and times every key and click until its answer is painted.
async function tour(ids) {
  const timings = [];
  const main = document.getElementById("main");
  const query = document.getElementById("query");
  const controls = [
    ".expander", '[data-key="expand"]', ".card button.heading", '[data-key="ungroup"]', '[data-key="reset"]',
    ".column a.name", ".counts div button", ".card button.heading", ".switch", ".switch", '[data-key="source"]', '[data-key="sql"]',
  ];
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  async function time(kind, what, act) {
    // No reader acts ten times a second.
    await new Promise((done) => setTimeout(done, 100));
    const start = performance.now();
    act();
    const busy = document.querySelector('[aria-busy="true"]');
    if (busy) await new Promise((done) => new MutationObserver(() => busy.ariaBusy === "false" && done()).observe(busy, { attributes: true }));
    await painted();
    timings.push({ kind, what, milliseconds: Math.round(performance.now() - start) });
  }

  for (const id of ids) {
    const name = id.slice(id.lastIndexOf(".") + 1);
    query.focus();
    for (const text of [name.slice(0, 1), name]) {
      query.value = text;
      await time("key", text, () => query.dispatchEvent(new Event("input")));
    }
    query.blur();

    const link = document.createElement("a");
    link.href = `#/${encodeURIComponent(id)}`;
    await time("click", id, () => link.click());
    for (const selector of controls) {
      const control = main.querySelector(selector);
      // Ungrouping draws hundreds of cards at once.
      if (control) await time(selector.includes("ungroup") ? "ungroup" : "click", `${id} ${selector}`, () => control.click());
    }
    // Some column of a hub has the longest path of all.
    for (const key of "jjjjjj") await time("click", `${id} next column`, () => dispatchEvent(new KeyboardEvent("keydown", { key })));
  }
  return timings;
}
