"""Detailed chemistry as users call it: `emberjet ignite`, and a spray flame on several ranks."""

import json
import re
from pathlib import Path

import published_mechanisms
import pytest
import runs
from conftest import assert_closed

TESTS = Path(__file__).resolve().parent.parent
MECHANISMS = TESTS / "support/mechanisms"
CHEMKIN = [MECHANISMS / "every_form.inp", "--thermo", MECHANISMS / "every_form_thermo.dat"]
YAML = MECHANISMS / "every_form.yaml"
CASE = TESTS / "benchmarks/spray_flame.toml"
FLAME = [f'combustion.mechanism="{YAML}"', "injector.0.fuel=n-heptane", "gas.temperature=1400 K",
         "mesh.cells=[8,1,30]", "mesh.length=40 mm", "time.step=1 us", "time.end=0.25 ms"]


def ignite(emberjet, *mechanism, fuel="C7H16", phi=1, temperature="1000 K", flags=("--json",), **options):
    return emberjet("ignite", *mechanism, "--fuel", fuel, "--phi", phi, "--temperature", temperature,
                    "--pressure", "60 bar", *flags, **options)


@pytest.mark.parametrize("mechanism", [CHEMKIN, [YAML]])
def test_ignite_gives_the_delay_of_cantera(emberjet, mechanism):
    assert json.loads(ignite(emberjet, *mechanism).stdout)["ignition_delay"] == pytest.approx(8.8985e-4, rel=2e-3)


def test_ignite_says_when_nothing_ignites(emberjet):
    assert json.loads(ignite(emberjet, YAML, temperature="300 K").stdout)["ignition_delay"] is None
    assert "none within 1000 s" in ignite(emberjet, YAML, temperature="300 K", flags=()).stdout


@pytest.mark.parametrize("mechanism, options, cause", [
    ([YAML], {"fuel": "C7H15"}, "the nearest is 'C7H16'"),
    ([YAML], {"fuel": "CO2"}, "does not burn"),
    ([YAML], {"phi": 0}, "--phi"),
    (CHEMKIN[:1], {}, "every_form.inp:5: C7H16 has no thermodynamic data"),
])
def test_ignite_refuses_bad_input(emberjet, mechanism, options, cause):
    assert cause in ignite(emberjet, *mechanism, expect=2, **options).stderr


@pytest.fixture(scope="module")
def serial_flame(emberjet, tmp_path_factory):
    output = tmp_path_factory.mktemp("flame") / "serial"
    return emberjet.run(CASE, output, overrides=FLAME), (output / "history.csv").read_text()


def assert_burns_and_balances(summary):
    assert summary["peak_temperature"] > 2000
    assert_closed(summary)


def test_a_flame_keeps_mass_elements_and_energy(serial_flame):
    assert_burns_and_balances(serial_flame[0])


def test_ranks_and_a_restart_give_the_same_bits(emberjet, serial_flame, tmp_path):
    emberjet.run(CASE, tmp_path, overrides=[*FLAME, "partition.method=z", "time.end=0.15 ms"], ranks=2)
    summary = emberjet.run(CASE, tmp_path, "--restart", overrides=FLAME, ranks=3)
    assert summary["state_hash"] == serial_flame[0]["state_hash"]
    assert (tmp_path / "history.csv").read_text() == serial_flame[1]


def test_a_restart_notices_a_change_in_a_file_that_the_mechanism_includes(emberjet, tmp_path):
    text = YAML.read_text()
    (tmp_path / "rates.yaml").write_text(text)
    mechanism = tmp_path / "main.yaml"
    mechanism.write_text(text.replace("kinetics: gas", "kinetics: gas\n  reactions: [rates.yaml/reactions]"))
    overrides = [*FLAME, f'combustion.mechanism="{mechanism}"', "time.end=2 us"]
    emberjet.run(CASE, tmp_path / "run", overrides=overrides)
    emberjet.run(CASE, tmp_path / "run", "--restart", overrides=overrides)
    (tmp_path / "rates.yaml").write_text(text.replace("kcal/mol", "kJ/mol", 1))
    refusal = emberjet("run", CASE, "--output", tmp_path / "run", "--restart", *runs.settings(overrides), expect=2)
    assert "combustion.mechanism.included_file.0" in refusal.stderr


def test_partial_stirring_burns_less_than_mixing_well(emberjet, tmp_path):
    stirred, mixed = (emberjet.run(CASE, tmp_path / closure, overrides=[*FLAME, f"combustion.closure={closure}"])
                      for closure in ("partially-stirred", "well-mixed"))
    assert_burns_and_balances(stirred)
    assert stirred["peak_temperature"] < mixed["peak_temperature"]


def test_a_published_mechanism_ignites_a_spray(emberjet, outside_data, tmp_path):
    (mechanism,) = published_mechanisms.files(outside_data / "mechanisms", "yao")
    summary = emberjet.run(CASE, tmp_path, overrides=[f'combustion.mechanism="{mechanism}"', "mesh.cells=[10,1,40]",
                                                      "mesh.length=45 mm", "time.step=1 us", "time.end=0.7 ms"])
    assert_burns_and_balances(summary)
    assert 0.2e-3 < summary["ignition_delay"] < 0.6e-3  # Sandia measured 0.40 to 0.44 ms


def test_numbered_names_and_elements_of_its_own_leave_a_flame_as_it_is(emberjet, tmp_path):
    text = re.sub(r"(?<=[ \[{])(O2|OH)(?=[ ,:\]\n])", r"\1(7)", YAML.read_text()).replace("Ar", "Xx")
    mechanism = tmp_path / "numbered.yaml"
    elements = "elements: [{symbol: Xx, atomic-weight: 39.95}, {symbol: C, atomic-weight: 12.011001}]\n"
    mechanism.write_text(elements + text.replace("Xxrhenius", "Arrhenius"))
    plain, odd = (emberjet.run(CASE, tmp_path / file.stem,
                               overrides=[*FLAME, "combustion.emissions=true", f'combustion.mechanism="{file}"'])
                  for file in (YAML, mechanism))
    assert_closed(odd)
    assert odd["lift_off_length"] == pytest.approx(plain["lift_off_length"], rel=0.02)
    for column in ("no_mass", "soot_mass"):
        expected, found = (emberjet.history(tmp_path / file.stem)[column][-1] for file in (YAML, mechanism))
        assert expected > 0 and found == pytest.approx(expected, rel=0.05, abs=0)
