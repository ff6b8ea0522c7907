"""The dialogue of `resolve init --check` and `--with-model`."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any, Self

from resolve.agent.retrying import RetryingModel
from resolve.app import App
from resolve.cli.approvals import ask_yes_or_no, can_prompt
from resolve.cli.io import say, show
from resolve.config.load import Configuration
from resolve.core.errors import UsageError
from resolve.core.events import CheckRun
from resolve.core.options import Options
from resolve.core.ports import Model
from resolve.gate.comparison import count_outcomes
from resolve.init.repair import ProposedSettings, SetupRepair
from resolve.init.settings_file import as_toml, update_settings_file
from resolve.init.trial import SetupTrial, try_setup
from resolve.runs.store import Runs


@dataclass(frozen=True)
class SetupCheck:
    """Tries the set-up and reports on it. With a `model`, it goes on to repair one that fails."""

    runs: Runs
    configuration: Configuration
    options: Options
    model: Model | None
    asks: bool
    is_quiet: bool

    @classmethod
    def from_arguments(
        cls, app: App, configuration: Configuration, arguments: Namespace, flags: dict[str, Any]
    ) -> Self:
        options = configuration.options({"model": arguments.model} if arguments.model else flags)
        model = None
        if arguments.with_model:
            if not (arguments.yes or can_prompt()):
                raise UsageError(
                    "--with-model must ask you before it gives a model's commands network access, but there is "
                    "no terminal",
                    "Run it in a terminal, or pass --yes.",
                )
            model = app.runs.backends.model(configuration.settings, options.model_of("solver"), False)
        return cls(app.runs, configuration, options, model, asks=not arguments.yes, is_quiet=arguments.json)

    async def run(self, reading: str) -> dict[str, Any]:
        """Returns the outcome as JSON. It has `problems` unless the tests run with the settings as they now are."""
        trial, kept = await self._try(self.options), None
        self._report(trial)
        if self.model and trial.problems and (repaired := await self._repair(self.model, reading, trial)):
            self._report(repaired[1])
            if await self._keep(repaired[0]):
                kept, trial = repaired[0].values(), repaired[1]
        tests = [{"command": run.command, **count_outcomes(run).model_dump()} for run in trial.test_runs]
        return {"tests": tests, "problems": trial.problems, "kept": kept}

    async def _try(self, options: Options) -> SetupTrial:
        return await try_setup(self.runs, self.configuration.repo, self.configuration.settings, options, say)

    async def _repair(
        self, model: Model, reading: str, failed: SetupTrial
    ) -> tuple[ProposedSettings, SetupTrial] | None:
        repair = SetupRepair(
            model=RetryingModel([model], say),
            may_try=self._may_try,
            try_settings=lambda proposal: self._try(proposal.applied_to(self.options)),
            progress=say,
        )
        try:
            repaired = await repair.repair(reading, failed)
        finally:
            await model.close()
        if not repaired:
            say("The set-up was not repaired, and resolve.toml is unchanged.")
        return repaired

    async def _may_try(self, proposal: ProposedSettings) -> bool:
        say(f"\nThe model says: {proposal.reason}\n\n{as_toml(proposal.values())}")
        terms = " The set-up runs in a sandbox, with network access but without your logins." if proposal.setup else ""
        return await self._agrees(f"Try this?{terms}")

    async def _keep(self, proposal: ProposedSettings) -> bool:
        path = self.configuration.repo / "resolve.toml"
        if not await self._agrees(f"Keep these settings in {path}?"):
            return False
        update_settings_file(path, proposal.values())
        say(f"Wrote {path}. Commit it, because `resolve verify` takes its settings from the base commit.")
        if proposal.guards:
            say("Run `resolve trust` to let these `guards` replace the detected suite.")
        return True

    async def _agrees(self, question: str) -> bool:
        return not self.asks or await ask_yes_or_no(question)

    def _report(self, trial: SetupTrial) -> None:
        if not self.is_quiet:
            ending = trial.problems or ["The set-up works, and the tests run."]
            show("\n".join(["", *map(_describe_run, trial.test_runs), *ending]))


def _describe_run(run: CheckRun) -> str:
    counts = count_outcomes(run)
    if run.report.tests:
        outcome = f"{counts.passed:,} passed, {counts.failed:,} failed, {counts.skipped:,} skipped"
    else:
        outcome = "timed out" if run.exit_code is None else f"exit code {run.exit_code}"
    return f"`{run.command}`: {outcome}, in {run.seconds:.0f} s"
