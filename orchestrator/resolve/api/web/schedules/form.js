// Holds the form that adds a schedule.
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { modelField } from "../lib/model-field.js";
import { repositoryField } from "../lib/repository-field.js";
import { field, moreFields, select, showDialog } from "../lib/ui.js";

const CRON_PRESETS = {
  "30 2 * * *": "Every night at 02:30",
  "0 8 * * 1-5": "Weekdays at 08:00",
  "0 * * * *": "Every hour",
  "0 6 * * 1": "Mondays at 06:00",
};

/** Returns what is typed in an input, or undefined if it is empty or does not apply. */
const readInput = (input) => (input.disabled ? undefined : input.value.trim() || undefined);

function setFieldShown(input, isShown) {
  input.disabled = !isShown;
  input.closest(".field").hidden = !isShown;
}

/** Shows the form, and resolves to whether a schedule was added. */
export async function addSchedule() {
  const { workspaces } = await get("/v1/workspaces");
  const name = h("input", { required: true, placeholder: "nightly-tests" });
  const task = h("textarea", { required: true, rows: 3, placeholder: "Find the test that fails, and fix its cause." });
  const frequency = select({ ...CRON_PRESETS, cron: "By a cron expression", once: "Once" });
  const cron = h("input.mono", { required: true });
  const time = h("input", { type: "datetime-local", required: true });
  const timeZone = h("input", { required: true, value: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const workspace = h(
    "select",
    h("option", { value: "" }, "A fresh copy of a repository"),
    workspaces.map(({ name }) => h("option", { value: name }, `The workspace ${name}`)),
  );
  const repo = repositoryField();
  const check = h("input.mono", { placeholder: "pytest -q" });
  const precondition = h("input.mono");
  const needsApproval = h("input", { type: "checkbox" });
  const model = modelField("Model");

  function updateFields() {
    if (Object.hasOwn(CRON_PRESETS, frequency.value)) cron.value = frequency.value;
    setFieldShown(cron, frequency.value !== "once");
    setFieldShown(time, frequency.value === "once");
    setFieldShown(repo, !workspace.value);
  }

  function action() {
    const command = readInput(check);
    return post("/v1/schedules", {
      name: readInput(name),
      cron: readInput(cron),
      at: readInput(time),
      tz: readInput(timeZone),
      gate: readInput(precondition),
      needs_approval: needsApproval.checked,
      workspace: readInput(workspace),
      run: { task: task.value, repo: readInput(repo), model: readInput(model), checks: command && [command] },
    });
  }

  const fields = [
    field("Name", name),
    field("Message", task),
    h("div.pair", field("When", frequency), field("Cron", cron), field("Time", time)),
    h("div.pair", field("Where", workspace), repo),
    moreFields(
      "More",
      field("Time zone", timeZone),
      model,
      field("Check", check, "It must pass for the run to pass."),
      field(
        "Only if",
        precondition,
        "A command that runs in the sandbox first. The scheduled run is skipped unless it exits 0.",
      ),
      h("label.ticked", needsApproval, "Wait for approval each time"),
    ),
  ];
  frequency.onchange = updateFields;
  workspace.onchange = updateFields;
  cron.oninput = () => {
    frequency.value = "cron";
  };
  updateFields();
  return showDialog("New schedule", fields, { confirm: "Add", action });
}
