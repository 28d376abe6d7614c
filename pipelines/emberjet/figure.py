"""Frames made of rendered panels, with rulers and colour bars.

Every rank renders its own part of a panel and ParaView composites them; the root alone adds the lettering. Layouts are
given on a page of 1280 x 720, and scaled to the size asked for.
"""

import argparse
import math
import re
from typing import Any, Optional, Sequence, Union

import numpy as np
from numpy.typing import NDArray
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLookupTable, vtkUnsignedCharArray
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersParallel import vtkRemoveGhosts
from vtkmodules.vtkRenderingCore import (VTK_SCALAR_MODE_USE_CELL_FIELD_DATA, VTK_SCALAR_MODE_USE_POINT_FIELD_DATA,
                                         vtkActor, vtkPolyDataMapper)

import emberjet
from emberjet.arguments import Arguments, positive
from emberjet.canvas import INK, Canvas, Colour, Point
from emberjet.data import Source, Vector, Vessel, reading

Box = tuple[float, float, float, float]  # left, top, right, bottom
Span = tuple[float, float]

PAGE = (1280, 720)
PLOT: Box = (90, 100, 1240, 560)
BAR: Box = (390, 660, 940, 678)
MARKER = (0.0, 0.62, 0.85)
FLAME = (1.0, 0.56, 0.16)
LIQUID = (0.55, 0.85, 1.0)


def _image_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)x(\d+)", text)
    if not match or not all(90 <= int(side) <= 8192 for side in match.groups()):
        raise argparse.ArgumentTypeError("give WIDTHxHEIGHT, each from 90 to 8192, such as 1920x1080")
    return int(match[1]), int(match[2])


def figure_arguments(smooth: bool = True, ranged: bool = True) -> Arguments:
    parser = Arguments()
    parser.add_argument("--size", type=_image_size, default=PAGE)
    parser.add_argument("--length", type=positive, metavar="MM")
    if ranged:
        parser.add_argument("--range", type=positive, nargs=2, metavar=("LOW", "HIGH"))
    parser.add_argument("--smooth", action=argparse.BooleanOptionalAction, default=smooth)
    return parser


def peak_temperature_caption() -> str:
    return f"Peak temperature {reading('temperature_max') or 0:.0f} K"


