#!/usr/bin/python3
"""Times Emberjet and sprayFoam on the same cases, one after the other, on one core; and Emberjet on two ranks.

    micromamba create -y -p FOAM -c conda-forge openfoam=2412
    tests/benchmarks/beside_sprayfoam.py --openfoam FOAM --reference FOLDER [CASE...]

FOLDER holds examples/peer-bomb.toml, peer/sprayfoam.py and data/mechanisms. Emberjet's time is its whole process,
set-up and output included; sprayFoam's is the CPU time of its solver, without meshing.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import published_mechanisms
import runs


@dataclass
class Comparison:
    end: float
    overrides: list[str]
    peer_options: list[str]


def comparisons(reference: Path) -> dict[str, Comparison]:
    detailed = "combustion.model=detailed"
    # sprayFoam's box is centred on the injector's axis, as Emberjet's is.
    box = 'mesh={shape="box", size=["20 mm", "20 mm", "100 mm"], cells=[41, 41, 100]}'
    return {
        "inert": Comparison(1.5e-3, [], []),
        "box": Comparison(1e-4, [box], ["--mesh", "box"]),
        "one-step": Comparison(3e-4, [detailed,
                                      f"combustion.mechanism={Path(__file__).resolve().parent}/heptane_one_step.inp"],
                               ["--chemistry", "one-step"]),
        "detailed": Comparison(1e-4, published_mechanisms.detailed(reference / "data/mechanisms", "nordin"),
                               ["--chemistry", "detailed"]),
    }


def time_sprayfoam(openfoam: Path, reference: Path, comparison: Comparison) -> runs.Summary:
    with tempfile.TemporaryDirectory() as folder:
        command = ["micromamba", "run", "-p", str(openfoam), "python3", str(reference / "peer/sprayfoam.py"),
                   f"{folder}/case", "--end", str(comparison.end), *comparison.peer_options]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return dict(json.loads(printed.splitlines()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openfoam", type=Path, required=True, help="a conda prefix with OpenFOAM")
    parser.add_argument("--reference", type=Path, default=runs.SOURCE.parent / "shared")
    parser.add_argument("cases", nargs="*", help="inert, box, one-step, detailed; all by default")
    arguments = parser.parse_args()
    reference = arguments.reference.resolve()
    known = comparisons(reference)

    print("| Case | Steps | sprayFoam, µs per cell-step | Emberjet | Ratio | sprayFoam, MB | Emberjet | "
          "2 ranks over 1 |")
    print("|---" * 8 + "|")
    for name in arguments.cases or known:
        comparison = known[name]
        peer = time_sprayfoam(arguments.openfoam, reference, comparison)
        overrides = [*comparison.overrides, f"time.end={comparison.end}"]
        one, two = (runs.run(reference / "examples/peer-bomb.toml", overrides, ranks) for ranks in (1, 2))
        assert (one["cells"], one["steps"]) == (peer["cells"], peer["steps"])
        cost = runs.microseconds_per_cell_step(one, one["seconds"])
        print(f"| {name} | {one['steps']} | {peer['us_per_cell_step']} | {cost:.3f} | "
              f"{peer['us_per_cell_step'] / cost:.1f} | {peer['peak_rss_mb']} | "
              f"{one['peak_memory_bytes'] / 2**20:.0f} | "
              f"{runs.stepping_seconds(one) / runs.stepping_seconds(two):.2f} |", flush=True)


if __name__ == "__main__":
    main()
