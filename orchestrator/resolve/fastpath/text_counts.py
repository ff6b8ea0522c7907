"""Counts words, characters or letters in a text that the task quotes."""

import re
import unicodedata

from resolve.fastpath.question import Question

_QUOTED = r""""([^"]+)"|“([^“”]+)”|「([^「」]+)」|(?<![a-z])'([^']+)'|(?<=the word )(?P<bare>[a-z]+)"""
_WHAT = r"(?P<what>words|characters|chars|letters|vowels|(?:letter )?(?P<letter>[a-z])'?s)"
_FORMS = (
    rf"(?:how many|count(?: the)?|(?:count the )?number of) {_WHAT}(?: are)?(?: there)? in (?:the \w+ )?@",
    r"@ ?[里中]?一?共?有(?:多少个?|几个)(?:字母 ?(?P<letter>[a-z])|(?P<what>单词|字符|字母|汉字))",
    r"(?:统计)? ?@ ?的(?P<what>单词|字符|字母|汉字)个?数",
)
_ENGLISH = {
    "单词": "words",
    "字符": "characters",
    "chars": "characters",
    "字母": "letters",
    "汉字": "Chinese characters",
}
# After "the word", these name a thing in a project, as in "the word list".
_PROJECT_NOUNS = (
    "list",
    "lists",
    "file",
    "files",
    "count",
    "counter",
    "index",
    "table",
    "map",
    "set",
    "array",
    "document",
)
_FILE_NAME = r"[/\\_*$<{]|\.\w|^[A-Z]{4,}$|^[A-Z]\w+file$|^(?i:readme|license|changelog|src|docs|tests?|lib)$"


def answer(question: Question) -> str | None:
    quoted = re.search(_QUOTED, question.task)
    if not quoted or "@" in question.task:
        return None
    # The forms are matched against the question with an @ in place of the quoted text.
    frame = Question.parse(f"{question.task[: quoted.start()]}@{question.task[quoted.end() :]}")
    text = "".join(quoted.groups(""))
    found = frame.match(*_FORMS)
    if not found or re.search(_FILE_NAME, text):
        return None
    if quoted["bare"] and (text in _PROJECT_NOUNS or not frame.body.lower().startswith("how many")):
        return None
    if re.search(r"in the (?!(?:word|text|string|sentence|phrase) )\w+ @", frame.body.lower()):
        return None
    # With accents that combine, and with emoji, what is seen as one character may be several.
    if any(unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf", "Sk", "So") for character in text):
        return None
    if letter := found.groupdict().get("letter"):
        return _count_letter(letter, text, is_marked=found.groupdict()["what"] != f"{letter}s")
    what = _ENGLISH.get(found["what"].lower(), found["what"].lower())
    count = _count(what, text)
    return None if count is None else f'{what[0].upper()}{what[1:]} in "{text}": {count}'


def _count_letter(letter: str, text: str, is_marked: bool) -> str | None:
    """Counts one letter, unless case or an accent could matter.

    `is_marked` says that it was written as a letter. Otherwise the `ms` in "1 second" may be a unit.
    """
    bare = unicodedata.normalize("NFKD", text).casefold()
    if text.count(letter) != bare.count(letter.lower()) or not (is_marked or text.isalpha()):
        return None
    return f'"{letter}" in "{text}": {text.count(letter)}'


def _count(what: str, text: str) -> int | None:
    chinese = sum(
        bool(re.match("CJK .*IDEOGRAPH|IDEOGRAPHIC NUMBER", unicodedata.name(character, ""))) for character in text
    )
    match what:
        case "characters":
            return len(text)
        case "Chinese characters":
            return chinese
        case "letters" if not chinese:
            return sum(map(str.isalpha, text))
        case "vowels" if text.isascii() and "y" not in text.lower():
            return sum(character in "aeiou" for character in text.lower())
        case "words" if " " in text.strip() and not chinese:  # A single word is more likely a name.
            return sum(any(map(str.isalnum, word)) for word in text.split())
    return None
