"""The spray flame at a glance: temperature slice, flame surface, parcels and lift-off length."""

from typing import Any

from paraview import simple

from emberjet.data import Vessel, reading
from emberjet.figure import FLAME, LIQUID, Figure, figure_arguments, peak_temperature_caption, temperature_scale

parser = figure_arguments()
parser.add_flame_temperature()
arguments = parser.read()

vessel = Vessel("temperature")
# The surface is cut away on one side of the axis, to show the slice within it.
flame = vessel.filter(simple.Clip, "cutaway", vessel.surface("temperature", arguments.flame_temperature), Invert=0)
flame.ClipType.Origin, flame.ClipType.Normal = vessel.origin, vessel.across

scale = temperature_scale(arguments.range)
surface = f", flame surface at {arguments.flame_temperature:g} K" if reading("reacting") else ""
figure = Figure(f"Temperature{surface} and parcels", vessel, arguments)
panel = figure.plane_panel((90, 90, 1240, 580), tilt=(-16, 18) if reading("reacting") else (0, 0))
panel.show(vessel.section(), scale)
panel.show(flame, FLAME, lit=True)
panel.show(vessel.parcels(), LIQUID)
panel.mark("lift_off_length", "Lift-off")
figure.colour_bar(scale)


def catalyst_execute(info: Any) -> None:
    figure.save(info, peak_temperature_caption())
