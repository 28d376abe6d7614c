"""The cases that `emberjet new` copies, and the case file that a run leaves."""

import re

import pytest
from conftest import assert_closed
from runs import SOURCE


@pytest.mark.parametrize("name", sorted(path.parent.name for path in SOURCE.glob("cases/*/case.toml")))
def test_a_new_case_passes_check(emberjet, tmp_path, name):
    emberjet("new", tmp_path / "my case", "--from", name)
    for case in ["case.toml", *(path.name for path in (SOURCE / "cases" / name).glob("case-*.toml"))]:
        assert "ready to run" in emberjet("check", tmp_path / "my case" / case, "--no-catalyst").stdout


@pytest.mark.parametrize("name, overrides", [
    ("wall-impingement", ["mesh.cells=[20,1,12]", "time.end=0.2 ms", "injector.0.parcels=1000"]),
    ("cross-flow", ["mesh.cells=[15,5,6]", "time.end=1 ms", "injector.0.parcels=1000"]),
])
def test_a_coarse_run_keeps_its_balances_and_reruns_from_its_output(emberjet, tmp_path, name, overrides):
    first = emberjet.run(SOURCE / "cases" / name / "case.toml", tmp_path / "a", "--no-catalyst", overrides=overrides)
    assert first["parcels"]["injected"] > 100
    assert_closed(first)
    again = emberjet.run(tmp_path / "a/case.toml", tmp_path / "b", "--no-catalyst")
    assert again["state_hash"] == first["state_hash"]


def test_the_tutorial_gives_the_mass_under_its_rate_curve(emberjet, tmp_path):
    page = (SOURCE / "docs/tutorial.md").read_text()
    (tmp_path / "case.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.S)[0])
    (tmp_path / "rate.csv").write_text(re.findall(r"```csv\n(.*?)```", page, re.S)[0])
    emberjet("mesh", "export", SOURCE / "cases/bomb/case.toml", tmp_path / "vessel.cgns")
    plan = emberjet("check", tmp_path, "--no-catalyst").stdout
    assert "2.04 mg from 0 to 1 ms" in plan
