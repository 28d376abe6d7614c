"""Writes small CGNS files node by node with h5py, in layouts that no single library version writes."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

NODE, BAR_2, QUAD_4, QUAD_9, PENTA_6, HEXA_8, HEXA_27, MIXED, NGON, NFACE = 2, 3, 7, 9, 14, 17, 19, 20, 22, 23
HEXA_FACES = [(0, 3, 2, 1), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (0, 4, 7, 3), (4, 5, 6, 7)]
TYPES = {"int8": "C1", "int32": "I4", "int64": "I8", "float32": "R4", "float64": "R8"}

Node = tuple[str, str, Any, tuple]  # name, label, data, children


def node(name: str, label: str, data: Any = None, *children: Node) -> Node:
    if isinstance(data, str):
        data = np.frombuffer(data.encode(), np.int8)
    elif isinstance(data, list):
        data = np.array(data, np.int32)
    return name, label, data, children


def describe(group: h5py.Group, name: str, label: str, kind: str) -> None:
    for key, text, size in ("name", name, 33), ("label", label, 33), ("type", kind, 3):
        group.attrs.create(key, np.array(text.encode(), f"S{size}"))


def put(parent: h5py.Group, name: str, label: str, data: Any, children: tuple[Node, ...]) -> None:
    group = parent.create_group(name, track_order=True)
    describe(group, name, label, "MT" if data is None else TYPES[data.dtype.name])
    if data is not None:
        group[" data"] = data
    for child in children:
        put(group, *child)


def write(path: Path, *base_children: Node, version: float = 4.2, dimension: int = 3) -> Path:
    with h5py.File(path, "w", track_order=True) as file:
        describe(file, "HDF5 MotherNode", "Root Node of HDF5 File", "MT")
        file[" format"] = np.frombuffer(b"IEEE_LITTLE_32\0", np.int8)
        put(file, *node("CGNSLibraryVersion", "CGNSLibraryVersion_t", np.array([version], np.float32)))
        put(file, *node("Base", "CGNSBase_t", [dimension, 3], *base_children))
    return path


def coordinates(points: np.ndarray, *children: Node) -> Node:
    arrays = [node("Coordinate" + "XYZ"[axis], "DataArray_t", points[..., axis]) for axis in range(3)]
    return node("GridCoordinates", "GridCoordinates_t", None, *arrays, *children)


def unstructured(name: str, points: np.ndarray, cells: int, *children: Node) -> Node:
    return node(name, "Zone_t", [[len(points)], [cells], [0]], node("ZoneType", "ZoneType_t", "Unstructured"),
                coordinates(points), *children)


def structured(name: str, grid: np.ndarray, *children: Node, rind: int = 0) -> Node:
    """`grid` is indexed k, j, i, and holds `rind` extra layers on every side."""
    size = np.array(grid.shape[2::-1], np.int32) - 2 * rind
    layers = [node("Rind", "Rind_t", [rind] * 6)] if rind else []
    return node(name, "Zone_t", np.array([size, size - 1, 0 * size]), node("ZoneType", "ZoneType_t", "Structured"),
                coordinates(grid, *layers), *children)


def section(name: str, code: int, first: int, elements: list, *children: Node, offsets: bool = False) -> Node:
    """Each element is the list of its numbers as stored."""
    if offsets:
        children += (node("ElementStartOffset", "DataArray_t", [0, *itertools.accumulate(map(len, elements))]),)
    return node(name, "Elements_t", [code, 0], node("ElementRange", "IndexRange_t", [first, first + len(elements) - 1]),
                node("ElementConnectivity", "DataArray_t", [n for element in elements for n in element]), *children)


def region(name: str, label: str, text: str, location: str | None, children: tuple, point_sets: dict) -> Node:
    sets = [node(key, "IndexRange_t" if key.endswith("Range") else "IndexArray_t", value)
            for key, value in point_sets.items()]
    where = [node("GridLocation", "GridLocation_t", location)] if location else []
    return node(name, label, text, *sets, *where, *children)


def condition(name: str, location: str | None = None, *children: Node, kind: str = "BCWall",
              **point_sets: list) -> Node:
    return region(name, "BC_t", kind, location, children, point_sets)


def conditions(*children: Node) -> Node:
    return node("ZoneBC", "ZoneBC_t", None, *children)


def connection(name: str, location: str | None = None, *children: Node, **point_sets: list) -> Node:
    return region(name, "GridConnectivity_t", "donor", location, children, point_sets)


def connections(*children: Node) -> Node:
    return node("ZoneGridConnectivity", "ZoneGridConnectivity_t", None, *children)


def family_name(name: str) -> Node:
    return node("FamilyName", "FamilyName_t", name)


def units(length: str) -> Node:
    text = "".join(f"{name:32}" for name in ("Kilogram", length, "Second", "Kelvin", "Radian"))
    return node("DimensionalUnits", "DimensionalUnits_t", np.frombuffer(text.encode(), np.int8).reshape(5, 32))


class Block:
    """Hexahedra between the given planes, with nodes counted from 1."""

    def __init__(self, x: Sequence = (0, 1, 2, 3), y: Sequence = (0, 1, 2), z: Sequence = (0, 1, 2)) -> None:
        self.grid = np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], axis=-1).astype(float)
        self.points = self.grid.reshape(-1, 3)
        number = np.arange(1, len(self.points) + 1).reshape(self.grid.shape[:3])
        self.cells = [[int(number[k + c, j + b, i + a]) for c in (0, 1) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
                      for k, j, i in np.ndindex(len(z) - 1, len(y) - 1, len(x) - 1)]

    def faces(self) -> list[tuple]:
        """Each face once, with the cells that it points out of and into; 0 stands for none."""
        found: dict[frozenset, list] = {}
        for number, cell in enumerate(self.cells, 1):
            for corners in HEXA_FACES:
                nodes = [cell[corner] for corner in corners]
                found.setdefault(frozenset(nodes), [nodes]).append(number)
        return [(*face, 0)[:3] for face in found.values()]

    def vertices_at(self, axis: int, value: float) -> list[int]:
        return [int(i) + 1 for i in np.flatnonzero(self.points[:, axis] == value)]

    def faces_at(self, axis: int, value: float) -> list[list[int]]:
        return [nodes for nodes, _, _ in self.faces() if set(nodes) <= set(self.vertices_at(axis, value))]

    def zone(self, *children: Node, name: str = "zone") -> Node:
        return unstructured(name, self.points, len(self.cells), section("cells", HEXA_8, 1, self.cells), *children)
