"""Reads the bundled image recipes, and finds the images that any Dockerfile uses.

The engine would pull every image that it lacks, and has no switch against that, so they must be known beforehand.
"""

import hashlib
import io
import re
import shlex
import tarfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import SandboxError

_DIRECTIVES = re.compile(r"(?:[ \t]*#[ \t]*(?:syntax|escape|check)[ \t]*=.*\n)*", re.IGNORECASE)
_BACKTICK_ESCAPE = re.compile(r"escape[ \t]*=[ \t]*`", re.IGNORECASE)
_FROM = re.compile(r"(?:--platform=(\S+)\s+|--\S*\s+)*(\S+)(?:\s+AS\s+(\S+))?", re.IGNORECASE)
_FLAGS = re.compile(r"(?:--\S+\s+)*")
_FROM_FLAG = re.compile(r"""(?:--|[=,"'])from=["']?([^\s,"']+)""")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?:(:?)([-+?])([^${}]*))?\}")
_MAX_NESTING = 8
_MAX_WORD_LENGTH = 4096

_BASE_ARGUMENT = re.compile(r"""^\s*ARG\s+BASE_IMAGE=["']?([^\s"']+)""", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    """A folder with a Dockerfile. Its files are read once, so that what is built is what the tag names."""

    name: str
    files: Mapping[str, bytes]

    @classmethod
    def read(cls, folder: Path) -> "Recipe":
        try:
            paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
            return cls(folder.name, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
        except OSError as error:
            raise SandboxError(f"Cannot read the recipe {folder.name}: {error}", "Reinstall resolve.") from error

    @property
    def tag(self) -> str:
        """Returns the image's name, which holds a hash of the files."""
        digest = hashlib.sha256()
        for path, content in self.files.items():
            digest.update(f"{path}\0{len(content)}\0".encode() + content)
        return f"resolve-{self.name}:{digest.hexdigest()[:12]}"

    @property
    def default_base(self) -> str | None:
        """Returns the default of `ARG BASE_IMAGE`, if the Dockerfile has one."""
        match = _BASE_ARGUMENT.search(self.files["Dockerfile"].decode(errors="replace"))
        return match[1] if match else None

    @property
    def settings(self) -> list[str]:
        """Returns the instructions of the last stage that configure the image, as an import takes them."""
        found: list[str] = []
        for keyword, rest in _instructions(self.files["Dockerfile"].decode(errors="replace")):
            if keyword == "FROM":
                found.clear()
            elif keyword in ("ENV", "CMD"):
                found.append(f"{keyword} {rest}")
        return found

    def context(self, extra: Mapping[str, bytes]) -> io.BytesIO:
        """Returns the build context with `extra` added. It is made in memory, because `extra` may hold credentials."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path, content in {**self.files, **extra}.items():
                entry = tarfile.TarInfo(path)
                # Installers do not all keep file modes, so a script is known by its first line.
                entry.size, entry.mode = len(content), 0o755 if content.startswith(b"#!") else 0o644
                archive.addfile(entry, io.BytesIO(content))
        buffer.seek(0)
        return buffer


@dataclass(frozen=True)
class UsedImage:
    """An image as a Dockerfile names it. A variable whose value cannot be worked out stays in the name."""

    name: str
    platform: str | None = None


def used_images(text: str, arguments: Mapping[str, str]) -> list[UsedImage]:
    """Lists the images that `FROM` and `--from` name, other than the file's own stages. `arguments` are the build's."""
    variables: dict[str, str] = {}
    stages = {"scratch"}
    images = []
    is_in_stage = False
    for keyword, rest in _instructions(text):
        if keyword == "ARG" and not is_in_stage:
            _declare(rest, arguments, variables)
        elif keyword == "FROM":
            match = _FROM.fullmatch(rest)
            if not match:
                continue
            is_in_stage = True
            platform, name = (_expand(_unquote(word or ""), variables) for word in match.group(1, 2))
            if name.lower() not in stages:
                images.append(UsedImage(name, platform or None))
            if match[3]:
                stages.add(match[3].lower())
        elif keyword in ("COPY", "RUN"):
            flags = _FLAGS.match(rest)
            for name in _FROM_FLAG.findall(flags[0] if flags else ""):
                if name.lower() not in stages and not name.isdigit():
                    images.append(UsedImage(name))
    return list(dict.fromkeys(images))


def _instructions(text: str) -> Iterator[tuple[str, str]]:
    """Yields each instruction's keyword and the rest of it. An `ONBUILD` gives the instruction that it holds."""
    text = text.removeprefix("\ufeff")
    directives = _DIRECTIVES.match(text)
    escape = "`" if directives and _BACKTICK_ESCAPE.search(directives[0]) else "\\"
    pending = ""
    lines = [line.rstrip() for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    for line in [*lines, ""]:
        pending += line.removesuffix(escape)
        if not line.endswith(escape):
            if match := re.fullmatch(r"(?:ONBUILD\s+)?(\w+)\s+(.*)", pending.strip(), re.IGNORECASE):
                yield match[1].upper(), match[2]
            pending = ""


def _declare(declarations: str, arguments: Mapping[str, str], variables: dict[str, str]) -> None:
    """Adds the variables of one `ARG` instruction to `variables`."""
    try:
        words = shlex.split(declarations)
    except ValueError:  # The engine reports the unclosed quote.
        return
    for word in words:
        name, _, default = word.partition("=")
        variables[name] = arguments.get(name, _expand(default, variables))


def _unquote(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def _expand(word: str, variables: Mapping[str, str]) -> str:
    def value_of(match: re.Match[str]) -> str:
        value = variables.get(match[1] or match[2])
        is_set = bool(value) if match[3] else value is not None
        if match[4] == "+":
            return match[5] if is_set else ""
        if match[4] == "-" and not is_set:
            return match[5]
        return match[0] if value is None else value

    for _ in range(_MAX_NESTING):
        word = _VARIABLE.sub(value_of, word)[:_MAX_WORD_LENGTH]
    return word
