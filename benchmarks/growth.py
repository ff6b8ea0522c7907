"""What the benchmarks of growth share. It needs Linux."""

import re
import shutil
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

MOST_GROWTH = 11  # ten times the work, and a tenth for noise

Figures = Mapping[str, float]


def peak_memory(pid: int) -> float:
    """In MB, without its children. 0 once it has exited."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def peaks(process: "subprocess.Popen[bytes]", folder: Path) -> tuple[float, float]:
    """Of memory and of disk, in MB, until it exits."""
    memory, used = 0.0, [shutil.disk_usage(folder).used]
    while process.poll() is None:
        memory = peak_memory(process.pid) or memory
        used.append(shutil.disk_usage(folder).used)
        time.sleep(0.05)
    return memory, (max(used) - used[0]) / 1e6


def stored(folder: Path) -> float:
    """In MB."""
    return sum(each.stat().st_size for each in folder.rglob("*") if each.is_file()) / 1e6


def grows_too_fast(unit: str, measured: Mapping[int, Figures], most: float = MOST_GROWTH) -> bool:
    """Prints the figures at both sizes."""
    (few, small), (many, large) = measured.items()
    print(f"{unit:30}{few:>10,}{many:>10,}{'growth':>8}")
    for name in small:
        print(f"{name:30}{small[name]:10.2f}{large[name]:10.2f}{large[name] / small[name]:8.1f}")
    return any(large[name] / small[name] > most for name in small)
