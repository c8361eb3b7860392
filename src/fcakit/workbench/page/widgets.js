// The forms and tables that the panels consist of.

import { add, button, digits } from "../../diagram/render/page/dom.js";
import { ask, complain } from "./requests.js";

/**
 * @typedef {object} Place What the address holds.
 * @property {string[]} has the chosen attributes
 * @property {string} view @property {string} tab @property {string} target
 * @property {string} outer @property {string} inner
 * @property {boolean} low whether the segments are those with a low target
 * @property {RuleQuestion | null} rules @property {Rule | null} rule
 *
 * @typedef {{exact: boolean, by: string, support: number | null, confidence: number, about: string[]}} RuleQuestion
 * @typedef {{premise: string[], conclusion: string[], count: number, confidence: number,
 *   lift: number | null, impossible?: boolean}} Rule
 * @typedef {{name: string, notes: string[], file: string, version: number, shape: number[],
 *   columns: string[] | null, editable: boolean, small: boolean, unsaved: boolean, undo: boolean,
 *   redo: boolean}} Summary
 * @typedef {{columns: string[], names: string[], cells: string[][], count: number, start: number}} Rows
 *
 * @typedef {object} Bench What a panel is given.
 * @property {Place} place @property {Summary} summary
 * @property {string[]} attributes
 * @property {any} concept the server's description of the chosen concept
 * @property {(action: string, details?: object) => Promise<any>} ask until the page moves on
 * @property {(changes: Partial<Place>) => void} go
 * @property {(objects: string[]) => void} goToObjects
 * @property {(action: string, details?: object) => Promise<void>} change
 *
 * @typedef {(root: HTMLElement, bench: Bench) => Promise<void>} Panel
 */

/** A control with a key gets the focus back when its panel is built anew.
 * @template {HTMLElement} T @param {T} element @param {string} key */
export function keyed(element, key) {
  element.dataset.key = key;
  return element;
}

/** @param {Element} parent @param {() => unknown} submit */
export function form(parent, submit) {
  const element = add(parent, "form");
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {Element} parent @param {string} label */
export function field(parent, label, value = "", key = label) {
  return Object.assign(keyed(add(add(parent, "label", label), "input"), key), { value, autocomplete: "off" });
}

/** @param {HTMLInputElement} input @param {string[]} values */
export function suggest(input, values) {
  const list = add(/** @type {Element} */ (input.closest("form")), "datalist");
  list.id = `for-${input.dataset.key}`.replace(/\W/g, "-");
  for (const value of values.slice(0, 2000)) add(list, "option").value = value;
  input.setAttribute("list", list.id);
}

/** @param {Element} parent @param {string} label @param {string[][]} options values and texts
 * @param {string} value */
export function choice(parent, label, options, value, key = label) {
  const select = keyed(add(add(parent, "label", label), "select"), key);
  select.ariaLabel = label;
  for (const [own, text] of options) add(select, "option", text ?? own).value = own;
  select.value = value;
  return select;
}

/** @param {Element} parent @param {string} text */
export const submitter = (parent, text, key = text) => keyed(add(parent, "button", text), key);

/** @param {Element} parent @param {string[]} headings @param {string} className */
export function table(parent, headings, className, tall = false) {
  const element = add(add(parent, "div", "", tall ? "scroll tall" : "scroll"), "table", "", className);
  const head = add(add(element, "thead"), "tr");
  for (const heading of headings) add(head, "th", heading);
  return { head, body: add(element, "tbody") };
}

/** A row whose first cell is a button.
 * @param {Element} body @param {string[]} cells @param {() => unknown} action */
export function way(body, [first, ...others], action) {
  const row = add(body, "tr");
  keyed(button(add(row, "td"), first, action), `way ${first}`);
  for (const text of others) add(row, "td", text);
}

/** Objects with their cells, a few at a time.
 * @param {Element} parent @param {Bench} bench @param {Rows} first
 * @param {{has: string[], lacks: string[]}} which */
export function listRows(parent, bench, first, which) {
  if (!first.count) return void add(parent, "p", "None.", "note");
  const { body } = table(parent, ["", ...first.columns], "rows");
  const next = () => ask("rows", { ...which, start: body.rows.length }).then(append, complain);
  const more = button(add(parent, "div", "", "line"), "", next);
  /** @param {Rows} rows */
  function append({ names, cells, count, start }) {
    if (start !== body.rows.length) return;
    names.forEach((name, k) => way(body, [name, ...cells[k]], () => bench.goToObjects([name])));
    more.textContent = `Show more of the other ${digits(count - body.rows.length)}`;
    more.hidden = body.rows.length >= count;
  }
  append(first);
}
