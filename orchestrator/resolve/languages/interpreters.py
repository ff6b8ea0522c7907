"""Knows the programs that run a script, including those of languages that have no folder here."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise

_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node|deno|ruby|perl|php|lua|tclsh|Rscript|coverage")
_OTHER_SHEBANG = re.compile(r"#!.*(python|node|ruby|perl)")
_RUNS_IN_PROCESS = re.compile(r"(?m)(python[\d.]*|node|ruby|perl)\s+(-[ce]?\s|<<)|(^|[;&])\s*(\.|source)\s")


def executed_words(program: str, arguments: Sequence[str]) -> list[str]:
    """Returns the word, if any, that names the file which a command executes."""
    name = posixpath.basename(program)
    if not (_INTERPRETER.fullmatch(name) or name in (".", "source")):
        return [program] if "/" in program else []
    if (name == "node" and {"--check", "-c", "-e", "-p"} & {*arguments}) or (name.endswith("sh") and "-n" in arguments):
        return []
    operands = [word for before, word in pairwise(["", *arguments]) if before not in ("-W", "-X")]
    return [word for word in operands if not word.startswith("-") and word != "run"][:1]


def has_other_shebang(text: str) -> bool:
    """Tells whether a script's first line names an interpreter that is no shell."""
    return bool(_OTHER_SHEBANG.match(text))


def loads_code_in_process(shell_text: str) -> bool:
    """Tells whether shell text sources a file or runs inline code, so that what it loads can set its exit code."""
    return bool(_RUNS_IN_PROCESS.search(shell_text))
