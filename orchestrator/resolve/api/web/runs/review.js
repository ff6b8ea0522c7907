// Annotates a run's diff: with the findings, the lines that the tests ran, and the person's comments.
import { h } from "../lib/dom.js";
import { commentBox, placeOf } from "./comments.js";
import { coverageOf } from "./coverage.js";
import { findingView } from "./findings.js";

const ARROW_STEPS = { ArrowDown: 1, ArrowUp: -1 };

function placeOfLine(path, { kind, old, new: current, spans }) {
  const isRemoved = kind === "removed";
  return { path, line: isRemoved ? old : current, isRemoved, code: spans.map(([, text]) => text).join("") };
}

/** Returns the line that a comment is about. Since it was written, the agent may have moved the line, or changed it. */
function findCommentedLine(lines, comment) {
  const distance = (line) => Math.abs(placeOfLine(comment.path, line).line - comment.line);
  const same = lines.filter((line) => {
    const { code, isRemoved } = placeOfLine(comment.path, line);
    return line.kind !== "hunk" && code === comment.code && isRemoved === comment.isRemoved;
  });
  return same.sort((one, other) => distance(one) - distance(other))[0];
}

/** Moves the keyboard to the next (1) or the previous (-1) visible element that matches the selector. */
export function moveFocus(container, selector, step) {
  const targets = [...container.querySelectorAll(selector)].filter((each) => each.closest("details").open);
  const current = document.activeElement;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  if (step < 0) targets.reverse();
  const isInside = container.contains(current);
  targets.find((each) => !isInside || current.compareDocumentPosition(each) & side)?.focus();
}

/** Returns the button that comments on a line. Tab stops at one in each file, and the arrow keys reach the others. */
function commentButton(place, isTabStop, onclick) {
  function onkeydown(event) {
    if (!ARROW_STEPS[event.key]) return;
    event.preventDefault();
    moveFocus(event.target.closest(".diff"), ".add-comment", ARROW_STEPS[event.key]);
  }
  const label = `Comment on ${placeOf(place)}`;
  return h("button.add-comment", { tabIndex: isTabStop ? 0 : -1, "aria-label": label, onclick, onkeydown });
}

/**
 * Returns the annotations of one file, for `renderDiff`. `path` is the file's path in the run's result. `comments` is
 * null if the person cannot send the run a message.
 */
export function annotateFile(feed, comments, path, lines) {
  const run = feed.result;
  // Until a run is done, its last verdict may be about other lines than those of the diff.
  const isJudged = run.status === "done" && Boolean(run.verdict);
  const findings = isJudged ? run.findings.filter((finding) => finding.path === path) : [];
  const isTest = run.changed_judges.includes(path);
  const coverage = coverageOf(isJudged && !isTest ? run.functions.filter((each) => each.path === path) : null, lines);
  const firstChange = lines.find((line) => line.kind === "added" || line.kind === "removed");
  const lineOfFinding = (finding) => lines.find((line) => finding.line && line.new === finding.line);
  const findingsByLine = Map.groupBy(findings, lineOfFinding);
  const anchors = new Map();
  for (const comment of comments?.all.filter((each) => each.path === path) ?? []) {
    anchors.set(comment, findCommentedLine(lines, comment));
    if (anchors.get(comment)) Object.assign(comment, placeOfLine(path, anchors.get(comment)));
  }

  /** Returns the notes that go beneath a line. With no line, it returns those whose line the diff does not show. */
  function notesOn(line, onLeave) {
    const findingNotes = (findingsByLine.get(line) ?? []).map((finding) => {
      const note = findingView(finding, run, feed, { showsPlace: !line && Boolean(finding.line) });
      note.classList.add("line-note");
      return Object.assign(note, { tabIndex: -1, finding });
    });
    const own = [...anchors.keys()].filter((each) => anchors.get(each) === line && comments.all.includes(each));
    return [...findingNotes, ...own.map((comment) => commentBox(comments, comment, onLeave))];
  }

  function decorateLine(line, element) {
    const onLeave = () => element.querySelector(".add-comment")?.focus();

    function addComment() {
      const boxSelector = ".comment textarea";
      if (!notes.querySelector(boxSelector)) {
        const comment = comments.add(placeOfLine(path, line));
        anchors.set(comment, line);
        notes.append(commentBox(comments, comment, onLeave));
        element.after(notes);
      }
      notes.querySelector(boxSelector).focus();
    }

    const notes = h("div", notesOn(line, onLeave));
    element.lastChild.before(coverage.mark(line));
    if (line.kind !== "hunk" && comments) {
      element.append(commentButton(placeOfLine(path, line), line === firstChange, addComment));
    }
    return [element, notes.hasChildNodes() && notes];
  }

  return {
    summary: coverage.summary,
    top: () => [coverage.note(), notesOn(undefined, () => document.activeElement.blur())],
    decorateLine,
    isOpen: findings.length + anchors.size > 0,
  };
}
