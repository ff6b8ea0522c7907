"""The cards of a session in order, with like events merged. Free of Textual."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta

from resolve.core import events
from resolve.core.events import Event
from resolve.core.messages import TextDelta
from resolve.core.text import fix_surrogates
from resolve.tui.cards import Card, cards_for, raw_card, reply_cards, title_of_several
from resolve.tui.state import View

MERGE_WITHIN = timedelta(milliseconds=200)
_MERGING = ("read", "edit", "command")
_MAX_PARTS = 200
_MAX_ARRIVING = 20_000
_MINIMAL = ("review", "outcome")


@dataclass(frozen=True)
class Heard:
    """Words of a reply that is still arriving. With no `conversation`, none is any more."""

    conversation: str | None
    words: TextDelta


Entry = Event | Card | Heard


@dataclass
class Timeline:
    """`hidden` are kinds of card. The console view has a card for every event; the minimal, only what must be seen."""

    hidden: set[str] = field(default_factory=lambda: {"read", "reasoning"})
    view: View = "timeline"
    cards: list[Card] = field(default_factory=list)
    _entries: list[Event | Card] = field(default_factory=list)
    _arriving: dict[str, TextDelta] = field(default_factory=dict)
    _same: int | None = None
    _is_restoring: bool = False  # the edits that a denial makes are told by its own card

    def add(self, entry: Entry) -> None:
        self._changed(max(len(self.cards) - 1, 0))
        if isinstance(entry, Heard):
            return self._hear(entry)
        if isinstance(entry, events.Message):
            self._arriving.pop(entry.conversation or "", None)
        if isinstance(entry, events.ReviewDecision) and (index := self.index_of_request(entry.review)) is not None:
            self.cards[index] = replace(self.cards[index], is_open=False)  # decided, its diff is in the way
            self._changed(index)
        self._entries.append(entry)
        return self._show(entry)

    def add_earlier(self, entries: Iterable[Event]) -> None:
        earlier = Timeline(self.hidden, self.view)
        for entry in entries:
            earlier.add(entry)
        self._entries[:0], self.cards[:0] = earlier._entries, earlier.cards * (self.view != "minimal")
        self._changed(0)

    def clear(self) -> None:
        self._entries, self.cards, self._arriving = [], [], {}
        self._changed(0)

    def rebuild(self) -> None:
        """After `hidden` or `view` has changed."""
        entries, arriving = self._entries, self._arriving
        self.clear()
        for entry in entries:
            self.add(entry)
        self._arriving = arriving

    def take_change(self) -> int | None:
        """How many of the first cards are as they were when this was last asked; None if nothing has changed."""
        same, self._same = self._same, None
        return same

    def arriving(self) -> list[Card]:
        """They follow `cards`, until their message is whole."""
        cards = [
            card
            for words in self._arriving.values()
            for card in reply_cards(fix_surrogates(words.text), fix_surrogates(words.reasoning))
        ]
        return [card for card in cards if card.kind not in self.hidden and self.view == "timeline"]

    def index_of_request(self, review: str) -> int | None:
        for index in reversed(range(len(self.cards))):
            event = self.cards[index].event
            if isinstance(event, events.ReviewRequest) and event.review == review:
                return index
        return None

    @property
    def answer(self) -> str:
        """What a model said last."""
        cards = (card for entry in reversed(self._entries) if not isinstance(entry, Card) for card in cards_for(entry))
        return next((card.title for card in cards if card.kind == "reply"), "")

    def _changed(self, first: int) -> None:
        self._same = first if self._same is None else min(self._same, first)

    def _hear(self, heard: Heard) -> None:
        if heard.conversation is None:
            return self._arriving.clear()
        had, new = (
            TextDelta() if heard.words.afresh else self._arriving.get(heard.conversation, TextDelta()),
            heard.words,
        )
        text, reasoning = had.text + new.text, had.reasoning + new.reasoning
        self._arriving[heard.conversation] = TextDelta(text[-_MAX_ARRIVING:], reasoning[-_MAX_ARRIVING:])
        return None

    def _show(self, entry: Event | Card) -> None:
        cards = self.cards
        if self.view == "minimal" and isinstance(entry, events.RunStarted | events.Resumed):
            cards.clear()
            self._changed(0)
        if isinstance(entry, Card) or self.view == "console":
            cards.append(entry if isinstance(entry, Card) else raw_card(entry))
            return
        if isinstance(entry, events.Checkpoint):
            self._is_restoring = bool(entry.label)
        if self._is_restoring and isinstance(entry, events.FileEdit):
            return
        for card in cards_for(entry):
            is_hidden = card.kind not in _MINIMAL if self.view == "minimal" else card.kind in self.hidden
            if is_hidden or (cards and _repeats(cards[-1], card)):
                continue
            if cards and _goes_with(cards[-1], card):
                parts = [*(cards[-1].parts or [cards[-1]]), card]
                title, style = title_of_several(parts)
                cards[-1] = Card(card.kind, title, style, is_open=cards[-1].is_open, event=entry, parts=parts)
            else:
                cards.append(card)


def _repeats(last: Card, card: Card) -> bool:
    """Models often say their summary, and hand in the same words."""
    return last.kind == card.kind == "reply" and last.title == card.title


def _goes_with(last: Card, card: Card) -> bool:
    if not (last.event and card.event and last.kind == card.kind and card.kind in _MERGING):
        return False
    is_near = card.event.time - last.event.time <= MERGE_WITHIN
    return is_near and last.event.conversation == card.event.conversation and len(last.parts) < _MAX_PARTS
