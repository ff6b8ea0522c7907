"""The terminal workbench, with every command and key, on the real service."""

import asyncio
import itertools
import shlex
import subprocess
import threading

import pytest
from textual import events as terminal

from resolve.app import App
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import BusyError
from resolve.runs import control
from resolve.sessions import archive
from resolve.sessions.options import folder_options
from resolve.sessions.records import Scope, SessionMessage
from resolve.sessions.service import Sessions
from resolve.sessions.snapshots import import_session
from resolve.tui.controller import EVENTS_PER_PAGE
from tests.support import histories
from tests.support.model import FINISH, Raw, Say, Script, call, delta, refusal, sh, stream
from tests.support.pictures import png
from tests.support.user import MEND, MENDED, PROJECT, QUICK, QUICK_CHECK, SHAPES, eventually
from tests.support.workbench import sit_down, workbench

pytestmark = pytest.mark.any_sandbox


class Held(list):
    """Pieces of a reply, all but the first of which wait."""

    def __init__(self, pieces, may_go):
        super().__init__(pieces)
        self.may_go = may_go

    def __iter__(self):
        yield self[0]
        self.may_go.wait(90)
        yield from self[1:]


def test_a_task_is_steered_denied_rolled_back_accepted_and_opened_again(user, monkeypatch):
    user.commit(PROJECT | {"old.py": "OLD = 1\n"})
    may_go = threading.Event()
    look = {"index": 0, "id": "look", "function": {"name": "read_file", "arguments": '{"path": "shapes.py"}'}}
    first = stream(
        delta(content="Let me", reasoning_content="A hunch."), delta("stop", content=" see.", tool_calls=[look])
    )
    steps = [Raw(200, Held(first.body, may_go), first.headers), MEND, sh("rm old.py; printf '\\033[2J[b]'"), FINISH]

    async def work(app):
        async with workbench(app, user.repo) as person:
            await person.sends("Mend area()", "Let me", "Esc stop")
            await person.sends("Be brief", "> Be brief")
            await person.sends("y", "Nothing is waiting")
            await person.sends("/accept", "A run is under way")
            await person.sends("/save midway", "Saved as midway")
            may_go.set()
            await person.sees("Approve this change?", "-OLD = 1", "!! old.py")
            await person.sends("y", "To acknowledge that")
            await person.presses("escape")
            await person.is_gone()
        async with workbench(app, user.repo) as person:
            await person.sees("Approve this change?", "-OLD = 1")
            await person.sends("n it is in use", "PASS", "1 file to accept", "/diff · /accept")
            await person.presses("ctrl+y")
            await person.until(lambda: person.app.clipboard == "Mended.")
            await look_around(person)
            await take_back(person)
            await person.sends("/accept", "Accepted into your files: shapes.py")
            assert (user.repo / "shapes.py").read_text() == MENDED
            await person.sends("/undo", "Taken off your files: shapes.py")
            assert (user.repo / "shapes.py").read_text() == SHAPES
            await person.sends("/cost", "This conversation: 6 model calls")
            await person.sends("/clear", "The conversation is forgotten", "No task yet", "1 file to accept")
            await person.sends("/rm 0", "has unaccepted changes to 1 file")
            await person.sends("/cost", "This conversation")
            await person.sends("/rm 0")
            await person.until(lambda: person.screen.count("has unaccepted changes") == 2)
            await person.sends("/rm 0", "Removed")
            await person.sends("/apply midway", "> Mend area()", "project · midway")
            await person.sends("exit")
            await person.is_gone()

    async def look_around(person):
        await person.reads("/diff", "+ return w * h")
        for columns, panel, row in ((120, "#files", 1), (80, "#file-row", 0)):
            await person.pilot.resize_terminal(columns, 24)
            await person.until(lambda panel=panel: person.app.query_one(panel).size)
            await person.pilot.click(panel, offset=(5, row))
            await person.sees("Not yet accepted: 1 file")
            await person.presses("q")
            await person.misses("Esc back")
        for _ in range(3):
            await person.presses("pageup")
        await person.sees("Let me see.", "more below")
        assert not person.shows("read_file")
        assert not person.shows("A hunch.")
        await person.presses("ctrl+r")
        await person.sees("A hunch.")
        await person.sends("/reads", "Reads are shown")
        for _ in range(3):
            await person.presses("pageup")
        await person.sees("read_file shapes.py")
        for _ in range(3):
            await person.presses("pagedown")
        await person.sees("PASS")
        await person.presses("tab")
        await person.sees("Enter fold")
        while "python3" in person.app.cards.chosen.title:  # the gate's runs of the check
            await person.presses("up")
        for title in ("Approval asked", "edit old.py", "$ rm old.py"):
            await person.until(lambda title=title: person.app.cards.chosen.title.startswith(title))
            await person.presses("enter" if title[0] == "$" else "up")
        await person.sees("\\x1b[2J[b]")
        await person.presses("escape")
        await person.misses("Enter fold")
        await person.sends("/view console", "run_finished")
        await person.presses("ctrl+t")
        await person.sees("Goal Mend area()", "Changed shapes.py")
        await person.sends("/view", "1 file to accept")

    async def take_back(person):
        await person.sends("/rollback", "m1 before: Mend area()", "1 changed shapes.py")
        await person.sends("/rollback 0", "Back at checkpoint 0")
        await person.misses("to accept")
        await person.sends("/rollback undo", "The rollback is undone", "1 file to accept")
        await person.sends("/rollback m1", "Back to before: Mend area()", "No task yet")
        await person.sends("/rollback undo", "PASS", "1 file to accept")
        await person.sends("/rollback 1", "Back at checkpoint 1")
        await person.sends("/continue once more", "Approve this change?")
        await person.sends("ack", "2 files to accept", "/diff · /accept · /rollback")
        await person.sends("/rollback 1", "1 file to accept", "/continue")

    with Script(solver=steps) as script:
        try:
            asyncio.run(work(sit_down(user, script, monkeypatch)))
        finally:
            may_go.set()
    assert "Be brief" in script.told("solver", 0)
    assert "it is in use" in script.told("solver", 2)
    assert "once more" in script.requests[-1].text


