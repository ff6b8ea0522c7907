"""Reads the values of flags."""

import argparse
import re

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def dollars(text: str) -> float:
    if not (found := re.fullmatch(r"\$?(\d{1,9}(?:\.\d*)?|\.\d+)", text.strip())) or not float(found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount above 0, such as 2.50")
    return float(found[1])


def duration(text: str) -> float:
    if not (found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw]?)", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90s, 30m, 12h or 7d")
    return float(found[1]) * _SECONDS[found[2] or "s"]
