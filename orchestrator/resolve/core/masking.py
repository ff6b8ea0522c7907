"""Replaces secret values with masks in text and records, and puts them back where a file is edited."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin
from urllib.parse import quote

from resolve.core.errors import ResolveError
from resolve.core.events import CheckRun
from resolve.core.gate_result import CheckResult
from resolve.core.messages import Picture, ProviderState
from resolve.core.record import Record
from resolve.core.role_table import ROLES

MASK_LABEL = "masked-secret:"
MASK = re.compile(rf"\[{MASK_LABEL}[\w./:#-]+\]", re.ASCII)

# The start or end of a value is masked anywhere if it is this long; a shorter one could be a vendor's public prefix.
_MIN_FRAGMENT = 16
# Beside a cut, a much shorter one is masked too.
_MIN_FRAGMENT_AT_CUT = 4
_MAX_CUT_LENGTH = 70
# How resolve, ripgrep and pytest mark a cut.
_CUT = re.compile(r"\s?\[\.\.\. [^\]\n]{1,60}\]\n?|…|(?<=[\w-])\.\.\.(?=[\w-])")
# These fields name things that the program looks up again, so a mask in them would break the run.
_IDENTIFIER_FIELDS = frozenset(
    {"id", "run_id", "call_id", "role", "conversation", "job", "review", "ending", "session", "workspace"}
    | {"base", "before", "after", "checkpoint", "commit", "holdout", "image", "built", "project", "model"}
    | {"repo", "prefix", "path", "old_path", "patch", "branch", "rewrote", "test_files", "runners", "conflicts"}
    | {"exclude", "core", "rules", "dockerfile", "verify_against", "base_name", "forge_url", "threads", "seen_comments"}
    | {"fallback_model", *(role.model_key for role in ROLES.values())}
)
_PLACEHOLDER_WORDS = frozenset(
    {"a", "my", "your", "the", "some", "here", "goes", "to", "be", "me", "this", "no", "not", "none", "null", "empty"}
    | {"api", "sk", "key", "secret", "token", "pass", "passwd", "password", "user", "username", "admin", "root"}
    | {"change", "changeme", "changeit", "replace", "set", "insert", "needed", "required", "used", "new", "current"}
    | {"dummy", "fake", "example", "sample", "placeholder", "test", "testing", "dev", "local", "default", "todo"}
    | {"true", "false", "yes", "on", "off", "ollama", "lm", "studio", "postgres", "mysql", "redis", "guest"}
)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Secret:
    """A value to hide. Its mask shows `name`, which says where the value is kept.

    With `preceded_by`, it is masked only right after that text. That is for a value that could be an ordinary word.
    """

    name: str
    value: str
    preceded_by: str = ""


class _Span(NamedTuple):
    start: int
    end: int
    mask: str


def is_placeholder(value: str) -> bool:
    """Tells whether a value only stands in for a secret, as `x`, `ollama` and `your-api-key` do."""
    words = re.split(r"[-_. ]+", value.lower())
    return len(value) < 4 or all(word in _PLACEHOLDER_WORDS or not word.strip("x*") for word in words)


def is_distinctive(value: str) -> bool:
    """Tells whether a value is too unusual to occur by chance, so that it can be masked wherever it appears."""
    is_one_word = value.isdigit() or (value.isalpha() and (value[1:].islower() or value.isupper()))
    return len(value) >= (14 if is_one_word else 8) and not is_placeholder(value)


def looks_random(value: str) -> bool:
    """Tells whether a value is long, and mixes letters and digits as a generated one does."""
    is_mixed = re.search(r"\d[A-Za-z]+\d", value)
    return bool(is_mixed and len(value) >= 20 and " " not in value and len(set(value)) > 9)


class Masker:
    """Masks a set of secrets. The same secrets, added in the same order, get the same masks in every process."""

    def __init__(self, secrets: Iterable[Secret] = ()) -> None:
        self._secrets: frozenset[Secret] = frozenset()
        self._names: dict[str, str] = {}
        self._uses = Counter[str]()
        self.add(secrets)

    def add(self, secrets: Iterable[Secret]) -> None:
        """Adds the secrets, each also as JSON and URLs would spell it."""
        added = []
        for secret in secrets:
            spellings = (secret.value, json.dumps(secret.value)[1:-1], quote(secret.value, safe="", errors="replace"))
            added += [Secret(self._name_for(value, secret.name), value, secret.preceded_by) for value in spellings]
        self._secrets = self._secrets.union(added)  # A new set, because other threads may be masking.

    def exempt_path_names(self, paths: Iterable[str]) -> None:
        """Masks a value that is also part of a path, as a project's own name may be, only where it is set."""
        names = "\n".join(paths)
        self._secrets = frozenset(
            secret
            for secret in self._secrets
            if secret.preceded_by or looks_random(secret.value) or secret.value not in names
        )

    def text(self, text: str) -> str:
        """Masks each secret in the text, and what a cut has left of one."""
        return _with_masks(text, self._spans(text), 0, len(text))

    def piece(self, before: str, text: str, is_last: bool) -> tuple[str, str]:
        """Masks the next piece of a stream, which follows the text `before`.

        Returns the masked text, and the end that was held back because it may turn out to be part of a secret. That end
        must begin the next piece.
        """
        whole = before + text
        spans = self._spans(whole)
        end = len(whole) if is_last else _undecided_from(whole, self._secrets)
        end = max(next((span.start for span in spans if span.start < end < span.end), end), len(before))
        return _with_masks(whole, spans, len(before), end), whole[end:]

    def masked(self, value: Value) -> Value:
        """Masks all the text in a record or a collection. It returns the same object if that holds no secret."""
        if not self._secrets or not self._spans("\n".join(_strings_in(value))):
            return value
        result: Any
        if isinstance(value, str):
            result = self.text(value)
        elif isinstance(value, ProviderState):
            result = None  # The provider has signed it, and would refuse a changed one.
        elif isinstance(value, Record):
            fields = _text_fields(type(value))
            result = value.model_copy(update={name: self.masked(getattr(value, name)) for name in fields})
        elif isinstance(value, dict):
            result = {self.masked(key): self.masked(item) for key, item in value.items()}
        else:
            assert isinstance(value, tuple | list)
            result = type(value)(map(self.masked, value))
        return result  # type: ignore[no-any-return]

    def hidden_in(self, text: str) -> dict[str, str]:
        """Maps each mask that `text` would get to what it hides."""
        return {span.mask: text[span.start : span.end] for span in self._spans(text)}

    def unmask_command(self, command: str) -> str:
        """Puts the values back into a command of the run's options. A model's command must never get them."""
        restored = unmask(command, {_mask(name): value for value, name in self._names.items()})
        if unknown := MASK.search(restored):
            cause = f"A command of this run holds {unknown[0]}, whose value this process does not have"
            raise ResolveError(cause, "Set it as it was when the run began, then resume the run.")
        return restored

    def follow_edit(self, edited: str, hidden: Mapping[str, str]) -> None:
        """Keeps masking the values that an edit, written with masks, has put after other text than before."""
        in_context = {_mask(secret.name): secret for secret in self._secrets if secret.preceded_by}
        for line in edited.split("\n"):
            for found in MASK.finditer(line):
                if found[0] not in in_context:
                    continue
                if preceding := unmask(line[: found.start()], hidden).lstrip():
                    self.add([replace(in_context[found[0]], preceded_by=preceding)])

    def _name_for(self, value: str, wanted: str) -> str:
        """Gives each value one name, and no two values the same."""
        if value not in self._names:
            stem = re.sub(r"[^\w./:-]", "_", wanted, flags=re.ASCII)
            self._uses[stem] += 1
            self._names[value] = f"{stem}#{self._uses[stem]}" if self._uses[stem] > 1 else stem
        return self._names[value]

    def _spans(self, text: str) -> list[_Span]:
        """Finds the places to mask, in order. Where two overlap, the later one covers only what is left."""
        found = [span for secret in self._secrets for span in _occurrences(text, secret)]
        if "..." in text or "…" in text:
            found += _fragments_at_cuts(text, self._secrets)
        if not found:
            return []
        in_masks = {position for match in MASK.finditer(text) for position in range(*match.span())}
        spans: list[_Span] = []
        for span in sorted(found, key=lambda span: (span.start, -span.end, span.mask)):
            covered = spans[-1].end if spans else 0
            if span.end <= covered or span.start in in_masks:
                continue
            overlap = covered - span.start
            spans.append(span if overlap <= 0 else _Span(covered, span.end, f"{span.mask[:-1]}:{overlap}]"))
        return spans


