"""The spray's plane, the flame and vapour surfaces and the parcels, as VTK files. It needs no display."""

from paraview import simple

import emberjet
from emberjet.arguments import Arguments
from emberjet.data import VAPOUR_EDGE, Vessel, particles

parser = Arguments()
parser.add_flame_temperature()
arguments = parser.read()

vessel = Vessel("temperature", "mixture_fraction", "equivalence_ratio", "velocity")
vessel.gas.PassCellData = 1
emberjet.loading.fields.clear()

for name, source in {"slice": vessel.section(),
                     "flame": vessel.surface("temperature", arguments.flame_temperature),
                     "vapour": vessel.surface("mixture_fraction", VAPOUR_EDGE),
                     "parcels": particles}.items():
    owned = vessel.filter(simple.RemoveGhostInformation, name + " extract", source)
    extractor = simple.CreateExtractor("VTP", owned, registrationName=f"{vessel.name} {name}")
    extractor.Writer.FileName = name + "_{timestep:06d}.pvtp"
