// The form that starts a run.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { modelField } from "../lib/models.js";
import { go } from "../lib/router.js";
import { dialog, field } from "../lib/ui.js";

const ASKING = { medium: "Medium and high risks", high: "High risks", never: "Nothing" };
const tick = (label, box) => h("label.row", box, label);

export function startRun() {
  const task = h("textarea", { rows: 4, required: true, autofocus: true, placeholder: "mean() rounds down; fix it" });
  const repo = h("input", { value: localStorage.repo, placeholder: "The server's first folder" });
  const checks = h("textarea.mono", { rows: 1, placeholder: "pytest -q" });
  const model = modelField("Model");
  const ask = h("select", Object.entries(ASKING).map(([value, label]) => h("option", { value }, label)));
  const cost = h("input", { type: "number", min: 0.01, step: "any", placeholder: "No limit" });
  const [team, plan, guard] = [false, false, true].map((checked) => h("input", { type: "checkbox", checked }));
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let edits = 0;

  async function action() {
    const commands = checks.value.split("\n").filter((line) => line.trim());
    // What is left as it was stays the repository's or the server's to say.
    const body = {
      task: task.value,
      ask: ask.value,
      repo: repo.value.trim() || undefined,
      checks: commands.length ? commands : undefined,
      model: model.value || undefined,
      max_cost: Number(cost.value) || undefined,
      multi_agent: team.checked || plan.checked || undefined,
      review_plan: plan.checked || undefined,
      detect_guard: guard.checked ? undefined : false,
    };
    const answer = await request("POST", "/v1/runs", { body, headers: { "Idempotency-Key": `${nonce}-${edits}` } });
    localStorage.repo = repo.value.trim();
    go(`/runs/${(await answer.json()).run_id}`);
  }

  const body = h("div.stack", { oninput: () => ++edits },
    field("Task", task),
    field("Checks", checks, "Commands that must pass, one a line."),
    h("div.pair", field("Folder or git URL", repo), field("Ask me about", ask)),
    tick("Use a planner and an evaluator", team),
    h("details", h("summary.muted", "More options"),
      h("div.stack.unfolded",
        model,
        field("Budget, US dollars", cost),
        tick("Show me the plan first", plan),
        tick("Guard the repository's own tests", guard))));
  return dialog("New run", body, { confirm: "Start", action });
}
