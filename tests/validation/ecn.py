#!/usr/bin/python3
"""Runs Sandia's Spray A and Spray H at each measured condition, and redraws the plots and tables of docs/validation.md.

    tests/validation/ecn.py --mechanisms FOLDER

FOLDER holds dodecane_yao53_pele/ and heptane_nordin41/. If --work names a folder, the runs stay there, and
those that it already holds finished are used again.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "benchmarks"))
import ecn_plots  # noqa: E402
import published_mechanisms  # noqa: E402
import runs  # noqa: E402
from ecn_measurements import BY_ROW, INERT, PENETRATION, REACTING, Condition  # noqa: E402

MODELS = ["detailed", "shell-ctc"]
COARSER = "0.5 mm cells"
# Against the shipped cases, with 0.25 mm cells, a Courant number of 0.5 and 120,000 parcels.
VARIATIONS = {
    "half the step": ["time.courant=0.25"],
    "four times the parcels": ["injector.0.parcels=480000"],
    COARSER: ["mesh.core.cell_size=0.5 mm"],
}
RUN_LENGTHS = ["1.5 ms", "6 ms"]  # as shipped, and about as long as the measured injections
BASELINES = [BY_ROW[590], BY_ROW[522]]


@dataclass
class Study:
    work: Path
    mechanisms: Path
    overrides: list[str] = field(default_factory=list)

    def chemistry(self, model: str, spray: str) -> list[str]:
        if model != "detailed":
            return [f"combustion.model={model}"]
        return published_mechanisms.detailed(self.mechanisms, {"a": "yao", "h": "nordin"}[spray])

    def run(self, condition: Condition, model: str = "none", variation: str = "") -> runs.Summary:
        """The summary, in mm and ms, with the folder that holds the run."""
        folder = self.work / re.sub(r"\W+", "-", f"{condition.row} {model} {variation}".strip())
        saved = folder / "summary.json"
        if not saved.exists() or json.loads(saved.read_text())["status"] != "finished":
            # Long enough for the flame to settle. Only the baseline has a measured penetration.
            end = 1.3 * condition.delay + 2 if condition.delay else 3 if condition == INERT[0] else 0.6
            until = variation if variation in RUN_LENGTHS else f"{end} ms"
            overrides = [*condition.overrides(), *self.chemistry(model, condition.spray), f"time.end={until}",
                         *VARIATIONS.get(variation, []), *self.overrides]
            runs.run_into(folder, runs.SOURCE / f"cases/spray-{condition.spray}/case.toml", overrides,
                          options=["--no-catalyst", "--overwrite"])
        summary = json.loads(saved.read_text())
        names = {"delay": "ignition_delay", "lift_off": "lift_off_length", "liquid_length": "liquid_length"}
        return {name: 1e3 * (summary[key] or np.nan) for name, key in names.items()} | {"folder": folder}

    def penetration(self, variation: str = "") -> tuple[np.ndarray, np.ndarray]:
        history: np.ndarray = np.genfromtxt(self.run(INERT[0], "none", variation)["folder"] / "history.csv",
                                            delimiter=",", names=True)
        return 1e3 * history["time"], 1e3 * history["vapour_penetration"]


def percent(predicted: float, measured: Optional[float]) -> float:
    return 100 * (predicted / (measured or np.nan) - 1)


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [heading, ["---"] * len(heading), *rows])


def describe(condition: Condition) -> list[str]:
    return [f"{condition.spray.upper()}, {condition.nozzle} mm", f"{condition.temperature:.0f}",
            f"{condition.density:.1f}"]


def inert_tables(study: Study) -> str:
    checked = [point for point in PENETRATION if point[0] in (0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 2.4, 3)]
    predicted = np.interp([point[0] for point in checked], *study.penetration())
    lengths = [[*describe(c), f"{c.liquid_length}", f"{study.run(c)['liquid_length']:.1f}",
                f"{percent(study.run(c)['liquid_length'], c.liquid_length):+.0f} %"] for c in INERT]
    return "\n\n".join([
        table(["Time, ms", *(f"{point[0]}" for point in checked)],
              [["Measured penetration, mm", *(f"{point[1]:.1f}" for point in checked)],
               ["Error", *(f"{percent(p, point[1]):+.1f} %" for p, point in zip(predicted, checked))]]),
        table(["Spray", "K", "kg/m³", "Measured liquid length, mm", "Predicted", "Error"], lengths)])


def errors_table(study: Study) -> str:
    rows = []
    for model in MODELS:
        for sprays in ("a", "h", "ah"):
            chosen = [c for c in REACTING if c.spray in sprays]
            rows.append([model, f"{' and '.join(sprays.upper())}, {len(chosen)} conditions"])
            for name in ("delay", "lift_off"):
                errors = np.abs([percent(study.run(c, model)[name], getattr(c, name)) for c in chosen])
                rows[-1] += [f"{errors.mean():.1f} %", f"{errors.max():.0f} %"]
    return table(["Model", "Spray", "Delay: mean error", "worst", "Lift-off: mean error", "worst"], rows)


def points_table(study: Study) -> str:
    def cells(condition: Condition, name: str, digits: int) -> list[str]:
        measured, predicted = getattr(condition, name), [study.run(condition, model)[name] for model in MODELS]
        return [f"{measured}", *(f"{p:.{digits}f} ({percent(p, measured):+.0f} %)" for p in predicted)]

    return table(["Spray", "K", "kg/m³", "O2, %", "Delay, ms", *MODELS, "Lift-off, mm", *MODELS],
                 [[*describe(c), f"{c.oxygen}", *cells(c, "delay", 2), *cells(c, "lift_off", 1)] for c in REACTING])


def sensitivity_table(study: Study) -> str:
    rows = []
    times = [0.5, 1, 1.5, 2, 3]
    for variation in VARIATIONS:
        shifts = 100 * (np.interp(times, *study.penetration(variation)) / np.interp(times, *study.penetration()) - 1)
        compared = [(INERT[0], "none", "liquid_length")]
        compared += [(BY_ROW[590], model, name) for model in MODELS for name in ("delay", "lift_off")]
        changes = [max(shifts, key=abs), *(percent(study.run(c, model, variation)[name], study.run(c, model)[name])
                                           for c, model, name in compared)]
        if variation == COARSER:  # like the others, from the coarser to the finer
            variation, changes = "0.25 in place of 0.5 mm cells", [percent(100, 100 + change) for change in changes]
        rows.append([variation, *(f"{change:+.1f} %" for change in changes)])
    return table(["Spray A with", "Penetration, worst", "Liquid length", "Delay, detailed", "Lift-off, detailed",
                  "Delay, Shell-CTC", "Lift-off, Shell-CTC"], rows)


def drift_table(study: Study) -> str:
    columns = [(model, end) for model in MODELS for end in RUN_LENGTHS]
    return table(["Spray", "K", "kg/m³", "Measured lift-off, mm", *(f"{model}, to {end}" for model, end in columns)],
                 [[*describe(c), f"{c.lift_off}",
                   *(f"{length:.1f} ({percent(length, c.lift_off):+.0f} %)"
                     for length in (study.run(c, model, end)["lift_off"] for model, end in columns))]
                  for c in BASELINES])


def validate(study: Study, at_once: int) -> None:
    jobs = [(c, model, variation) for variation in VARIATIONS
            for c, model in [(INERT[0], "none"), *((BY_ROW[590], model) for model in MODELS)]]
    jobs = [(c, "none", "") for c in INERT] + [(c, model, "") for model in MODELS for c in REACTING] + jobs
    jobs += [(c, model, end) for c in BASELINES for model in MODELS for end in RUN_LENGTHS]
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda job: study.run(*job), jobs))

    docs = runs.SOURCE / "docs"
    ecn_plots.draw_penetration(*study.penetration(), docs / "images/validation-penetration.png")
    ecn_plots.draw_sweeps({model: {c.row: study.run(c, model) for c in REACTING} for model in MODELS},
                          docs / "images/validation-sweeps.png")
    page = (docs / "validation.md").read_text()
    for name, make in {"inert": inert_tables, "errors": errors_table, "points": points_table,
                       "sensitivity": sensitivity_table, "drift": drift_table}.items():
        page = re.sub(f"(<!-- {name} -->).*?(<!-- end -->)", rf"\1\n\n{make(study)}\n\n\2", page, flags=re.S)
    (docs / "validation.md").write_text(page)
    print(errors_table(study))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mechanisms", type=Path, required=True)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        validate(Study(arguments.work or Path(scratch), arguments.mechanisms.resolve()), arguments.jobs)


if __name__ == "__main__":
    main()
