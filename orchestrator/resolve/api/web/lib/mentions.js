// Finding a file by part of its path, and offering files after an `@`.
import { fill, h, stylesheet } from "./dom.js";

await stylesheet(import.meta.resolve("../css/mentions.css"));

const MOST_OFFERED = 8;

/** First those whose name begins so, or holds it; then those whose path holds it, or its letters in order. */
export function matching(paths, typed) {
  const sought = typed.toLowerCase();
  const holdsLetters = (path, from = 0) => [...sought].every((letter) => (from = path.indexOf(letter, from) + 1));
  const rank = (path, name = path.split("/").at(-1)) => [name.startsWith(sought), name.includes(sought), path.includes(sought), holdsLetters(path)].indexOf(true);
  const ranked = paths.map((path) => [rank(path.toLowerCase()), path]).filter(([at]) => at >= 0);
  return ranked.sort((one, other) => one[0] - other[0] || one[1].length - other[1].length).map(([, path]) => path);
}

/**
 * The list of offers for a textarea. A key that it takes goes no further. `take(path)` gives the text for a choice.
 * `list()` gives a promise of `{paths}`. That is costly, so it is asked once until the box is left or `forget()` is called.
 */
export function mentions(box, list, take) {
  const element = h("div.mentions", { role: "listbox", "aria-label": "Files", onmousedown: (event) => event.preventDefault() });
  const typed = () => box.value.slice(0, box.selectionStart).match(/(?<=^|\s)@(\S*)$/);
  let [offered, at, listing] = [[], 0];

  function offer(paths, index = 0) {
    [offered, at] = [paths, index];
    fill(element, paths.map((path, own) => h("div.mono.clip", { role: "option", ariaSelected: String(own === at), onclick: () => choose(path) }, path)));
  }
  function choose(path) {
    box.setRangeText(`${take(path)} `, typed()?.index ?? box.selectionStart, box.selectionStart, "end");
    box.dispatchEvent(new Event("input"));
  }
  function forget() {
    listing = undefined;
    offer([]);
  }
  async function oninput() {
    if (!typed()) return offer([]);
    const { paths } = await (listing ??= list());
    offer(listing && typed() ? matching(paths, typed()[1]).slice(0, MOST_OFFERED) : []);
  }
  function onkeydown(event) {
    const step = (by) => () => offer(offered, (at + by + offered.length) % offered.length);
    const act = { ArrowDown: step(1), ArrowUp: step(-1), Enter: () => choose(offered[at]), Tab: () => choose(offered[at]), Escape: () => offer([]) }[event.key];
    if (!offered.length || !act || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    act();
  }

  box.addEventListener("input", oninput);
  box.addEventListener("keydown", onkeydown, { capture: true });
  box.addEventListener("blur", forget);
  return Object.assign(element, { forget });
}
