resolve:
  --version: switch
  --tui: switch
  --resume: text | no value
  word 1: text | many
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --repo: text | default "."
  --task-file: text
  --attach: text | repeats
  --workspace: text
  --server: text
  --local: switch
  (required): at most one of --json --events
resolve run:
  word 1: text | many
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --repo: text | default "."
  --task-file: text
  --attach: text | repeats
  --workspace: text
  --server: text
  --local: switch
  (required): at most one of --json --events
resolve continue:
  word 1: text | many
  --run: text
  --thread: text
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --repo: text | default "."
  --task-file: text
  --attach: text | repeats
  --server: text
  --local: switch
  (required): at most one of --json --events
resolve apply:
  word 1: text | no value
  word 2: text | many
  --repo: text
  --branch: text
  --pr: switch
  --draft: switch
  --server: text
  --local: switch
  --json: switch
resolve undo:
  word 1: text | no value
  word 2: text | many
  --repo: text
  --server: text
  --local: switch
  --json: switch
resolve runs list:
  --json: switch
  --server: text
  --local: switch
  --limit: positive | default 20
  --cursor: text
  --status: '"queued" | "running" | "waiting" | "done" | "cancelled" | "interrupted" | "error" | repeats'
  --verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked"'
  --by: text
resolve runs show:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  --all: switch
  --report: text
  --junit: text
  --sarif: text
resolve runs cancel:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
resolve runs transcript:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  word 2: text | no value
resolve runs diff:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
resolve runs export:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  --format: '"markdown" | "jsonl" | "atif"'
  --output: text | default "-"
resolve runs resume:
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  --model: text
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --ask: '"never" | "high" | "medium"'
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  (required): at most one of --json --events
resolve runs approve:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  --ack: switch
  --plan: text
  --review: text | default "next"
resolve runs deny:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
  word 2: text | no value
  --review: text | default "next"
resolve runs accept:
  --json: switch
  --server: text
  --local: switch
  word 1: text
  word 2: text | many
  (required): word 1 | word 2
resolve runs say: &resolve-runs-say
  --json: switch
  --server: text
  --local: switch
  word 1: text
  word 2: text
  (required): word 1 | word 2
resolve runs checkpoints:
  --json: switch
  --server: text
  --local: switch
  word 1: text | no value | default "last"
resolve runs rollback: *resolve-runs-say
resolve runs rm:
  --json: switch
  --server: text
  --local: switch
  word 1: text | many
  (required): word 1
resolve chat:
  word 1: text | many
  --thread: text
  --edit: switch
  --no-edit: switch
  --repo: text | default "."
  --workspace: text
  --model: text
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --json: switch
  --list: switch
  --show: text
  --rename: text | two
  --delete: text
  --apply: text
  --reject: text
  --undo: text
  (required): at most one of --repo --workspace | at most one of --list --show --rename --delete --apply --reject --undo
resolve sessions list:
  --json: switch
  --repo: text | default "."
  --workspace: text
  (required): at most one of --repo --workspace
resolve sessions new:
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text | no value
  (required): at most one of --repo --workspace
resolve sessions send:
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --attach: text | repeats
  --repo: text | default "."
  --workspace: text
  word 1: text | many
  --task-file: text
  --session: text | default "last"
  (required): at most one of --json --events | at most one of --repo --workspace
resolve sessions show: &resolve-sessions-show
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text | no value | default "last"
  (required): at most one of --repo --workspace
resolve sessions open: *resolve-sessions-show
resolve sessions diff: *resolve-sessions-show
resolve sessions accept: *resolve-sessions-show
resolve sessions undo: *resolve-sessions-show
resolve sessions clear: *resolve-sessions-show
resolve sessions rollback:
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text
  word 2: text | no value
  --session: text | default "last"
  (required): word 1 | at most one of --repo --workspace
resolve sessions save:
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text | no value
  --session: text | default "last"
  (required): at most one of --repo --workspace
resolve sessions export:
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text | no value | default "last"
  --output: text | default "-"
  (required): at most one of --repo --workspace
resolve sessions rm:
  --json: switch
  --repo: text | default "."
  --workspace: text
  word 1: text | many
  (required): word 1 | at most one of --repo --workspace
resolve workspaces new:
  --json: switch
  word 1: text
  --repo: text | repeats
  --base: text
  --issue: text
  --option: text | repeats
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  (required): word 1
resolve workspaces list:
  --json: switch
resolve workspaces show:
  --json: switch
  word 1: text
  (required): word 1
resolve workspaces set:
  --json: switch
  word 1: text
  --option: text | repeats
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --unset: text | repeats
  (required): word 1
resolve workspaces diff:
  --json: switch
  word 1: text
  --only: text
  (required): word 1
resolve workspaces update:
  --json: switch
  word 1: text
  --only: text
  --markers: switch
  (required): word 1
resolve workspaces shell:
  --json: switch
  word 1: text
  (required): word 1
resolve workspaces accept:
  --json: switch
  word 1: text
  --only: text
  --branch: text
  (required): word 1
resolve workspaces undo:
  --json: switch
  word 1: text
  (required): word 1
resolve workspaces rm:
  --json: switch
  word 1: text
  (required): word 1
resolve demo:
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  (required): at most one of --json --events
resolve verify:
  word 1: text | no value
  --base: text | default "HEAD"
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --repo: text | default "."
  --no-comment: switch
  (required): at most one of --json --events
