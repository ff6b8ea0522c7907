from resolve.core import events


def test_only_a_turn_that_a_rule_stopped_stores_the_key():
    stuck, forbidden = events.TurnEnded.stuck("Why."), events.TurnEnded.stuck("Why.", is_forbidden=True)
    assert (stuck.result, stuck.is_forbidden) == ({"reason": "Why."}, False)
    assert (forbidden.result, forbidden.is_forbidden) == ({"reason": "Why.", "is_forbidden": True}, True)


def test_a_continuation_with_no_checkpoint_is_a_retry():
    assert events.Continuation(decision="continue", reason="", round=0).is_retry
    assert not events.Continuation(decision="continue", reason="", round=0, checkpoint="c").is_retry
