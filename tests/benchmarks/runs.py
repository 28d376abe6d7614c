"""Running Emberjet and reading its timings, for benchmarks and tests. EMBERJET_BUILD names another build folder."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Sequence

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EMBERJET_BUILD", SOURCE / "build"))
PROGRAM = BUILD / "bin/emberjet"
ADAPTOR = BUILD / "lib/emberjet/catalyst_adaptor.so"
MPI_AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

Summary = dict[str, Any]


def launcher(ranks: int) -> list[str]:
    waiting = ["--mca", "mpi_yield_when_idle", "1"] if ranks > (os.cpu_count() or 1) else []
    return ["mpirun", "--oversubscribe", *waiting, "-n", str(ranks)] if ranks > 1 else []


def command(*arguments: object, ranks: int = 1) -> list[str]:
    return [*launcher(ranks), str(PROGRAM), *map(str, arguments)]


def settings(overrides: Sequence[str]) -> list[str]:
    return [word for override in overrides for word in ("--set", override)]


def call(*arguments: object, ranks: int = 1) -> float:
    """Runs the program and returns its wall-clock seconds, from launch to exit."""
    start = time.perf_counter()
    subprocess.run(command(*arguments, ranks=ranks), check=True, stdin=subprocess.DEVNULL,
                   stdout=subprocess.DEVNULL, env=os.environ | MPI_AS_ROOT)
    return time.perf_counter() - start


def run_into(output: Path, case: Path, overrides: Sequence[str] = (), ranks: int = 1,
             options: Sequence[str] = ("--no-catalyst",)) -> Summary:
    """The run's summary, with its whole wall-clock time as "seconds"."""
    seconds = call("run", case, "--output", output, *settings(overrides), *options, ranks=ranks)
    return json.loads((output / "summary.json").read_text()) | {"seconds": seconds}


def run(case: Path, overrides: Sequence[str] = (), ranks: int = 1) -> Summary:
    with tempfile.TemporaryDirectory() as folder:
        return run_into(Path(folder) / "output", case, overrides, ranks)


def stepping_seconds(summary: Summary) -> float:
    """Without start-up, set-up and the final checkpoint, which a long run does not notice."""
    return float(summary["wall_seconds"] - summary["timings"]["setup"] - summary["timings"]["output"])


def microseconds_per_cell_step(summary: Summary, seconds: float) -> float:
    return 1e6 * seconds / float(summary["cells"] * summary["steps"])
