"""The fixed sets of values that options, events and results share. The command line reads them without pydantic."""

from typing import Literal

Kind = Literal["fix", "feature", "refactor", "docs", "tests", "question"]
KINDS_WITHOUT_PROOF: tuple[Kind, ...] = ("refactor", "docs", "tests")
Verdict = Literal["pass", "answered", "unverified", "partial", "fail", "blocked"]
FailOn = Literal["any", "fail"]
Proof = Literal["red_to_green", "no_regression", "none"]
Risk = Literal["low", "medium", "high"]
Access = Literal["read", "scratch", "write"]
Status = Literal["queued", "running", "waiting", "done", "cancelled", "interrupted", "error"]
Phase = Literal["planning", "editing", "testing", "reviewing"]
LearningKind = Literal["pattern", "gotcha", "decision", "error-fix"]
ExportFormat = Literal["markdown", "jsonl", "atif"]
SandboxKind = Literal["docker", "bwrap"]
PullPolicy = Literal["missing", "never"]
AskLevel = Literal["never", "high", "medium"]
"""The lowest risk that waits for a person. The values go from the loosest to the strictest."""
Job = Literal["verify", "review", "revise"]
AccessScope = Literal["read", "submit", "approve", "admin"]
PurgeEffort = Literal["quick", "daily", "full"]
"""How long a purge may keep a database's other users waiting: a moment, some seconds, or as a person has asked."""
