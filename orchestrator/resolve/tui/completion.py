"""Completes commands, their arguments and `@files`, and filters pickers. It does not use Textual."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os.path import commonprefix


@dataclass(frozen=True)
class Choice:
    """A row of the menu. It shows its `label`, or else its `value`, and then a `note`."""

    value: str
    note: str = ""
    label: str = ""


@dataclass(frozen=True)
class Picker:
    """A list from which a person chooses the argument of `command`."""

    title: str
    command: str
    choices: Sequence[Choice]

    def matching(self, typed: str) -> list[Choice]:
        """Returns the choices that contain the text. One that is named by it, as by its index, comes first."""
        typed = typed.strip().lower()
        found = [each for each in self.choices if typed in f"{each.label or each.value} {each.note}".lower()]
        return sorted(found, key=lambda each: (each.label or each.value).lower() != typed)


@dataclass(frozen=True)
class Completions:
    """The `choices` that may replace `typed`, which is the end of the text before the cursor."""

    typed: str = ""
    choices: Sequence[str] = ()

    @property
    def unambiguous_text(self) -> str:
        """Returns the start that all choices share. A single choice is returned whole, with a space after it."""
        if len(self.choices) == 1:
            return self.choices[0] + " "
        shared = commonprefix(self.choices)  # noqa: RUF071 (by character is what completion wants)
        return shared if shared.startswith(self.typed) else self.typed


def complete(
    before: str, commands: Iterable[str], arguments: Callable[[str], Iterable[str]], files: Callable[[], Sequence[str]]
) -> Completions:
    """Returns the completions for the text `before` the cursor. `arguments` gives the words that a command takes."""
    typed = "" if before[-1:].isspace() or not before else before.split()[-1]
    if typed.startswith("@"):
        return Completions(typed, [f"@{path}" for path in _matching_paths(typed[1:], files())])
    if not before.startswith("/") or "\n" in before:
        return Completions()
    names = [f"/{name}" for name in commands] if typed == before else arguments(before.split()[0][1:])
    return Completions(typed, [name for name in names if name.startswith(typed)])


def _matching_paths(typed: str, paths: Sequence[str]) -> list[str]:
    """Returns the paths that begin with `typed`; failing that, those that contain it in any case."""
    by_prefix = [path for path in paths if path.startswith(typed)]
    return by_prefix or [path for path in paths if typed.lower() in path.lower()]
