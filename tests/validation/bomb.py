#!/usr/bin/python3
"""Runs cases/bomb on 1, 2, 4 and 8 ranks, checks that the results are the same, and redraws the manual's frames."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

sys.path.append(str(Path(__file__).resolve().parents[1] / "benchmarks"))
import runs  # noqa: E402

IMAGES = runs.SOURCE / "docs/images"
RANKS = [1, 2, 4, 8]
SCRIPTS = ["overview", "partition"]


def draw_history(folders: list[Path]) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    temperature, diameter = figure.subplots(1, 2)
    for ranks, folder, width in zip(RANKS, folders, (7, 5, 3, 1)):
        history: np.ndarray = np.genfromtxt(folder / "history.csv", delimiter=",", names=True)
        temperature.plot(1e3 * history["time"], history["temperature_max"], linewidth=width, label=str(ranks))
        diameter.semilogy(1e3 * history["time"], 1e6 * history["sauter_mean_diameter"], linewidth=width)
    temperature.set(xlabel="time, ms", ylabel="peak temperature, K")
    diameter.set(xlabel="time, ms", ylabel="Sauter mean diameter, µm")
    temperature.legend(title="ranks")
    figure.savefig(IMAGES / "bomb-history.png", dpi=90)


def last_frame(folder: Path, script: str) -> Path:
    return max((folder / "images" / script).glob("*.png"))


def draw_ranks(folders: list[Path]) -> None:
    width, height = 640, 360
    sheet = Image.new("RGB", (len(SCRIPTS) * width, len(folders) * height))
    for row, folder in enumerate(folders):
        for column, script in enumerate(SCRIPTS):
            frame = Image.open(last_frame(folder, script)).resize((width, height), Image.LANCZOS)
            sheet.paste(frame, (column * width, row * height))
    sheet.quantize(256, dither=Image.NONE).save(IMAGES / "bomb-ranks.png", optimize=True)


def draw_other_pipelines(bomb: Path, engine: Path) -> None:
    runs.run_into(engine, runs.SOURCE / "cases/engine/case.toml", ["engine.end_angle=5 deg"], 2)
    for script, folder in {"flame": bomb, "spray": bomb, "engine": engine}.items():
        arguments = ["--arg=--length=20"] if script == "spray" else []
        runs.call("replay", folder, "--script", script, *arguments, ranks=2)
        shutil.copy(last_frame(folder / "replay", script), IMAGES / f"pipeline-{script}.png")


def main() -> None:
    scripts = ", ".join(f'{{script="{script}", interval="1.5 ms"}}' for script in SCRIPTS)
    with tempfile.TemporaryDirectory() as work:
        folders = [Path(work) / str(ranks) for ranks in RANKS]
        summaries = [runs.run_into(folder, runs.SOURCE / "cases/bomb/case.toml", [f"catalyst=[{scripts}]"], ranks, [])
                     for ranks, folder in zip(RANKS, folders)]
        for summary in summaries:
            print({key: summary[key] for key in ("ranks", "state_hash", "ignition_delay", "lift_off_length",
                                                 "liquid_length", "parcels", "balance")})
        assert len({summary["state_hash"] for summary in summaries}) == 1
        assert len({(folder / "history.csv").read_bytes() for folder in folders}) == 1
        draw_history(folders)
        draw_ranks(folders)
        shutil.copy(last_frame(folders[1], "overview"), IMAGES / "pipeline-overview.png")
        draw_other_pipelines(folders[1], Path(work) / "engine")


if __name__ == "__main__":
    main()