def unmask(text: str, hidden: Mapping[str, str]) -> str:
    """Puts back the values of the masks in `hidden`, and leaves any other mask as it is."""
    return MASK.sub(lambda found: hidden.get(found[0], found[0]), text)


def shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Returns the length of their common beginning."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


def _mask(name: str) -> str:
    return f"[{MASK_LABEL}{name}]"


def _with_masks(text: str, spans: Iterable[_Span], start: int, end: int) -> str:
    """Returns `text[start:end]` with masks in place of the spans."""
    pieces, position = [], start
    for span in spans:
        if max(span.start, start) < min(span.end, end):
            pieces += [text[position : span.start], span.mask]
            position = span.end
    return "".join([*pieces, text[position:end]])


def _undecided_from(text: str, secrets: Iterable[Secret]) -> int:
    """Returns the position from which the masks of a text depend on what will follow it."""
    inside = before_cut = len(text)
    last_line = max(text.rfind("\n") + 1, len(text) - _MIN_FRAGMENT - _MAX_CUT_LENGTH)
    for secret in secrets:
        whole = secret.preceded_by + secret.value
        while inside and text[inside - 1 :] in whole:
            inside -= 1
        if (position := text.find(secret.value[:_MIN_FRAGMENT_AT_CUT], last_line)) >= 0:
            before_cut = min(before_cut, position)
    return min(inside, before_cut)


