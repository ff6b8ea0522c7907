"""Prints a figure that was measured several times."""

import statistics
from collections.abc import Collection


def median_and_range(values: Collection[float], decimals: int = 2) -> str:
    median, least, most = (f"{pick(values):,.{decimals}f}" for pick in (statistics.median, min, max))
    return f"{median} ({least} to {most})"
