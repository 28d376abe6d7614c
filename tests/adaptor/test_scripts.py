"""Users' own scripts: what they are given, when they run, and what happens when they fail."""

import json
import os
import shutil
import signal
import socket

import h5py
import pytest
from catalyst_tools import (CASE, CELLS, SMALL, STEP, catalyst, differing, exported_script, frames, pixels, script,
                            steps, table)

# Writes a line of JSON per call and rank.
INSPECT = """
    import json, sys
    from paraview import catalyst, servermanager, simple
    from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
    from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
    rank = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
    channels = [simple.TrivialProducer(registrationName=name) for name in ("grid", "particles")]

    def catalyst_execute(info):
        print("a remark is no error", file=sys.stderr)
        grid, particles = (WrapDataObject(each.GetClientSideObject().GetOutputDataObject(0)) for each in channels)
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(grid.VTKObject)
        sizes.Update()
        own = grid.CellData["rank"] == rank
        volume = WrapDataObject(sizes.GetOutput()).CellData["Volume"][own]
        print(json.dumps({
            "step": info.timestep, "time": info.time, "cells": int(own.sum()), "volume": float(volume.sum()),
            "smallest": float(volume.min()), "hottest": float(grid.CellData["temperature"].max()),
            "fractions": float(sum(grid.CellData[name] for name in grid.CellData.keys() if name[:2] == "Y_").min()),
            "ghosts_flagged": bool(own.all() or ((grid.CellData["vtkGhostType"] == 0) == own).all()),
            "parcels": particles.GetNumberOfCells(), "built": grid.VTKObject.GetCells().GetMTime(),
            "grid": grid.CellData.keys(), "particles": particles.PointData.keys(),
            "row": {name: float(particles.FieldData[name][0]) for name in ("step", "pressure", "lift_off_length")},
        }), file=open(f"{catalyst.get_args()[0]}.{rank}", "a"))
"""
ENGINE = ['engine={bore="80 mm",stroke="90 mm",rod="150 mm",compression_ratio=16,speed="1500 rpm",'
          'start_angle="-40 deg",end_angle="-38 deg"}', 'mesh={shape="sector",angle="60 deg",cells=[6,3,6]}',
          'time={step="10 us"}', 'injector.0.start=-40 deg', 'injector.0.holes=6', 'injector.0.included_angle=150 deg']


def inspected(notes, ranks):
    """For each call, what each rank saw."""
    return list(zip(*([json.loads(line) for line in open(f"{notes}.{rank}")] for rank in range(ranks))))


def test_channels_agree_with_the_history_and_schedules_survive_a_restart(emberjet, tmp_path):
    inspect = script(tmp_path, "inspect", INSPECT)
    tables = catalyst(table(inspect, tmp_path / "every", every=4), table(inspect, tmp_path / "timed", interval="5 us"))
    no_xvfb = {**os.environ, "EMBERJET_DISPLAY": ":987654"}
    emberjet.run(CASE, tmp_path / "out", overrides=[steps(8), tables], ranks=2, env=no_xvfb)
    emberjet.run(CASE, tmp_path / "out", "--restart", overrides=[steps(13), tables], ranks=2, env=no_xvfb)
    calls = inspected(tmp_path / "every", 2)
    assert [call[0]["step"] for call in calls] == [0, 4, 8, 12, 13]
    assert [call[1]["step"] for call in inspected(tmp_path / "timed", 2)] == [0, 3, 5, 8, 10, 13]

    history = emberjet.history(tmp_path / "out")
    for call in calls[1:]:
        row = history["step"].index(call[0]["step"])
        assert sum(rank["cells"] for rank in call) == CELLS
        assert sum(rank["volume"] for rank in call) == pytest.approx(4.5 * 8e-3**2 * 0.642787609687 * 30e-3)  # 9-gon
        assert sum(rank["parcels"] for rank in call) == history["parcels"][row] > 0
        assert max(rank["hottest"] for rank in call) == history["temperature_max"][row]
        for rank in call:
            assert rank["time"] == pytest.approx(rank["step"] * STEP)
            assert rank["smallest"] > 0 and rank["ghosts_flagged"] and rank["fractions"] == pytest.approx(1)
            assert rank["row"]["pressure"] == history["pressure"][row]
            assert rank["row"]["lift_off_length"] != rank["row"]["lift_off_length"], "NaN until it exists"
            assert set(rank["grid"]) >= {"temperature", "pressure", "density", "velocity", "k", "epsilon", "Y_O2",
                                         "mixture_fraction", "equivalence_ratio", "heat_release_rate", "rank"}
            assert set(rank["particles"]) == {"diameter", "temperature", "velocity", "droplets", "id", "injector",
                                              "rank"}