def test_settings_reach_the_next_message_and_no_ending_locks_the_input(user, monkeypatch):
    user.commit()

    def solver(request):
        if "Break" in request.text:
            return refusal(400, "invalid_request_error", "No such luck.")
        return [sh("sleep 100"), FINISH][request.position]

    async def work(app):
        async with workbench(app, user.repo, review_plan=True) as person:
            await person.sends("/model nowhere/x", "nowhere")
            await person.sends("/model openai/spare", "From the next message, the model is openai/spare")
            await person.sends("/tools off grep", "off grep")
            await person.sends("/tools off learning_write", "off learning_write", "on learning_list")
            await person.sends("Mend it", "Approve this plan?")
            await person.sends("/stop", "Denied", "/continue")
            await person.sends("Mend it after all", "Approve this plan?")
            await person.sends("/plan", "Edit the steps")
            await person.until(lambda: person.app.prompt.text == "/plan\nMend it.")
            await person.presses("ctrl+j")
            await person.sends("Then rest.", "2. Then rest.", "$ sleep 100")
            await person.presses("escape")
            await person.presses("escape")  # One press too many does not quit.
            await person.sees("Stopped", "/continue")
            await person.sends("/pse off", "/pse stays on")
            await person.sends("Break", "Approve this plan?")
            await person.sends("y", "No such luck", "continue with /continue")
            await person.sends("/sandbox clean", "Removed 0 containers")
            await person.presses("ctrl+c")
            await person.is_gone()

    with Script(solver=[solver]) as script:
        asyncio.run(work(sit_down(user, script, monkeypatch)))
    asked = script.of("solver")[0]
    assert asked.body["model"] == "spare"
    assert not {"grep", "learning_write"} & {tool["function"]["name"] for tool in asked.body["tools"]}
    assert "Then rest." in asked.text


def test_a_decision_from_another_process_lets_the_run_go_on_and_a_conflict_is_named(user, monkeypatch):
    user.commit()

    def solver(request):
        if "Why?" in request.text:
            return Say("Because.")
        if "Mend it again" in request.text:
            return FINISH
        return [MEND + call("write_file", path="long.txt", content="line\n" * 60), FINISH][request.position]

    async def work(app):
        async with workbench(app, user.repo, checks=[], max_rounds=1) as person:
            await person.sends("/pse on", "/pse is on", "openai/scripted · multi-agent")
            await person.sends("Mend it", "Approve this change?", "Approval asked for this edit", "long.txt*")
            run_id = app.runs.find("last")
            await asyncio.to_thread(control.decide, app.runs, run_id, "next", Decision(decision="approve"))
            await person.sees("UNVERIFIED", "/diff · /accept")
            await person.sends("Mend it again", "> Mend it again", "Esc stop")
            await person.sees("UNVERIFIED", "/diff · /accept", "long.txt")
            assert not person.shows("long.txt*")  # It is the work of an earlier plan.
            await person.sends("/pse off", "/pse is off")
            (user.repo / "shapes.py").write_text(SHAPES.replace("return w + h", "return h * w"))
            await person.sends("Why?", "both changed shapes.py", "Because.", "/diff · /accept")

    with Script([call("submit_plan", steps=[{"goal": "Mend.", "files": ["shapes.py"]}])], [solver]) as script:
        asyncio.run(work(sit_down(user, script, monkeypatch)))
    assert len(script.of("planner")) == 2


