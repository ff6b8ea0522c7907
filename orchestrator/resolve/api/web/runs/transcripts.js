// Shows all that each role was sent and said.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { capitalize, formatCount } from "../lib/format.js";
import { tables } from "../lib/tables.js";
import { button, emptyState, tabList } from "../lib/ui.js";

const SPEAKERS = { system: "Instructions", user: "Told", assistant: "Said", tool: "Result" };
const MAX_INITIAL_MESSAGES = 200;
const MAX_PREVIEW_LENGTH = 200;

const collapsible = (summary, text) => h("details", h("summary.clip", summary), h("pre", text));

function toolCallView({ function: call }) {
  return collapsible(h("code", h("b", call.name), " ", call.arguments.slice(0, MAX_PREVIEW_LENGTH)), call.arguments);
}

function contentView(role, content) {
  if (!content?.trim()) return null;
  if (role === "assistant") return h("p.prose", content);
  return collapsible(h("span.muted", content.slice(0, MAX_PREVIEW_LENGTH)), content);
}

function messageView({ role, content, tool_calls: toolCalls = [] }) {
  const body = h("div.grow", contentView(role, content), toolCalls.map(toolCallView));
  return h("div.message", h("h3", SPEAKERS[role]), body);
}

export function transcriptsView(feed) {
  const body = h("div.card.transcript");
  const labels = Object.fromEntries(tables.roles.map(({ name }) => [name, capitalize(name)]));
  let currentRole = tables.roles.find((role) => role.takes_part === "always").name;

  function draw(messages, limit) {
    if (!messages.length) {
      fill(body, emptyState(`The ${currentRole} has had no turn`));
      return;
    }
    const hidden = messages.length - limit;
    const showMore = () => draw(messages, limit * 4);
    const earlier = hidden > 0 && button(formatCount(hidden, "earlier message"), showMore, { kind: "quiet" });
    fill(body, earlier, messages.slice(-limit).map(messageView));
  }

  async function update(role = currentRole) {
    currentRole = role;
    const { messages } = await get(`${feed.path}/transcripts/${role}`, {}, feed.signal);
    if (role === currentRole) draw(messages, MAX_INITIAL_MESSAGES);
  }

  const toolbar = h(
    "div.row.filters",
    tabList(labels, currentRole, update, "segments"),
    button("Refresh", () => update(), { kind: "quiet" }),
  );
  return Object.assign(h("div", toolbar, body), { update });
}
