"""Keeps the cards of a session in order, and merges those of similar events. It does not use Textual."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta

from resolve.core import events
from resolve.core.events import Event
from resolve.core.messages import TextDelta
from resolve.core.text import fix_surrogates
from resolve.reports.describe import HIDDEN_KINDS
from resolve.tui.cards import Card, cards_for, merge_cards, raw_card, streaming_cards
from resolve.tui.excerpts import Excerpts
from resolve.tui.state import View

_MAX_MERGE_GAP = timedelta(milliseconds=200)
_MAX_PARTS = 200
_MAX_STREAMED_CHARACTERS = 20_000
_MERGED_KINDS = ("read", "edit", "command")
_MINIMAL_VIEW_KINDS = ("review", "rollback", "sign_off", "outcome")
_QUEUED = (("Queued: the model reads this after its current step.", "dim"),)


@dataclass(frozen=True)
class ReplyDelta:
    """A piece of a reply that is still arriving. With no `conversation`, it says that all replies have stopped."""

    conversation: str | None
    delta: TextDelta


Entry = Event | Card | ReplyDelta | Excerpts


@dataclass
class Timeline:
    """The cards that the current `view` shows, without those whose kind is in `hidden`.

    The console view has a raw card for every event. The minimal view has only what a person must see.
    """

    hidden: set[str] = field(default_factory=lambda: set(HIDDEN_KINDS))
    view: View = "timeline"
    cards: list[Card] = field(default_factory=list)
    _entries: list[Event | Card] = field(default_factory=list)
    _streaming: dict[str, TextDelta] = field(default_factory=dict)
    _first_changed: int | None = None
    _is_restoring: bool = False  # the edits that a denial makes need no cards besides the denial's
    _excerpts: dict[str | None, Excerpts] = field(default_factory=dict)
    _queued: list[Card] = field(default_factory=list)  # the person's messages that no model has been given yet
    _last_reply: str = ""

    def add(self, entry: Entry) -> None:
        self._mark_changed(max(len(self.cards) - 1, 0))
        if isinstance(entry, ReplyDelta):
            self._add_delta(entry.conversation, entry.delta)
            return
        if isinstance(entry, Excerpts):
            self._excerpts[entry.checkpoint] = entry
            return
        if isinstance(entry, events.Message):
            self._streaming.pop(entry.conversation or "", None)
            self._unqueue(entry.relays)
        elif isinstance(entry, events.RunStarted | events.RolledBack):
            self._unqueue()
            self._last_reply = ""
        elif isinstance(entry, events.ReviewRequest):
            self._fold_last_edits({file.path for file in entry.files})
        elif isinstance(entry, events.ReviewDecision):
            self._close_request(entry.review)
        self._entries.append(entry)
        self._show(entry)

    def add_earlier(self, entries: Iterable[Event]) -> None:
        """Puts a page of older events before all that is there."""
        earlier = Timeline(self.hidden, self.view)
        for entry in entries:
            earlier.add(entry)
        earlier._unqueue()
        self._entries[:0] = earlier._entries
        if self.view != "minimal":
            self.cards[:0] = earlier.cards
        self._mark_changed(0)

    def clear(self) -> None:
        self._entries, self.cards, self._streaming = [], [], {}
        self._queued, self._last_reply = [], ""
        self._mark_changed(0)

    def rebuild(self) -> None:
        """Makes the cards again. Call it after `hidden` or `view` has changed."""
        entries, streaming = self._entries, self._streaming
        self.clear()
        for entry in entries:
            self.add(entry)
        self._streaming = streaming

    def take_first_changed(self) -> int | None:
        """Returns the index of the first card that may have changed since the last call, or None if none has."""
        first_changed, self._first_changed = self._first_changed, None
        return first_changed

    def arriving(self) -> list[Card]:
        """Returns the cards of replies that are still arriving. They are shown after `cards`."""
        if self.view != "timeline":
            return []
        cards = []
        for reply in self._streaming.values():
            cards += streaming_cards(fix_surrogates(reply.text), fix_surrogates(reply.reasoning))
        return [card for card in cards if card.kind not in self.hidden]

    def index_of_request(self, review: str) -> int | None:
        """Returns the index of the card that asks for an approval, if it is shown."""
        for index in reversed(range(len(self.cards))):
            event = self.cards[index].event
            if isinstance(event, events.ReviewRequest) and event.review == review:
                return index
        return None

    @property
    def answer(self) -> str:
        """Returns the last reply or answer."""
        cards = (card for entry in reversed(self._entries) if not isinstance(entry, Card) for card in cards_for(entry))
        return next((card.title for card in cards if card.kind == "reply"), "")

    def _mark_changed(self, index: int) -> None:
        self._first_changed = index if self._first_changed is None else min(self._first_changed, index)

    def _close_request(self, review: str) -> None:
        """Folds the card of a request that has been decided, because its diff is now in the way."""
        index = self.index_of_request(review)
        if index is not None:
            self.cards[index] = replace(self.cards[index], is_open=False)
            self._mark_changed(index)

    def _fold_last_edits(self, paths: set[str]) -> None:
        """Folds the edits that a request is about, because its card has their diff too."""
        for index in reversed(range(len(self.cards))):
            card = self.cards[index]
            if card.kind != "edit" or paths.isdisjoint(part.path for part in card.parts or [card]):
                break
            self.cards[index] = replace(card, is_open=False)
            self._mark_changed(index)

    def _unqueue(self, up_to: int | None = None) -> None:
        """Takes the mark off the messages up to that `seq`, or off all of them."""
        for card in [each for each in self._queued if up_to is None or (each.event and each.event.seq <= up_to)]:
            self._queued.remove(card)
            if card in self.cards:
                index = self.cards.index(card)
                self.cards[index] = replace(card, body=())
                self._mark_changed(index)

    def _add_delta(self, conversation: str | None, delta: TextDelta) -> None:
        if conversation is None:
            self._streaming.clear()
            return
        so_far = TextDelta() if delta.restarts else self._streaming.get(conversation, TextDelta())
        self._streaming[conversation] = TextDelta(
            text=(so_far.text + delta.text)[-_MAX_STREAMED_CHARACTERS:],
            reasoning=(so_far.reasoning + delta.reasoning)[-_MAX_STREAMED_CHARACTERS:],
        )

    def _show(self, entry: Event | Card) -> None:
        if self.view == "minimal" and isinstance(entry, events.RunStarted | events.Resumed):
            self.cards.clear()
            self._mark_changed(0)
        if isinstance(entry, Card) or self.view == "console":
            self.cards.append(entry if isinstance(entry, Card) else raw_card(entry))
            return
        if isinstance(entry, events.Checkpoint):
            self._is_restoring = bool(entry.label)
        if self._is_restoring and isinstance(entry, events.FileEdit):
            return
        for card in cards_for(entry):
            is_essential = card.kind in _MINIMAL_VIEW_KINDS or isinstance(entry, events.RunFinished)
            if is_essential if self.view == "minimal" else card.kind not in self.hidden:
                self._append(card)

    def _append(self, card: Card) -> None:
        if card.kind == "reply":
            if card.title == self._last_reply and self._is_repeat(card):
                return
            self._last_reply = card.title
        elif isinstance(card.event, events.UserMessage):
            card.body = _QUEUED
            self._queued.append(card)
        elif card.result:
            card.excerpts = self._excerpts.get(card.result.checkpoint, card.excerpts)
        if self.cards and _can_merge(self.cards[-1], card):
            self.cards[-1] = merge_cards(self.cards[-1], card)
        else:
            self.cards.append(card)

    def _is_repeat(self, card: Card) -> bool:
        """Models often say their summary and then hand in the same words, and a result repeats its answer."""
        return isinstance(card.event, events.RunFinished) or bool(self.cards and self.cards[-1].kind == "reply")


def _can_merge(last: Card, card: Card) -> bool:
    if not (last.event and card.event and last.kind == card.kind and card.kind in _MERGED_KINDS):
        return False
    is_near = card.event.time - last.event.time <= _MAX_MERGE_GAP
    return is_near and last.event.conversation == card.event.conversation and len(last.parts) < _MAX_PARTS
