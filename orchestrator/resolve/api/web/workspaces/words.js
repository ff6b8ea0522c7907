import { h } from "../lib/dom.js";
import { badge } from "../lib/ui.js";
import { isUnderWay, statusBadge } from "../runs/standing.js";

export const isByHand = (run) => run.task.startsWith("(No message:") && !run.usage.model_calls;
export const bases = ({ repositories }) => repositories.map((each) => `${each.name} on ${each.base}`).join(", ");
export const standing = (run) => (isByHand(run) && isUnderWay(run) ? badge("terminal open", "busy") : statusBadge(run));

/** It is labelled, since a verdict is about one run and not about all the work. */
export const lastRun = (run) => run && h("span.row", !isUnderWay(run) && h("small.muted", "Last run"), standing(run));
