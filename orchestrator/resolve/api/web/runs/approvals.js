// Shows the requests that wait for a person. The buttons are beneath the diff that they decide.
import { get, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { renderDiff, showInvisible } from "../lib/render.js";
import { hasScope } from "../lib/server.js";
import { button, withInlineCode } from "../lib/ui.js";
import { riskBadge, stepList } from "./status.js";

const QUESTIONS = {
  edit: "Keep this change?",
  command: "Run this?",
  plan: "Follow this plan?",
  continuation: "Continue for more rounds?",
  start: "Start this run?",
};

const NEEDS_APPROVER = "This waits for someone with the scope `approve`.";

function planView({ steps, checks }) {
  const stepsWithFiles = steps.map((step) => ({ goal: [step.goal, " ", h("code.muted", step.files.join(", "))] }));
  return [stepList(stepsWithFiles), checks.map((command) => h("p", "Check: ", h("code", command)))];
}

function decisionControls(feed, request) {
  const isHighRisk = request.risk === "high";
  const comment = h("input.grow", { placeholder: "A comment for the model (optional)", "aria-label": "Comment" });
  const acceptRisk = h("input", { type: "checkbox" });
  const decide = (decision) =>
    feed.post(url`reviews/${request.review}`, { decision, ack: acceptRisk.checked, comment: comment.value });
  const approve = button("Approve", () => decide("approve"), { kind: "primary", disabled: isHighRisk });
  const deny = button("Deny", () => decide("deny"), { kind: "danger" });
  acceptRisk.onchange = () => {
    approve.disabled = !acceptRisk.checked;
  };
  return h(
    "div.row.end",
    comment,
    isHighRisk && h("label.row", acceptRisk, "I accept the risk"),
    h("div.row", deny, approve),
  );
}

async function approvalCard(feed, request) {
  const reasons = request.reasons.map((reason) => h("li", withInlineCode(reason)));
  return h(
    "section.card.stack.approval",
    h("div.row", h("h2", QUESTIONS[request.about]), riskBadge(request.risk)),
    reasons.length > 0 && h("ul", reasons),
    request.command && h("pre", showInvisible(request.command)),
    request.plan && planView(request.plan),
    request.diff ? await renderDiff(request.diff, feed.signal) : null,
    hasScope("approve") ? decisionControls(feed, request) : h("p.muted", withInlineCode(NEEDS_APPROVER)),
  );
}

export async function approvalCards(feed) {
  if (!feed.result.reviews.length) return [];
  const { reviews } = await get(`${feed.path}/reviews`, {}, feed.signal);
  return Promise.all(reviews.map((request) => approvalCard(feed, request)));
}
