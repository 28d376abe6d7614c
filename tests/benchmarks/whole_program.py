#!/usr/bin/python3
"""Times what users call, and prints the tables of docs/performance.md. It needs a quiet machine and about 4 GB.

    tests/benchmarks/whole_program.py --mechanisms FOLDER [PART...]
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

import runs
from published_mechanisms import detailed, files as mechanism_files
from runs import BUILD

BOMB = runs.SOURCE / "cases/bomb/case.toml"
INERT = ["combustion.model=none", "time.step=1 us"]
PHASES = ["flow", "spray", "chemistry", "diagnostics"]
# For the projection: a current InfiniBand network's latency and overhead at each end [s], and bandwidth [B/s].
NETWORK = 2 * "1e-6 2.5e-7 1e10 "
FREE = 2 * "0 0 1e30 "


def box(across: int, along: int) -> str:
    return f'mesh={{shape="box", size=["20 mm", "20 mm", "100 mm"], cells=[{across}, {across}, {along}]}}'


def build(target: str) -> Path:
    subprocess.run(["cmake", "--build", str(BUILD), "--target", target], check=True, stdout=subprocess.DEVNULL)
    return BUILD / "bin" / target


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def steps(work: Path, mechanisms: Path) -> None:
    """The cost of a step on one core."""
    inputs: dict[str, tuple[Path, list[str]]] = {
        "Vessel, inert": (BOMB, ["combustion.model=none"]),
        "Vessel, Shell-CTC": (BOMB, []),
        "Vessel, 53 species": (BOMB, [*detailed(mechanisms, "yao"), "injector.0.fuel=n-dodecane"]),
        "Box, inert": (BOMB, [*INERT, box(41, 100), "time.end=0.1 ms"]),
        "Box, Shell-CTC": (BOMB, [box(41, 100), "time.step=2 us", "time.end=0.3 ms"]),
        "Large box, inert": (BOMB, [*INERT, box(100, 200), "time.end=10 us"]),
        "Engine, moving mesh": (runs.SOURCE / "cases/engine/case.toml", ["engine.start_angle=-20 deg",
                                                                         "engine.end_angle=-5 deg",
                                                                         "gas.temperature=850 K",
                                                                         "gas.pressure=45 bar"]),
    }
    for kind in ("tetrahedra", "polyhedra"):
        subprocess.run([build("bench_write_mesh"), kind, "168000", work / f"{kind}.cgns"], check=True)
        inputs[f"{kind.capitalize()}, inert"] = (BOMB, [*INERT, f"mesh.file={work}/{kind}.cgns", "time.end=40 us"])
    heading("Run", "Cells", "Steps", "µs per cell-step", *PHASES[:3], "Set-up, s", "Peak bytes per cell")
    for name, (case, overrides) in inputs.items():
        summary = runs.run(case, overrides)
        seconds = runs.stepping_seconds(summary)
        row(name, f"{summary['cells']:,}", summary["steps"], f"{runs.microseconds_per_cell_step(summary, seconds):.2f}",
            *(f"{100 * summary['timings'][phase] / seconds:.0f} %" for phase in PHASES[:3]),
            f"{summary['timings']['setup']:.2f}", f"{summary['peak_memory_bytes'] / summary['cells']:,.0f}")


def parcels(work: Path, mechanisms: Path) -> None:
    """Parcel-steps a second."""
    print(flush=True)
    subprocess.run([build("bench_parcels")], check=True)


def kernels(work: Path, mechanisms: Path) -> None:
    """Each main kernel against what the core can do."""
    print(flush=True)
    subprocess.run([build("bench_kernels"), *mechanism_files(mechanisms, "yao")], check=True)


def on_ranks(ranks: int, target: str, *arguments: object) -> list[str]:
    """The words that a benchmark prints."""
    command = [*runs.launcher(ranks), str(build(target)), *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | runs.MPI_AS_ROOT, text=True).split()


def measured_efficiency(overrides: list[str], ranks: int) -> str:
    """The median and range over pairs of runs, one straight after the other."""
    pairs = [[runs.stepping_seconds(runs.run(BOMB, overrides, each)) for each in (1, ranks)] for _ in range(9)]
    shares = sorted(100 * alone / together / ranks for alone, together in pairs)
    return f"{statistics.median(shares):.0f} % ({shares[0]:.0f} to {shares[-1]:.0f})"


def scaling(work: Path, mechanisms: Path) -> None:
    """As measured on the cores at hand, and as projected from replayed ranks; see scaling.cpp."""
    # Two cores may share a cache in one launch and not in the next. A disturbed launch can give figures below zero.
    launches = [on_ranks(2, "bench_ping_pong") for _ in range(30)]
    nodes = sorted((numbers for numbers in launches if min(map(float, numbers)) > 0),
                   key=lambda numbers: sum(float(numbers[time]) for time in (0, 1, 3, 4)))
    near, far = " ".join(nodes[0]), " ".join(nodes[-1])
    print(f"\nLatency, overhead and bandwidth of ghosts and of other messages. Near cores: {near}. Far cores: {far}")
    measured = [ranks for ranks in (2, 4, 8, 16) if ranks <= (os.cpu_count() or 1)]
    heading("Run", *(f"Measured on {ranks} ranks" for ranks in measured), "Projected: 2, far", "8, near", "8, far",
            "8, free messages", "8, over a network", "64", "1,024")
    cases: dict[str, list[str]] = {"Vessel, Shell-CTC": [], "Box, inert": [*INERT, box(41, 100), "time.end=0.1 ms"]}
    for name, overrides in cases.items():
        networks = f"{near} 8 1 {far} 8 1 {FREE} 8 1 {NETWORK} 8 0 {NETWORK} 64 0 {NETWORK} 1024 0"
        projected = [*on_ranks(2, "bench_scaling", BOMB, f"{far} 2 1", *overrides),
                     *on_ranks(8, "bench_scaling", BOMB, networks, *overrides)]
        row(name, *(measured_efficiency(overrides, ranks) for ranks in measured),
            *(f"{100 * float(share):.0f} %" for share in projected))


def cases(work: Path, mechanisms: Path) -> None:
    """Shipped cases from launch to exit, on two ranks."""
    heading("Case, on 2 ranks", "Cells", "Steps", "Seconds")
    spray_a = runs.SOURCE / "cases/spray-a/case.toml"
    for name, summary in {
        "`bomb`, with its 31 frames": runs.run_into(work / "bomb", BOMB, [], 2, []),
        "`spray-a`, Shell-CTC": runs.run(spray_a, [], 2),
        "`spray-a`, Yao's 53 species": runs.run(spray_a, detailed(mechanisms, "yao"), 2),
        "`engine`, the whole cycle": runs.run(runs.SOURCE / "cases/engine/case.toml", [], 2),
    }.items():
        row(name, f"{summary['cells']:,}", summary["steps"], f"{summary['seconds']:.1f}")


def files(work: Path, mechanisms: Path) -> None:
    """Commands that read and write a state, from launch to exit, on two ranks."""
    heading("Cells", "One step and a checkpoint, s", "With two merged outputs", "Restart and one step",
            "A frame by replay", "Report")
    for mesh in (box(15, 50), box(41, 100), box(100, 200)):
        folder, overrides = work / "files", [*INERT, mesh, "time.end=1 us"]
        fresh = ["--no-catalyst", "--overwrite"]
        merged = runs.run_into(folder, BOMB, [*overrides, "output.fields_interval=1 us"], 2, fresh)
        plain = runs.run_into(folder, BOMB, overrides, 2, fresh)
        restart = runs.run_into(folder, BOMB, [*overrides, "time.end=2 us"], 2, ["--no-catalyst", "--restart"])
        seconds = [plain["seconds"], merged["seconds"], restart["seconds"],
                   runs.call("replay", folder, "--script", "overview", ranks=2), runs.call("report", folder)]
        row(f"{plain['cells']:,}", *(f"{each:.2f}" for each in seconds))


def main() -> None:
    parts: dict[str, Callable[[Path, Path], None]] = {
        part.__name__: part for part in (steps, parcels, kernels, scaling, cases, files)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(parts)}; all by default")
    parser.add_argument("--mechanisms", type=Path, required=True, help="holds dodecane_yao53_pele/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for name in arguments.parts or parts:
            parts[name](Path(work), arguments.mechanisms.resolve())


if __name__ == "__main__":
    main()
