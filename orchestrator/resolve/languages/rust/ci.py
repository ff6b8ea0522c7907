"""How the tools of Rust appear in a CI workflow."""

from resolve.languages.ci_terms import CiTerms

CI_TERMS = CiTerms(
    setup_variables=r"RUST(UP|C)_\w+|RUST_?VERSION|CARGO_(HOME|INCREMENTAL|REGISTRY_TOKEN|(TARGET|BUILD|NET)_\w+)",
    setup_actions={
        "rust-toolchain": {"rust": "toolchain"},
        "actions-rs/toolchain": {"rust": "toolchain"},
        "setup-rust-action": {"rust": "rust-version"},
    },
    action_scripts={"actions-rs/cargo": "cargo {command} {args}"},
    publishing_subcommands={"cargo": ("release", "yank")},
)
