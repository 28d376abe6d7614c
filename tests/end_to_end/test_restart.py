"""A run that is stopped, killed or starved of disk, and restarted, ends as if it had never been broken."""

import contextlib
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from conftest import assert_closed

CASE = Path(__file__).with_name("small_flame.toml")


def results(output):
    """The files that must not depend on ranks or restarts."""
    paths = [*output.rglob("*.csv"), *output.glob("fields/*.vtp")]
    return ({path.relative_to(output): path.read_bytes() for path in paths},
            sorted(path.name for path in output.glob("fields/*")))


@pytest.fixture(scope="module")
def expect_unbroken(emberjet, tmp_path_factory):
    """Restarts a run to its end, and compares it with one that was never stopped."""
    reference = tmp_path_factory.mktemp("unbroken")
    unbroken = emberjet.run(CASE, reference)
    assert unbroken["peak_temperature"] > 1500

    def check(output, *arguments, **options):
        summary = emberjet.run(CASE, output, "--restart", *arguments, **options)
        for name in ("status", "steps", "state_hash", "ignition_delay", "lift_off_length", "liquid_length", "balance"):
            assert summary[name] == unbroken[name], name
        assert results(output) == results(reference)
        assert not list(output.rglob("*.partial"))
        return summary
    return check


@pytest.fixture(scope="module")
def one_step(emberjet, tmp_path_factory):
    """A run that --wall-time stopped. However short that is, each job takes a step."""
    output = tmp_path_factory.mktemp("stopped")
    summary = emberjet.run(CASE, output, "--wall-time", "1 ms", expect=3)
    assert (summary["status"], summary["steps"]) == ("stopped", 1)
    return output


@pytest.fixture
def stopped(one_step, tmp_path):
    return shutil.copytree(one_step, tmp_path / "out")


def ranks_of(job):
    if job.args[0] != "mpirun":
        return [job.pid]
    children = subprocess.run(["ps", "-o", "pid=", "--ppid", str(job.pid)], capture_output=True).stdout
    return [int(word) for word in children.split()]


@contextlib.contextmanager
def running(emberjet, output, ranks, checkpoints="6 us"):
    """A job in the background. Whatever is left of it at the end is killed, ranks first."""
    command = emberjet.command("run", CASE, "--output", output, "--restart", "--set",
                               f"output.checkpoint_interval={checkpoints}", ranks=ranks)
    # A killed mpirun cannot clear away its own files.
    leftovers = dict.fromkeys(["OMPI_MCA_orte_tmpdir_base", "OMPI_MCA_btl_vader_backing_directory"], str(output.parent))
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          env={**os.environ, **leftovers}) as job:
        try:
            yield job
        finally:
            if job.poll() is None:
                for rank in ranks_of(job):
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(rank, signal.SIGKILL)
                job.kill()


def wait_until(job, condition):
    deadline = time.monotonic() + 60
    while job.poll() is None and not condition():
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def rows_written(output):
    with contextlib.suppress(FileNotFoundError):
        return (output / "history.csv").read_bytes().count(b"\n")
    return 0


@pytest.mark.parametrize("ranks, number, to_launcher, next_ranks", [
    (2, signal.SIGUSR1, True, 3), (3, signal.SIGTERM, False, 1), (1, signal.SIGINT, False, 2)])
def test_a_signal_in_mid_injection_stops_with_a_checkpoint(emberjet, expect_unbroken, tmp_path, ranks, number,
                                                           to_launcher, next_ranks):
    output = tmp_path / "out"
    with running(emberjet, output, ranks, checkpoints="2 us") as job:
        wait_until(job, lambda: rows_written(output) > 20)
        os.kill(job.pid if to_launcher else ranks_of(job)[-1], number)
        assert job.wait(60) == 3
    history = emberjet.history(output)
    assert 0 < history["injected_mass"][-1] < 0.99e-6 and history["parcels"][-1] > 0
    assert expect_unbroken(output, ranks=next_ranks)["restarted_from_step"] == history["step"][-1]


def test_twenty_kills_lose_nothing(emberjet, expect_unbroken, tmp_path):
    output = tmp_path / "out"
    partial = output / "checkpoint.h5.partial"
    choose = random.Random(20)
    kills = during_checkpoint = 0
    while kills < 20:
        goal = rows_written(output) + choose.randint(1, 12)
        with running(emberjet, output, ranks=choose.choice([1, 1, 2])) as job:
            if kills % 5 == 0:  # in or soon after start-up
                time.sleep(choose.uniform(0, 0.4))
            else:
                wait_until(job, lambda: rows_written(output) >= goal)
                if kills % 2:
                    wait_until(job, partial.exists)
                else:
                    time.sleep(choose.uniform(0, 0.01))
        assert job.returncode in (0, -signal.SIGKILL, 128 + signal.SIGKILL)
        if job.returncode == 0:  # it outran the kill
            expect_unbroken(output)
            shutil.rmtree(output)
        else:
            during_checkpoint += kills % 5 != 0 and partial.exists()
            kills += 1
    assert during_checkpoint > 0
    expect_unbroken(output, ranks=3)


