"""Has a model propose settings for a set-up that fails. Only a run of the tests shows a proposal to be right."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field, ValidationError

from resolve.agent.retrying import RetryingModel
from resolve.agent.tool_specs import spec_of
from resolve.config.roles import load_role
from resolve.core.messages import ChatMessage
from resolve.core.options import SETUP_KEYS, Options, Provenance
from resolve.core.ports import Progress
from resolve.core.text import join_names, shorten
from resolve.core.tool import Arguments, Tool
from resolve.init.trial import SetupTrial
from resolve.tools.registry import TOOLS

MAX_PROPOSALS = 3
_MAX_SHOWN_OUTPUT = 4000


class ProposedSettings(Arguments):
    setup: str = Field("", max_length=4000, description="A shell script, or `auto`.")
    guards: tuple[str, ...] = Field((), max_length=10, description="The commands that run all of the tests.")
    reason: str = Field(max_length=1000, description="What was wrong, in a sentence or two.")

    def values(self) -> dict[str, Any]:
        """Returns the keys of `resolve.toml` that it sets."""
        return {key: value for key, value in (("setup", self.setup), ("guards", list(self.guards))) if value}

    def applied_to(self, options: Options) -> Options:
        """Returns the options with these settings. A model's set-up gets no login, even in a trusted repository."""
        provenance = options.provenance or Provenance(untrusted=SETUP_KEYS)
        untrusted = [key for key in provenance.untrusted if key not in self.values()]
        provenance = provenance.model_copy(update={"untrusted": (*untrusted, *(["setup"] if self.setup else []))})
        changes = {"setup": self.setup or options.setup, "guards": self.guards or options.guards}
        return options.model_copy(update=changes).with_provenance(provenance)


_SUBMIT = Tool("submit_settings", "Propose the settings to try.", ProposedSettings)


@dataclass(frozen=True)
class SetupRepair:
    """Asks `model` for settings. `may_try` shows them to the user, before `try_settings` gives them a network."""

    model: RetryingModel
    may_try: Callable[[ProposedSettings], Awaitable[bool]]
    try_settings: Callable[[ProposedSettings], Awaitable[SetupTrial]]
    progress: Progress

    async def repair(self, reading: str, failed: SetupTrial) -> tuple[ProposedSettings, SetupTrial] | None:
        """Returns the first settings with which the tests run, or None if there are none or the user declines."""
        brief = f"<reading>\n{reading}\n</reading>\n\n<files>\n{failed.files}\n</files>\n\n{_describe_failure(failed)}"
        for _ in range(MAX_PROPOSALS):
            self.progress(f"Asking {self.model.name} for settings")
            proposal = await self._ask(brief)
            if isinstance(proposal, str):
                brief += f"\n\n{proposal}"
                continue
            if not await self.may_try(proposal):
                return None
            trial = await self.try_settings(proposal)
            shortfall = _why_unproven(trial, failed)
            if not shortfall:
                return proposal, trial
            self.progress(f"That did not work. {trial.problems[0] if trial.problems else shortfall}")
            brief += f"\n\n<tried>\n{proposal.model_dump_json()}\n</tried>\n\n{shortfall}"
        return None

    async def _ask(self, brief: str) -> ProposedSettings | str:
        """Returns the model's proposal, or what to tell it if its reply holds none."""
        messages = [ChatMessage("system", load_role("setup", TOOLS).prompt), ChatMessage("user", brief)]
        reply = await self.model.reply(messages, [spec_of(_SUBMIT)])
        if not reply.calls:
            return f"Answer by calling `{_SUBMIT.name}`."
        try:
            proposal = ProposedSettings.model_validate_json(reply.calls[0].arguments)
        except ValidationError as error:
            return f"Your last call was not valid: {shorten(str(error), 1000)}"
        if proposal.values():
            return proposal
        self.progress(f"The model says: {proposal.reason}")
        return "Your last call changed no setting."


def _why_unproven(trial: SetupTrial, first: SetupTrial) -> str | None:
    """Returns why a trial proves nothing. An exit code is not enough, since a command that does nothing gives 0."""
    if trial.problems:
        return _describe_failure(trial)
    passed = _passed_names(trial)
    if not passed:
        return "The commands reported no passing test. Have the runner write JUnit XML if it is an unusual one."
    if lost := _passed_names(first) - passed:
        return f"These tests passed without the settings, and do not run or pass with them: {join_names(sorted(lost))}."
    return None


def _passed_names(trial: SetupTrial) -> Counter[str]:
    """Counts the tests by their last names alone, since the rest of an id may depend on where the command starts."""
    ids = {test for run in trial.test_runs for test in run.report.passed}
    return Counter(test.rpartition("::")[2] for test in ids)


def _describe_failure(trial: SetupTrial) -> str:
    outputs = (f"$ {run.command}\n{run.output[-_MAX_SHOWN_OUTPUT:]}" for run in trial.test_runs if run.exit_code != 0)
    return "\n".join(["<failure>", *trial.problems, *outputs, "</failure>"])