def round_numbers(span: Span, most: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten within the span."""
    least_step = (span[1] - span[0]) / max(most, 1)
    decade = 10 ** math.floor(math.log10(least_step))
    step = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= least_step)
    return [step * i for i in range(math.ceil(span[0] / step - 1e-6), math.floor(span[1] / step + 1e-6) + 1)]


class ColourScale:
    """Fixed colours for a field. `span` is in the label's units, each of which is `unit` in SI."""

    def __init__(self, field: str, label: str, span: Sequence[float], preset: str, unit: float = 1,
                 logarithmic: bool = False) -> None:
        if not span[0] < span[1]:
            raise ValueError(f"the range of {field} must go from low to high, not from {span[0]:g} to {span[1]:g}")
        self.field, self.label, self.unit, self.logarithmic = field, label, unit, logarithmic
        self.span = (span[0], span[1])
        self.ticks = round_numbers(self.span, 7)
        palette = simple.GetColorTransferFunction(f"emberjet {preset}")
        palette.ApplyPreset(preset, True)
        palette.RescaleTransferFunction(0, 1)
        colours = np.empty((256, 3))
        palette.GetClientSideObject().GetTable(0, 1, len(colours), colours.reshape(-1))
        self.table = vtkLookupTable()
        self.table.SetTableRange(span[0] * unit, span[1] * unit)
        self.set_colours(colours.tolist())
        if logarithmic:
            self.table.SetScaleToLog10()
            marks = (factor * 10.0 ** power for power in range(-9, 9) for factor in (1, 2, 5))
            self.ticks = [mark for mark in marks if span[0] * 0.999 <= mark <= span[1] * 1.001]

    def place(self, value: float) -> float:
        low, high, at = (math.log(each) if self.logarithmic else each for each in (*self.span, value))
        return (at - low) / (high - low)

    def set_colours(self, colours: Sequence[Colour]) -> None:
        """Colours for equal parts of the span."""
        self.table.SetNumberOfTableValues(len(colours))
        for index, colour in enumerate(colours):
            self.table.SetTableValue(index, *colour, 1)

    def strip(self, pixels: int) -> NDArray[np.uint8]:
        colours = vtk_to_numpy(self.table.GetTable())
        return colours[np.arange(pixels) * len(colours) // pixels, :3]


def temperature_scale(span: Optional[Sequence[float]]) -> ColourScale:
    ambient = reading("initial_temperature") or 300
    unburnt = (300, 1200) if reading("engine_bore") else (max(0.0, min(400, ambient - 100)), ambient + 100)
    span = span or ((500, 2800) if reading("reacting") else unburnt)
    return ColourScale("temperature", "Temperature (K)", span, "Inferno (matplotlib)")


class Panel:
    """A view of a rectangle in space, which lies at `origin` and spans `x` along `right` and `y` along `up` [m].

    `tilt` turns the camera towards `right` and towards `up` [degrees]. The projection is parallel, so rulers hold.
    """

    def __init__(self, figure: "Figure", box: Box, origin: Vector, right: Vector, up: Vector, x: Span, y: Span,
                 tilt: tuple[float, float] = (0, 0)) -> None:
        self.figure, self.origin, self.right, self.up, self.x, self.y = figure, origin, right, up, x, y
        yaw, pitch = np.radians(tilt)
        self.eye = np.cos(pitch) * (np.cos(yaw) * np.cross(right, up) + np.sin(yaw) * right) + np.sin(pitch) * up
        sideways = np.cross(up, self.eye) / np.cos(pitch)
        self._screen = np.array([sideways, np.cross(sideways, self.eye)])  # to the right, and down
        self._centre = self.point(sum(x) / 2, sum(y) / 2)
        extent = np.ptp([self._screen @ self.point(a, b) for a in x for b in y], axis=0)
        first, last = np.array(figure.pixel(box[:2])), np.array(figure.pixel(box[2:]))
        self._pixels_per_metre = min((last - first) / extent)
        self._size = 2 * np.maximum(1, extent * self._pixels_per_metre // 2).astype(int)
        self._corner = np.round((first + last - self._size) / 2).astype(int)
        self._buffer = vtkUnsignedCharArray()
        self._proxy = simple.CreateView(
            "RenderView", ViewSize=self._size.tolist(), OrientationAxesVisibility=0,
            UseColorPaletteForBackground=0, Background=[1, 1, 1], CameraParallelProjection=1,
            CameraParallelScale=self._size[1] / self._pixels_per_metre / 2, CameraFocalPoint=self._centre,
            CameraPosition=self._centre + 4 * figure.vessel.size * self.eye, CameraViewUp=-self._screen[1])
        self.view = self._proxy.GetClientSideObject()
        reach = 2 * figure.vessel.size
        self.view.SetMaxClipBounds(np.add.outer(self._centre, [-reach, reach]).ravel())
        self.view.SetLockBounds(True)
        self.ruler_labels: list[str] = []
        self.markers: list[tuple[str, str]] = []
        figure.panels.append(self)

    def point(self, x: float, y: float) -> Vector:
        return self.origin + x * self.right + y * self.up

    def pixel(self, point: Vector) -> Point:
        x, y = self._corner + (self._size - 1) / 2 + self._pixels_per_metre * self._screen @ (point - self._centre)
        return x, y

    def show(self, source: Source, colour: Union[Colour, ColourScale], forward: float = 0, lit: bool = False,
             point_size: float = 3, edges: bool = False) -> None:
        """Shows a source, moved towards the camera by `forward` times the vessel's size. With `edges`, its cells are
        outlined and coloured by their own values.

        It is drawn by a plain VTK actor: ParaView's representations would take stock of every array of every filter
        at each frame, which costs more than the drawing.
        """
        surface, owned = vtkGeometryFilter(), vtkRemoveGhosts()
        surface.SetInputConnection(source.GetClientSideObject().GetOutputPort())
        owned.SetInputConnection(surface.GetOutputPort())
        mapper, actor, zoom = vtkPolyDataMapper(), vtkActor(), self.figure.zoom
        mapper.SetInputConnection(owned.GetOutputPort())
        actor.SetMapper(mapper)
        actor.SetPosition(forward * self.figure.vessel.size * self.eye)
        style = actor.GetProperty()
        mapper.SetScalarVisibility(isinstance(colour, ColourScale))
        if isinstance(colour, ColourScale):
            mapper.SetScalarMode(VTK_SCALAR_MODE_USE_CELL_FIELD_DATA if edges else VTK_SCALAR_MODE_USE_POINT_FIELD_DATA)
            mapper.SelectColorArray(colour.field)
            mapper.SetLookupTable(colour.table)
            mapper.UseLookupTableScalarRangeOn()
            mapper.InterpolateScalarsBeforeMappingOn()
        else:
            style.SetColor(colour)
        style.SetLighting(lit)
        style.SetAmbient(0.08 if lit else 0)
        style.SetDiffuse(0.85 if lit else 1)
        style.SetSpecular(0.3 if lit else 0)
        style.SetSpecularPower(12)
        style.SetPointSize(max(1, round(point_size * zoom)))
        style.SetLineWidth(max(1, round((1 if edges else 2) * zoom)))
        style.SetEdgeVisibility(edges)
        style.SetEdgeColor(1, 1, 1)
        self.view.GetRenderer().AddActor(actor)

    def mark(self, column: str, label: str) -> None:
        """Marks a distance of the history row along the first hole's spray."""
        self.markers.append((column, label))

    def render(self) -> None:
        self.view.SetUseFXAA(self.figure.smooth)
        self._proxy.SMProxy.StillRender()
        if not self.figure.on_root:
            return
        width, height = self._size
        self.view.GetRenderWindow().GetPixelData(0, 0, width - 1, height - 1, 1, self._buffer, 0)
        left, top = self._corner
        self.figure.canvas.paste(left, top, vtk_to_numpy(self._buffer).reshape(height, width, 3)[::-1])

    def annotate(self) -> None:
        if self.ruler_labels:
            self._ruler(self.ruler_labels[0], self.x, self.point(0, self.y[0]), self.right, (0, 1))
            self._ruler(self.ruler_labels[1], self.y, self.point(self.x[0], 0), self.up, (-1, 0))
        for column, label in self.markers:
            distance = reading(column)
            if distance is not None:
                self._marker(distance, f"{label} {1e3 * distance:.1f} mm")

    def _ruler(self, label: str, span: Span, zero: Vector, direction: Vector, outward: Point) -> None:
        canvas, zoom = self.figure.canvas, self.figure.zoom

        def at(distance: float, out: float) -> Point:
            x, y = self.pixel(zero + distance * direction)
            return x + outward[0] * out * zoom, y + outward[1] * out * zoom

        start, end = at(span[0], 1), at(span[1], 1)
        canvas.line(start, end, zoom)
        anchor = (0.5 - outward[0] / 2, 0.5 - outward[1] / 2)
        downward = outward[0] and direction @ self.figure.vessel.axis < -0.5
        for tick in round_numbers(span, math.dist(start, end) / zoom / (45 if outward[0] else 80)):
            canvas.line(at(tick, 1), at(tick, 7), zoom)
            canvas.text(at(tick, 11), f"{(-1e3 if downward else 1e3) * tick + 0:g}", 18 * zoom, anchor)
        if label:
            slope = abs(end[1] - start[1]) / max(abs(end[0] - start[0]), 1)
            canvas.text(at(sum(span) / 2, 48 if outward[0] else 36 + 150 * slope), label, 19 * zoom, anchor)

    def _marker(self, distance: float, label: str) -> None:
        vessel, canvas, zoom = self.figure.vessel, self.figure.canvas, self.figure.zoom
        foot = vessel.hole + distance * vessel.spray
        x, y = (foot - self.origin) @ self.right, (foot - self.origin) @ self.up
        if not (self.x[0] <= x <= self.x[1] and self.y[0] <= y <= self.y[1]):
            return
        if abs(vessel.spray @ self.right) > 0.7:
            start, end = self.pixel(self.point(x, self.y[0])), self.pixel(self.point(x, self.y[1]))
        else:
            start, end = self.pixel(self.point(self.x[0], y)), self.pixel(self.point(self.x[1], y))
        canvas.line(start, end, 2 * zoom, MARKER)
        canvas.text((end[0], end[1] - 8 * zoom), label, 19 * zoom, (0.5, 1), [0.7 * part for part in MARKER])


class Figure:
    """One script's frames: images/SCRIPT/STEP.png."""

    def __init__(self, title: str, vessel: Vessel, arguments: argparse.Namespace) -> None:
        self.title, self.vessel, self.folder = title, vessel, emberjet.loading.images
        self.smooth = arguments.smooth
        self.canvas = Canvas(*arguments.size)
        self.zoom = min(arguments.size[0] / PAGE[0], arguments.size[1] / PAGE[1])
        self._margin = [(side - self.zoom * page) / 2 for side, page in zip(arguments.size, PAGE)]
        self._reach = 1e-3 * arguments.length if arguments.length else math.inf
        self.on_root = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId() == 0
        self.panels: list[Panel] = []
        self._bars: list[tuple[ColourScale, Box, NDArray[np.uint8]]] = []

    def pixel(self, on_page: Sequence[float]) -> Point:
        return self._margin[0] + self.zoom * on_page[0], self._margin[1] + self.zoom * on_page[1]

    def plane_panel(self, box: Box = PLOT, tilt: tuple[float, float] = (0, 0)) -> Panel:
        """The spray's plane: with the injector on the left, or, never tilted, at the top of a wide vessel."""
        vessel, reach = self.vessel, self._reach
        length = (max(vessel.length[0], -reach), min(vessel.length[1], reach))
        if reading("engine_bore") or np.ptp(vessel.width) > 1.5 * np.ptp(vessel.length):
            panel = Panel(self, box, vessel.origin, vessel.across, -vessel.axis, vessel.width,
                          (-length[1], -length[0]))
            panel.ruler_labels = ["Distance from the injector's axis (mm)", "mm"]
        else:
            half = np.ptp(length) * (box[3] - box[1]) / (box[2] - box[0]) / 2
            width = (max(vessel.width[0], -half), min(vessel.width[1], half)) if reach < math.inf else vessel.width
            panel = Panel(self, box, vessel.origin, vessel.axis, vessel.across, length, width, tilt)
            panel.ruler_labels = ["Distance from the injector (mm)", "mm"]
        return panel

    def colour_bar(self, scale: ColourScale, box: Box = BAR) -> None:
        width, height = round(self.zoom * (box[2] - box[0])), max(1, round(self.zoom * (box[3] - box[1])))
        self._bars.append((scale, box, np.tile(scale.strip(width), (height, 1, 1))))

    def save(self, info: Any, caption: str = "") -> None:
        """Renders and writes the frame; every rank must call it."""
        canvas = self.canvas
        if self.on_root:
            canvas.clear()
        for panel in self.panels:
            panel.render()
        if not self.on_root:
            return
        for panel in self.panels:
            panel.annotate()
        angle = reading("crank_angle")
        clock = f"t = {1e3 * info.time:.3f} ms" if angle is None else f"{angle:+.1f}° after TDC"
        canvas.text(self.pixel((40, 20)), self.title, 26 * self.zoom, (0, 0))
        canvas.text(self.pixel((1240, 20)), clock, 26 * self.zoom, (1, 0))
        if caption:
            canvas.text(self.pixel((1240, 54)), caption, 19 * self.zoom, (1, 0))
        for scale, (left, top, right, bottom), picture in self._bars:
            x, y = self.pixel((left, top))
            canvas.paste(round(x), round(y), picture)
            canvas.text(self.pixel((left - 14, (top + bottom) / 2)), scale.label, 19 * self.zoom, (1, 0.5))
            for tick in scale.ticks:
                x = left + (right - left) * scale.place(tick)
                canvas.line(self.pixel((x, bottom)), self.pixel((x, bottom + 5)), self.zoom, INK)
                canvas.text(self.pixel((x, bottom + 9)), f"{tick:g}", 18 * self.zoom, (0.5, 0))
        canvas.save(self.folder / f"{info.timestep:06d}.png")
