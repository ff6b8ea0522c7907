// Finds files by part of their path, and suggests them after an `@`.
import { fill, h, loadStylesheet } from "./dom.js";

await loadStylesheet(import.meta.resolve("../css/mentions.css"));

const MAX_SUGGESTIONS = 8;

function hasLettersInOrder(text, letters) {
  let position = 0;
  for (const letter of letters) {
    position = text.indexOf(letter, position) + 1;
    if (position === 0) return false;
  }
  return true;
}

/** Returns how well a path matches, where 0 is best, or null if it does not. */
function rankPath(path, query) {
  const name = path.split("/").at(-1);
  if (name.startsWith(query)) return 0;
  if (name.includes(query)) return 1;
  if (path.includes(query)) return 2;
  return hasLettersInOrder(path, query) ? 3 : null;
}

/** Returns the paths that match, the best first. Case does not matter. */
export function searchPaths(paths, query) {
  return paths
    .map((path) => ({ path, rank: rankPath(path.toLowerCase(), query.toLowerCase()) }))
    .filter(({ rank }) => rank !== null)
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .map(({ path }) => path);
}

/**
 * Returns the list of suggestions for a textarea. A key that the list handles goes no further.
 *
 * `onChoose(path)` returns the text to insert. `fetchPaths()` returns a promise of `{paths}`. That is costly, so its
 * answer is kept until the textarea loses the focus or the list's `reset()` is called.
 */
export function mentionList(textarea, fetchPaths, onChoose) {
  const element = h("div.mentions", {
    role: "listbox",
    "aria-label": "Files",
    onmousedown: (event) => event.preventDefault(),
  });
  const typedMention = () => textarea.value.slice(0, textarea.selectionStart).match(/(?<=^|\s)@(\S*)$/);
  let suggestions = [];
  let selected = 0;
  let listing = null;

  function option(path, index) {
    const properties = { role: "option", ariaSelected: String(index === selected), onclick: () => choose(path) };
    return h("div.mono.clip", properties, path);
  }

  function suggest(paths, index = 0) {
    suggestions = paths;
    selected = index;
    fill(element, paths.map(option));
  }

  function moveSelection(step) {
    suggest(suggestions, (selected + step + suggestions.length) % suggestions.length);
  }

  function choose(path) {
    const text = `${onChoose(path)} `;
    const cursor = textarea.selectionStart;
    textarea.setRangeText(text, typedMention()?.index ?? cursor, cursor, "end");
    textarea.dispatchEvent(new Event("input"));
  }

  function reset() {
    listing = null;
    suggest([]);
  }

  async function onInput() {
    if (!typedMention()) return suggest([]);
    listing ??= fetchPaths();
    const { paths } = await listing;
    // The text may have changed, or the list been reset, while the paths were fetched.
    const mention = listing && typedMention();
    suggest(mention ? searchPaths(paths, mention[1]).slice(0, MAX_SUGGESTIONS) : []);
  }

  const keyActions = {
    ArrowDown: () => moveSelection(1),
    ArrowUp: () => moveSelection(-1),
    Enter: () => choose(suggestions[selected]),
    Tab: () => choose(suggestions[selected]),
    Escape: () => suggest([]),
  };

  function onKeyDown(event) {
    const action = keyActions[event.key];
    if (!suggestions.length || !action || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }

  textarea.addEventListener("input", onInput);
  textarea.addEventListener("keydown", onKeyDown, { capture: true });
  textarea.addEventListener("blur", reset);
  return Object.assign(element, { reset });
}
