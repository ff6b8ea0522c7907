"""Runs in a set-up, with the project's Python. Downloads the wheels that each list of requirements lacks.

Its arguments are a folder, the lists as JSON, and pip's options. A list's `kept` requirements count only if they are
installed, and otherwise only limit versions. The names of the wheels to install go into `install.txt`.
"""

import json
import re
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from pip._vendor.packaging.requirements import Requirement

UNRESOLVABLE = 65
# pip would build what a wheel asks for by its address, whatever `--only-binary` says.
PIP_WITHOUT_PROGRAMS = """
import runpy, sys
def refuse(event, _):
    if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"):
        raise PermissionError("nothing is built while there is a network")
sys.addaudithook(refuse)
runpy.run_module("pip", run_name="__main__")
"""


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def pip(*arguments: str) -> None:
    log = Path(tempfile.mkdtemp(), "log")
    command = [sys.executable, "-I", "-c", PIP_WITHOUT_PROGRAMS, *arguments, *sys.argv[3:]]
    options = ["--only-binary", ":all:", "--retries", "2", "--log", str(log)]
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    if done.returncode:
        explain(done.stdout + done.stderr, log.read_text() if log.exists() else "")


def explain(output: str, log: str) -> None:
    """Exits with the cause. The requirements are to blame only if every index answered, and no other file would do."""
    if "certificate verify failed" in log:
        sys.exit(
            "Error: The certificate of a package index is not trusted. Set SSL_CERT_FILE to its authority's bundle."
        )
    if any("404 Client Error" not in line for line in re.findall("Could not fetch URL .*", log)):
        sys.exit("Error: A package index did not answer, or wants a login.")
    phrases = r"(?:No matching distribution found for|The user requested(?: \(constraint\))?| depends on) (\w[^;\n]*)"
    asked = [Requirement(text) for text in re.findall(phrases, output)]
    skipped = re.findall(
        r"(?:Skipping link|requires a different Python).*?/([^/\s]+?)-(\d[^-/\s]*?)(?:-|\.tar|\.zip)", log
    )
    for name, version in skipped:
        limits = [each.specifier for each in asked if normal(each.name) == normal(name)]
        is_version = re.fullmatch(r"\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*", version)
        if limits and is_version and all(limit.contains(version, prereleases=True) for limit in limits):
            sys.exit(f"Error: {name} {version} has no wheel for this Python and this system.")
    sys.stderr.write(output)
    sys.exit(UNRESOLVABLE if asked else 1)


def main() -> None:
    folder, scratch = Path(sys.argv[1]), Path(tempfile.mkdtemp())
    folder.mkdir(exist_ok=True)
    installed = {normal(each.metadata["Name"] or "") for each in metadata.distributions()}
    to_install = {}
    for each in json.loads(sys.argv[2]):
        kept = [text for text in each["kept"] if normal(Requirement(text).name) in installed]
        if not (each["wanted"] or kept):
            continue
        limits, report = scratch / "limits.txt", scratch / "report.json"
        limits.write_text("\n".join(re.sub(r"\[.*?\]", "", text) for text in each["kept"]))
        apart = ["--ignore-installed"] if each["is_apart"] else []
        pip("install", "--dry-run", "--report", str(report), "-c", str(limits), *apart, *each["wanted"], *kept)
        found = json.loads(report.read_text())["install"]
        if any(package["is_direct"] for package in found):
            sys.exit("Error: A dependency asks for another by its address.")
        pins = {
            normal(package["metadata"]["name"]): "{name}=={version}".format(**package["metadata"]) for package in found
        }
        if pins:
            pip("download", "--no-deps", "--dest", str(folder), *pins.values())
        if each["is_installed"]:
            to_install.update(pins)
    (folder / "install.txt").write_text("\n".join(to_install.values()))


if __name__ == "__main__":
    main()
