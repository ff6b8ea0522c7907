"""Makes a Python for the bwrap sandbox that has what the default image's has: pytest, and no plug-in."""

import compileall
import importlib.metadata
import shutil
import sys
import venv

_PACKAGES = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")
_SCRIPT = "#!{python}\nimport sys, pytest\nsys.exit(pytest.console_main())\n"
# Collecting garbage is a quarter of a tiny suite's time.
_AT_START = "import atexit, gc; gc.disable(); atexit.register(gc.freeze)\n"


def python_toolchains(folder):
    """Makes the Python in `folder`, from the tests' own packages. Returns the value for `toolchains`."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for file in (file for name in _PACKAGES for file in importlib.metadata.files(name)):
        if file.parts[0] != ".." and file.locate().exists():
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file.locate(), packages / file)  # Bytecode records the source's time.
    (packages / "quick.pth").write_text(_AT_START)
    compileall.compile_dir(packages, quiet=1)  # the sandbox cannot write there
    (folder / "bin/pytest").write_text(_SCRIPT.format(python=folder / "bin/python3"))
    for path in (folder, folder / "bin/pytest"):
        path.chmod(0o755)
    return [str(folder), sys.base_prefix]
