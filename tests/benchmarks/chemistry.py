"""Benchmarks of detailed chemistry in a spray flame. Needs a Python with Cantera 3.2.

    cmake --build build --target emberjet bench_reactors bench_spray_states
    EMBERJET_TEST_DATA=... python tests/benchmarks/chemistry.py kernel [yao] [reitz] [hexane-500]
    EMBERJET_TEST_DATA=... python tests/benchmarks/chemistry.py sharing
    EMBERJET_TEST_DATA=... python tests/benchmarks/chemistry.py convergence

kernel: cost and error per cell beside Cantera's reactor, on states taken from the flame after transport.
sharing: chemistry's time on one rank and on two, of which one holds the whole flame. Needs two idle cores.
convergence: the flame's results as the tolerances, and with them the trace under which a cell is skipped, fall.
"""

import argparse
import csv
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import runs
from cantera_peer import BUILD, Mechanism, ct, mechanisms

CASE = Path(__file__).with_name("spray_flame.toml")
STEP = 0.5e-6  # as in the case
TOLERANCES = [(1e-4, 1e-10), (1e-3, 1e-8)]


def settings_of(mechanism: Mechanism) -> list[str]:
    thermo = [f'combustion.thermo="{mechanism.thermo}"'] if mechanism.thermo else []
    return [f'combustion.mechanism="{mechanism.file}"', f'combustion.fuel_species="{mechanism.fuel}"', *thermo]


def tolerance_settings(relative: float, absolute: float) -> list[str]:
    return [f"combustion.relative_tolerance={relative}", f"combustion.absolute_tolerance={absolute}"]


def reduced_hexane(size: int, scratch: Path) -> Mechanism:
    """The species of the busiest reactions in NUI Galway's 1268-species n-hexane mechanism, and all their reactions."""
    whole = mechanisms()["hexane"]
    gas = whole.solution(scratch)
    starts = []
    for temperature, phi in [(750, 3), (850, 1.5), (1000, 0.7), (1400, 1), (1400, 3)]:
        gas.set_equivalence_ratio(phi, whole.fuel, "O2:1, N2:3.76")
        gas.TP = temperature, 60e5
        starts.append([gas.T, gas.density, 0, *gas.Y])
    importance = np.zeros(gas.n_reactions)
    for duration in (5e-6, 2e-4, 6e-4):
        for start, change in zip(starts, whole.kernel("advance", np.array(starts), scratch, duration, 1e-2, 1e-9)[0]):
            gas.TDY = start[0], start[1], start[3:]
            gas.UVY = gas.u, gas.v, gas.Y + change[3:]
            importance = np.maximum(importance, abs(gas.net_rates_of_progress) / abs(gas.net_rates_of_progress).max())
    reactions, kept = gas.reactions(), {"N2"}
    for index in np.argsort(-importance):
        if len(kept) < size:
            kept |= {*reactions[index].reactants, *reactions[index].products}
    chosen = [r for r in reactions if {*r.reactants, *r.products} <= kept and r.third_body_name in {None, "M", *kept}]
    file = scratch / "hexane-500.yaml"
    species = [gas.species(name) for name in gas.species_names if name in kept]
    ct.Solution(thermo="ideal-gas", kinetics="gas", species=species, reactions=chosen).write_yaml(file)
    return Mechanism("hexane-500", whole.fuel, file)


def cantera_changes(gas: ct.Solution, states: np.ndarray, relative: float, absolute: float) -> tuple[np.ndarray, float]:
    """Changes of mass fractions over a step, and the CPU seconds per cell."""
    reactor = ct.IdealGasReactor(gas, clone=False)
    network = ct.ReactorNet([reactor])
    network.rtol, network.atol = relative, absolute
    changes, seconds = [], 0.0
    for state in states:
        gas.TDY = state[0], state[1], state[3:]
        before = gas.Y
        reactor.syncState()
        network.initial_time = 0
        start = time.process_time()
        network.advance(STEP)
        seconds += time.process_time() - start
        changes.append(gas.Y - before)
    return np.array(changes), seconds / len(states)


