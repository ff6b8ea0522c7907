"""Go's files."""

from resolve.languages.base import Language
from resolve.languages.dependencies import Ecosystem
from resolve.languages.go.ci import CI_TERMS
from resolve.languages.go.functions import GoOutliner
from resolve.languages.go.install import GoInstaller
from resolve.languages.go.syntax import GoSyntax
from resolve.languages.go.written_tests import GoPartReader
from resolve.languages.manifests import Manifest


class Go(Language):
    name = "go"
    endings = GoSyntax.endings
    syntax = GoSyntax
    outliner = GoOutliner
    part_reader = GoPartReader()
    installer = GoInstaller()
    ci_terms = CI_TERMS
    manifests = (Manifest(r"go\.(mod|sum|work)"),)
    programs = ("go",)
    has_spec_files = False
    check_settings = (r"\.golangci\.[^/]*", r"staticcheck\.conf|\.?revive\.toml")

    def ecosystem(self) -> Ecosystem:
        from resolve.languages.go.dependencies import GoEcosystem

        return GoEcosystem()


GO = Go()
