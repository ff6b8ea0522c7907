from resolve.core.result import Result


def test_a_terminals_result_from_the_first_release_is_known_by_its_task():
    stored = {"run_id": "a", "status": "done", "task": "(No message: the user changed files by hand, in a terminal.)"}
    assert Result.model_validate(stored).by_hand
    assert not Result.model_validate(stored | {"by_hand": False}).by_hand
    assert not Result.model_validate(stored | {"task": "Fix it."}).by_hand
