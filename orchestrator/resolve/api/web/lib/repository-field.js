// Lets the user choose one of the server's repositories, or type a folder or a git URL that is not listed.
import { h } from "./dom.js";
import { server } from "./server.js";

const OTHER = "";
const isPattern = (address) => /[*?[{]/.test(address);

/** A narrow box cuts off the end of a long path, which is the part that tells most. */
const labelOf = (name) => (name.startsWith("/") ? `${name.split("/").at(-1)} (${name})` : name);

/** Returns a field whose `value` is a request's `repo`. It starts at `initial` if that is listed. */
export function repositoryField(initial) {
  const patterns = server.git_urls.filter(isPattern);
  const urls = server.git_urls.filter((address) => !isPattern(address));
  const names = [...server.repositories.map(({ name }) => name), ...urls];
  const choice = h(
    "select",
    { "aria-label": "Repository", onchange: update },
    names.map((name) => h("option", { value: name, selected: name === initial }, labelOf(name))),
    h("option", { value: OTHER }, patterns.length ? "A git URL or another folder…" : "Another folder…"),
  );
  const typed = h("input", {
    required: true,
    spellcheck: false,
    "aria-label": patterns.length ? "Git URL or folder" : "Folder",
  });
  const hint = h("small.muted", patterns.length > 0 && `A URL must match ${patterns.join(" or ")}`);

  function update() {
    const isListed = choice.value !== OTHER;
    typed.hidden = isListed;
    typed.disabled = isListed;
    hint.hidden = isListed;
  }

  update();
  // Disabling a fieldset takes its controls out of the form's validation.
  const element = h("fieldset.field", h("span", "Repository"), choice, typed, hint);
  return Object.defineProperty(element, "value", { get: () => choice.value || typed.value.trim() });
}