def test_a_request_is_answered_as_soon_as_its_card_shows(user, monkeypatch):
    user.commit()
    arrivals, may_go = itertools.count(), threading.Event()
    steps = [{"goal": f"Write {name}.", "files": [name], "after": []} for name in ("long.txt", "other.txt")]

    def solver(request):
        if request.position:
            return FINISH
        if next(arrivals):
            return call("write_file", path="long.txt", content="line\n" * 60)
        may_go.wait(90)  # so the run cannot yet end as `waiting`
        return FINISH

    async def work(app):
        async with workbench(app, user.repo, multi_agent=True, checks=[], max_rounds=1) as person:
            await person.sends("Write them")
            await person.until(lambda: any(card.kind == "review" for card in person.app.timeline.cards))
            await person.sends("y", "Approved")
            may_go.set()
            await person.sees("1 file to accept", "/diff · /accept")
            assert not app.runs.load(app.runs.find("last")).user_messages

    with Script([call("submit_plan", steps=steps)], [solver]) as script:
        try:
            asyncio.run(work(sit_down(user, script, monkeypatch)))
        finally:
            may_go.set()


def test_only_the_run_that_a_sessions_files_follow_is_rolled_back(user, monkeypatch):
    user.commit()

    async def work(app):
        async with workbench(app, user.repo) as person:
            await person.sends("Mend it", "PASS", "/diff · /accept")
            original, first = person.app.controller.session_id, app.runs.find("last")
            await person.sends("/save copy", "Saved as copy")
            await person.sends("/load copy", "project · copy")
            await person.sends("/rollback 0", "has no run of its own")
            await person.sends("/load 1")
            await person.misses("project · copy")
            options = folder_options(app.runs, user.repo, {})
            await asyncio.to_thread(Sessions(app.runs).send, original, "From elsewhere", options)
            await person.sends("/rollback 0", "has moved on", "> From elsewhere")
            assert app.runs.cached_result(first).verdict == "pass"

    with Script(solver=[MEND, FINISH]) as script:
        asyncio.run(work(sit_down(user, script, monkeypatch)))


def test_one_key_decides_and_a_second_terminal_leaves_the_run_alone(user, monkeypatch):
    user.commit()
    user.configure('[[rules]]\npath = "shapes.py"\naction = "ask"')
    may_go = threading.Event()

    async def work(app):
        async with workbench(app, user.repo) as first:
            await first.sends("Mend it", "Esc stop")
            async with workbench(App(), user.repo) as second:
                await second.sees("in use in another terminal, so this is a new one")
                await second.sends("/load", "Open a conversation", "Mend it")
                await second.sends("", "Watching only")
                await second.sends("Do something else", "Continue it there")
                await second.presses("ctrl+c", then="")
                await second.presses("ctrl+c")
                await second.is_gone()
            await asyncio.sleep(1)
            first.types("y")  # It comes before the request, and so stays in the input.
            may_go.set()
            await first.sees("Press y to approve", "Why you are asked")
            await asyncio.sleep(1.5)
            assert first.app.prompt.text == "y"
            await first.presses("backspace", then="")
            await asyncio.sleep(1.1)
            first.types("y")
            await first.sees("PASS", "/diff · /accept", "context")
            await first.sends("/apply", "use /accept")
            await first.sends("/undo", "To discard them, use /rollback")
            await first.sends("/continue and more", "send a message without /continue")

    with Script(solver=[lambda _: may_go.wait(90) and MEND, FINISH]) as script:
        try:
            app = sit_down(user, script, monkeypatch)
            asyncio.run(work(app))
        finally:
            may_go.set()
    assert "Do something else" not in script.requests[-1].text
    assert len(Sessions(app.runs).store.listing(None)) == 1


