"""Compares production rates and ignition delays with Cantera's. Needs a Python with Cantera 3.2.

    cmake --build build --target emberjet bench_reactors
    EMBERJET_TEST_DATA=... python tests/validation/kinetics_against_cantera.py [MECHANISM...]

With --reference, prints the values that tests/support/mechanisms/every_form_cantera.txt holds instead.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "benchmarks"))
from cantera_peer import BUILD, Mechanism, ct, ignition_delay, mechanisms  # noqa: E402

RATE_LIMIT, DELAY_LIMIT = 1e-9, 0.01


def random_states(gas: ct.Solution, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of temperature and concentrations, from 500 to 3000 K and 0.1 to 300 bar, and their production rates."""
    random = np.random.default_rng(1)
    states, rates = [], []
    for _ in range(size):
        gas.TPX = random.uniform(500, 3000), 10 ** random.uniform(4, 7.5), 10 ** random.uniform(-4, 0, gas.n_species)
        states.append([gas.T, *1000 * gas.concentrations])
        rates.append(1000 * gas.net_production_rates)
    return np.array(states), np.array(rates)


def our_delay(mechanism: Mechanism, temperature: float, pressure: float) -> float:
    thermo = ["--thermo", mechanism.thermo] if mechanism.thermo else []
    command = [BUILD / "bin/emberjet", "ignite", mechanism.file, *thermo, "--fuel", mechanism.fuel, "--phi", 1,
               "--temperature", f"{temperature} K", "--pressure", f"{pressure} Pa", "--json"]
    return json.loads(subprocess.check_output(list(map(str, command))))["ignition_delay"]


def print_reference(gas: ct.Solution) -> None:
    for state, rates in zip(*random_states(gas, 12)):
        print(*(f"{value:.15e}" for value in (*state, *rates)))
    for temperature in (700, 1000, 1400):
        print(f"{ignition_delay(gas, 'C7H16', temperature, 60e5):.6e}", "s at", temperature, "K", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(mechanisms()))
    parser.add_argument("--reference", action="store_true")
    parser.add_argument("--rates-only", action="store_true")
    options = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.reference:
            print_reference(mechanisms()["every-form"].solution(scratch))
            return 0
        print("mechanism        species  reactions  rate error  delay error, 700 to 1400 K at 60 bar")
        for name in options.names:
            mechanism = mechanisms()[name]
            gas = mechanism.solution(scratch)
            states, expected = random_states(gas, 200)
            rates, _ = mechanism.kernel("rates", states, scratch)
            rate_error = (abs(rates - expected).max(axis=1) / abs(expected).max(axis=1)).max()
            # Cantera takes minutes for each ignition of a thousand species.
            temperatures = [] if options.rates_only or gas.n_species > 500 else range(700, 1401, 100)
            errors = [abs(our_delay(mechanism, t, 60e5) / ignition_delay(gas, mechanism.fuel, t, 60e5) - 1)
                      for t in temperatures]
            delay = f"{100 * max(errors):.3f} %" if errors else "not run"
            print(f"{name:16} {gas.n_species:7} {gas.n_reactions:10} {rate_error:11.1e}  {delay}", flush=True)
            passed &= rate_error < RATE_LIMIT and all(error < DELAY_LIMIT for error in errors)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
