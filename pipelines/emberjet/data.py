"""The run's channels, and filters that show a wedge or sector as the whole vessel."""

import itertools
import math
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import NDArray
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonTransforms import vtkTransform

import emberjet

Vector = NDArray[np.float64]
Source = Any

grid = simple.FindSource("grid")
particles = simple.FindSource("particles")
_grid_data = grid.GetClientSideObject().GetOutputDataObject(0)

VAPOUR_EDGE = 0.001  # the Engine Combustion Network's threshold of mixture fraction


def reading(name: str) -> Optional[float]:
    """A column of the current history row, or a number that describes the case; None if it does not exist (yet)."""
    array = _grid_data.GetFieldData().GetArray(name)
    return None if array is None or math.isnan(array.GetValue(0)) else array.GetValue(0)


def vectors(name: str) -> Vector:
    array = _grid_data.GetFieldData().GetArray(name)
    return np.empty((0, 3)) if array is None else vtk_to_numpy(array).copy()


def species_field(species: str) -> str:
    """The name of a species' mass fraction, whatever case the mechanism writes it in."""
    names = [_grid_data.GetCellData().GetArrayName(i) for i in range(_grid_data.GetCellData().GetNumberOfArrays())]
    known = [name[2:] for name in names if name.startswith("Y_")]
    matches = [name for name in known if name == species] or [name for name in known if name.lower() == species.lower()]
    if not matches:
        raise ValueError(f"this case has no species {species}; it has {', '.join(known)}")
    return "Y_" + matches[0]


def _unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)


def _first_across(axis: Vector, candidates: Sequence[Vector]) -> Vector:
    """The part normal to the axis of the first candidate that has one."""
    parts = (each - (each @ axis) * axis for each in candidates)
    return _unit(next(part for part, each in zip(parts, candidates) if part @ part > 1e-6 * (each @ each)))


def _formula(vector: Vector) -> str:
    return "(({:.17g})*iHat+({:.17g})*jHat+({:.17g})*kHat)".format(*vector)


