"""How the tools of Node appear in a CI workflow."""

from resolve.languages.ci_terms import CiTerms

CI_TERMS = CiTerms(
    setup_variables=r"(NPM_CONFIG|YARN|PNPM|COREPACK)_\w+|NODE_(PATH|VERSION|AUTH_TOKEN)|NPM_TOKEN",
    index_variables="NPM_CONFIG_REGISTRY",
    step_variables="NODE_(OPTIONS|ENV)",
    setup_actions={"setup-node": {"nodejs": "node-version"}, "pnpm/action-setup": {"pnpm": "version"}},
    publishing_programs="release-it|np|gh-pages",
    publishing_subcommands={"npm": ("dist-tag", "deprecate")},
    drivers={"postgresql": '"pg(-promise)?"', "redis": "bullmq"},
)