def _occurrences(text: str, secret: Secret) -> Iterator[_Span]:
    name, value = secret.name, secret.value
    if secret.preceded_by:
        for position in _positions(text, secret.preceded_by + value):
            start = position + len(secret.preceded_by)
            end = start + len(value)
            if not text[end : end + 1].isalnum():
                yield _Span(start, end, _mask(name))
        return

    for start in _positions(text, value[:_MIN_FRAGMENT]):
        yield _fragment_span(secret, start, 0, shared_length(value, text[start : start + len(value)]))
    if len(value) > _MIN_FRAGMENT:
        for position in _positions(text, value[-_MIN_FRAGMENT:]):
            end = position + _MIN_FRAGMENT
            length = shared_length(value[::-1], text[max(end - len(value), 0) : end][::-1])
            yield _fragment_span(secret, end - length, len(value) - length, len(value))


def _fragments_at_cuts(text: str, secrets: Iterable[Secret]) -> Iterator[_Span]:
    """Finds the short start of a value just before a cut, and its short end just after one."""
    cuts = [cut.span() for cut in _CUT.finditer(text)]
    nearby = "".join(text[max(start - _MIN_FRAGMENT, 0) : end + _MIN_FRAGMENT] for start, end in cuts)
    for secret in secrets:
        value = secret.value
        if secret.preceded_by or not (
            value[:_MIN_FRAGMENT_AT_CUT] in nearby or value[-_MIN_FRAGMENT_AT_CUT:] in nearby
        ):
            continue
        for (start, end), length in product(cuts, range(_MIN_FRAGMENT_AT_CUT, min(len(value), _MIN_FRAGMENT))):
            if text.endswith(value[:length], 0, start):
                yield _fragment_span(secret, start - length, 0, length)
            if text.startswith(value[-length:], end):
                yield _fragment_span(secret, end, len(value) - length, len(value))


def _fragment_span(secret: Secret, position: int, first: int, last: int) -> _Span:
    """Makes the span of `secret.value[first:last]`, which stands at `position` in the text."""
    is_whole = last - first == len(secret.value)
    return _Span(position, position + last - first, _mask(secret.name if is_whole else f"{secret.name}:{first}-{last}"))


def _positions(text: str, part: str) -> Iterator[int]:
    position = text.find(part)
    while position >= 0:
        yield position
        position = text.find(part, position + len(part))


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Record):
        for name in _text_fields(type(value)):
            yield from _strings_in(getattr(value, name))
    elif isinstance(value, dict | tuple | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings_in(item)


@cache
def _text_fields(kind: type[Record]) -> tuple[str, ...]:
    """Names the fields that may be masked. A check's command is its key, and is masked with the run's options."""
    if kind is Picture:  # A mask in its data would only damage it.
        return ("name",)
    skipped = _IDENTIFIER_FIELDS | {"command"} if kind in (CheckRun, CheckResult) else _IDENTIFIER_FIELDS
    return tuple(
        name for name, field in kind.model_fields.items() if name not in skipped and not _is_choice(field.annotation)
    )


def _is_choice(annotation: object) -> bool:
    if get_origin(annotation) is Literal:
        return True
    options = [option for option in get_args(annotation) if option not in (type(None), Ellipsis)]
    return bool(options) and all(map(_is_choice, options))
