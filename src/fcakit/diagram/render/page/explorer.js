// The offline page, which knows only the concepts in its picture.

import { control } from "./controls.js";
import { add, byId, counted, digits, download, followTheme, link, support } from "./dom.js";
import { Picture } from "./picture.js";
import { Finder, followSearch, listHits, MOST_HITS } from "./search.js";
import { View } from "./view.js";

/**
 * @import {Point, Vertex} from "./picture.js"
 * @import {Hit, Side} from "./search.js"
 * @typedef {{names: string[], sizes: number[], bits: string[], partial: boolean, total: number,
 *   concepts: number[]}} Held
 */

/** Of objects, a page may hold the names, only the numbers, or nothing.
 * @type {Record<Side, Held> & {part: boolean, layout: {envelope: object, names: string[]}}} */
const data = JSON.parse(byId("data").textContent ?? "");
/** @type {Side[]} */
const SIDES = data.objects?.names.length ? ["attributes", "objects"] : ["attributes"];
const LISTED = 200;
const stage = byId("stage");
const picture = new Picture(/** @type {SVGSVGElement} */ (stage.querySelector("svg")));
const view = new View(stage, picture);
const finder = new Finder(SIDES.map((side) => [side, data[side].names]));
/** Where the nodes were before each move. @type {Point[][]} */
const earlier = [];

for (const side of SIDES) data[side].bits = data[side].bits.map((text) => atob(text));
/** @param {Side} side @param {Vertex} node @param {number} k */
const has = (side, node, k) => (data[side].bits[node.index].charCodeAt(k >> 3) >> (k & 7)) & 1;
/** @param {Side} side @param {Vertex} node */
const members = (side, node) => [...data[side].names.keys()].filter((k) => has(side, node, k));

/** Whether a node has all these, and does not inherit them from one neighbour.
 * @param {Side} side @param {Vertex} node @param {number[]} some */
function owns(side, node, some) {
  const hasAll = (/** @type {Vertex} */ other) => some.every((k) => has(side, other, k));
  return hasAll(node) && !node[side === "objects" ? "below" : "above"].some(hasAll);
}

/** @param {Hit} hit */
function owners({ side, members: some }) {
  const found = picture.nodes.filter((node) => owns(side, node, some));
  return found.sort((a, b) => data[side].sizes[a.index] - data[side].sizes[b.index]);
}

/** @param {Element} list @param {Side} side @param {Vertex} node */
function listNames(list, side, node, most = Infinity) {
  const found = members(side, node);
  const own = new Set(found.filter((k) => owns(side, node, [k])));
  found.sort((a, b) => Number(own.has(b)) - Number(own.has(a)));
  list.replaceChildren();
  for (const k of found.slice(0, most)) {
    add(add(list, "li"), "span", data[side].names[k], own.has(k) ? "own" : "");
  }
  const missing = data[side].sizes[node.index] - found.length;
  if (found.length > most) {
    link(list, `${counted(found.length - most, "other")}…`, () => listNames(list, side, node));
  } else if (missing) {
    const count = digits(missing);
    add(list, "li", `${found.length ? `and ${count} more` : count} that this page does not hold`);
  }
}

/** @param {Side} side @param {Vertex} node */
function listSide(side, node) {
  add(byId("details"), "h2", side === "objects" ? "Extent" : "Intent");
  if (data[side].sizes[node.index]) listNames(add(byId("details"), "ul", "", side), side, node, LISTED);
  else add(byId("details"), "div", "empty");
}

/** @param {"above" | "below"} way @param {Vertex} node */
function listNeighbours(way, node) {
  const details = byId("details");
  if (!node[way].length && !(data.part && way === "below")) return;
  add(details, "h2", way === "above" ? "Above, dropping" : "Below, adding");
  const list = add(details, "ul", "", way);
  for (const other of node[way]) {
    const [lower, upper] = way === "above" ? [node, other] : [other, node];
    const more = members("attributes", lower).filter((k) => !has("attributes", upper, k));
    const names = more.slice(0, 3).map((k) => data.attributes.names[k]);
    link(list, names.join(", ") + (more.length > 3 ? ", …" : "") || "others", () => visit(other));
  }
  if (data.part) add(details, "p", "Only those in this picture. The data may have others.", "note");
}

/** @param {Vertex | null} node */
function select(node) {
  picture.light(node);
  for (const id of ["details", "results", "status"]) byId(id).replaceChildren();
  byId("panel").scrollTop = 0;
  byId("help").hidden = Boolean(node);
  if (!node) return;
  const objects = data.objects ? [support(data.objects.sizes[node.index], data.objects.total)] : [];
  const attributes = counted(data.attributes.sizes[node.index], "attribute");
  byId("status").textContent = [...objects, attributes].join(", ");
  listSide("attributes", node);
  listNeighbours("below", node);
  listNeighbours("above", node);
  if (SIDES.includes("objects")) listSide("objects", node);
}

/** @param {Vertex} node */
function visit(node) {
  select(node);
  view.reveal(node);
  stage.focus();
}

/** @param {Hit} hit */
function visitHit(hit) {
  const [node] = owners(hit);
  if (node) {
    visit(node);
    view.approach([node]);
  }
  const [first, ...others] = hit.members;
  const own = hit.side === "attributes" && !others.length && data.attributes.concepts[first] === node?.index;
  if (node && (own || !data.part)) return;
  const remark = !node
    ? `No concept in this picture has ${hit.text}.`
    : hit.side === "objects"
      ? `${hit.text} may have more attributes than these.`
      : `There may be more objects with ${hit.text} than these.`;
  byId("details").querySelector(".warning")?.remove();
  byId("details").prepend(add(byId("details"), "p", remark, "warning"));
}

function search() {
  select(null);
  if (!byId("search").value.trim()) return;
  const hits = finder.find(byId("search").value);
  const matches = new Set(hits.slice(0, MOST_HITS).flatMap(owners));
  listHits(hits, visitHit);
  picture.light(null, matches);
  if (matches.size) view.approach([...matches]);
  byId("help").hidden = true;
  const partial = data.part || SIDES.some((side) => data[side].partial);
  byId("status").textContent = `${counted(hits.length, "name")} found${partial ? ", of those in this page" : ""}`;
}

/** @param {Point[]} places */
function arrange(places) {
  for (const node of picture.nodes) picture.put(node, places[node.index]);
  byId("undo").disabled = !earlier.length;
}

/** @param {Point[]} before */
function moved(before) {
  earlier.push(before);
  byId("undo").disabled = false;
}

/** The places as `draw` takes them, with a line for each concept. */
function saveLayout() {
  const { envelope, names } = data.layout;
  const lines = picture.nodes.map((node) => {
    const [x, y] = [node.x, node.y].map((pixels) => Number(pixels.toFixed(1)));
    return JSON.stringify({ x, y, intent: members("attributes", node).map((k) => names[k]) });
  });
  const text = `${JSON.stringify(envelope).slice(0, -1)},"concepts":[\n${lines.join(",\n")}\n]}\n`;
  download(new Blob([text], { type: "application/json" }), "layout.json");
}

control(view, {
  choose: select,
  moved,
  undo: (again) => again || arrange(earlier.pop() ?? picture.places()),
});
byId("reset").addEventListener("click", () => {
  moved(picture.places());
  arrange(picture.nodes.map((node) => node.home));
});
byId("save").addEventListener("click", () => download(picture.asFile(), "lattice.svg"));
byId("layout")?.addEventListener("click", saveLayout);
followSearch(search);
followTheme();
