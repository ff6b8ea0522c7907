// Links a run to the other messages of its conversation.
import { get, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { firstLine } from "../lib/format.js";
import { statusBadge } from "./status.js";

const MAX_UNFOLDED_MESSAGES = 4;

function messageItem({ run_id: id, result, is_foreign: isImported }, currentId) {
  const text = firstLine(result.task);
  const isLink = id !== currentId && !isImported;
  const label = isLink ? h("a.clip.grow", { href: url`#/runs/${id}` }, text) : h("span.clip.grow", text);
  return h("li", { ariaCurrent: id === currentId ? "page" : null }, h("div.row", label, statusBadge(result)));
}

export const loadConversation = (feed) => get(`${feed.path}/conversation`, {}, feed.signal);

/** Returns the list of messages, or null if the run stands alone. */
export function conversationView({ messages }, run) {
  const position = messages.findIndex((message) => message.run_id === run.run_id) + 1;
  if (!messages.some((message) => message.run_id !== run.run_id)) return null;
  const title = position ? `Message ${position} of ${messages.length}` : "This run is no longer";
  const items = messages.map((message) => messageItem(message, run.run_id));
  return h(
    "details.other-messages",
    { open: messages.length <= MAX_UNFOLDED_MESSAGES },
    h("summary.muted", `${title} in its conversation`),
    h("ol", { "aria-label": "Conversation" }, items),
  );
}
