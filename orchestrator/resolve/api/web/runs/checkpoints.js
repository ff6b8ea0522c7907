// Lists the checkpoints that a run can be rolled back to.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatRelativeTime } from "../lib/format.js";
import { mayChange } from "../lib/server.js";
import { badge, button, emptyState, showToast } from "../lib/ui.js";

const EXPLANATION =
  "A rollback returns the run's files and conversation to a checkpoint. Your own files stay as they are.";
const CLEANED = "The files of these checkpoints have been cleaned up, so the run cannot be rolled back.";

export async function checkpointsView(feed) {
  const { checkpoints, is_cleaned: isCleaned } = await get(`${feed.path}/checkpoints`, {}, feed.signal);
  if (!checkpoints.length) return emptyState("No checkpoints yet");
  const mayRollBack = mayChange(feed.result) && !isCleaned;
  const newest = checkpoints.findLast((checkpoint) => checkpoint.is_current);

  async function rollBack(checkpoint, confirmation) {
    await feed.post("rollback", { checkpoint });
    showToast(confirmation);
  }

  function checkpointRow({ number, label, time, is_current: isCurrent }) {
    const verb = isCurrent ? "Roll back" : "Restore";
    const action = () => rollBack(number, `Back at checkpoint ${number}.`);
    return h(
      "div.point",
      { class: !isCurrent && "undone" },
      h("span.number", number),
      h("div.grow", h("p.clip", label), h("small.muted", formatRelativeTime(time), !isCurrent && " · rolled back")),
      number === newest.number
        ? badge("current")
        : mayRollBack && button(verb, action, { "aria-label": `${verb} to ${number}` }),
    );
  }

  const canUndo = mayRollBack && feed.events.some((event) => event.type === "rolled_back");
  const undo = () => rollBack("undo", "The rollback is undone.");
  return h(
    "div.stack",
    h(
      "div.row",
      h("p.muted.grow", isCleaned ? CLEANED : EXPLANATION),
      canUndo && button("Undo rollback", undo, { kind: "quiet" }),
    ),
    h("div.card.points", checkpoints.toReversed().map(checkpointRow)),
  );
}