def assert_shows_the_whole_bore(output):
    from_above = pixels(frames(output, "engine")[-1])[22:148, 185:310]
    assert (from_above.sum(axis=2) < 700).mean() == pytest.approx(0.785, abs=0.03), "a whole circle"


def test_an_engine_grid_moves_without_being_rebuilt(emberjet, tmp_path):
    tables = catalyst(table(script(tmp_path, "inspect", INSPECT), tmp_path / "notes"), table("engine", *SMALL))
    emberjet.run(CASE, tmp_path / "out", overrides=[*ENGINE, tables])
    (first,), (last,) = inspected(tmp_path / "notes", 1)
    volume = emberjet.history(tmp_path / "out")["volume"]
    assert last["built"] == first["built"]
    assert last["volume"] / first["volume"] == pytest.approx(volume[-1] / volume[0]) and volume[-1] < 0.95 * volume[0]
    assert_shows_the_whole_bore(tmp_path / "out")


def test_an_engine_is_drawn_about_its_own_axis(emberjet, tmp_path):
    mesh = tmp_path / "mesh.cgns"
    emberjet("mesh", "export", CASE, mesh, *(f"--set={each}" for each in ENGINE),
             '--set=mesh={shape="cylinder",cells=[4,12,4]}')
    with h5py.File(mesh, "r+") as file:  # along x, and away from the origin
        names = []
        file.visit(names.append)
        x, y, z = (file[name] for axis in "XYZ" for name in names if name.endswith(f"Coordinate{axis}/ data"))
        x[:], y[:], z[:] = z[:], x[:] + 0.1, y[:] - 0.2
    emberjet.run(CASE, tmp_path / "out", overrides=[
        *ENGINE, f'mesh={{file="{mesh}"}}', "injector.0.position=[0.001, 0.11, -0.2]", "injector.0.direction=[1, 0, 0]",
        catalyst(table("engine", *SMALL))])
    assert_shows_the_whole_bore(tmp_path / "out")


def test_scripts_see_the_same_state_after_a_rebalance(emberjet, tmp_path):
    """VTK borrows arrays that a rebalance frees. Nearly all of the work here is one cell's parcels, so one is due."""
    lopsided = ['mesh={shape="box",size=["90 mm","90 mm","90 mm"],cells=[3,3,3]}', "combustion.model=none",
                "gas.temperature=400 K", "injector.0.mass=0.4 mg", "injector.0.parcels=40000", steps(300)]
    tables = catalyst(table(script(tmp_path, "inspect", INSPECT), tmp_path / "notes", every=50),
                      table("overview", *SMALL, every=50))
    emberjet.run(CASE, tmp_path / "out", overrides=[*lopsided, tables], ranks=2,
                 env={**os.environ, "MALLOC_PERTURB_": "165"})  # spoils freed memory
    calls, history = inspected(tmp_path / "notes", 2), emberjet.history(tmp_path / "out")
    assert calls[-1][0]["built"] != calls[0][0]["built"], "the run must rebalance"
    for call in calls:
        step = call[0]["step"]
        assert sum(rank["volume"] for rank in call) == pytest.approx(0.09**3)
        assert sum(rank["parcels"] for rank in call) == history["parcels"][step]
        assert max(rank["hottest"] for rank in call) == history["temperature_max"][step]
        assert all(rank["fractions"] == pytest.approx(1) for rank in call)
    emberjet("replay", tmp_path / "out", "--script", "overview", *(f"--arg={word}" for word in SMALL))
    drawn, replayed = (pixels(frames(tmp_path / name, "overview")[-1]) for name in ("out", "out/replay"))
    assert differing(drawn, replayed) < 0.001


def test_a_script_exported_by_paraview_runs_unchanged_and_never_goes_live(emberjet, tmp_path):
    with socket.create_server(("localhost", 0)) as listener:
        exported = exported_script(tmp_path, listener.getsockname()[1])
        emberjet.run(CASE, tmp_path / "out", overrides=[steps(5), catalyst(table(exported, every=1))], ranks=2)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [file.name for file in frames(tmp_path / "out", "gui")] == [f"RenderView1_{i:06}.png" for i in (0, 2, 4)]
    picture = pixels(frames(tmp_path / "out", "gui")[-1])
    red = (picture[:, :, 0] > 150) & (picture[:, :, 1] < 30)
    assert red.mean() == pytest.approx(15.5 * 30 / (24 * 36), rel=0.1), "the whole slice, from both ranks"

    emberjet("replay", tmp_path / "out", "--script", exported)
    assert [file.name for file in frames(tmp_path / "out/replay", "gui")] == ["RenderView1_000005.png"]


