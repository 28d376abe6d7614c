"""Fit Shell's constants to a mechanism's homogeneous ignition along the mixing lines of diesel sprays.

    cmake --build build --target bench_shell_delays
    python fit_shell.py build/bin/bench_shell_delays MECHANISM.yaml FUEL_IN_MECHANISM FORMULA MIXTURES.txt

Needs Cantera. The mechanism's delays are kept in MIXTURES.txt.npy, and computed only if that file is missing.
"""
import itertools
import subprocess
import sys
from pathlib import Path
from typing import Callable

import cantera
import numpy as np

LIQUID_TEMPERATURE, LATENT_HEAT = 368.0, 3.2e5
LONGEST_DELAY = 0.006
REFERENCE_RT, REFERENCE_O2, REFERENCE_FUEL = 1.987204 * 850, 1e-4, 1e-5

# Halstead's constants, from which the fit starts and towards which it is drawn: a, e and the orders in O2 and fuel.
HALSTEAD = {"p2": (1e11, 1.5e4), "p3": (1e13, 850.0), "q": (1.2e12, 3.5e4), "b": (4.4e17, 4.5e4), "t": (3e12, 0.0),
            "f1": (7.3e-4, -1.5e4, 1.0, 0.0), "f2": (180.0, -7e3), "f3": (1.47, 1e4, 0.0, 0.0),
            "f4": (1.88e4, 3e4, -1.0, 0.35)}
ENERGY_STEP, ORDER_STEP, PULL = 5e3, 0.3, 0.08


def mixing_lines() -> list[tuple[float, float, float]]:
    """Ambient temperature, density and mole fraction of O2."""
    temperatures = [750.0, 800.0, 850.0, 900.0, 1000.0, 1100.0, 1200.0, 1300.0]
    others = itertools.product([800.0, 900.0, 1000.0, 1200.0], [(10.0, 0.21), (22.8, 0.10), (45.0, 0.15)])
    return ([(t, 22.8, 0.15) for t in temperatures] + [(t, 14.8, 0.21) for t in temperatures]
            + [(t, density, o2) for t, (density, o2) in others])


def crossing_times(gas: cantera.Solution, marks: list[float]) -> list[float]:
    reactor = cantera.IdealGasReactor(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = 1e-5, 1e-13
    times, temperatures = [0.0], [gas.T]
    while reactor.T < marks[-1] and times[-1] < LONGEST_DELAY:
        times.append(network.step())
        temperatures.append(reactor.T)
    return list(np.interp(marks, np.maximum.accumulate(temperatures), times, right=np.nan))


def reference_table(mechanism: str, fuel: str) -> np.ndarray:
    """A row per mixture: the eight columns that the program reads, two delays, and a weight."""
    gas = cantera.Solution(mechanism, transport_model=None)
    gas.TPY = LIQUID_TEMPERATURE, 1e5, {fuel: 1}
    liquid_enthalpy, fuel_fractions = gas.h - LATENT_HEAT, gas.Y
    rows = []
    for temperature, density, o2 in mixing_lines():
        gas.TDX = temperature, density, {"O2": o2, "CO2": 0.062, "H2O": 0.036, "N2": 0.902 - o2}
        pressure, enthalpy, ambient = gas.P, gas.h, gas.Y
        line = []
        for phi in (0.4, 0.7, 1.0, 1.5, 2.2, 3.0):
            gas.set_equivalence_ratio(phi, fuel_fractions, ambient, basis="mass")
            z = gas[fuel].Y[0]
            gas.HP = z * liquid_enthalpy + (1 - z) * enthalpy, pressure
            marks = [gas.T + 50, max(gas.T + 250, 1250)]
            line.append([gas.T, gas.density, *gas[fuel, "O2", "CO2", "H2O"].Y, *marks, *crossing_times(gas, marks)])
        shortest = np.nanmin([row[-1] for row in line] + [LONGEST_DELAY])
        rows += [row + [np.sqrt(shortest / row[-1])] for row in line if np.isfinite(row[-1])]
    return np.array(rows)


def constants(moves: np.ndarray) -> dict[str, float]:
    """Each move changes a rate's size, slope or order about a typical state, which keeps the moves independent."""
    move, named = iter(moves), {}
    for symbol, (a, e, *orders) in HALSTEAD.items():
        size, slope = next(move), ENERGY_STEP * next(move)
        named["a" + symbol], named["e" + symbol] = a * np.exp(size + slope / REFERENCE_RT), e + slope
        for letter, order, typical in zip("xy", orders, (REFERENCE_O2, REFERENCE_FUEL)):
            change = ORDER_STEP * next(move)
            named[letter + symbol[1]] = order + change
            named["a" + symbol] /= typical ** change
    return named


def least_squares(residuals: Callable[[np.ndarray], np.ndarray], x: np.ndarray) -> np.ndarray:
    """Levenberg and Marquardt's method."""
    damping = 1.0
    for _ in range(25):
        now = residuals(x)
        jacobian = np.array([(residuals(x + step) - now) / 0.02 for step in 0.02 * np.eye(len(x))]).T
        while damping < 1e4:
            step = np.linalg.solve(jacobian.T @ jacobian + damping * np.eye(len(x)), -jacobian.T @ now)
            if np.abs(step).max() < 2 and np.linalg.norm(residuals(x + step)) < np.linalg.norm(now):
                x, damping = x + step, damping / 3
                break
            damping *= 4
        else:
            break
    return x


def main(program: str, mechanism: str, fuel: str, formula: str, mixtures: str) -> None:
    cache = Path(mixtures + ".npy")
    if not cache.exists():
        np.save(cache, reference_table(mechanism, fuel))
    table = np.load(cache)
    np.savetxt(mixtures, table[:, :8])
    weights = table[:, 10:] * [0.5, 1.0]
    with subprocess.Popen([program, formula, mixtures], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as shell:
        def log_errors(moves: np.ndarray) -> np.ndarray:
            assert shell.stdin and shell.stdout
            words = [f"shell {name} {value}" for name, value in constants(moves).items()]
            print("shell speed 1 shell speed_energy 0 shell speed_order 0 ctc a 7.68e9", *words, file=shell.stdin,
                  flush=True)
            return np.log(np.array(shell.stdout.readline().split(), float).reshape(-1, 2) / table[:, 8:10])

        moves = least_squares(lambda x: np.append(weights * log_errors(x), PULL * x),
                              np.zeros(sum(map(len, HALSTEAD.values()))))
        errors = np.average(np.abs(log_errors(moves)), axis=0, weights=table[:, 10])
    print(", ".join(f".{name} = {value:.4g}" for name, value in constants(moves).items()))
    print(f"{len(table)} mixtures; mean error of first stage {errors[0]:.1%}, of hot ignition {errors[1]:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
