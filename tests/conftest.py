"""Fixtures for tests that call the program as users do."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest
import runs


def assert_closed(summary):
    """No parcel is lost, and mass, elements and energy are kept to round-off."""
    assert summary["parcels"]["lost"] == 0, summary["parcels"]
    assert all(abs(summary["balance"][name]) < 1e-10 for name in ("mass", "elements", "energy")), summary["balance"]


class Emberjet:
    source = runs.SOURCE
    command = staticmethod(runs.command)

    def __call__(self, *arguments, ranks=1, expect=0, timeout=600, **options):
        """Runs the program and asserts its exit code."""
        done = subprocess.run(self.command(*arguments, ranks=ranks), stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, timeout=timeout, **options)
        assert done.returncode == expect, done.stdout + done.stderr
        return done

    def run(self, case, output, *arguments, overrides=(), **options):
        """Runs a case and returns its summary."""
        self("run", case, "--output", output, *runs.settings(overrides), *arguments, **options)
        return json.loads((Path(output) / "summary.json").read_text())

    def history(self, output):
        return self.table(Path(output) / "history.csv")

    def table(self, path):
        """The columns of a CSV file, with None for an empty cell."""
        with open(path, newline="") as file:
            rows = list(csv.DictReader(file))
        return {name: [float(row[name]) if row[name] else None for row in rows] for name in rows[0]}


@pytest.fixture(scope="session")
def emberjet():
    return Emberjet()


@pytest.fixture(scope="session")
def outside_data():
    if "EMBERJET_TEST_DATA" not in os.environ:
        pytest.skip("EMBERJET_TEST_DATA is not set")
    return Path(os.environ["EMBERJET_TEST_DATA"])


@pytest.fixture
def paraview():
    if not runs.ADAPTOR.exists():
        pytest.skip("this build has no ParaView")
