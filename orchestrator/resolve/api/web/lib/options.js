// Gives the forms each option's help, bounds and choices, from the server's table.
import { capitalize } from "./format.js";
import { tables } from "./tables.js";
import { field, withInlineCode } from "./ui.js";

export const defaultOf = (key) => tables.options[key].default;
export const descriptionOf = (key) => tables.options[key].description;

/** Returns a field whose hint is the option's description, and then the page's own `remark`. */
export function optionField(key, label, control, remark) {
  const hint = [descriptionOf(key), remark].filter(Boolean).join(" ");
  return field(label, control, withInlineCode(hint));
}

/** Returns the properties of an `input` for an option that is a number. */
export function numberProperties(key) {
  const { minimum, maximum, is_integer: isInteger } = tables.options[key];
  return { type: "number", min: minimum, max: maximum, step: isInteger ? 1 : "any" };
}

/** Returns `{value: label}` for the option `ask`, from the strictest to the loosest. */
export function askLabels() {
  const labelOf = (level) => (level === "never" ? "Never" : `${capitalize(level)} risk`);
  return Object.fromEntries(tables.options.ask.choices.toReversed().map((level) => [level, labelOf(level)]));
}