def kernel(name: str, scratch: Path) -> None:
    mechanism = reduced_hexane(500, scratch) if name == "hexane-500" else mechanisms()[name]
    gas = mechanism.solution(scratch)
    settings = settings_of(mechanism)
    if name != "yao":  # these cost more, and ignite later
        settings += ["mesh.cells=[10,1,40]", "mesh.length=50 mm", "time.end=0.9 ms", "gas.temperature=1050 K"]
    subprocess.check_output([BUILD / "bin/bench_spray_states", CASE, scratch / "states", *settings])
    states = np.fromfile(scratch / "states").reshape(-1, gas.n_species + 3)
    sample = np.random.default_rng(1).permutation(len(states))[:30000 // gas.n_species]
    exact, _ = cantera_changes(gas, states[sample], 1e-9, 1e-15)
    heating = []
    for state in states[sample]:
        gas.TDY = state[0], state[1], state[3:]
        heating.append(-gas.partial_molar_int_energies / gas.molecular_weights / gas.cv)

    def errors(changes: np.ndarray) -> str:
        wrong = changes - exact
        kinds = (wrong * heating).sum(axis=1), wrong, wrong / (states[sample, 3:] + exact + 1e-8)
        return "".join(f"{np.sqrt(np.mean(kind ** 2)):12.1e}" for kind in kinds)

    print(f"{name}: {gas.n_species} species, {gas.n_reactions} reactions; {len(states)} states up to "
          f"{states[:, 0].max():.0f} K, of which Cantera takes {len(sample)}")
    print("  tolerances     program    us/cell  rms error: T [K]       Y  Y/(Y+1e-8)")
    for relative, absolute in TOLERANCES:
        try:
            theirs, their_seconds = cantera_changes(gas, states[sample], relative, absolute)
            print(f"  {relative:.0e}, {absolute:.0e}   Cantera  {1e6 * their_seconds:9.0f}  {errors(theirs)}")
        except ct.CanteraError:
            their_seconds = 0
            print(f"  {relative:.0e}, {absolute:.0e}   Cantera  fails on some state")
        ours, printed = mechanism.kernel("advance", states, scratch, STEP, relative, absolute)
        seconds, steps = float(printed) / len(states), ours[:, 2].mean()
        ratio = f"{their_seconds / seconds:.0f}x; " if their_seconds else ""
        print(f"                 Emberjet {1e6 * seconds:9.2f}  {errors(ours[sample, 3:])}   "
              f"{ratio}{steps:.2f} steps a cell, "
              f"{1e9 * seconds / steps / gas.n_reactions:.1f} ns per reaction and step", flush=True)


def run(scratch: Path, settings: list[str], ranks: int = 1) -> runs.Summary:
    return runs.run_into(scratch / "run", CASE, settings_of(mechanisms()["yao"]) + settings, ranks, ["--overwrite"])


def sharing(scratch: Path) -> None:
    settings = ["partition.method=z", "partition.rebalance=false", "mesh.length=100 mm", "mesh.cells=[20,1,200]",
                "mesh.grading=[4,1,1]", "time.end=0.8 ms"]
    alone, shared = (run(scratch, settings, ranks) for ranks in (1, 2))
    with open(scratch / "run/history.csv") as history:
        reach = max(float(row["vapour_penetration"] or 0) for row in csv.DictReader(history))
    one, two = alone["timings"]["chemistry"], shared["timings"]["chemistry"]
    print(f"The vapour reaches {1000 * reach:.0f} mm of 100. Chemistry: {one:.2f} s on one rank, {two:.2f} s on two: "
          f"{one / two:.2f}x. Same bits: {alone['state_hash'] == shared['state_hash']}")


def convergence(scratch: Path) -> None:
    print("relative  absolute  skipped under  delay [ms]  lift-off [mm]  peak [K]  chemistry [s]")
    for relative, absolute in [(1e-3, 1e-8), (1e-3, 1e-13), (1e-4, 1e-10), (1e-2, 1e-7)]:
        summary = run(scratch, tolerance_settings(relative, absolute))
        print(f"{relative:8.0e} {absolute:9.0e} {min(1e-6, 100 * absolute):14.0e} "
              f"{1e3 * summary['ignition_delay']:11.5f} {1e3 * summary['lift_off_length']:14.2f} "
              f"{summary['peak_temperature']:9.1f} {summary['timings']['chemistry']:14.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=["kernel", "sharing", "convergence"])
    parser.add_argument("mechanisms", nargs="*", default=["yao", "reitz", "hexane-500"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.benchmark == "kernel":
            for name in options.mechanisms:
                kernel(name, Path(folder))
        else:
            {"sharing": sharing, "convergence": convergence}[options.benchmark](Path(folder))


if __name__ == "__main__":
    main()
