"""How the tools of Go appear in a CI workflow."""

from resolve.languages.ci_terms import CiTerms

CI_TERMS = CiTerms(
    setup_variables="GO(PATH|ROOT|BIN|CACHE|MODCACHE|PROXY|TOOLCHAIN|OS|ARCH|_?VERSION)",
    setup_actions={"setup-go": {"go": "go-version"}},
    action_scripts={"golangci-lint-action": "golangci-lint run {args}"},
    publishing_programs="goreleaser",
    drivers={"postgresql": r"/pgx\b|/lib/pq\b"},
)