def test_a_one_off_run_is_picked_and_followed_up_with_a_command_a_picture_and_new_settings(user, monkeypatch):
    user.commit()
    (shot := user.root / "a shot.png").write_bytes(png())

    async def work(app):
        async with workbench(app, user.repo, checks=[]) as person:
            await person.sends("1234 * 1001", "1235234", "answered")
            await person.sends("/load", "Mend it (pass)")
            await person.sends("mend", "The change is proven", "did not write them", "1 file to accept")
            await person.sends("!grep -c 'w \\* h' shapes.py; echo found-$((1 + 1)); sleep 100", "found-2", "Esc stop")
            await person.presses("escape")
            await person.sees("(stopped)", "/diff · /accept")
            await person.sends("!echo x > new.txt", "(exit 0)", "2 files to accept")
            await person.sends("/checks add true", "1. true")
            await person.sends("/approvals", "Ask for approval")
            await person.sends("never", "Approvals: never")
            await person.sends("/model", "Choose a model", "openai/spare")
            await person.presses("down")
            await person.until(lambda: person.chosen == "openai/spare")
            await person.sends("", "the model is openai/spare")
            person.app.post_message(terminal.Paste(shlex.quote(str(shot))))
            await person.until(lambda: person.app.prompt.text == "[picture 1] ")
            await person.sends("Why is it so?", "Look at shapes.py:2.")
            await person.until(lambda: not person.app.controller.state.doing)
            options = app.runs.load(app.runs.find("last")).options
            assert (options.checks, options.ask) == (("true",), "never")

    def solver(request):
        return Say("Look at shapes.py:2.") if "Why is it so?" in request.text else [MEND, FINISH][request.position]

    with Script(solver=[solver]) as script:
        assert user.resolve(*QUICK, "Mend it", script=script).code == 0
        asyncio.run(work(sit_down(user, script, monkeypatch)))
    assert len(script.of("solver")[-1].pictures) == 1


def test_a_message_that_mends_a_failed_try_proves_all_of_the_work_with_that_trys_check(user, monkeypatch):
    user.commit()
    wrong = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return w - h")
    right = call("edit_file", path="shapes.py", old_string="return w - h", new_string="return w * h")

    async def work(app):
        run_id = app.runs.find("last")
        async with workbench(app, user.repo, checks=None) as person:
            await person.sends(f"/load {run_id}", "keep these options", f"Check: {QUICK_CHECK}")
            await person.sends("/checks add true", f"1. {QUICK_CHECK}", "2. true")
            await person.sends("Multiply them", "The change is proven", "/diff · /accept")
            assert app.runs.load(app.runs.find("last")).options.checks == (QUICK_CHECK, "true")
            assert not Sessions(app.runs).changes(person.app.controller.session_id).doubts
            await person.sends("/checks clear", "No check is set")
            await person.sends("/accept", "Accepted into your files: shapes.py /undo takes it back.")

    def solver(request):
        return FINISH if request.position else right if "Multiply them" in request.text else wrong

    with Script(solver=[solver]) as script:
        assert user.resolve(*QUICK, "--json", "--max-rounds", 1, "Mend it", script=script).json["verdict"] == "fail"
        asyncio.run(work(sit_down(user, script, monkeypatch)))
    assert (user.repo / "shapes.py").read_text() == MENDED


def test_a_question_about_work_that_fails_is_answered_and_not_sent_back(user, monkeypatch):
    user.commit(PROJECT | {"shapes.py": MENDED})

    async def work(app):
        async with workbench(app, user.repo, checks=[], guards=[QUICK_CHECK]) as person:
            await person.sends("!sed -i 's/w \\* h/w - h/' shapes.py", "1 file to accept", "/diff · /accept")
            await person.sends("can you explain the failure?", "✓ shapes.py:2", "answered", "/diff · /accept")
            await person.sends("/accept", "Not all of this work is proven")

    with Script(solver=[Say("It subtracts, at shapes.py:2.")], classifier=[Say("question")]) as script:
        asyncio.run(work(sit_down(user, script, monkeypatch)))
    assert (len(script.of("solver")), len(script.of("classifier"))) == (1, 1)


def test_the_session_is_held_from_a_message_until_its_run_has_an_owner(user, monkeypatch):
    user.commit()
    refusals = []

    class ClearingApp(App):
        def sandboxes(self, config, repo, options):
            """Is called after the message is sent, while its run's executor is being made."""
            try:
                Sessions(self.runs).clear(self.runs.load(self.runs.find("last")).start.session)
            except BusyError as error:
                refusals.append(error)
            return super().sandboxes(config, repo, options)

    async def work():
        async with workbench(ClearingApp(), user.repo, checks=[]) as person:
            await person.sends("Why?", "Because.", "Esc quit")
            await person.sends("/clear", "The conversation is forgotten")

    with Script(solver=[Say("Because.")]) as script:
        sit_down(user, script, monkeypatch)
        asyncio.run(work())
    assert len(refusals) == 1


