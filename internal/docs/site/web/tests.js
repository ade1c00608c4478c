// A node's tests. Each opens to show its SQL, or a unit test's rows.

import { Stage } from "./catalog.js";
import { listing, snippet } from "./code.js";
import { empty, gradually, h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { placeLink, slotLink } from "./links.js";
import { dataTable, lazyFold } from "./lists.js";
import { loadCode } from "./store.js";

/**
 * @param {import("./dom.js").Child[]} heading
 * @param {FixtureData} fixture
 */
function fixtureRows(heading, { columns = [], rows = [], sql }) {
  const table = () => dataTable(columns, rows, (row) => columns.map((_, i) => h("code", {}, row[i])));
  return h("div", "fixture", h("h3", {}, ...heading), sql ? snippet(sql) : rows.length > 0 ? table() : h("p", "faint", "No rows."));
}

/** @param {TestData} test */
async function testDetail(test) {
  const { id, description, sql, given = [], expected, disabled } = test;
  return h("div", "test-detail",
    description && prose(description),
    h("p", "place", id && `${id} · `, placeLink(test)),
    ...given.map((fixture) => fixtureRows(["Given ", h("code", {}, fixture.input)], fixture)),
    expected && fixtureRows(["It expects"], expected),
    sql ? h("div", "framed", listing(await loadCode(sql), [])) : !expected && !disabled && h("p", "faint", "Its SQL is not known. Its package may not be installed."));
}

/**
 * @param {Stage} node
 * @param {TestData} test
 */
function testRow(node, test) {
  const { name, id, columns = [], terms = [], severity, expected, disabled, lacks } = test;
  const columnLink = (/** @type {string} */ column) => {
    const slot = node.slotOf(column);
    return h("div", "own", slot ? slotLink(slot) : column);
  };
  const summary = h("summary", disabled ? "cells disabled" : "cells",
    h("div", "test-name", icon("chevron"), name),
    h("div", {}, ...columns.map(columnLink)),
    h("div", "terms", ...terms.map((term) => h("div", {}, h("span", "faint", `${term.name}: `), h("code", {}, term.value))),
      lacks && h("div", "faint", `It refers to ${lacks}, which is disabled or missing.`)),
    h("div", {}, h("span", severity === "warn" && !disabled ? "chip warns" : "chip", disabled ? "disabled" : expected ? "unit test" : severity)));
  return lazyFold(`test ${id ?? name} ${columns}`, summary, () => testDetail(test));
}

/**
 * @param {Stage} node
 * @param {TestData[]} tests
 */
export function testList(node, tests) {
  if (tests.length === 0) return empty("Nothing tests this model.");
  return h("div", "tests",
    h("div", "cells heading", ...["Test", "Columns", "Arguments", "Severity"].map((heading) => h("div", {}, heading))),
    gradually(h("div"), tests, (test) => testRow(node, test)));
}
