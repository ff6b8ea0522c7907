// Holds the box for the next message. It steers a run that is not done, and follows up one that is.
import { get, post, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { isSendKey } from "../lib/shortcuts.js";
import { button, showToast } from "../lib/ui.js";
import { messageBody } from "../workspaces/message.js";
import { composeMessage, placeOf } from "./comments.js";
import { isActive } from "./status.js";

const MODES = {
  steer: { label: "Steer", placeholder: "Tell the agent what to change" },
  followUp: { label: "Follow up", placeholder: "Ask for more, or ask a question" },
};

function commentChip(comments, comment) {
  const place = placeOf(comment);
  const remove = button("×", () => comments.remove(comment), { kind: "quiet", "aria-label": `Remove ${place}` });
  return h("li", { title: comment.text }, h("code.clip", place), remove);
}

/** Returns the box, whose `focus()` puts the cursor in it. The `comments` on the diff are sent with its text. */
export function messageBox(feed, comments) {
  const draftKey = `draft:${feed.result.run_id}`;
  const input = h("textarea.grow", { rows: 1, value: sessionStorage[draftKey] ?? "", oninput: saveDraft, onkeydown });
  const chips = h("ul.comment-chips", { "aria-label": "Comments to send" });
  const sendButton = button("Send", send);
  const element = h("div.steering", chips, h("div.row", input, sendButton));

  function saveDraft() {
    sessionStorage[draftKey] = input.value;
  }

  function onkeydown(event) {
    if (event.key === "Escape" && !event.isComposing) input.blur();
    if (!isSendKey(event)) return;
    event.preventDefault();
    sendButton.click();
  }

  async function steer(text) {
    const run = await feed.post("messages", { text });
    showToast(`The agent will read your message ${isActive(run) ? "before its next step" : "when the run continues"}.`);
  }

  async function followUp(task) {
    const { workspace } = feed.result;
    const { settings } = workspace ? await get(url`/v1/workspaces/${workspace}`) : {};
    const message = await post(`${feed.path}/follow-up`, messageBody(task, settings));
    if (!feed.signal.aborted) navigate(`/runs/${message.run_id}`);
  }

  async function send() {
    const [draft, sent] = [input.value, comments.written];
    const text = composeMessage(draft, sent);
    if (!text) return;
    await (feed.result.status === "done" ? followUp(text) : steer(text));
    if (input.value === draft) input.value = "";
    saveDraft();
    comments.remove(...sent);
  }

  function update() {
    const { label, placeholder } = feed.result.status === "done" ? MODES.followUp : MODES.steer;
    Object.assign(input, { ariaLabel: label, placeholder });
  }

  function showComments() {
    const { written } = comments;
    fill(
      chips,
      written.map((comment) => commentChip(comments, comment)),
    );
    sendButton.textContent = written.length ? `Send ${formatCount(written.length, "comment")}` : "Send";
    sendButton.classList.toggle("primary", written.length > 0);
  }

  feed.addEventListener("result", update);
  comments.addEventListener("change", showComments);
  comments.addEventListener("send", () => sendButton.click());
  update();
  showComments();
  return Object.assign(element, { focus: () => input.focus() });
}
