"""Builds the message of every commit that resolve makes in a user's repository."""

import re

from resolve.core.escaping import for_log, without_directives

MAX_SUBJECT_LENGTH = 72
_DEFAULT_SUBJECT = "Apply a change made with resolve"
# A forge reads a commit message as plain text, so only a gap stops a mention or a reference to an issue.
_REFERENCE_PREFIX = re.compile(
    r"(?<![a-z0-9])@(?=\w)|#(?=\w)|!(?=\d)|(?<![a-z0-9])g[hl]-(?=\d)"
    r"|/(?:issues|pulls?|merge_requests|work_items|discussions)/(?=\d)",
    re.IGNORECASE,
)
# Git and forges give these lines a meaning: a comment, the start of a patch or a mail, a quick action, a fix-up.
_COMMAND_LINE = re.compile(r"\s*(?:[#/]|---|diff -|From [0-9a-f]{40}|(?:fixup|squash|amend)!)")
_TRAILER_LINE = re.compile(r"\s*(?:[\w-]+\s*:|BREAKING CHANGE|\(cherry picked from)")


def run_trailer(run_id: str) -> str:
    return f"Resolve-Run: {run_id}"


def commit_message(title: str, body: str, run_id: str | None) -> str:
    """Returns a message in which neither `title` nor `body` can steer git, a terminal, a CI system or a forge.

    The subject is the first line of `title`. The only trailer is `Resolve-Run`, and there is none without a `run_id`.
    """
    lines = _neutralize("\n".join(line.rstrip() for line in body.splitlines())).strip("\n").split("\n")
    quoted = [f"> {line}" if _COMMAND_LINE.match(line) or _TRAILER_LINE.match(line) else line for line in lines]
    paragraphs = [commit_subject(title), "\n".join(quoted), run_trailer(run_id) if run_id else ""]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def commit_subject(title: str) -> str:
    first_line = next(iter(title.strip().splitlines()), _DEFAULT_SUBJECT)
    subject = _neutralize(" ".join(first_line.split()))
    if _COMMAND_LINE.match(subject):
        subject = f"> {subject}"
    if len(subject) <= MAX_SUBJECT_LENGTH:
        return subject
    room = MAX_SUBJECT_LENGTH - len("...")
    last_gap = subject.rfind(" ", room // 2, room + 1)
    return subject[: last_gap if last_gap > 0 else room] + "..."


def _neutralize(text: str) -> str:
    return without_directives(_REFERENCE_PREFIX.sub(r"\g<0> ", for_log(text)))
