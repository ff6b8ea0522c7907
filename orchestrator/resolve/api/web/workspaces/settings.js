// Edits a workspace's settings: its models and checks, and how far its runs continue unattended.
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nonBlankLines } from "../lib/format.js";
import { modelField } from "../lib/model-field.js";
import { askLabels, ceilingOf, defaultOf, numberProperties, optionField } from "../lib/options.js";
import { navigate } from "../lib/router.js";
import { hasScope } from "../lib/server.js";
import { tables } from "../lib/tables.js";
import { button, moreFields, select, showDialog, showToast } from "../lib/ui.js";

const YES_OR_NO = { "": "Default", true: "Yes", false: "No" };

/** Makes the field for each setting, and reads them all back. */
class SettingControls {
  #settings;
  #controls = new Map();

  constructor(settings) {
    this.#settings = settings;
  }

  #addField(key, label, control, parse, remark) {
    this.#controls.set(key, { control, parse });
    return optionField(key, label, control, remark);
  }

  text(key, label, selector) {
    const control = h(selector, { value: this.#settings[key] ?? "", placeholder: "Default" });
    return this.#addField(key, label, control, String);
  }

  lines(key, label) {
    const value = (this.#settings[key] ?? []).join("\n");
    const control = h("textarea.mono", { rows: 2, value, placeholder: "Default" });
    return this.#addField(key, label, control, nonBlankLines, "Write one on each line.");
  }

  number(key, label) {
    const properties = { ...numberProperties(key), value: this.#settings[key] ?? "", placeholder: "Default" };
    return this.#addField(key, label, h("input", properties), Number);
  }

  choice(key, label, choices, parse = String) {
    return this.#addField(key, label, select(choices, String(this.#settings[key] ?? "")), parse);
  }

  yesOrNo(key, label) {
    const isAllowed = ([value]) => !value || ceilingOf(key) === undefined || value === String(ceilingOf(key));
    const choices = Object.fromEntries(Object.entries(YES_OR_NO).filter(isAllowed));
    return this.choice(key, label, choices, (value) => value === "true");
  }

  model(key, label, defaultLabel) {
    const control = modelField(label, this.#settings[key], defaultLabel);
    this.#controls.set(key, { control, parse: String });
    return control;
  }

  roleModels(roles) {
    return roles.map((role) => this.model(role.model_key, `The ${role.name}'s model`, "The same as above"));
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

const decidesContinuations = (role) => role.takes_part === "judged";

function askChoices() {
  const labels = askLabels();
  return { "": `Default (${labels[defaultOf("ask")].toLowerCase()})`, ...labels };
}

function limitSection(controls) {
  return h(
    "section.card.stack",
    h("h2", "Approvals and budget"),
    h(
      "div.pair",
      controls.choice("ask", "Ask for approval at", askChoices()),
      controls.number("max_cost", "Budget for each run"),
    ),
  );
}

function continuationSection(controls) {
  return h(
    "section.card.stack",
    h("h2", "Automatic continuation"),
    h("div.pair", controls.number("auto_continue", "Continuations"), controls.yesOrNo("judge", "Use a judge")),
    moreFields(
      "Conditions and prompts",
      h(
        "div.pair",
        controls.text("continue_if_passes", "Passing check", "input.mono"),
        controls.text("continue_if_fails", "Failing check", "input.mono"),
      ),
      controls.text("continue_prompt", "Prompt", "textarea"),
      controls.number("auto_retries", "Retries"),
      controls.roleModels(tables.roles.filter(decidesContinuations)),
    ),
  );
}

function modelSection(controls) {
  return h(
    "section.card.stack",
    h("h2", "Models and checks"),
    controls.model("model", "Model"),
    controls.lines("checks", "Checks"),
    moreFields(
      "Roles",
      controls.yesOrNo("multi_agent", "Use several roles"),
      controls.roleModels(tables.roles.filter((role) => !decidesContinuations(role))),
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
  const sections = [modelSection(controls), limitSection(controls), continuationSection(controls)];
  let saved = controls.read();

  async function save() {
    const values = controls.read();
    await api("PATCH", page.path, { body: diffSettings(saved, values) });
    saved = values;
    showToast("Saved. The settings apply from the next message.", "good");
    await page.reload();
  }

  function remove() {
    const warning = h("p", "This also deletes its conversations, their runs and all work that you have not accepted.");
    const action = () => api("DELETE", page.path).then(() => navigate("/workspaces"));
    return showDialog(`Remove ${page.workspace.name}?`, warning, { confirm: "Remove", kind: "danger", action });
  }

  const buttons = h(
    "div.row",
    hasScope("submit") && button("Save", null, { kind: "primary", type: "submit" }),
    h("span.grow"),
    hasScope("admin") && button("Remove the workspace", remove, { kind: "danger" }),
  );
  const fields = h("fieldset.stack", { disabled: !hasScope("submit") }, sections);
  return { element: h("form.stack.settings", { onsubmit: save }, fields, buttons) };
}
