"""The events of turns that came in a file. They are no runs of this store, so the shelf keeps them, in pages."""

import json
from collections.abc import Sequence

from resolve.core.events import Event, parse_event
from resolve.core.storage import RecordStore

_PAGE = 500


def shelve_history(record_store: RecordStore, run_id: str, history: Sequence[Event]) -> None:
    for page, first in enumerate(range(0, len(history), _PAGE)):
        lines = [each.model_dump_json() for each in history[first : first + _PAGE]]
        record_store.put(f"history/{run_id}", str(page), json.dumps(lines), 0)


def shelved_history(record_store: RecordStore, run_id: str, after: int, last: int) -> list[Event]:
    pages = (
        record_store.get(f"history/{run_id}", str(page)) for page in range(after // _PAGE, (last - 1) // _PAGE + 1)
    )
    lines = [line for page in pages if page for line in json.loads(page.body)]
    return [parse_event(line) for line in lines[after % _PAGE :][: last - after]]


def forget_history(record_store: RecordStore, run_id: str) -> None:
    for page in record_store.all(f"history/{run_id}"):
        record_store.remove(f"history/{run_id}", page.key)
