// Holds the form that starts a run.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nonBlankLines } from "../lib/format.js";
import { modelField } from "../lib/model-field.js";
import { navigate } from "../lib/router.js";
import { field, select, showDialog } from "../lib/ui.js";

const ASK_LEVELS = { medium: "Medium and high risks", high: "High risks", never: "Nothing" };

export function showRunForm() {
  const task = h("textarea", { rows: 4, required: true, autofocus: true, placeholder: "mean() rounds down; fix it" });
  const repo = h("input", { value: localStorage.repo, placeholder: "The server's first folder" });
  const checks = h("textarea.mono", { rows: 1, placeholder: "pytest -q" });
  const model = modelField("Model");
  const ask = select(ASK_LEVELS);
  const maxCost = h("input", { type: "number", min: 0.01, step: "any", placeholder: "No limit" });
  const multiAgent = h("input", { type: "checkbox" });
  const reviewPlan = h("input", { type: "checkbox" });
  const detectGuard = h("input", { type: "checkbox", checked: true });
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
      repo: repo.value.trim() || undefined,
      checks: commands.length ? commands : undefined,
      model: model.value || undefined,
      max_cost: Number(maxCost.value) || undefined,
      multi_agent: multiAgent.checked || reviewPlan.checked || undefined,
      review_plan: reviewPlan.checked || undefined,
      detect_guard: detectGuard.checked ? undefined : false,
    };
    const headers = { "Idempotency-Key": `${nonce}-${editCount}` };
    const response = await request("POST", "/v1/runs", { body, headers });
    localStorage.repo = repo.value.trim();
    const run = await response.json();
    navigate(`/runs/${run.run_id}`);
  }

  const fields = h(
    "div.stack",
    { oninput },
    field("Task", task),
    field("Checks", checks, "Commands that must pass, one a line."),
    h("div.pair", field("Folder or git URL", repo), field("Ask me about", ask)),
    h("label.row", multiAgent, "Use a planner and an evaluator"),
    h(
      "details",
      h("summary.muted", "More options"),
      h(
        "div.stack.unfolded",
        model,
        field("Budget, US dollars", maxCost),
        h("label.row", reviewPlan, "Show me the plan first"),
        h("label.row", detectGuard, "Guard the repository's own tests"),
      ),
    ),
  );
  showDialog("New run", fields, { confirm: "Start", action });
}
