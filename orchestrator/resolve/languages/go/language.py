"""Go's files."""

from resolve.languages.base import Language
from resolve.languages.go.ci import CI_TERMS
from resolve.languages.go.functions import GoOutliner
from resolve.languages.go.install import GoInstaller
from resolve.languages.go.syntax import GoSyntax
from resolve.languages.manifests import Manifest


class Go(Language):
    name = "go"
    endings = GoSyntax.endings
    syntax = GoSyntax
    outliner = GoOutliner
    installer = GoInstaller()
    ci_terms = CI_TERMS
    manifests = (Manifest(r"go\.(mod|sum|work)"),)
    programs = ("go",)
    has_spec_files = False
    check_settings = (r"\.golangci\.[^/]*",)


GO = Go()
