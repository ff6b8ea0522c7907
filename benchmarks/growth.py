"""What the benchmarks of growth share. It needs Linux."""

import re
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

from benchmarks.figures import median_and_range

REPEATS = 3
MOST_GROWTH = 11  # ten times the work, and a tenth for noise

Figures = Mapping[str, float]
Measured = dict[int, dict[str, list[float]]]  # Each figure's values, by the size.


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


def measure_in_turn(measure: Callable[[int], Figures], sizes: Sequence[int]) -> Measured:
    measured: Measured = {size: defaultdict(list) for size in sizes}
    for size in list(sizes) * REPEATS:
        for name, value in measure(size).items():
            measured[size][name].append(value)
    return measured


def grows_too_fast(unit: str, measured: Measured, most: float = MOST_GROWTH) -> bool:
    """Prints the figures at both sizes, and judges the growth of their medians."""
    (few, small), (many, large) = measured.items()
    growths = {name: median(large[name]) / median(small[name]) for name in small}
    print(f"{unit:30}{few:>28,}{many:>28,}{'growth':>8}")
    for name, growth in growths.items():
        print(f"{name:30}{median_and_range(small[name]):>28}{median_and_range(large[name]):>28}{growth:8.1f}")
    return max(growths.values()) > most
