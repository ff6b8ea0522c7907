"""The part of the conformance suite that depends on how a container is made, with its workspace in a volume."""

import pytest

from tests.adapters.test_sandbox import (  # noqa: F401
    test_a_sandbox_that_dies_under_a_script_says_that_it_had_begun,
    test_it_is_hardened,
    test_limits_hold_and_leave_the_sandbox_working,
    test_only_the_workspace_and_scratch_folders_can_be_written,
    test_shared_memory_is_half_of_the_memory,
    test_the_hosts_files_and_processes_are_out_of_sight,
    test_there_is_no_network,
    test_tmp_is_a_home_that_can_hold_programs,
)
from tests.support.engines import volume_sandboxes
from tests.support.sandbox import Box


@pytest.fixture(scope="module")
def new_box(busybox_image, tmp_path_factory):
    def new_box(writable=True, **limits):
        return Box(volume_sandboxes(**limits), busybox_image, tmp_path_factory.mktemp("workspace"), writable)

    return new_box


@pytest.fixture(scope="module")
def box(new_box):
    with new_box() as box:
        yield box


def test_the_user_has_a_name_and_a_home(image, tmp_path):
    with Box(volume_sandboxes(), image, tmp_path) as box:
        assert box.says('echo "$(id -un) $USER" ~nobody') == "nobody nobody /tmp\n"
