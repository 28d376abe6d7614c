"""Catalyst Live, with real pvpython clients."""

import json
import os
import re
import signal
import subprocess
import time

import pytest
from catalyst_tools import CASE, CELLS, SMALL, catalyst, exported_script, frames, script, table, until
from live_tools import Client, Network

PATIENCE = 3


class Run:
    """A run on 2 ranks that goes on until it is stopped, at no more than 20 steps a second."""

    def __init__(self, emberjet, network, folder, *tables):
        self.output, self.log = folder / "out", folder / "log"
        brake = script(folder, "brake", """
            import os, time
            def catalyst_execute(info):
                os.write(1, b"at step %d\\n" % info.timestep)
                time.sleep(0.05)""")
        command = emberjet.command("run", CASE, "--output", self.output, "--live", f"localhost:{network.port}",
                                   "--set", "time.end=1 s", "--set", catalyst(table(brake, every=1), *tables), ranks=2)
        self.process = network.start(command, stdin=subprocess.DEVNULL, stdout=self.log.open("w"),
                                     env={**os.environ, "EMBERJET_CATALYST_WAIT": str(PATIENCE)})

    def said(self, words):
        assert self.process.poll() is None
        return self.log.read_text().count(words)

    def step(self):
        assert self.process.poll() is None
        return max(map(int, re.findall(r"^at step (\d+)\n", self.log.read_text(), re.M)), default=-1)

    def goes_on(self):
        start = self.step()
        return until(lambda: self.step() > start + 5)

    def stop(self):
        self.process.send_signal(signal.SIGUSR1)
        assert self.process.wait(60) == 3
        return json.loads((self.output / "summary.json").read_text())


def joined(network):
    client = Client(network)
    until(lambda: client("connected()"))
    return client


@pytest.fixture(scope="module")
def session(emberjet, tmp_path_factory):
    """One run, which the tests below take turns with."""
    folder = tmp_path_factory.mktemp("live")
    with Network() as network:
        exported = exported_script(folder, network.port)
        yield network, Run(emberjet, network, folder, table("flame", *SMALL, every=4), table(exported, every=4))


def test_a_late_client_sees_edits_pauses_and_leaves_while_images_are_written(session):
    network, run = session
    run.goes_on()
    client = joined(network)
    grid, particles = client.extract("grid"), client.extract("particles")
    assert grid["cells"] == CELLS and {"temperature", "Y_O2"} <= set(grid["arrays"])
    assert particles["cells"] > 0 and "diameter" in particles["arrays"]

    def slice_lies_at(z):
        return client("received('flame slice')")["bounds"][4:] == pytest.approx([z, z])

    assert client.extract("flame slice")["bounds"][4:] == pytest.approx([0, 0.03])
    client("move_slice('flame slice', (0, 0, 0.01), (0, 0, 1))")
    until(lambda: slice_lies_at(0.01))

    client("pause(True)")
    until(lambda: run.said("paused at step"))
    paused_at = run.step()
    client("move_slice('flame slice', (0, 0, 0.02), (0, 0, 1))")
    until(lambda: slice_lies_at(0.02))
    time.sleep(PATIENCE + 0.5)
    assert run.step() == paused_at == client("received('grid')")["step"] and not run.said("dropped")

    client("pause(False)")
    until(lambda: client("received('grid')")["step"] > paused_at + 8)
    client.leave()
    until(lambda: run.said("the client left"))
    run.goes_on()


def test_a_client_that_comes_back_and_is_killed_in_a_pause_frees_the_run(session):
    network, run = session
    client, pauses = joined(network), run.said("paused at step")
    assert client.extract("grid")["cells"] == CELLS
    client("pause(True)")
    until(lambda: run.said("paused at step") > pauses)
    client.process.kill()
    run.goes_on()


def test_a_stalled_client_is_dropped_and_costs_nothing_after_that(session):
    network, run = session
    client = joined(network)
    client.extract("grid")
    client.process.send_signal(signal.SIGSTOP)
    until(lambda: run.said(f"no answer in {PATIENCE} s"))
    run.goes_on()
    run.goes_on()
    assert run.said("dropped") == 1
    client.process.kill()


def test_a_paused_run_stops_on_request_with_every_frame_and_the_same_bits(emberjet, session, tmp_path):
    network, run = session
    client, pauses = joined(network), run.said("paused at step")
    client("pause(True)")
    until(lambda: run.said("paused at step") > pauses)
    summary = run.stop()
    for name in ("flame", "gui"):
        assert [int(file.stem[-6:]) for file in frames(run.output, name)] == list(range(0, summary["steps"] + 1, 4))
    alone = emberjet.run(CASE, tmp_path, overrides=[f"time.end={summary['time']!r}"])
    assert alone["state_hash"] == summary["state_hash"]


@pytest.mark.parametrize("address", ["localhost:0", "localhost:port", "localhost:1:2", "99999999999"])
def test_a_malformed_live_address_is_refused(emberjet, tmp_path, address):
    assert "HOST:PORT" in emberjet("run", CASE, "--output", tmp_path, "--live", address, expect=2).stderr
