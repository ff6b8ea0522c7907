// Gives the forms each option's help, bounds and choices, from the server's table and within its ceilings.
import { capitalize } from "./format.js";
import { server } from "./server.js";
import { tables } from "./tables.js";
import { field, withInlineCode } from "./ui.js";

export const defaultOf = (key) => tables.options[key].default;

/** Returns the server's value of an option if the person may not loosen it, and otherwise undefined. */
export const ceilingOf = (key) => server.limits.ceilings[key];
export const descriptionOf = (key) => tables.options[key].description;

/** Returns a field whose hint is the option's description, and then the page's own `remark`. */
export function optionField(key, label, control, remark) {
  const hint = [descriptionOf(key), remark].filter(Boolean).join(" ");
  return field(label, control, withInlineCode(hint));
}

/** Returns the properties of an `input` for an option that is a number. */
export function numberProperties(key) {
  const { minimum, maximum, is_integer: isInteger } = tables.options[key];
  return { type: "number", min: minimum, max: ceilingOf(key) ?? maximum, step: isInteger ? 1 : "any" };
}

/** Returns `{value: label}` for the option `ask`, from the strictest to the loosest that the person may choose. */
export function askLabels() {
  const labelOf = (level) => (level === "never" ? "Never" : `${capitalize(level)} risk`);
  const { choices } = tables.options.ask;
  const allowed = choices.slice(choices.indexOf(ceilingOf("ask") ?? choices[0]));
  return Object.fromEntries(allowed.toReversed().map((level) => [level, labelOf(level)]));
}
