// Edits a workspace's settings: its models and checks, and how far its runs go with nobody there.
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nonBlankLines } from "../lib/format.js";
import { modelField } from "../lib/model-field.js";
import { navigate } from "../lib/router.js";
import { button, field, moreFields, select, showDialog, showToast } from "../lib/ui.js";

const YES_OR_NO = { "": "Default", true: "Yes", false: "No" };
const ASK_LEVELS = { "": "Default (medium risk)", medium: "Medium risk", high: "High risk", never: "Nothing" };
const ROLES = ["planner", "solver", "evaluator"];

/** Makes the control for each setting, and reads them all back. */
class SettingControls {
  #settings;
  #controls = new Map();

  constructor(settings) {
    this.#settings = settings;
  }

  #add(key, control, parse) {
    this.#controls.set(key, { control, parse });
    return control;
  }

  text(key, selector) {
    return this.#add(key, h(selector, { value: this.#settings[key] ?? "", placeholder: "Default" }), String);
  }

  lines(key) {
    const value = (this.#settings[key] ?? []).join("\n");
    return this.#add(key, h("textarea.mono", { rows: 2, value, placeholder: "Default" }), nonBlankLines);
  }

  number(key, limits) {
    const properties = { type: "number", min: 0, value: this.#settings[key] ?? "", placeholder: "Default", ...limits };
    return this.#add(key, h("input", properties), Number);
  }

  choice(key, labels, parse = String) {
    return this.#add(key, select(labels, String(this.#settings[key] ?? "")), parse);
  }

  yesOrNo(key) {
    return this.choice(key, YES_OR_NO, (value) => value === "true");
  }

  model(key, label, defaultLabel) {
    return this.#add(key, modelField(label, this.#settings[key], defaultLabel), String);
  }

  /** Returns the value of each setting. It is null where the default applies. */
  read() {
    const values = {};
    for (const [key, { control, parse }] of this.#controls) {
      const text = control.value.trim();
      values[key] = text ? parse(text) : null;
    }
    return values;
  }
}

function continuationSection(controls) {
  return h(
    "section.card.stack",
    h("h2", "Going on alone"),
    h(
      "div.pair",
      field(
        "Continuations",
        controls.number("auto_continue", { max: 1000 }),
        "How often a run with no pass may go on.",
      ),
      field(
        "Budget of a run, US dollars",
        controls.number("max_cost", { step: "any" }),
        "Over all roles and continuations.",
      ),
    ),
    h(
      "div.pair",
      field("A judge decides", controls.yesOrNo("judge"), "A model says to continue, pause or stop."),
      field("Wait for me at", controls.choice("ask", ASK_LEVELS), "The lowest risk that needs your approval."),
    ),
    moreFields(
      "Conditions and prompts",
      h(
        "div.pair",
        field("Only while this check passes", controls.text("continue_if_passes", "input.mono")),
        field("Only while this check fails", controls.text("continue_if_fails", "input.mono")),
      ),
      field("What the solver is told to go on", controls.text("continue_prompt", "textarea")),
      field("Retries after an outage", controls.number("auto_retries", { max: 1000 })),
      controls.model("judge_model", "The judge's model", "As the others"),
    ),
  );
}

function modelSection(controls) {
  return h(
    "section.card.stack",
    h("h2", "Models and checks"),
    controls.model("model", "Model"),
    field("Checks", controls.lines("checks"), "One command a line. Each must pass."),
    moreFields(
      "Roles",
      field("Planner, solver and evaluator", controls.yesOrNo("multi_agent")),
      ROLES.map((role) => controls.model(`${role}_model`, `The ${role}'s model`, "As the others")),
    ),
  );
}

/** Returns the body of a request that changes only the settings that differ. */
function diffSettings(before, after) {
  const changes = { settings: {}, unset: [] };
  for (const [key, value] of Object.entries(after)) {
    if (JSON.stringify(value) === JSON.stringify(before[key])) continue;
    if (value === null) changes.unset.push(key);
    else changes.settings[key] = value;
  }
  return changes;
}

export function settingsPane(page) {
  const controls = new SettingControls(page.workspace.settings);
  const sections = [continuationSection(controls), modelSection(controls)];
  let saved = controls.read();

  async function save() {
    const values = controls.read();
    await api("PATCH", page.path, { body: diffSettings(saved, values) });
    saved = values;
    showToast("Saved. It holds from the next run.", "good");
    await page.reload();
  }

  function remove() {
    const warning = h("p", "Its conversations, their runs and all work that you have not accepted are erased with it.");
    const action = () => api("DELETE", page.path).then(() => navigate("/workspaces"));
    return showDialog(`Remove ${page.workspace.name}?`, warning, { confirm: "Remove", kind: "danger", action });
  }

  const buttons = h(
    "div.row",
    button("Save", null, { kind: "primary", type: "submit" }),
    h("span.grow"),
    button("Remove the workspace", remove, { kind: "danger" }),
  );
  return { element: h("form.stack.settings", { onsubmit: save }, sections, buttons) };
}
