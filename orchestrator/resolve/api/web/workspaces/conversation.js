// What was asked of the agent here, and what came of it?
import { get, post, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { ago, count, money } from "../lib/format.js";
import { markdown } from "../lib/rich.js";
import { button, empty, toast } from "../lib/ui.js";
import { isUnderWay } from "../runs/standing.js";
import { composer } from "./composer.js";
import { isByHand, standing } from "./words.js";

export function conversation(page) {
  const [turns, bar, drawn] = [h("div.turns"), h("div.row.end"), new Map()];
  const box = composer(page, send);
  let chosen;
  const session = () => page.workspace.sessions.find((each) => each.id === chosen) ?? page.workspace.sessions[0];

  async function send(text) {
    const { last_run: run, settings } = page.workspace;
    if (isUnderWay(run) && !isByHand(run)) {
      await post(url`/v1/runs/${run.run_id}/messages`, { text });
      return toast("The agent will read that before its next step.");
    }
    await post(session() ? url`/v1/sessions/${session().id}/messages` : `${page.path}/messages`, { task: text, ask: settings.ask ?? "medium" });
    await page.look();
    toEnd();
  }
  async function begin() {
    chosen = (await post(`${page.path}/sessions`, {})).id;
    await page.look();
  }
  async function refresh() {
    const { sessions, last_run: run } = page.workspace;
    const opened = session() ? await get(url`/v1/sessions/${session().id}`, {}, page.signal) : { turns: [] };
    const shown = await Promise.all(opened.turns.filter((each) => !each.is_void).map(({ result }) => {
      const key = JSON.stringify({ ...result, seconds: 0 });
      if (drawn.get(result.run_id)?.key !== key) drawn.set(result.run_id, { key, element: turn(result, page, box) });
      return drawn.get(result.run_id).element;
    }));
    const wasAtEnd = !turns.firstChild || innerHeight + scrollY >= document.body.scrollHeight - 40;
    // Those that stay are not touched, so that selected text stays selected.
    if (!shown.length) fill(turns, opening(page.workspace, send));
    else shown.forEach((each, index) => turns.children[index] === each || (turns.children[index] ? turns.children[index].replaceWith(each) : turns.append(each)));
    while (shown.length && turns.children.length > shown.length) turns.lastChild.remove();
    const onchange = (event) => ((chosen = event.target.value), void refresh());
    const others = sessions.length > 1 && h("select", { "aria-label": "Conversation", onchange }, sessions.map((each) => h("option", { value: each.id, selected: each === session() }, (each.name || each.title || "New conversation").slice(0, 40))));
    if (!bar.contains(document.activeElement) || !others || !bar.querySelector("select") || bar.querySelector("select").value !== session().id) fill(bar, others, shown.length > 0 && button("New conversation", begin, { kind: "quiet" }));
    box.adapt(isUnderWay(run) ? (isByHand(run) ? "terminal" : "steer") : "send");
    if (wasAtEnd && shown.length) toEnd();
  }
  const element = h("div.conversation", bar, turns, box);
  const toEnd = () => void (element.hidden || scrollTo(0, document.body.scrollHeight));
  return { element, refresh, show: (wanted) => void (wanted?.mention && box.insert(`@${wanted.mention} `)) };
}

function opening({ issue }, send) {
  if (!issue) return empty("Say what to do", "Each message is a run with its own verdict, and starts from the work before it.");
  return h("div.card.stack", h("h3", "The issue"), h("p.prose", issue.text), h("div", button("Start on it", () => send(issue.text), { kind: "primary" })));
}

async function turn(result, page, box) {
  const { run_id: id, task, summary, reasons, error, files, usage, status, started } = result;
  const reply = summary ? await markdown(summary, page.signal).catch(() => h("p.prose", summary)) : null;
  const asked = h("div.asked.prose", task);
  const file = ({ path }) => h("a.mono", { href: url`#/workspaces/${page.workspace.name}?file=${path}`, onclick: (event) => (event.preventDefault(), void page.open("files", { file: path })) }, path);
  const edited = files.length > 0 && h("details.more", { open: files.length <= 3 }, h("summary", `${count(files.length, "file")} changed`), h("div.row.edited", files.map(file)));
  const facts = [started && ago(started), money(usage.cost_usd)].filter(Boolean).join(" · ");
  if (isByHand(result)) return h("article.turn", h("div.card.stack.answer", h("div.row", standing(result), h("span.grow", "By hand, in a terminal"), h("small.muted", facts)), edited));
  const stop = isUnderWay(result) && button("Stop", () => post(url`/v1/runs/${id}/cancel`).then(page.look), { kind: "quiet" });
  const link = h("a", { href: url`#/runs/${id}` }, status === "waiting" ? "Review what waits" : isUnderWay(result) ? "Follow the run" : "Evidence");
  const doubt = error ?? (["pass", "answered"].includes(result.verdict) ? null : reasons[0]);
  return h("article.turn",
    h("div.mine", asked, h("div.row.end", tools(task, asked, box))),
    h("div.card.stack.answer", h("div.row", standing(result), link, h("small.muted.grow.clip", facts), stop, reply && tools(summary, reply, box)), reply, doubt && h("p.muted.prose", doubt), edited));
}

/** They act on what is selected in `element`, or else on all of `text`. */
function tools(text, element, box) {
  const taken = () => (element.contains(getSelection().anchorNode) && String(getSelection())) || text;
  const copy = () => Promise.resolve().then(() => navigator.clipboard.writeText(taken())).then(() => toast("Copied."), () => toast("The browser does not let this page copy. Select the text instead.", "bad"));
  const quote = () => box.insert(`${taken().trim().replace(/^/gm, "> ")}\n\n`, true);
  const keeping = { kind: "quiet", onmousedown: (event) => event.preventDefault() };
  return h("span.turn-tools", button("Copy", copy, keeping), button("Quote", quote, keeping));
}
