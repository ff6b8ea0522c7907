// What is in the workspace's files now?
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { matching } from "../lib/mentions.js";
import { remember } from "../lib/router.js";
import { button, empty } from "../lib/ui.js";
import { viewer } from "../lib/viewer.js";

const MOST_FOUND = 200;

export function files(page) {
  const search = h("input", { type: "search", placeholder: "Find a file", "aria-label": "Find a file", oninput: draw, onkeydown: (event) => void (event.key === "Enter" && tree.querySelector("button")?.click()) });
  const tree = h("nav.tree", { "aria-label": "Files" });
  const shown = h("div.shown", empty("Choose a file"));
  const unfolded = new Set();
  let [paths, changed, wanted, text] = [[], new Set(), {}];

  const leaf = (path, label) => h("button.clip", { type: "button", title: path, "data-path": path, class: changed.has(path) && "changed", onclick: () => void open({ file: path }) }, label);
  function level(prefix, own) {
    const groups = [...Map.groupBy(own, (path) => path.slice(prefix.length).match(/^[^/]*\/?/)[0])];
    const [folders, leaves] = [true, false].map((isFolder) => groups.filter(([name]) => name.endsWith("/") === isFolder));
    return [folders.map(([name, within]) => folder(prefix + name, name, within)), leaves.map(([name, [path]]) => leaf(path, name))];
  }
  function folder(prefix, name, within) {
    const inside = h("div", unfolded.has(prefix) && level(prefix, within));
    function ontoggle() {
      element.open ? unfolded.add(prefix) : unfolded.delete(prefix);
      if (element.open && !inside.firstChild) fill(inside, level(prefix, within)), markCurrent();
    }
    const element = h("details", { open: unfolded.has(prefix), ontoggle }, h("summary.clip", { class: within.some((path) => changed.has(path)) && "changed" }, name.slice(0, -1)), inside);
    return element;
  }
  function markCurrent() {
    for (const each of tree.querySelectorAll("[data-path]")) each.ariaCurrent = each.dataset.path === wanted.file ? "true" : null;
  }
  function draw() {
    const found = search.value && matching(paths, search.value).slice(0, MOST_FOUND).map((path) => leaf(path, path));
    fill(tree, !found ? level("", paths) : found.length ? found : h("p.muted", "None matches."));
    markCurrent();
  }
  const keep = () => remember({ tab: "files", file: wanted.file, lines: wanted.lines, heading: wanted.heading });

  async function open(place) {
    [wanted, text] = [place];
    const folders = [...place.file.matchAll(/\//g)].map(({ index }) => place.file.slice(0, index + 1)).filter((each) => !unfolded.has(each));
    folders.forEach((each) => unfolded.add(each));
    folders.length ? draw() : markCurrent();
    keep();
    await view();
  }
  async function view() {
    const own = wanted;
    const file = await get(`${page.path}/file`, { path: own.file }, page.signal).catch((error) => ({ text: null, why_not: error.message }));
    if (file.text !== null && file.text === text) return;
    const [start, end] = own.lines?.match(/\d+/g)?.map(Number) ?? [];
    const onmark = ({ start, end }) => ((own.lines = start === end ? `${start}` : `${start}-${end}`), keep());
    const tools = button("Mention", () => page.open("conversation", { mention: own.lines ? `${own.file}:${own.lines}` : own.file }), { kind: "quiet", title: "Name it in a message" });
    const onopen = ({ path, heading }) => open({ file: path, heading });
    const element = file.text === null ? empty(own.file, file.why_not) : await viewer({ ...file, start, end, heading: own.heading, onopen, onmark, tools }, page.signal);
    if (own !== wanted) return;
    text = file.text;
    fill(shown, element);
    element.reveal?.();
  }
  async function refresh() {
    const answer = await get(`${page.path}/tree`, {}, page.signal);
    if (String([answer.paths, answer.changed]) !== String([paths, [...changed]])) ([paths, changed] = [answer.paths, new Set(answer.changed)]), draw();
    if (wanted.file) await view();
  }
  function show(place) {
    const first = !wanted.file && paths.find((path) => /^readme(\.\w+)?$/i.test(path));
    return place?.file ? open({ ...place }) : first ? open({ file: first }) : keep();
  }
  return { element: h("div.files", h("div.stack", search, tree), shown), refresh, show };
}
