"""Lists the languages whose dependencies can be read and fetched."""

from resolve.languages.dependencies import Ecosystem
from resolve.languages.go.dependencies import GoEcosystem
from resolve.languages.node.dependencies import NodeEcosystem
from resolve.languages.python.dependencies.ecosystem import PythonEcosystem
from resolve.languages.rust.dependencies import CargoEcosystem

ECOSYSTEMS: dict[str, Ecosystem] = {
    each.language: each for each in (PythonEcosystem(), NodeEcosystem(), GoEcosystem(), CargoEcosystem())
}
