"""`resolve --version`."""

from argparse import Namespace
from importlib import metadata


def version(_: Namespace) -> int:
    print(f"resolve {metadata.version('resolve')}")
    return 0
