"""Where the published mechanisms, which are not shipped, lie within the folder that holds them all."""

from pathlib import Path

# The reactions, and the thermodynamic data if those are apart.
FILES = {
    "yao": ["dodecane_yao53_pele/mechanism.yaml"],
    "yao-chemkin": ["dodecane_yao53_pele/mechanism.inp", "dodecane_yao53_pele/therm.dat"],
    "nordin": ["heptane_nordin41/mech_41s168r.dat", "heptane_nordin41/therm.dat"],
    "lu": ["heptane_lu68/chem.inp", "heptane_lu68/therm.dat"],
}


def files(folder: Path, name: str) -> list[Path]:
    return [folder / file for file in FILES[name]]


def detailed(folder: Path, name: str) -> list[str]:
    """The overrides with which a case burns by this mechanism."""
    return ["combustion.model=detailed",
            *(f"combustion.{key}={file}" for key, file in zip(("mechanism", "thermo"), files(folder, name)))]
