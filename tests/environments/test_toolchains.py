"""What is asked of conda-forge for the toolchains that a repository names."""

import pytest
import rattler
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.errors import SetupError
from resolve.environments.toolchains import IN_DEFAULT_IMAGE, is_provided, request_for, satisfies
from resolve.languages.project import Toolchain


def versions(shortest):
    return st.lists(st.sampled_from(["0", "1", "3", "11"]), min_size=shortest, max_size=3).map(".".join)


CONDITIONS = st.one_of(
    st.tuples(st.sampled_from([">=", ">", "<", "<=", "==", "!=", "="]), versions(1)).map("".join),
    st.tuples(st.sampled_from(["", "!="]), versions(1), st.just(".*")).map("".join),
    versions(2).map("~={}".format),
)
SPECIFIERS = st.lists(st.lists(CONDITIONS, min_size=1, max_size=2).map(",".join), min_size=1, max_size=2).map("|".join)


@given(versions(3), SPECIFIERS)
def test_a_version_fits_when_condas_own_library_says_so(version, specifier):
    assert satisfies(version, specifier) == rattler.VersionSpec(specifier).matches(rattler.Version(version))
    assert request_for(Toolchain("python", specifier)).versions[0] == specifier


def test_the_default_image_stands_in_only_for_its_own_python():
    assert is_provided(Toolchain("python", ">=3.9"), IN_DEFAULT_IMAGE)
    assert not is_provided(Toolchain("python", "3.13.*"), IN_DEFAULT_IMAGE)
    assert not is_provided(Toolchain("python", companions=("numpy",)), IN_DEFAULT_IMAGE)
    assert not is_provided(Toolchain("nodejs"), IN_DEFAULT_IMAGE, in_any_version=True)


def test_a_patch_release_gives_way_to_its_series_before_the_fallbacks():
    assert request_for(Toolchain("go", "==1.23.4", fallbacks=("",))).versions == ("==1.23.4", "1.23.*", "")


def test_a_repository_cannot_search_for_a_request_with_the_name_of_another():
    assert len(request_for(Toolchain("python", "3.13.*")).name.rpartition("-")[2]) * 4 >= 64


@pytest.mark.parametrize(
    "toolchain",
    [
        Toolchain("other::python"),
        Toolchain("../python"),
        Toolchain("python\n"),
        Toolchain("python", "3.13[channel=other]"),
        Toolchain("python", "$(id)"),
        Toolchain("python", "1|" * 200),
        Toolchain("python", companions=("https://elsewhere.invalid/a-1-0.conda",)),
        Toolchain("python", companions=("numpy 1[url=x]",)),
    ],
)
def test_only_a_name_and_a_version_can_be_asked_for(toolchain):
    with pytest.raises(SetupError, match="is not"):
        request_for(toolchain)
