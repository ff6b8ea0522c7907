from hypothesis import given
from hypothesis import strategies as st

from resolve.core.role import PlanStep
from resolve.workflow.stages import divide_into_stages


@st.composite
def plans(draw):
    def step(index):
        earlier = st.lists(st.integers(0, index - 1)) if index else st.just([])
        return PlanStep(
            goal="x", files=draw(st.lists(st.sampled_from("abcd"), max_size=2)), after=draw(st.none() | earlier)
        )

    return tuple(step(index) for index in range(draw(st.integers(1, 7))))


def test_a_chain_of_steps_is_one_turn():
    assert divide_into_stages(tuple(PlanStep(goal="x", files=[name]) for name in "abc")) == [[(0, 1, 2)]]


@given(plans())
def test_every_step_is_done_once_after_its_needs_and_never_beside_one_with_its_files(steps):
    done = []
    for stage in divide_into_stages(steps):
        for lane in stage:
            for place, index in enumerate(lane):
                needs = steps[index].after if steps[index].after is not None else range(index)[-1:]
                assert set(needs) <= {*done, *lane[:place]}
        files = [set(steps[lane[0]].files) for lane in stage]
        assert len(stage) == 1 or (all(files) and sum(map(len, files)) == len(set().union(*files)))
        done += [index for lane in stage for index in lane]
    assert sorted(done) == list(range(len(steps)))