def test_typing_and_the_commands_that_need_no_run(user, monkeypatch):
    user.commit(PROJECT | {"resolve.toml": 'sandbox = "docker"\n'})

    async def work(app):
        async with workbench(app, user.repo) as person:
            await person.sees("are not trusted", "No model is set")
            await person.sends("面積 [b]wide[/b]")
            await person.until(lambda: person.screen.count("No model is set") == 2)
            await person.until(lambda: person.app.prompt.text == "面積 [b]wide[/b]")
            await person.presses("escape", then="")
            person.app.post_message(terminal.Paste("one\rtwo\x1b[2J"))
            await person.until(lambda: person.app.prompt.text == "one\ntwo\\x1b[2J")
            await person.presses("ctrl+c", then="")
            await person.presses("up", then="one\ntwo\\x1b[2J")
            await person.presses("down", then="")
            await person.until(lambda: person.app.controller.paths)
            person.types("see @test_sh")
            await person.presses("tab", then="see @tests/test_shapes.py ")
            await person.presses("ctrl+u", then="")
            person.types("/ex")
            await person.sees("/export write the conversation", "/examples", "/exit")
            await person.presses("tab", then="/export")
            await person.presses("tab", then="/examples")
            await person.reads("", "read_file(path=")
            await person.reads("/help", "Ctrl-Y", "/accept")
            for command, answer in ANSWERS:
                await person.sends(command, answer)
            await person.sends("/q")
            await person.is_gone()

    asyncio.run(work(sit_down(user, None, monkeypatch)))
    assert (user.root / "story.md").read_text().startswith("# ")


ANSWERS = [
    ("/hlep", "Did you mean /help?"),
    ("/accept now", "/accept takes no argument"),
    ("/diff", "There are no changes"),
    ("/approve", "Nothing is waiting"),
    ("/continue", "has no run yet"),
    ("/rollback m7", "There is no message m7"),
    ("/apply", "use /accept"),
    ("/create 12", "not a valid name"),
    ("/create second", "project · second"),
    ("/save ./kept.zip", "Saved as /"),
    ("/list", "0 second"),
    ("/load ./kept.zip", "project · second-2"),
    ("/rm second", "Removed second"),
    ("/export story.md", "Written to"),
    ("/export story.md", "File exists"),
    ("/sandbox", "would remove 0 containers"),
    ("/reasoning", "Reasoning is shown"),
]


def test_a_long_session_opens_at_its_end_and_reads_back_as_it_is_scrolled(user, monkeypatch):
    user.commit()
    app = sit_down(user, None, monkeypatch)
    notes = [events.Note(text=f"note {number}.") for number in range(3 * EVENTS_PER_PAGE)]
    history = histories.stamped([histories.started(), *notes, ending := histories.finished()])
    message = SessionMessage(run_id="r1", result=ending.result, events=len(history))
    data = archive.pack(archive.SessionArchive("long", [message], [history], None))
    import_session(app.runs, Scope.of_folder(user.repo), data)

    async def work():
        async with workbench(app, user.repo) as person:
            cards, timeline = person.app.cards, person.app.timeline

            def loaded():
                return sum(bool(card.event) for card in timeline.cards)

            await person.sees(f"note {3 * EVENTS_PER_PAGE - 1}.", "PASS")
            await person.sends("/cost", "This conversation")  # after any page that the opening asked for
            assert loaded() == EVENTS_PER_PAGE
            cards.scroll_to(y=0, animate=False)
            in_sight = cards.render_line(0).text
            await person.until(lambda: cards.virtual_size.height > 2 * EVENTS_PER_PAGE)
            assert (cards.render_line(0).text, loaded()) == (in_sight, 2 * EVENTS_PER_PAGE)

    asyncio.run(work())


@pytest.mark.needs("tmux")
def test_it_opens_in_a_terminal_and_leaves_it_as_it_was(user):
    user.commit()

    def tmux(*arguments, **settings):
        command = ["tmux", "-u", "-S", user.root / "tmux", "-f", "/dev/null", *arguments]
        return subprocess.check_output(command, text=True, **settings)

    def sees(text):
        eventually(lambda: text in tmux("capture-pane", "-p"))

    command = shlex.join([*user.program, "--tui"]) + "; echo ended $?; sleep 120"
    tmux("new-session", "-d", "-x80", "-y24", command, cwd=user.repo, env=user.environment())
    try:
        sees("No model is set")
        tmux("send-keys", "/create named", "Enter", "quit", "Enter")
        sees("ended 0")
        assert tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag}").split() == ["0", "1", "0"]
    finally:
        tmux("kill-server")
    assert "named" in user.resolve("--resume", "list").stdout
    assert "needs a terminal" in user.resolve("--tui").stderr
