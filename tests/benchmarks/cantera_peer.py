"""What the scripts that compare Emberjet's kinetics with Cantera's have in common."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cantera as ct
import numpy as np
from cantera import ck2yaml
from published_mechanisms import files
from runs import BUILD, SOURCE

CANTERA_DATA = Path(ct.__file__).parent / "data"
TEST_MECHANISMS = SOURCE / "tests/support/mechanisms"

ct.suppress_thermo_warnings()


@dataclass
class Mechanism:
    name: str
    fuel: str
    file: Path
    thermo: Path | None = None
    yaml: Path | None = None  # the same mechanism, for Cantera
    phase: str = ""

    def solution(self, scratch: Path) -> ct.Solution:
        if self.yaml is None and self.thermo is not None:
            self.yaml = scratch / f"{self.name}.yaml"
            ck2yaml.convert(self.file, self.thermo, out_name=self.yaml, permissive=True, quiet=True)
        return ct.Solution(self.yaml or self.file, self.phase, transport_model=None)

    def kernel(self, mode: str, rows: np.ndarray, scratch: Path, *arguments: float) -> tuple[np.ndarray, str]:
        """Runs bench_reactors, and returns its rows and what it printed."""
        rows.tofile(scratch / "in")
        command = [BUILD / "bin/bench_reactors", mode, self.file, self.thermo or "-", scratch / "in", scratch / "out"]
        printed = subprocess.check_output([*map(str, command), *map(repr, arguments)], text=True)
        return np.fromfile(scratch / "out").reshape(len(rows), -1), printed


def mechanisms() -> dict[str, Mechanism]:
    """The published ones need EMBERJET_TEST_DATA."""
    folder = Path(os.environ.get("EMBERJET_TEST_DATA", "")) / "mechanisms"
    yao, chemkin, nordin, lu = (files(folder, name) for name in ("yao", "yao-chemkin", "nordin", "lu"))
    return {mechanism.name: mechanism for mechanism in [
        Mechanism("every-form", "C7H16", TEST_MECHANISMS / "every_form.inp", TEST_MECHANISMS / "every_form_thermo.dat"),
        Mechanism("every-form-yaml", "C7H16", TEST_MECHANISMS / "every_form.yaml"),
        Mechanism("yao", "NC12H26", chemkin[0], chemkin[1], yao[0]),
        Mechanism("yao-yaml", "NC12H26", yao[0]),
        Mechanism("nordin", "C7H16", nordin[0], nordin[1]),
        Mechanism("lu", "nc7h16", lu[0], lu[1]),
        Mechanism("gri30", "CH4", CANTERA_DATA / "gri30.yaml"),
        Mechanism("reitz", "c12h26", CANTERA_DATA / "nDodecane_Reitz.yaml", phase="nDodecane_IG"),
        Mechanism("hexane", "NC6H14", CANTERA_DATA / "example_data/n-hexane-NUIG-2015.yaml"),
    ]}


def ignition_delay(gas: ct.Solution, fuel: str, temperature: float, pressure: float) -> float:
    """The time of the greatest dT/dt at constant volume, stoichiometric in O2 + 3.76 N2."""
    gas.set_equivalence_ratio(1, fuel, "O2:1, N2:3.76")
    gas.TP = temperature, pressure
    reactor = ct.IdealGasReactor(gas, clone=False)
    network = ct.ReactorNet([reactor])
    network.rtol, network.atol = 1e-9, 1e-20
    fastest, delay = 0.0, np.inf
    while network.time < 1000 and (reactor.T < temperature + 1000 or network.time < 2 * delay):
        network.step()
        heating = -gas.partial_molar_int_energies @ gas.net_production_rates / (gas.density * gas.cv)
        if heating > fastest:
            fastest, delay = heating, network.time
    return delay
