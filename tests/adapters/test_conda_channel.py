"""Finding the user's mirror of conda-forge."""

import pytest

from resolve.adapters.runner.conda_channel import conda_channel
from tests.support.files import write

MIRROR = "https://mirror.invalid/conda"


@pytest.mark.parametrize(
    "files",
    [
        {".condarc": f"channel_alias: {MIRROR}/\n"},
        {".condarc": f"\ufeff# Ours\r\nchannel_alias: {MIRROR}\r\n"},
        {".condarc": f"channel_alias: https://other.invalid\ncustom_channels:\n  conda-forge: {MIRROR}\n"},
        {".condarc": f"channels: [defaults, 'https://other.invalid/main', '{MIRROR}/conda-forge']\n"},
        {".mambarc": f"mirrored_channels:\n  conda-forge: ['{MIRROR}/conda-forge']\n"},
        {".mambarc": "channel_alias: [", ".condarc": f"channel_alias: {MIRROR}\n"},
        {".pixi/config.toml": f'[mirrors]\n"https://public.invalid/conda-forge" = ["{MIRROR}/conda-forge"]\n'},
    ],
)
def test_each_tools_setting_is_read(tmp_path, files):
    write(tmp_path, files)
    assert conda_channel({"HOME": str(tmp_path)}) == f"{MIRROR}/conda-forge"


def test_a_variable_comes_before_the_files(tmp_path):
    write(tmp_path, {".condarc": "channel_alias: https://other.invalid\n"})
    assert conda_channel({"HOME": str(tmp_path), "CONDA_CHANNEL_ALIAS": MIRROR}) == f"{MIRROR}/conda-forge"


@pytest.mark.parametrize("text", ["- a list", "channel_alias: 3", "custom_channels: []", "channel_alias: file:///a"])
def test_a_setting_that_names_no_server_is_passed_over(tmp_path, text):
    write(tmp_path, {".mambarc": text, ".condarc": f"channel_alias: {MIRROR}\n"})
    assert conda_channel({"HOME": str(tmp_path)}) == f"{MIRROR}/conda-forge"