resolve review:
  word 1: text | many
  --base: text | default "HEAD"
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --apply: switch
  --branch: text
  --pr: switch
  --draft: switch
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --json: switch
  --events: switch
  --patch: text
  --report: text
  --junit: text
  --sarif: text
  --quiet: switch
  --verbose: switch
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --no-multi-agent: switch
  --repo: text | default "."
  --no-comment: switch
  (required): at most one of --json --events
resolve hook install:
  --agent: '"claude" | "codex"'
  --user: switch
  --remove: switch
  --repo: text | default "."
  --json: switch
resolve doctor:
  --model: text
  --fallback-model: text
  --image: text
  --sandbox: '"docker" | "bwrap"'
  --server: text
  --local: switch
  --json: switch
resolve init:
  --check: switch
  --with-model: switch
  --model: text
  --yes: switch
  --repo: text | default "."
  --json: switch
  --setup: text
  --image: text
  --guard: text | repeats
  --no-guard: switch
resolve trust:
  --repo: text | default "."
  --revoke: switch
  --json: switch
resolve models:
  word 1: text | no value
  --json: switch
resolve images list:
  --json: switch
resolve images build:
  --json: switch
  word 1: text | no value | default "python"
  --base-image: text
resolve mcp list:
  --json: switch
  --repo: text | default "."
resolve mcp add:
  --json: switch
  word 1: text
  word 2: text | many
  --env: text | repeats
  --cwd: text
  --header: text | repeats
  --role: '"planner" | "solver" | "evaluator" | repeats'
  (required): word 1 | word 2
resolve mcp remove:
  --json: switch
  word 1: text
  (required): word 1
resolve mcp serve:
  --root: text | repeats
resolve skills:
  word 1: '"list" | "show" | no value | default "list"'
  word 2: text | no value
  --repo: text | default "."
  --json: switch
resolve learnings list:
  --json: switch
  --all: switch
  --repo: text | default "."
resolve learnings add:
  --json: switch
  word 1: text
  --kind: '"pattern" | "gotcha" | "decision" | "error-fix" | default "pattern"'
  --repo: text | default "."
  (required): word 1
resolve learnings edit:
  --json: switch
  word 1: text
  word 2: text | no value
  --kind: '"pattern" | "gotcha" | "decision" | "error-fix"'
  (required): word 1
resolve learnings rm:
  --json: switch
  word 1: text | many
  (required): word 1
resolve completion:
  word 1: '"bash" | "zsh" | "fish"'
  (required): word 1
resolve serve:
  --host: text | default "127.0.0.1"
  --port: int | default 8765
  --root: text | repeats
  --git-url: text | repeats
  --issue-host: text | repeats
  --allow-host: text | repeats
  --max-queued: positive | default 200
  --jobs: count
  --request-log: text
  --drain: duration | default 20
resolve worker:
  --jobs: positive | default 4
  --heartbeat: Path
  --drain: duration | default 20
resolve tokens add:
  --json: switch
  word 1: text
  --scope: '"read" | "submit" | "approve" | "admin" | default "submit"'
  --repo: text | repeats
  (required): word 1
resolve tokens list:
  --json: switch
resolve tokens rm:
  --json: switch
  word 1: text
  (required): word 1
resolve schedules add:
  --json: switch
  word 1: text
  word 2: text
  --cron: text
  --at: text
  --tz: text
  --gate: text
  --needs-approval: switch
  --repo: text | default "."
  --workspace: text
  --check: text | repeats
  --multi-agent: switch
  --model: text
  --guard: text | repeats
  --no-guard: switch
  --holdout: text
  --kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question"'
  --require-proof: switch
  --fail-on: '"any" | "fail"'
  --accept: text | repeats
  --allow-test-changes: switch
  --check-timeout: positive
  --setup: text
  --image: text
  --dockerfile: text
  --install-changes: switch
  --sandbox: '"docker" | "bwrap"'
  --exclude: text | repeats
  --include: text | repeats
  --ask: '"never" | "high" | "medium"'
  --review-plan: switch
  --auto-continue: count
  --judge: switch
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  (required): word 1 | word 2 | one of --cron --at | at most one of --repo --workspace
resolve schedules list:
  --json: switch
resolve schedules history:
  --json: switch
  --limit: positive | default 20
  word 1: text
  (required): word 1
resolve schedules enable:
  --json: switch
  word 1: text
  (required): word 1
resolve schedules disable:
  --json: switch
  word 1: text
  (required): word 1
resolve schedules rm:
  --json: switch
  word 1: text
  (required): word 1
resolve eval:
  word 1: text
  --jobs: positive | default 2
  --out: text
  --repos: text
  --json: switch
  --compare: switch
  --multi-agent: switch
  --no-multi-agent: switch
  --model: text
  --image: text
  --planner-model: text
  --solver-model: text
  --evaluator-model: text
  --judge-model: text
  --fallback-model: text
  --attempts: positive
  --max-rounds: positive
  --max-steps: positive
  --max-tokens: positive
  --max-cost: dollars
  --timeout: duration
  --check-timeout: positive
  (required): word 1 | at most one of --compare --multi-agent --no-multi-agent
resolve codegen list:
  --json: switch
resolve codegen delete:
  --json: switch
  word 1: text | many
  (required): word 1
resolve codegen clear:
  --json: switch
resolve clean:
  --dry-run: switch
  --older-than: duration
  --all: switch
  --toolchains: switch
  --json: switch
resolve help:
  word 1: text | many
  --all: switch
