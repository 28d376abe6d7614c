"""What a run loads and starts for its pipelines, and what it does if that is missing."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from catalyst_tools import CASE, SMALL, catalyst, frames, steps, table, until


def test_without_xvfb_only_rendering_is_refused(emberjet, tmp_path):
    bare = {**os.environ, "PATH": str(tmp_path), "OMPI_MCA_plm_rsh_agent": ""}
    emberjet.run(CASE, tmp_path / "data", overrides=[steps(1), catalyst(table("extracts"))], env=bare)
    done = emberjet("run", CASE, "--output", tmp_path / "out", "--set", catalyst(table("flame")), expect=2, env=bare)
    assert "Xvfb did not start" in done.stderr


def state_of(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.read_text().rpartition(")")[2].split()[0] if stat.exists() else "gone"


@pytest.mark.parametrize("stop, code", [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 3)])
def test_the_x_server_is_private_and_never_outlives_the_run(emberjet, tmp_path, stop, code):
    command = emberjet.command("run", CASE, "--output", tmp_path, "--set", "time.end=1 s",
                               "--set", catalyst(table("flame", *SMALL, every=1)))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        try:
            until(lambda: frames(tmp_path, "flame"))
            (server,) = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
            name, display = Path(f"/proc/{server}/cmdline").read_text().split("\0")[:2]
            assert name == "Xvfb"
            sockets = {os.readlink(file) for file in Path(f"/proc/{server}/fd").iterdir()}
            tcp = [line.split()[9] for file in Path("/proc/net").glob("tcp*") for line in open(file)]
            assert not sockets & {f"socket:[{inode}]" for inode in tcp}
            with socket.socket(socket.AF_UNIX) as stranger:
                stranger.connect(f"\0/tmp/.X11-unix/X{display[1:]}")
                stranger.sendall(b"l\0\x0b\0" + bytes(8))  # X11's greeting, with no cookie
                assert stranger.recv(1) == b"\0", "refused"
            if stop == signal.SIGTERM:  # as a scheduler does, to every process of the job
                os.kill(int(server), stop)
                shown = len(frames(tmp_path, "flame"))
                until(lambda: len(frames(tmp_path, "flame")) > shown + 2)
        finally:
            run.send_signal(stop)
    assert run.returncode == code
    until(lambda: state_of(server) in ("gone", "Z"), 10)


def test_a_run_without_pipelines_loads_neither_python_nor_the_renderer(emberjet, tmp_path):
    done = emberjet("run", CASE, "--output", tmp_path, "--set", steps(1), "--set", catalyst(table("flame")),
                    "--no-catalyst", env={**os.environ, "LD_DEBUG": "files"})
    assert "libmpi" in done.stderr
    assert not any(name in done.stderr for name in ("libpython", "libGL", "vtkRendering", "catalyst_adaptor"))


def test_a_build_without_paraview_says_so(emberjet, tmp_path):
    (tmp_path / "bin").mkdir()
    program = shutil.copy(emberjet.command()[0], tmp_path / "bin")
    command = [program, "run", CASE, "--output", tmp_path / "out", "--set", steps(1), "--set", catalyst(table("flame"))]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 2 and "without ParaView" in refused.stderr and "--no-catalyst" in refused.stderr
    subprocess.run([*command, "--no-catalyst"], check=True, capture_output=True)
