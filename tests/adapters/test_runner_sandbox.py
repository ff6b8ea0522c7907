from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.runner.sandbox import RunnerExchange
from resolve.core.command_output import Capture
from tests.support.strategies import splittings

FALSE_ENDINGS = st.sampled_from([b"", b"<", b">", b">\n", b">x\n", b">-1\n", b">1234\n", b">12", b">1_0\n", b">m\n"])


@given(
    st.binary(),
    st.binary(),
    st.integers(0, 24),
    FALSE_ENDINGS,
    st.integers(0, 255),
    st.booleans(),
    st.binary(),
    st.data(),
)
def test_a_reply_is_the_same_however_it_is_split(earlier, printed, resemblance, ending, exit_code, killed, later, data):
    exchange = RunnerExchange("true", b"", 1 << 20)
    printed += exchange.mark[:resemblance] + ending + b"." + exchange.mark[:resemblance]
    reply = b"%s%s<%s%s>%d%s\n" % (earlier, exchange.mark, printed, exchange.mark, exit_code, b"m" * killed)
    stream, fed = reply + later, 0
    for piece in data.draw(splittings(stream)):
        exchange.feed(piece)
        fed += len(piece)
        assert (exchange.exit_code is not None) == (fed >= len(reply))
    output = exchange.output(timed_out=False)
    assert (output.exit_code, output.data, output.out_of_memory) == (exit_code, printed, killed)


@given(st.text(), st.binary())
def test_a_request_is_one_line_of_ascii_and_then_stdin(script, stdin):
    line, _, rest = RunnerExchange(script, stdin, 0).request.partition(b"\n")
    assert (line.decode("ascii").isprintable(), rest) == (True, stdin)


@given(st.lists(st.binary()), st.integers(0, 40))
def test_a_capture_keeps_both_ends_and_counts_the_rest(chunks, keep):
    capture, whole = Capture(keep), b"".join(chunks)
    for chunk in chunks:
        capture.add(chunk)
    output = capture.output(0)
    assert output.head == whole[: keep // 2]
    assert output.tail == whole[len(output.head) + output.skipped :]
    assert len(output.data) == min(len(whole), keep // 2 * 2)
    assert "\0" not in output.text().encode().decode()