class Vessel:
    """The whole vessel, and the plane through the injector's axis and its first hole.

    The plane has its `origin` at the injector, and the unit vectors `axis` and `across`. The vessel spans `length`
    along the axis and `width` across it, each a pair of distances from the origin [m].
    """

    def __init__(self, *fields: str) -> None:
        """`fields` are the cell fields to interpolate to the points, for smooth colours and for contours."""
        self.name = emberjet.loading.images.name
        self.copies = round(reading("symmetry_copies") or 1)
        self.axisymmetric = bool(reading("axisymmetric"))
        self._find_plane()
        emberjet.loading.fields.update(fields or ["rank"])
        self.gas = grid
        if fields:
            self.gas = self.filter(simple.CellDatatoPointData, "gas", grid, ProcessAllArrays=0, PieceInvariant=0,
                                   CellDataArraytoprocess=list(fields))

    def _find_plane(self) -> None:
        lower, upper = vectors("mesh_bounds")
        corners = np.array(list(itertools.product(*zip(lower, upper))))
        centroid = vectors("mesh_centroid")[0]
        positions, directions = vectors("hole_positions"), vectors("hole_directions")
        self.size = float(np.linalg.norm(upper - lower))
        longest_first = list(np.eye(3)[np.argsort(np.round((lower - upper) / self.size, 1), kind="stable")])
        self.hole = positions[0] if len(positions) else np.array([centroid[0], centroid[1], lower[2]])
        self.spray = directions[0] if len(directions) else np.array([0.0, 0.0, 1.0])
        if self.copies > 1:
            centre, self.axis = vectors("symmetry_origin")[0], vectors("symmetry_axis")[0]
            self.axis *= 1 if (centroid - self.hole) @ self.axis >= 0 else -1
            self.origin = centre + ((self.hole - centre) @ self.axis) * self.axis
            inward = centroid - centre - ((centroid - centre) @ self.axis) * self.axis
            outward = not self.axisymmetric and self.spray @ inward > 0
            self.across = _first_across(self.axis, [self.spray, inward] if outward else [inward])
        else:
            mean = directions.mean(axis=0) if len(directions) else self.spray
            self.origin, self.axis = self.hole, _unit(mean) if mean @ mean > 1e-4 else self.spray
            self.across = _first_across(self.axis, [self.spray, *(positions - self.hole), *longest_first])
        self.normal = np.cross(self.axis, self.across)
        along, aside = (corners - self.origin) @ self.axis, (corners - self.origin) @ self.across
        self.length = (along.min(), along.max())
        self.width = (-aside.max() if self.copies > 1 else aside.min(), aside.max())
        # A plane that lies exactly on cell faces, or on the boundary, would cut some cells twice and others not at all.
        side = 1 if (centroid - self.origin) @ self.normal > -1e-6 * self.size else -1
        self._cutting_plane = ((self.origin, self.normal + 1e-6 * self.across) if self.copies > 1
                               else (self.origin + side * 1e-6 * self.size * self.normal, self.normal))

    def filter(self, kind: Any, label: str, source: Source, **properties: Any) -> Source:
        """A filter, under the name that a Live client sees."""
        return kind(registrationName=f"{self.name} {label}", Input=source, **properties)

    def _moved(self, source: Source, motion: vtkTransform, label: str) -> Source:
        moved = self.filter(simple.Transform, label, source)
        moved.Transform.Translate, moved.Transform.Rotate = motion.GetPosition(), motion.GetOrientation()
        return moved

    def _repeated(self, source: Source, copies: int, label: str) -> Source:
        parts = [source]
        for copy in range(1, copies):
            turn = vtkTransform()
            turn.Translate(self.origin)
            turn.RotateWXYZ(360 * copy / copies, self.axis)
            turn.Translate(-self.origin)
            parts.append(self._moved(source, turn, f"{label} copy {copy}"))
        return self.filter(simple.AppendGeometry, f"whole {label}", parts) if copies > 1 else source

    def _cut(self, triangles: bool = True) -> Source:
        cut = self.filter(simple.Slice, "slice", self.gas, Triangulatetheslice=triangles)
        cut.SliceType.Origin, cut.SliceType.Normal = self._cutting_plane
        return cut

    def section(self, triangles: bool = True) -> Source:
        """The gas on the plane. A wedge or sector gives one half, which is repeated across the axis."""
        return self._repeated(self._cut(triangles), min(self.copies, 2), "slice")

    def contour(self, source: Source, field: str, value: float) -> Source:
        # Normals would differ at the edge of each rank's part, so surfaces are shaded flat.
        return self.filter(simple.Contour, f"{field} contour", source, ContourBy=["POINTS", field],
                           Isosurfaces=[value], ComputeNormals=0)

    def surface(self, field: str, value: float) -> Source:
        """The surface on which a field has a value, all round the vessel."""
        if not self.axisymmetric:
            return self._repeated(self.contour(self.gas, field, value), self.copies, "surface")
        to_origin = vtkTransform()
        to_origin.Translate(-self.origin)
        line = self.filter(simple.RemoveGhostInformation, "outline", self.contour(self._cut(), field, value))
        revolved = self.filter(simple.RotationalExtrusion, "revolved", self._moved(line, to_origin, "centred"),
                               RotationAxis=self.axis, Resolution=72, Capping=0)
        revolved.GetClientSideObject().AddObserver("ErrorEvent", lambda *_: None)  # it objects to having no line
        return self._moved(revolved, to_origin.GetInverse(), "whole surface")

    def parcels(self) -> Source:
        """The parcels, all round the vessel. Each of a wedge's is turned about the axis by its id, in radians."""
        if not self.axisymmetric:
            return self._repeated(particles, self.copies, "parcels")
        axis, arm = _formula(self.axis), f"(coords-{_formula(self.origin)})"
        turned = f"coords+(cos(id)-1)*({arm}-dot({arm},{axis})*{axis})+sin(id)*cross({axis},{arm})"
        return self.filter(simple.Calculator, "whole parcels", particles, Function=turned, CoordinateResults=1)