def test_without_a_checkpoint_a_restart_begins_again(expect_unbroken, stopped):
    for name in ("checkpoint.h5", "summary.json"):  # as after a kill before the first checkpoint
        (stopped / name).unlink()
    assert expect_unbroken(stopped)["restarted_from_step"] is None


def test_a_finished_run_stays_finished_and_can_be_extended(emberjet, tmp_path):
    fixed = ["time.step=2 us", "output={}", "line=[]"]
    whole = emberjet.run(CASE, tmp_path / "whole", overrides=[*fixed, "time.end=80 us"])
    for end in ("40 us", "40 us", "80 us"):
        parts = emberjet.run(CASE, tmp_path / "parts", "--restart", overrides=[*fixed, f"time.end={end}"])
    assert (parts["restarted_from_step"], parts["state_hash"]) == (20, whole["state_hash"])
    assert results(tmp_path / "parts") == results(tmp_path / "whole")


def test_a_checkpoint_that_does_not_fit_is_refused_by_name(emberjet, stopped):
    def refusal(*arguments, ranks=1):
        before = results(stopped)
        message = emberjet("run", CASE, "--output", stopped, "--restart", *arguments, ranks=ranks, expect=2).stderr
        assert message.count(str(stopped / "checkpoint.h5")) == 1
        assert results(stopped) == before and (stopped / "summary.json").exists()
        return message

    assert "another mesh" in refusal("--set", "mesh.radius=9 mm")
    assert "injector.0.mass: was 1 mg, now 2 mg" in refusal("--set", "injector.0.mass=2 mg")
    changed = emberjet("run", CASE, "--output", stopped, "--restart", "--set", "time.max_step=1 us", "--allow-changes",
                       "--wall-time", "1 ms", expect=3)
    assert "Warning" in changed.stdout and "time.max_step" in changed.stdout

    with h5py.File(stopped / "checkpoint.h5", "r+") as file:
        file["cells/values"][-1, 0] += 1
    assert '"cells/values" fails its checksum' in refusal(ranks=2)
    os.truncate(stopped / "checkpoint.h5", 5000)
    assert "damaged" in refusal()


@pytest.mark.parametrize("change, file", [("probe.0.position=[0, 0, 0.02]", "probes/core.csv"),
                                          ("line.0.end=[0, 0, 0.03]", "lines/axis.csv"),
                                          ("line.0.points=4", "lines/axis.csv")])
def test_a_moved_probe_or_line_does_not_continue_its_file(emberjet, stopped, change, file):
    restart = ["run", CASE, "--output", stopped, "--restart", "--wall-time", "1 ms", "--set", change]
    before = results(stopped)
    message = emberjet(*restart, expect=2).stderr
    assert file in message and "has moved" in message and results(stopped) == before
    (stopped / file).unlink()
    emberjet(*restart, expect=3)