@pytest.mark.parametrize("text, cause", [("def broken(:", "SyntaxError"), ("import sys; sys.exit(0)", "SystemExit")])
def test_a_script_that_cannot_load_is_refused_before_step_1(emberjet, tmp_path, text, cause):
    done = emberjet("run", CASE, "--output", tmp_path / "out", "--set", catalyst(table(script(tmp_path, "bad", text))),
                    expect=2, ranks=2)
    assert done.stderr.count(cause) == 1 and 'bad.py", line 1' in done.stderr
    assert not (tmp_path / "out/history.csv").exists()


@pytest.mark.parametrize("who, stuck", [("True", False), ("rank == 1", False), ("rank == 1", True)])
def test_a_script_that_fails_ends_the_run_with_its_traceback(emberjet, tmp_path, who, stuck):
    failing = script(tmp_path, "failing", f"""
        from vtkmodules.vtkParallelCore import vtkMultiProcessController
        ranks = vtkMultiProcessController.GetGlobalController()
        rank = ranks.GetLocalProcessId()
        def catalyst_execute(info):
            if info.timestep == 5 and {who}:
                raise ValueError("no good")
            if {stuck}:
                ranks.Barrier()""")
    done = emberjet("run", CASE, "--output", tmp_path / "out", "--set", catalyst(table(failing, every=1)),
                    "--set", "output.checkpoint_interval=4 us", expect=1, ranks=2,
                    env={**os.environ, "EMBERJET_CATALYST_WAIT": "1" if stuck else "60"})
    assert 'failing.py", line 7' in done.stderr and "ValueError: no good" in done.stderr
    assert ("aborted" in done.stderr.split("-----")[0]) == stuck
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["status"] == "failed" and summary["ignition_delay"] is None
    for value in (summary["peak_temperature"], summary["parcels"]["lost"], summary["balance"]["energy"],
                  summary["timings"]["flow"], summary["peak_memory_bytes"]):
        assert (value is None) == stuck
    assert f"step {4 if stuck else 5}" in emberjet("run", CASE, "--output", tmp_path / "out", "--restart").stdout


def test_a_job_aborted_while_a_script_loads_keeps_the_earlier_summary(emberjet, tmp_path):
    earlier = emberjet.run(CASE, tmp_path / "out", overrides=[steps(1)])
    failing = script(tmp_path, "failing", """
        from vtkmodules.vtkParallelCore import vtkMultiProcessController
        ranks = vtkMultiProcessController.GetGlobalController()
        assert ranks.GetLocalProcessId() == 0
        ranks.Barrier()""")
    assert emberjet.run(CASE, tmp_path / "out", "--overwrite", overrides=[catalyst(table(failing))], expect=1, ranks=2,
                        env={**os.environ, "EMBERJET_CATALYST_WAIT": "1"}) == earlier


@pytest.mark.parametrize("name, args, folder", [("flame", SMALL, "images"), ("extracts", [], "extracts")])
def test_a_pipeline_that_cannot_write_ends_the_run(emberjet, tmp_path, name, args, folder):
    obstruct = script(tmp_path, "obstruct", f"""
        import pathlib, shutil
        def catalyst_execute(info):
            if info.timestep == 2:
                shutil.rmtree("{tmp_path}/out/{folder}")
                pathlib.Path("{tmp_path}/out/{folder}").touch()""")
    done = emberjet("run", CASE, "--output", tmp_path / "out", "--set",
                    catalyst(table(obstruct, every=1), table(name, *args, every=1)), expect=1)
    assert f'"{name}" failed at step 2' in done.stderr
    assert (tmp_path / "out/checkpoint.h5").exists()


def test_overwrite_removes_the_frames_of_a_killed_run_and_no_others(emberjet, tmp_path):
    dying = script(tmp_path, "dying", """
        import os, signal, emberjet
        images = emberjet.loading.images
        def catalyst_execute(info):
            images.mkdir(parents=True, exist_ok=True)
            (images / f"{info.timestep:06}.png").touch()
            if info.timestep == 6:
                os.kill(os.getpid(), signal.SIGKILL)""")
    output = tmp_path / "out"
    emberjet("run", CASE, "--output", output, "--set", catalyst(table(dying, every=2)), expect=-signal.SIGKILL)
    copies = shutil.copytree(output / "images/dying", output / "images/dying-old")
    (output / "images/dying/film_20270104.mp4").touch()
    emberjet.run(CASE, output, "--overwrite", overrides=[steps(1)])
    assert os.listdir(output / "images/dying") == ["film_20270104.mp4"] and len(os.listdir(copies)) == 4


def test_a_module_beside_a_script_comes_before_a_shipped_pipeline_of_its_name(emberjet, tmp_path):
    (tmp_path / "spray.py").write_text("MINE = True")
    mine = script(tmp_path, "mine", "from spray import MINE")
    assert emberjet.run(CASE, tmp_path / "out", overrides=[steps(1), catalyst(table(mine))])["status"] == "finished"
