#!/usr/bin/env python3
"""What in-situ visualisation costs on cases/bomb: a frame, the hand-over of data, and memory over many frames."""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

import runs

HERE = Path(__file__).resolve().parent
STEP = 1e-6  # [s]
BURNING = 1e-3  # [s]: measurements start from the flame at this time

# Placed between other scripts, it notes when they end: all ranks meet after each script.
PROBE = """
import resource, sys, time
from paraview import servermanager
rank = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
notes = open(f"{sys.argv[1]}.{rank}", "a", buffering=1)
def catalyst_execute(info):
    pages = int(open("/proc/self/statm").read().split()[1])
    print(time.perf_counter(), time.process_time(), pages * resource.getpagesize(), file=notes)
"""
IDLE = """
import ctypes, sys, emberjet
adaptor, notes, *fields = sys.argv[1:]
emberjet.loading.fields.update(fields)
seconds = ctypes.CDLL(adaptor).emberjet_hand_over_seconds
seconds.restype = ctypes.c_double
def catalyst_execute(info):
    pass
def catalyst_finalize(first=seconds()):
    with open(notes, "w") as file:
        print(seconds() - first, file=file)
"""


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "probe.py").write_text(PROBE)
        (folder / "idle.py").write_text(IDLE)
        self.run(1, "start", BURNING, "--no-catalyst")

    def run(self, ranks: int, name: str, end: float, *options: str) -> runs.Summary:
        return runs.run_into(self.folder / name, runs.SOURCE / "cases/bomb/case.toml",
                             [f"time={{end={end},step={STEP}}}"], ranks, options)

    def go_on(self, ranks: int, steps: int, scripts: list[list[Any]]) -> runs.Summary:
        """Continues the flame with each script, given as a name and its arguments, at every step."""
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        shutil.copytree(self.folder / "start", self.folder / "run")
        tables = (f"{{script={json.dumps(str(each[0]))},every=1,args={json.dumps(each[1:])}}}" for each in scripts)
        return self.run(ranks, "run", BURNING + steps * STEP, "--restart", "--set", f"catalyst=[{','.join(tables)}]")

    def probed(self, ranks: int, frames: int, scripts: list[list[Any]]) -> list[list[list[float]]]:
        """For each frame, the root's wall time, CPU time and memory before and after each script."""
        notes = self.folder / "notes.0"
        notes.unlink(missing_ok=True)
        probe = [self.folder / "probe.py", str(self.folder / "notes")]
        self.go_on(ranks, frames, [probe, *(each for script in scripts for each in (script, probe))])
        rows = [[float(word) for word in line.split()] for line in notes.read_text().splitlines()]
        return [rows[start:start + len(scripts) + 1] for start in range(0, len(rows), len(scripts) + 1)]


def time_frames(bench: Bench, frames: int) -> None:
    plain = HERE / "plain_flame.py"
    scripts: list[list[Any]] = [["flame"], [plain], ["flame", "--smooth"], [plain, "--smooth"], ["overview"], ["spray"]]
    print("Median ms a frame at 1280 x 720: wall (CPU on the root)")
    for ranks in (1, 2):
        notes = bench.probed(ranks, frames + 2, scripts)[2:]
        wall, cpu = ([1e3 * statistics.median(frame[i + 1][clock] - frame[i][clock] for frame in notes)
                      for i in range(len(scripts))] for clock in (0, 1))
        for i, words in enumerate(scripts):
            script, arguments = words[0], words[1:]
            ratio = f"  {wall[i] / wall[i + 1]:.2f} ({cpu[i] / cpu[i + 1]:.2f}) of plain" if script == "flame" else ""
            name = " ".join([Path(script).stem, *arguments])
            print(f"  {ranks} rank(s)  {name:21} {wall[i]:6.1f} ({cpu[i]:.1f}){ratio}")


def time_hand_over(bench: Bench) -> None:
    steps, notes = 900, bench.folder / "hand-over"
    print("Hand-over at every step, 1 rank")
    requests: dict[str, list[str]] = {"the fields of flame": ["temperature", "equivalence_ratio"], "all fields": []}
    for label, fields in requests.items():
        idle = [bench.folder / "idle.py", str(runs.ADAPTOR), str(notes), *fields]
        timings = bench.go_on(1, steps, [idle])["timings"]
        stepping = sum(timings[phase] for phase in ("flow", "spray", "chemistry", "diagnostics"))
        hand_over = float(notes.read_text())
        print(f"  {label:20} {1e6 * hand_over / steps:5.0f} us, {100 * hand_over / stepping:.2f} % of a step of "
              f"{1e3 * stepping / steps:.1f} ms; with the call of an idle script, "
              f"{100 * timings['catalyst'] / stepping:.2f} %")


def watch_memory(bench: Bench, frames: int) -> None:
    notes = bench.probed(1, frames, [[name, "--size", "320x180"] for name in ("flame", "spray", "overview")])
    print("Resident memory with flame, spray and overview")
    for frame in (frames // 10, frames // 2, frames):
        print(f"  frame {frame:5}: {notes[frame - 1][-1][2] / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["frames", "hand-over", "memory"])
    parser.add_argument("--frames", type=int, default=20, help="frames to time")
    parser.add_argument("--memory-frames", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if arguments.only in (None, "frames"):
            time_frames(bench, arguments.frames)
        if arguments.only in (None, "hand-over"):
            time_hand_over(bench)
        if arguments.only in (None, "memory"):
            watch_memory(bench, arguments.memory_frames)


if __name__ == "__main__":
    main()
