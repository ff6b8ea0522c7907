"""`resolve schedules`: manages the runs that start at set times."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import Actions, parse_positive
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, say, show
from resolve.cli.run_flags import add_unattended_run_flags
from resolve.config.files import validate
from resolve.config.load import resolve_options
from resolve.config.paths import existing_folder, holdout_folder
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates, one_line
from resolve.runs.store import Runs
from resolve.schedules.records import Firing
from resolve.schedules.store import NewSchedule, ScheduleStore, ScheduleSummary
from resolve.schedules.times import zone_named
from resolve.sessions.options import workspace_options
from resolve.sessions.store import SessionStore


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    new = actions.add("add", "add a schedule, whose runs `resolve serve` or `resolve worker` starts", add_action)
    new.usage = '%(prog)s NAME --cron EXPR [OPTIONS] "message"\n       %(prog)s NAME --at TIME [OPTIONS] "message"'
    add, add_time = new.add_argument, new.add_mutually_exclusive_group(required=True).add_argument
    add("name", metavar="NAME", help="a name for the schedule")
    add("message", help="the task of each run")
    add_time(
        "--cron",
        metavar="EXPR",
        help='repeat at these times, such as "30 2 * * *"; with six fields, seconds come first',
    )
    add_time("--at", metavar="TIME", help="run once, at a time such as 2030-01-31T02:30")
    add("--tz", metavar="ZONE", help="the time zone, such as Europe/Paris (default: this machine's)")
    add("--gate", metavar="CMD", help="run this command in the sandbox first, and skip the run unless it exits with 0")
    add("--needs-approval", action="store_true", help="wait for approval before each run starts")
    add_place = new.add_mutually_exclusive_group().add_argument
    add_place(
        "--repo", default=".", metavar="PATH", help="the folder or git URL to work on (default: the current folder)"
    )
    add_place("--workspace", metavar="NAME", help="work in this workspace instead")
    add_unattended_run_flags(new)
    actions.add("list", "list the schedules, and when each runs next", list_action)
    history = actions.add("history", "show the outcomes of a schedule's runs", history_action)
    history.add_argument(
        "--limit", type=parse_positive, default=20, metavar="N", help="show at most N runs (default: 20)"
    )
    enable = actions.add("enable", "turn a schedule on", enable_action)
    disable = actions.add("disable", "turn a schedule off", disable_action)
    remove = actions.add("rm", "delete a schedule and its history", rm_action)
    for action in (history, enable, disable, remove):
        action.add_argument("name", metavar="NAME", help="the schedule's name")


def add_action(arguments: Namespace) -> int:
    given = {name: getattr(arguments, name) for name in NewSchedule.model_fields.keys() - {"run"}}
    run = option_flags(arguments) | {"task": arguments.message, "repo": arguments.repo}
    new = validate(NewSchedule, _fix_texts(given) | {"run": _fix_texts(run)}, "The command line")
    runs = App().runs
    checked = _check_on_repository(new, arguments) if new.workspace is None else _check_in_workspace(runs, new)
    added = ScheduleStore(runs).add(checked)
    return _print_schedule(
        added, arguments, " Its runs start only while `resolve serve` or `resolve worker` is running."
    )


def _check_in_workspace(runs: Runs, new: NewSchedule) -> NewSchedule:
    """Refuses bad options now, and returns the request with the workspace's id and real paths."""
    workspace = SessionStore(runs).find_workspace(new.workspace or "")
    workspace_options(runs, workspace, new.run.given_options)
    return new.in_workspace(workspace, new.run.holdout and str(existing_folder(new.run.holdout, "--holdout")))


def _check_on_repository(new: NewSchedule, arguments: Namespace) -> NewSchedule:
    """Refuses bad options now, and returns the request with real paths."""
    folder = None if new.run.is_url else existing_folder(arguments.repo)
    resolve_options(folder, new.run.given_options)
    real = {"repo": str(folder)} if folder else {}
    if new.run.holdout:
        if not folder:
            raise UsageError("--holdout needs a folder as --repo")
        real["holdout"] = str(holdout_folder(new.run.holdout, folder))
    return new.model_copy(update={"run": new.run.model_copy(update=real)})


def list_action(arguments: Namespace) -> int:
    listing = ScheduleStore(App().runs).listing()
    if arguments.json:
        print_json(listing.model_dump(mode="json"))
    elif not listing.schedules:
        say('No schedules yet. Try: resolve schedules add nightly --cron "0 2 * * *" "Fix the failing tests"')
    else:
        for schedule in listing.schedules:
            last = f" Last: {schedule.last.status or 'under way'}." if schedule.last else ""
            heading = f"{schedule.name}: {_describe_next_run(schedule)}{last}"
            show(f"{heading}\n  {one_line(schedule.message, 76)}\n  in {schedule.repo}")
    return 0


def history_action(arguments: Namespace) -> int:
    schedules = ScheduleStore(App().runs)
    history = schedules.history(arguments.name, arguments.limit)
    if arguments.json:
        print_json(history.model_dump(mode="json"))
    elif firings := [*history.under_way, *history.history]:
        zone = schedules.find(arguments.name).tz
        rows = [_format_row(firing, zone) for firing in firings]
        show("\n".join([f"{'DUE':21}{'STATUS':11}{'RUN':14}{'COST':9}WHY", *rows]))
    else:
        say("This schedule has not run yet.")
    return 0


def enable_action(arguments: Namespace) -> int:
    return _print_schedule(ScheduleStore(App().runs).enable(arguments.name), arguments)


def disable_action(arguments: Namespace) -> int:
    return _print_schedule(ScheduleStore(App().runs).disable(arguments.name), arguments)


def rm_action(arguments: Namespace) -> int:
    ScheduleStore(App().runs).remove(arguments.name)
    if arguments.json:
        print_json({"removed": [arguments.name]})
    else:
        say(f"Removed the schedule {arguments.name}. Its runs are kept.")
    return 0


def _fix_texts(values: dict[str, object]) -> dict[str, object]:
    return {name: fix_surrogates(value) if isinstance(value, str) else value for name, value in values.items()}


def _print_schedule(schedule: ScheduleSummary, arguments: Namespace, suffix: str = "") -> int:
    if arguments.json:
        print_json(schedule.model_dump(mode="json"))
    else:
        say(f"{schedule.name}: {_describe_next_run(schedule)}{suffix}")
    return 0


def _describe_next_run(schedule: ScheduleSummary) -> str:
    if not schedule.next_run:
        return f"off. {schedule.why_off}"
    return f"next at {schedule.next_run:%Y-%m-%d %H:%M:%S} {schedule.tz} ({schedule.cron or 'once'})."


def _format_row(firing: Firing, zone: str) -> str:
    slot = f"{firing.slot.astimezone(zone_named(zone)):%Y-%m-%d %H:%M:%S}"
    cost = "" if firing.cost_usd is None else f"${firing.cost_usd:.3f}"
    return f"{slot:21}{firing.status or 'under way':11}{firing.run_id or '':14}{cost:9}{one_line(firing.reason, 80)}"
