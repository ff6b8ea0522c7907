// Holds the form that starts a run.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nonBlankLines } from "../lib/format.js";
import { modelField } from "../lib/model-field.js";
import { askLabels, ceilingOf, defaultOf, descriptionOf, numberProperties, optionField } from "../lib/options.js";
import { repositoryField } from "../lib/repository-field.js";
import { navigate } from "../lib/router.js";
import { server } from "../lib/server.js";
import { field, select, showDialog } from "../lib/ui.js";

function checkbox(key) {
  return h("input", { type: "checkbox", defaultChecked: server.settings[key], disabled: ceilingOf(key) !== undefined });
}

/** Returns whether a box is ticked, or undefined if that is as the server has it. */
const readCheckbox = (box) => (box.checked === box.defaultChecked ? undefined : box.checked);

export function showRunForm() {
  const task = h("textarea", { rows: 4, required: true, autofocus: true, placeholder: "mean() rounds down; fix it" });
  const repo = repositoryField(localStorage.repo);
  const checks = h("textarea.mono", { rows: 2, placeholder: "pytest -q" });
  const model = modelField("Model");
  const ask = select(askLabels(), defaultOf("ask"));
  const maxCost = h("input", { ...numberProperties("max_cost"), placeholder: server.settings.max_cost ?? "No limit" });
  const multiAgent = checkbox("multi_agent");
  const reviewPlan = checkbox("review_plan");
  const detectGuard = checkbox("detect_guard");
  // The idempotency key changes with each edit, so submitting the same form twice starts only one run.
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let editCount = 0;

  function oninput() {
    editCount += 1;
  }

  async function action() {
    const commands = nonBlankLines(checks.value);
    // A field that was left alone is not sent, so that the repository's or the server's setting applies.
    const body = {
      task: task.value,
      ask: ask.value,
      repo: repo.value,
      checks: commands.length ? commands : undefined,
      model: model.value || undefined,
      max_cost: maxCost.value ? Number(maxCost.value) : undefined,
      multi_agent: reviewPlan.checked || readCheckbox(multiAgent),
      review_plan: readCheckbox(reviewPlan),
      detect_guard: readCheckbox(detectGuard),
    };
    const headers = { "Idempotency-Key": `${nonce}-${editCount}` };
    const response = await request("POST", "/v1/runs", { body, headers });
    localStorage.repo = repo.value;
    const run = await response.json();
    navigate(`/runs/${run.run_id}`);
  }

  const fields = h(
    "div.stack",
    { oninput },
    field("Task", task),
    optionField("checks", "Checks", checks, "Write one on each line."),
    h("div.pair", repo, optionField("ask", "Ask for approval at", ask)),
    h("label.ticked", multiAgent, descriptionOf("multi_agent")),
    h(
      "details",
      h("summary.muted", "More options"),
      h(
        "div.stack.unfolded",
        model,
        optionField("max_cost", "Budget", maxCost),
        h("label.ticked", reviewPlan, "Show me the plan first"),
        h("label.ticked", detectGuard, "Also run the repository's test suite"),
      ),
    ),
  );
  showDialog("New run", fields, { confirm: "Start", action });
}
