"""Lists the languages whose dependencies can be read and fetched."""

from resolve.languages.dependencies import Ecosystem
from resolve.languages.python.dependencies.ecosystem import PythonEcosystem

ECOSYSTEMS: dict[str, Ecosystem] = {each.language: each for each in (PythonEcosystem(),)}
