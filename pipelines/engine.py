"""The whole cylinder: temperature on a section through a spray, and flames and parcels seen from the head."""

from typing import Any

import numpy as np
from paraview import simple

from emberjet.data import Vessel, reading, vectors
from emberjet.figure import FLAME, LIQUID, Figure, Panel, figure_arguments, peak_temperature_caption, temperature_scale

parser = figure_arguments()
parser.add_flame_temperature()
arguments = parser.read()
bore = reading("engine_bore")
if not bore:
    raise ValueError("this pipeline is for a case with an [engine] table; try overview or flame")
arguments.length = arguments.length or 1e3 * bore / 2  # the fuel burns with the piston near the top

vessel = Vessel("temperature")
parcels = vessel.parcels()
scale = temperature_scale(arguments.range)
figure = Figure(f"Temperature, flame surface at {arguments.flame_temperature:g} K and parcels", vessel, arguments)
figure.colour_bar(scale)

side = figure.plane_panel((90, 100, 660, 570))
side.show(vessel.section(), scale)
side.show(parcels, LIQUID, point_size=2)

# In a whole cylinder the injector may be off the axis.
aside = np.zeros(3) if vessel.copies > 1 else vectors("mesh_bounds").mean(axis=0) - vessel.origin
centre = vessel.origin + aside - (aside @ vessel.axis) * vessel.axis
radius = (-bore / 2, bore / 2)
above = Panel(figure, (740, 90, 1240, 590), centre, vessel.across, np.cross(vessel.across, vessel.axis), radius, radius)
floor = simple.Disk(registrationName=f"{vessel.name} bore", InnerRadius=0, OuterRadius=bore / 2,
                    CircumferentialResolution=180)
floor.GetClientSideObject().SetCenter(centre)
floor.GetClientSideObject().SetNormal(vessel.axis)
above.show(floor, (0.13, 0.13, 0.17), forward=-1)
above.show(vessel.surface("temperature", arguments.flame_temperature), FLAME, lit=True)
above.show(parcels, LIQUID, point_size=2)


def catalyst_execute(info: Any) -> None:
    figure.save(info, f"{1e-5 * (reading('pressure') or 0):.1f} bar     {peak_temperature_caption()}")
