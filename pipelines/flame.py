"""Temperature on the spray's plane, the stoichiometric contour and the lift-off length.

With --species: the cool flame (CH2O) and the hot flame (OH), or any other two species.
"""

from typing import Any

from emberjet.arguments import positive
from emberjet.data import Vessel, species_field
from emberjet.figure import (BAR, PLOT, ColourScale, Figure, figure_arguments, peak_temperature_caption,
                             temperature_scale)

parser = figure_arguments(smooth=False)
parser.add_argument("--species", nargs="*", metavar="NAME")
parser.add_argument("--species-max", type=positive, nargs=2, default=[0.01, 0.003], metavar="FRACTION")
arguments = parser.read()

if arguments.species is None:
    title = "Temperature and stoichiometric contour"
    layout = [(temperature_scale(arguments.range), PLOT, BAR)]
else:
    names = arguments.species or ["CH2O", "OH"]
    if len(names) != 2:
        parser.error("--species takes two names, or none for CH2O and OH")
    if arguments.range:
        parser.error("--range is for temperature; with --species, give --species-max")
    title = f"{names[0]} and {names[1]}, with the stoichiometric contour"
    upper, lower = (ColourScale(species_field(name), f"{name} (g/kg)", (0, 1e3 * most), preset, unit=1e-3)
                    for name, most, preset in zip(names, arguments.species_max,
                                                  ["Viridis (matplotlib)", "Inferno (matplotlib)"]))
    layout = [(upper, (90, 90, 1240, 305), (200, 660, 560, 678)), (lower, (90, 365, 1240, 580), (840, 660, 1200, 678))]

vessel = Vessel("equivalence_ratio", *(scale.field for scale, _, _ in layout))
section = vessel.section()
stoichiometric = vessel.contour(section, "equivalence_ratio", 1)
figure = Figure(title, vessel, arguments)
for scale, plot, bar in layout:
    panel = figure.plane_panel(plot)
    panel.show(section, scale)
    panel.show(stoichiometric, (0.0, 0.8, 0.75), forward=0.01)
    figure.colour_bar(scale, bar)
for panel in figure.panels[:-1]:
    panel.ruler_labels[0] = ""
figure.panels[-1].mark("lift_off_length", "Lift-off")


def catalyst_execute(info: Any) -> None:
    figure.save(info, peak_temperature_caption())
