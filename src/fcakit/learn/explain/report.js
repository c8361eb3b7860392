"use strict";
// The data is described in report.py. Users' text only ever becomes text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const weighted = document.getElementById("overview").dataset.rule === "weighted";
const table = document.getElementById("decisions");
const rows = [...table.tBodies[0]?.rows ?? []];
const sections = [...document.querySelectorAll("main > section")];
const word = (k) => data.words[k];
const title = (k) => word(data.classes[k]);
const SHOWN = 12, QUOTED = 60;  // items of a list before it folds, and letters around a word

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat().filter(Boolean));
  return element;
}

function button(label, action) {
  const element = make("button", "link", label);
  element.addEventListener("click", action);
  return element;
}

const plural = (count, one, many = one + "s") =>
  `${count ? count.toLocaleString("en") : "no"} ${count === 1 ? one : many}`;
const share = (rate) => `${Number(rate.toPrecision(2))}%`;
const sum = (hypotheses) => hypotheses.reduce((total, h) => total + h.weight, 0).toFixed(2);

/** The first items, and a button that puts the others in its place. */
function folded(items, shown, render, label = (rest) => `and ${rest.length} more`) {
  const rest = items.slice(shown);
  const more = button(label(rest), () => {
    more.replaceWith(...rest.flatMap((item, k) => render(item, shown + k)));
  });
  return [...items.slice(0, shown).flatMap(render), rest.length > 0 && more];
}

const chips = (words) => folded(words, SHOWN, (k) => [make("bdi", "term", word(k)), " "]);

// The evidence for one decision

function rates(h, decision) {
  return h.terms.map(([term, rare]) => {
    const pair = decision.classes.slice(0, 2).map(([k]) => k).filter((k) => term in data.means[k]);
    const here = decision.rates[term] ?? 0;
    return make("p", "rates", make("bdi", "", word(term).replace(/^[^\p{L}\p{N}].*/u, "“$&”")),
      rare && make("em", "", ` counts by being ${here ? "rare" : "absent"}`),
      ": ", make("b", "", `${share(here)} here`),
      pair.map((k) => make("span", "", `, ${share(data.means[k][term])} in `, make("bdi", "", title(k)))));
  });
}

/** The text next to a mark, up to a space. */
function beside(mark, step) {
  const back = step === "previousSibling";
  let text = "";
  for (let node = mark[step]; node && text.length <= QUOTED; node = node[step]) {
    text = back ? node.textContent.slice(-QUOTED - 1) + text : text + node.textContent.slice(0, QUOTED + 1);
  }
  if (text.length <= QUOTED) return text;
  return back ? "…" + text.slice(-QUOTED).replace(/^\S{0,20}\s/, "")
    : text.slice(0, QUOTED).replace(/\s\S{0,20}$/, "") + "…";
}

/** Each place of a hypothesis's words in turn, with a way to that place in the text. */
function quotation(text, name) {
  const has = (node) => node?.classList?.contains(name);
  const marks = [...text.querySelectorAll(`mark.${name}`)].filter((m) => !has(m.previousSibling));
  if (!marks.length) return null;
  const quote = make("blockquote"), place = make("small");
  quote.dir = "auto";
  let at = -1, pieces = [];
  function next() {
    at = (at + 1) % marks.length;
    pieces = [marks[at]];  // where phrases overlap, one place has several marks
    while (has(pieces.at(-1).nextSibling)) pieces.push(pieces.at(-1).nextSibling);
    const found = make("b", "", pieces.map((piece) => piece.textContent));
    quote.replaceChildren(beside(pieces[0], "previousSibling"), found, beside(pieces.at(-1), "nextSibling"));
    place.textContent = `${at + 1} of ${marks.length}`;
  }
  function jump() {
    for (const mark of text.querySelectorAll(".current")) mark.classList.remove("current");
    for (const mark of pieces) mark.classList.add("current");
    text.scrollTop = pieces[0].offsetTop - text.clientHeight / 2;
    text.scrollIntoView({ block: "nearest" });
  }
  next();
  return make("div", "", quote, place, marks.length > 1 && button("next", next), button("show in the text", jump));
}

function card(h, decision, heaviest, text, name) {
  const [own, others] = h.counts;
  const counts = `${plural(own, "precedent")}, ${plural(others, "counterexample")}`;
  const lists = [
    ["Made up of", h.generators, h.generators.length],
    ["Precedents", h.precedents, own],
    ["Counterexamples", h.counterexamples, others],
    ["The precedents also share", h.shared, h.shared.length],
  ].filter(([, items]) => items.length).map(([heading, items, count]) =>
    make("p", "", make("b", "", `${heading}${items.length < count ? ", such as" : ""}: `), chips(items)));
  const bar = make("span", "bar");
  bar.style.width = `${100 * h.weight / heaviest}%`;
  const element = make("div", "card",
    make("p", "", weighted && make("b", "weight", h.weight.toFixed(2)),
      h.conditions.length ? chips(h.conditions) : "anything",
      !weighted && make("span", "", " → ", make("bdi", "", title(h.label)))),
    weighted && [bar, ...rates(h, decision)],
    name && quotation(text, name),
    lists.length ? make("details", "", make("summary", "", counts), lists) : make("small", "", counts));
  for (const [event, on] of name ? [["pointerenter", true], ["pointerleave", false]] : []) {
    element.addEventListener(event, () => {
      for (const mark of text.querySelectorAll(`mark.${name}`)) mark.classList.toggle("pointed", on);
    });
  }
  return element;
}

