"""Parcels coloured by drop diameter, the liquid length and the outline of the vapour."""

from typing import Any

from emberjet.data import VAPOUR_EDGE, Vessel, reading
from emberjet.figure import ColourScale, Figure, figure_arguments

arguments = figure_arguments().read()
hole = 1e6 * (reading("hole_diameters") or 1e-4)
scale = ColourScale("diameter", "Drop diameter (µm)", arguments.range or (hole / 1000, hole), "Viridis (matplotlib)",
                    unit=1e-6, logarithmic=True)

vessel = Vessel("mixture_fraction")
section = vessel.section()
figure = Figure("Parcels and vapour outline", vessel, arguments)
panel = figure.plane_panel()
panel.show(section, (0.85, 0.86, 0.89), forward=-1)
panel.show(vessel.contour(section, "mixture_fraction", VAPOUR_EDGE), (0.8, 0.25, 0.1), forward=-0.9)
panel.show(vessel.parcels(), scale, point_size=4)
panel.mark("liquid_penetration", "Liquid length")
figure.colour_bar(scale)


def catalyst_execute(info: Any) -> None:
    vapour, diameter = reading("vapour_penetration"), reading("sauter_mean_diameter")
    facts = [f"Vapour penetration {1e3 * vapour:.1f} mm"] if vapour else []
    facts += [f"Sauter mean diameter {1e6 * diameter:.3g} µm"] if diameter else []
    figure.save(info, "     ".join(facts))
