// Turns a chat into a change: it starts a run that knows the chat's questions and answers.
import { get, post, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { field, showDialog } from "../lib/ui.js";
import { messageBody } from "../workspaces/message.js";
import { ownTerminal, terminalNotice } from "../workspaces/own-terminal.js";

const HINT = "The agent gets this chat too. It works on a copy of the files, and its change is tested.";

/** Asks what to change, starts the run and goes to it. Resolves to whether it was started. */
export function showChangeForm(threadId, { workspace }, draft) {
  const task = h("textarea", { rows: 3, required: true, value: draft || "Make the change that we discussed." });

  async function action() {
    const { settings } = workspace ? await get(url`/v1/workspaces/${workspace}`) : {};
    if (workspace) await ownTerminal.close?.();
    const message = await post(url`/v1/chat/threads/${threadId}/change`, messageBody(task.value, settings));
    navigate(workspace ? url`/workspaces/${workspace}` : url`/runs/${message.run_id}`);
  }

  const body = [field("What to change", task, HINT), workspace && terminalNotice()];
  const isStarted = showDialog("Turn this chat into a change", body, { confirm: "Start", action });
  task.select();
  return isStarted;
}