function evidence(k, text) {
  const decision = data.decisions[k];
  const sides = decision.sides.map((side) => side.map((h) => data.hypotheses[h]));
  const heaviest = Math.max(...sides.flat().map((h) => h.weight));
  const scores = decision.classes.map(([label, probability, , score]) =>
    make("span", "score", make("bdi", "", title(label)), " ", make("b", "", word(probability)),
      make("small", "", ` score ${score.toFixed(2)}`)));
  const panels = sides.map((side, against) => {
    if (!weighted && !side.length) return null;
    const [label, , base, score] = decision.classes[against];
    const first = against * Math.min(data.top, sides[0].length);
    const render = (h, n) => card(h, decision, heaviest, text, text && n < data.top && `h${first + n}`);
    const more = (rest) => `and ${rest.length} more` + (weighted ? `, together ${sum(rest)}` : "");
    const heading = !against ? ["For ", make("bdi", "", title(label))]
      : weighted ? ["Against, for ", make("bdi", "", title(label))] : ["Against"];
    const sums = ` weigh${side.length === 1 ? "s" : ""} ${sum(side)}; ` +
      `with the base score of ${base.toFixed(2)}, that is ${score.toFixed(2)}`;
    return make("div", against ? "against" : "for", make("h3", "", heading),
      make("small", "", plural(side.length, "hypothesis", "hypotheses"),
        weighted && (side.length ? sums : `; the base score is ${base.toFixed(2)}`)),
      folded(side, data.top, render, more));
  });
  return make("div", "evidence", weighted && make("p", "", scores),
    decision.notes.map((note) => make("p", "faint", word(note))), make("div", "sides", panels));
}

function fill(section) {
  const aside = section.querySelector("aside");
  if (!aside.firstChild) aside.append(evidence(section.dataset.k, section.querySelector(".text")));
}

const opened = new Map();  // from a row of the table to the row with its evidence

function toggle(row) {
  if (opened.has(row)) {
    opened.get(row).remove();
    opened.delete(row);
  } else {
    const cell = make("td", "", evidence(row.dataset.k, null));
    // The row's own cells may lie far to the right, so they are repeated here.
    const cells = [...table.querySelectorAll("th.column")].map((heading) =>
      make("span", "score", make("small", "", heading.textContent), " ",
        make("bdi", "", row.cells[heading.cellIndex].textContent.trim() || "–")));
    cell.firstChild.prepend(make("p", "", cells));
    cell.colSpan = row.cells.length;
    opened.set(row, make("tr", "opened", cell));
    row.after(opened.get(row));
  }
  row.querySelector("a").setAttribute("aria-expanded", opened.has(row));
}

// Sorting and filtering. A text's section follows its row.

const [search, chosen, count] = ["search", "class", "count"].map((id) => document.getElementById(id));

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const text = wanted.length ? [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase() : "";
    const shown = wanted.every((part) => text.includes(part)) &&
      ["", row.cells[1].textContent.trim()].includes(chosen.value);
    for (const part of [row, opened.get(row), sections[row.dataset.k]]) if (part) part.hidden = !shown;
  }
  const left = rows.filter((row) => !row.hidden).length;
  count.value = (left < rows.length ? `${left} of ` : "") + plural(rows.length, "decision");
}

function sort(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex], text = cell.dataset.value ?? cell.textContent.trim();
    return { row, text, number: text ? Number(text) : NaN };
  });
  // Numbers come first, then other texts, then empty cells.
  const kind = (key) => Number.isNaN(key.number) + !key.text;
  keyed.sort((a, b) => kind(a) - kind(b) ||
    sign * (kind(a) ? collator.compare(a.text, b.text) : a.number - b.number));
  table.tBodies[0].replaceChildren();  // moving rows one by one within the table is far slower
  for (const { row } of keyed) {
    table.tBodies[0].append(...[row, opened.get(row)].filter(Boolean));
    sections[row.dataset.k]?.parentNode.append(sections[row.dataset.k]);
  }
}

// In a notebook's frame, a link to an anchor would load the notebook, so links are followed here.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a"), heading = event.target.closest("th");
  if (heading) sort(heading);
  if (!link) return;
  event.preventDefault();
  const goal = document.getElementById(link.getAttribute("href").slice(1));
  if (!goal) return toggle(link.closest("tr"));
  if (goal.matches("section")) fill(goal);
  goal.scrollIntoView();
});
search.addEventListener("input", filter);
chosen.addEventListener("change", filter);
for (const name of [...new Set(rows.map((row) => row.cells[1].textContent.trim()))].sort()) {
  chosen.append(new Option(name, name));
}
filter();

const nearing = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) fill(entry.target);
}, { rootMargin: "100% 0px" });
sections.forEach((section, k) => k < SHOWN ? fill(section) : nearing.observe(section));
addEventListener("beforeprint", () => sections.forEach(fill));
if (!sections.length && rows.length <= 3) rows.forEach(toggle);
