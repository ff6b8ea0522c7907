// Builds the request for a message that is sent from a page.
import { askLabels, defaultOf } from "../lib/options.js";

/** Returns the body. Its run asks for approval as a workspace's `settings` say, if the person may choose that. */
export function messageBody(task, settings = {}) {
  return { task, ask: Object.hasOwn(askLabels(), settings.ask) ? settings.ask : defaultOf("ask") };
}
