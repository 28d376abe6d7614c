"""The closed cycle of the shipped engine, on coarse meshes."""

import math

import pytest
from conftest import assert_closed

BORE, STROKE, ROD, RATIO = 0.137, 0.165, 0.263, 15
COARSE = ["mesh.cells=[14, 4, 8]", "injector.0.parcels=6000", "engine.end_angle=60 deg", "time.max_step=0.5 deg"]


@pytest.fixture(scope="module")
def case(emberjet):
    return emberjet.source / "cases/engine/case.toml"


def fire(emberjet, case, folder, *arguments, overrides=(), **options):
    return emberjet.run(case, folder, "--no-catalyst", *arguments, overrides=[*COARSE, *overrides], **options)


@pytest.fixture(scope="module")
def fired(emberjet, case, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine") / "run"
    return fire(emberjet, case, folder), folder


def test_a_motored_adiabatic_cycle_follows_the_isentrope(emberjet, case, tmp_path):
    # Argon, for which p V^(5/3) is constant.
    emberjet.run(case, tmp_path / "run", "--no-catalyst",
                 overrides=["mesh.cells=[14, 2, 8]", "injector=[]", "boundary={}", "combustion={}",
                            "gas.mole_fractions={Ar=1}", "engine.start_angle=-180 deg", "engine.end_angle=180 deg"])
    history = emberjet.history(tmp_path / "run")
    volumes, pressures = history["volume"], history["pressure"]
    area = math.pi / 4 * BORE**2
    for degrees, volume, pressure in zip(history["crank_angle"], volumes, pressures):
        angle, crank = math.radians(degrees), STROKE / 2
        travel = crank * (1 - math.cos(angle)) + ROD - math.sqrt(ROD**2 - (crank * math.sin(angle))**2)
        assert volume == pytest.approx(area * (STROKE / (RATIO - 1) + travel), rel=1e-6)
        assert pressure == pytest.approx(2e5 * (volumes[0] / volume)**(5 / 3), rel=0.005)
    assert pressures[-1] == pytest.approx(2e5, rel=0.005)
    assert max(volumes) / min(volumes) == pytest.approx(RATIO, rel=0.005)


def test_without_combustion_emissions_are_absent_rather_than_zero(emberjet, case, tmp_path):
    engine = fire(emberjet, case, tmp_path, overrides=["combustion.model=none", "time.end=-145 deg"])["engine"]
    assert engine["no_mass"] is None and engine["soot_mass"] is None
    assert set(emberjet.history(tmp_path)["no_mass"]) == {None}


def test_a_fired_cycle_balances(emberjet, fired):
    summary, folder = fired
    assert_closed(summary)
    engine, history = summary["engine"], emberjet.history(folder)
    assert -9 < engine["ca10"] < engine["ca50"] < engine["ca90"] < 60
    assert 0.6 < engine["heat_released"] / (160e-6 * 44.4e6) < 1.001  # tetradecane vapour's lower heating value
    assert engine["wall_heat_loss"] > 0 and engine["no_mass"] > 0 and engine["soot_mass"] > 0

    pressures, volumes = history["pressure"], history["volume"]
    work = sum((p0 + p1) / 2 * (v1 - v0) for p0, p1, v0, v1 in zip(pressures, pressures[1:], volumes, volumes[1:]))
    assert engine["indicated_work"] == pytest.approx(work, abs=0.001 * 160e-6 * 44.4e6)


def test_the_walls_heat_rates_add_up_to_the_heat_lost(emberjet, fired):
    summary, folder = fired
    walls, steps = emberjet.table(folder / "wall_heat.csv"), emberjet.history(folder)["time_step"]
    lost = sum(rate * step for patch in ("head", "liner", "piston")
               for rate, step in zip(walls[f"{patch}_heat_rate"][1:], steps[1:]))
    assert lost == pytest.approx(summary["engine"]["wall_heat_loss"], rel=1e-9)
    assert walls["head_heat_rate"][-1] / walls["head_heat_flux"][-1] == pytest.approx(math.pi / 4 * BORE**2, rel=0.02)


def test_earlier_injection_raises_peak_pressure_and_no(emberjet, case, fired, tmp_path):
    early = fire(emberjet, case, tmp_path / "run", overrides=["injector.0.start=-15 deg"])["engine"]
    assert early["peak_pressure"] > 1.03 * fired[0]["engine"]["peak_pressure"]
    assert early["no_mass"] > 1.1 * fired[0]["engine"]["no_mass"]


def test_same_bits_on_other_ranks_and_across_a_restart(emberjet, case, tmp_path):
    fixed = ["time.step=0.125 deg"]
    unbroken = fire(emberjet, case, tmp_path / "unbroken", overrides=fixed)
    first = fire(emberjet, case, tmp_path / "run", overrides=[*fixed, "time.end=0 deg"], ranks=2)
    assert first["parcels"]["alive"] > 0
    summary = fire(emberjet, case, tmp_path / "run", "--restart", overrides=fixed, ranks=3)
    assert summary["restarted_from_step"] == first["steps"]
    assert (summary["state_hash"], summary["engine"]) == (unbroken["state_hash"], unbroken["engine"])
    assert (tmp_path / "run/history.csv").read_bytes() == (tmp_path / "unbroken/history.csv").read_bytes()


def test_a_mesh_file_fires_like_the_generated_mesh(emberjet, case, fired, tmp_path):
    emberjet("mesh", "export", case, tmp_path / "sector.cgns", "--set", COARSE[0])
    summary = emberjet.run(case, tmp_path / "run", "--no-catalyst",
                           overrides=[*COARSE[1:], f'mesh={{file="{tmp_path}/sector.cgns"}}',
                                      'boundary.front={type="periodic", partner="back"}'])
    assert_closed(summary)
    for name in "compression_ratio", "peak_pressure", "heat_released":
        assert summary["engine"][name] == pytest.approx(fired[0]["engine"][name], rel=0.02)


def test_a_probe_has_values_once_the_piston_uncovers_it(emberjet, case, tmp_path):
    fire(emberjet, case, tmp_path, overrides=["engine.start_angle=-10 deg", "injector=[]", "combustion={}",
                                              'probe=[{name="low", position=["55 mm", "1 mm", "30 mm"]}]'])
    temperatures = emberjet.table(tmp_path / "probes/low.csv")["temperature"]
    assert temperatures[0] is None and temperatures[-1] > 0
