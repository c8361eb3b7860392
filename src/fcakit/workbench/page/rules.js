// The panels for rules, and for attribute exploration.

import { add, button, counted, digits, percent } from "../../diagram/render/page/dom.js";
import { choice, field, form, keyed, listRows, submitter, suggest, table, way } from "./widgets.js";

/** @import {Bench, Panel, Rule} from "./widgets.js" */

/** @param {{premise: string[], conclusion: string[], impossible?: boolean}} rule */
const ruleText = ({ premise, conclusion, impossible }) =>
  `${premise.join(", ") || "always"} → ${impossible ? "impossible" : conclusion.join(", ")}`;

/** @param {Element} root @param {{rules: Rule[], more: boolean, note: string}} found @param {boolean} exact
 * @param {(rule: Rule) => void} choose */
export function ruleTable(root, { rules, more, note }, exact, choose) {
  if (note) add(root, "p", note, "note");
  if (!rules.length) return void add(root, "p", "None.", "note");
  const { body } = table(root, ["rule", "objects", ...(exact ? [] : ["confidence", "lift"])], "ways rules");
  for (const rule of rules) {
    const measures = exact ? [] : [percent(rule.confidence), rule.lift?.toFixed(2) ?? ""];
    way(body, [ruleText(rule), digits(rule.count), ...measures], () => choose(rule));
  }
  if (more) add(root, "p", `These are the first ${rules.length}.`, "note");
}

/** @type {Panel} */
export async function rulesPanel(root, bench) {
  const { place, summary, go, ask } = bench;
  const asked = place.rules ?? { exact: summary.small, by: "leverage", support: null, confidence: 0, about: [] };
  const top = form(root, () => {
    const rules = {
      exact: kind.value === "exact",
      by: by.value,
      support: objects.value ? Number(objects.value) : null,
      confidence: Number(sure.value) / 100,
      about: about.value.trim() ? [about.value.trim()] : [],
    };
    go({ rules, rule: null });
  });
  const kinds = [["exact", "implications"], ["ranked", "with exceptions"]];
  const kind = choice(top, "Rules", kinds, asked.exact ? "exact" : "ranked");
  const about = field(top, "With the attribute", asked.about.join());
  suggest(about, bench.attributes);
  const objects = field(top, "Least objects", String(asked.support ?? ""));
  Object.assign(objects, { type: "number", min: 0, placeholder: "auto" });
  const sure = field(top, "Confidence, %", String(Math.round(100 * asked.confidence)));
  Object.assign(sure, { type: "number", min: 0, max: 100 });
  const by = choice(top, "Sort by", [["leverage"], ["lift"], ["confidence"], ["support", "objects"]], asked.by);
  const enable = () => (by.disabled = sure.disabled = kind.value === "exact");
  kind.addEventListener("change", enable);
  enable();
  submitter(top, "List");
  ruleTable(root, await ask("rules", asked), asked.exact, (rule) => go({ rule, has: rule.premise }));
  if (place.rule) await listCases(root, bench, place.rule);
}

/** @param {Element} root @param {Bench} bench @param {Rule} rule */
async function listCases(root, bench, rule) {
  const { premise, conclusion } = rule;
  if (![...premise, ...conclusion].every((name) => bench.attributes.includes(name))) return;
  add(root, "p", ruleText(rule), "question");
  /** @type {[string, {has: string[], lacks: string[]}][]} */
  const sides = [
    ["counterexample", { has: premise, lacks: conclusion }],
    ["example", { has: [...premise, ...conclusion], lacks: [] }],
  ];
  const found = await Promise.all(sides.map(([, which]) => bench.ask("rows", which)));
  sides.forEach(([word, which], k) => {
    const section = add(root, "section", "", `${word}s`);
    add(section, "h2", counted(found[k].count, word));
    if (found[k].count) listRows(section, bench, found[k], which);
  });
}

/** @type {Panel} */
export async function explorePanel(root, { summary, ask, change }) {
  if (!summary.editable) {
    add(root, "p", "Exploration adds counterexamples, so it needs a cross table that can be edited.", "note");
    return;
  }
  /** @type {{question: Rule | null, accepted: string[][][], attributes: string[]}} */
  const { question, accepted, attributes } = await ask("exploration");
  if (question) {
    const [left, right] = [question.premise.join(", "), question.conclusion.join(", ")];
    const text = !left
      ? `Does every object have ${right}?`
      : question.impossible
        ? `Is it impossible to have ${left}?`
        : `Does every object with ${left} also have ${right}?`;
    add(root, "p", text, "question");
    keyed(button(root, "Yes", () => change("accept")), "Yes");
    add(root, "h2", "No, here is a counterexample");
    const ticked = () => attributes.filter((_, m) => boxes[m].checked);
    const line = form(root, () => change("reject", { name: name.value, attributes: ticked() }));
    const name = field(line, "Its name");
    const ticks = add(line, "div", "", "line");
    const boxes = attributes.map((attribute) => {
      const [label, given] = [add(ticks, "label", "", "tick"), question.premise.includes(attribute)];
      const box = Object.assign(add(label, "input"), { type: "checkbox", checked: given, disabled: given });
      label.append(attribute);
      return box;
    });
    submitter(line, "Add the counterexample");
  } else {
    const done = "Finished: every implication that holds follows from the accepted ones.";
    add(root, "p", attributes.length ? done : "First add attributes, under Table.", "question");
  }
  add(root, "h2", `Accepted: ${digits(accepted.length)}`);
  for (const [premise, conclusion] of accepted) add(root, "div", ruleText({ premise, conclusion }));
}
