// How do runs here go about their work, and how far do they go alone?
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { modelField } from "../lib/models.js";
import { go } from "../lib/router.js";
import { button, dialog, field, toast } from "../lib/ui.js";

const YES_OR_NO = { "": "Default", true: "Yes", false: "No" };

export function settings(page) {
  const { settings: own, name } = page.workspace;
  const readers = {};
  const reading = (key, control, read) => ((readers[key] = () => (control.value.trim() ? read(control.value.trim()) : null)), control);
  const text = (key, tag = "input") => reading(key, h(tag, { value: own[key] ?? "", placeholder: "Default" }), String);
  const number = (key, more) => reading(key, h("input", { type: "number", min: 0, value: own[key] ?? "", placeholder: "Default", ...more }), Number);
  const choice = (key, labels, read) => reading(key, h("select", Object.entries(labels).map(([value, label]) => h("option", { value, selected: value === String(own[key] ?? "") }, label))), read);
  const model = (key, label, unchosen) => reading(key, modelField(label, own[key], unchosen), String);
  const checks = reading("checks", h("textarea.mono", { rows: 2, value: (own.checks ?? []).join("\n"), placeholder: "Default" }), (lines) => lines.split("\n").filter((line) => line.trim()));
  const more = (title, ...fields) => h("details.more", h("summary", title), h("div.stack", fields));
  const read = () => Object.entries(readers).map(([key, reader]) => [key, reader()]);

  async function save() {
    const values = read();
    const changed = values.filter(([, value], index) => JSON.stringify(value) !== JSON.stringify(saved[index][1]));
    const body = { settings: Object.fromEntries(changed.filter(([, value]) => value !== null)), unset: changed.filter(([, value]) => value === null).map(([key]) => key) };
    await api("PATCH", page.path, { body });
    saved = values;
    toast("Saved. It holds from the next run.", "good");
    await page.look();
  }
  const remove = () => dialog(`Remove ${name}?`, h("p", "Its conversations, their runs and all work that you have not accepted are erased with it."), {
    confirm: "Remove", kind: "danger", action: () => api("DELETE", page.path).then(() => go("/workspaces")),
  });

  const element = h("form.stack.settings", { onsubmit: () => void save() },
    h("section.card.stack", h("h2", "Going on alone"),
      h("div.pair", field("Continuations", number("auto_continue", { max: 1000 }), "How often a run with no pass may go on."), field("Budget of a run, US dollars", number("max_cost", { step: "any" }), "Over all roles and continuations.")),
      h("div.pair", field("A judge decides", choice("judge", YES_OR_NO, JSON.parse), "A model says to continue, pause or stop."), field("Wait for me at", choice("ask", { "": "Default (medium risk)", medium: "Medium risk", high: "High risk", never: "Nothing" }, String), "The lowest risk that needs your approval.")),
      more("Conditions and prompts",
        h("div.pair", field("Only while this check passes", text("continue_if_passes", "input.mono")), field("Only while this check fails", text("continue_if_fails", "input.mono"))),
        field("What the solver is told to go on", text("continue_prompt", "textarea")), field("Retries after an outage", number("auto_retries", { max: 1000 })), model("judge_model", "The judge's model", "As the others"))),
    h("section.card.stack", h("h2", "Models and checks"), model("model", "Model"), field("Checks", checks, "One command a line. Each must pass."),
      more("Roles", field("Planner, solver and evaluator", choice("multi_agent", YES_OR_NO, JSON.parse)), ["planner", "solver", "evaluator"].map((role) => model(`${role}_model`, `The ${role}'s model`, "As the others")))),
    h("div.row", button("Save", null, { kind: "primary", type: "submit" }), h("span.grow"), button("Remove the workspace", remove, { kind: "danger" })));
  let saved = read();
  return { element };
}
