// What a person can do to a run as a whole.
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button, dialog, toast } from "../lib/ui.js";
import { isUnderWay } from "./standing.js";

function applying(feed, run) {
  const [route, verb] = run.applied ? ["undo", "Undo"] : ["apply", "Apply"];
  const isDoubtful = !run.applied && run.verdict !== "pass";
  const body = [
    h("p", `This changes ${count(run.files.length, "file")} in `, h("code", run.repo), ". If any conflicts, none is changed."),
    isDoubtful && h("p.notice.warn", `Its verdict is ${run.verdict}, not pass.`),
  ];
  async function action() {
    const { warning } = await feed.act(route);
    const done = run.applied ? "The patch is taken off." : "The patch is applied.";
    if (warning) toast(`${done} ${warning}`);
    else toast(done, "good");
  }
  return button(`${verb} patch`, () => dialog(`${verb} the patch?`, body, { confirm: verb, action }), { kind: run.applied || isDoubtful ? null : "primary" });
}

export function actions(feed, run) {
  return [
    run.status === "done" && run.files.length > 0 && !run.session && applying(feed, run),
    run.resumable && !isUnderWay(run) && !run.reviews.length && button("Resume", () => feed.act("resume"), { kind: "primary" }),
    (isUnderWay(run) || run.status === "waiting") && button("Stop", () => feed.act("cancel"), { kind: "danger" }),
  ];
}

export function steering(feed) {
  const onkeydown = (event) => {
    if (event.key === "Escape") words.blur();
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) event.preventDefault(), send.click();
  };
  const words = h("textarea.grow", { rows: 1, onkeydown, placeholder: "Tell it what to do differently", "aria-label": "Steer" });
  const send = button("Send", async () => {
    const text = words.value;
    if (!text.trim()) return;
    await feed.act("messages", { text });
    if (words.value === text) words.value = "";
    toast("It arrives at the run's next step.");
  });
  const element = h("div.row.steering", words, send);
  const update = () => (element.hidden = feed.result.status === "done" && !words.value);
  feed.on("result", update);
  update();
  return element;
}