@pytest.mark.parametrize("limit, victim", [(25_000, "checkpoint.h5.partial"), (300, "case.toml")])
def test_a_full_disk_leaves_the_last_good_checkpoint(emberjet, expect_unbroken, stopped, limit, victim):
    good = (stopped / "checkpoint.h5").read_bytes()
    failed = emberjet("run", CASE, "--output", stopped, "--restart", "--checkpoint-every", "1 us", expect=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert f"cannot write {stopped / victim}" in failed.stderr
    assert (stopped / "checkpoint.h5").read_bytes() == good
    expect_unbroken(stopped)


COUNTING_SCRIPT = """
import os
from pathlib import Path
from paraview import catalyst, servermanager

options = catalyst.Options()
output = Path(catalyst.get_args()[0])

def catalyst_execute(info):
    rank = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
    if info.timestep == int(os.environ.get("FAIL_AT", -1)) and rank == 1:
        raise ValueError("a mistake in the script")
    if rank == 1:
        with open(output / "seen.txt", "a") as file:
            print(info.timestep, file=file)
"""


def test_after_a_script_fails_its_calls_go_on_without_gap_or_repeat(emberjet, expect_unbroken, paraview, tmp_path):
    output, script = tmp_path / "out", tmp_path / "count.py"
    script.write_text(COUNTING_SCRIPT)
    scripts = ["--set", f"catalyst=[{{script='{script}', every=50, args=['{tmp_path}']}}]"]
    failed = emberjet("run", CASE, "--output", output, *scripts, ranks=2, expect=1,
                      env={**os.environ, "FAIL_AT": "100"})
    assert "Traceback" in failed.stderr and "checkpoint of step 100" in failed.stderr
    assert "a mistake in the script" in (output / "report.html").read_text()

    steps = expect_unbroken(output, *scripts, ranks=2)["steps"]
    assert (tmp_path / "seen.txt").read_text().split() == [str(step) for step in [*range(0, steps, 50), steps]]


def test_replay_gives_what_the_run_gave(emberjet, paraview, tmp_path):
    output = tmp_path / "out"
    steps = emberjet.run(CASE, output, overrides=["catalyst=[{script='extracts', every=1000}]"])["steps"]
    assert "flame" in emberjet("replay", output, "--script", "flam", expect=2).stderr
    assert "checkpoint.h5" in emberjet("replay", tmp_path, "--script", "flame", expect=2).stderr

    emberjet("replay", output, "--script", "extracts")
    last = [path.relative_to(output) for path in output.glob(f"extracts/**/*{steps:06}*") if path.is_file()]
    assert last
    for name in last:
        assert (output / "replay" / name).read_bytes() == (output / name).read_bytes(), name


@pytest.mark.parametrize("script, resubmits", [("slurm.sh", "scontrol requeue 7"),
                                               ("pbs.sh", "qsub -v CASE,RUN_TIME pbs.sh")])
def test_a_job_script_comes_back_until_the_run_has_finished(emberjet, expect_unbroken, tmp_path, script, resubmits):
    shutil.copy(CASE, tmp_path / "case.toml")
    (tmp_path / "nodes").write_text("localhost\n")
    for name in ("scontrol", "qsub"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> asked\n')
        (tmp_path / name).chmod(0o755)
    scheduler = {"PATH": f"{tmp_path}:{Path(emberjet.command()[0]).parent}:{os.environ['PATH']}",
                 "SLURM_NTASKS": "1", "SLURM_JOB_ID": "7",
                 "PBS_O_WORKDIR": str(tmp_path), "PBS_NODEFILE": "nodes", "CASE": "case.toml"}

    def start(*arguments, **variables):
        return subprocess.Popen([emberjet.source / "docs/batch" / script, "case.toml", *arguments], cwd=tmp_path,
                                stdin=subprocess.DEVNULL, env={**os.environ, **scheduler, **variables})

    with start("--checkpoint-every", "1 us", RUN_TIME="1 ms") as job:
        if script == "slurm.sh":
            wait_until(job, (tmp_path / "output/checkpoint.h5").exists)
            job.send_signal(signal.SIGUSR1)
        assert job.wait(60) == 3
    assert start().wait(60) == 0
    assert (tmp_path / "asked").read_text() == resubmits + "\n"
    expect_unbroken(tmp_path / "output")


def test_a_finished_run_whose_checkpoint_has_gone_is_not_replaced(emberjet, tmp_path):
    emberjet.run(CASE, tmp_path, overrides=["time.end=10 us"])
    (tmp_path / "checkpoint.h5").unlink()
    before = results(tmp_path)
    assert "--overwrite" in emberjet("run", CASE, "--output", tmp_path, "--restart", expect=2).stderr
    assert results(tmp_path) == before


def test_a_run_outlives_the_pipe_for_its_log(emberjet, tmp_path):
    with subprocess.Popen(emberjet.command("run", CASE, "--output", tmp_path), stdout=subprocess.PIPE) as job:
        job.stdout.close()
    assert job.returncode == 0 and (tmp_path / "report.html").exists()


@pytest.mark.parametrize("version, state_hash", [(1, "db2877808b8423ba8c57623d704b374e")])
def test_a_stored_checkpoint_opens_whole_and_goes_on(emberjet, tmp_path, version, state_hash):
    stored = CASE.with_name("stored")
    shutil.copy(stored / f"version-{version}.h5", tmp_path / "checkpoint.h5")
    shutil.copy(stored / f"version-{version}.csv", tmp_path / "history.csv")
    assert emberjet.run(stored, tmp_path, "--restart")["state_hash"] == state_hash
    later = emberjet.run(stored, tmp_path, "--restart", overrides=["time.end=0.3 ms"], ranks=2)
    assert later["restarted_from_step"] > 0
    assert_closed(later)
