#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/constants.hpp"
#include "mesh/distribute.hpp"
#include "mesh/generators.hpp"
#include "mesh/geometry.hpp"

// Small meshes for tests. A box is centred on the z axis from z = 0, with the patches xmin to zmax.
namespace emberjet::test_meshes {

inline MeshSettings box_settings(std::array<int, 3> cells, Vec3 size = {1, 1, 1}) {
    return {.shape = MeshShape::box, .size = size, .cells = cells};
}

/// A cylinder, wedge or sector, with the patches base, top and side.
inline MeshSettings round_settings(std::array<int, 3> cells, double radius, double length,
                                   MeshShape shape = MeshShape::cylinder, std::optional<double> angle = {}) {
    return {.shape = shape, .radius = radius, .length = length, .cells = cells, .angle = angle};
}

/// Moves a box's points smoothly, by up to `amount` of its size. Points stay on their walls, and opposite walls alike.
inline CellList distort(CellList box, Vec3 size, double amount = 0.05) {
    for (Vec3& point : box.points) {
        Vec3 wave;
        for (int i = 0; i < 3; ++i) wave[i] = std::sin(2 * pi * (point[i] / size[i] + (i < 2 ? 0.5 : 0)));
        for (int i = 0; i < 3; ++i) point[i] += amount * size[i] * wave[i] * wave[(i + 1) % 3];
    }
    return box;
}

/// Cuts each hexahedron of a generated box into six tetrahedra about its diagonal (Kuhn's subdivision).
inline CellList to_tetrahedra(const CellList& box) {
    CellList cut{.points = box.points, .patch_names = box.patch_names};
    constexpr std::array around{1, 2, 3, 7, 4, 5, 1};
    for (Index cell = 0; cell < count(box.shapes); ++cell) {
        const auto nodes = box.cell_nodes[cell];
        for (int i = 0; i < 6; ++i) {
            cut.shapes.push_back(CellShape::tetrahedron);
            cut.cell_nodes.push_back(std::array{nodes[0], nodes[around[i]], nodes[around[i + 1]], nodes[6]});
        }
    }
    for (Index face = 0; face < count(box.patch_faces); ++face) {
        std::vector<Index> nodes(box.patch_faces[face].begin(), box.patch_faces[face].end());
        std::ranges::sort(nodes);
        for (const int corner : {1, 2}) {
            cut.patch_faces.push_back(std::array{nodes[0], nodes[corner], nodes[3]});
            cut.patch_of_face.push_back(box.patch_of_face[face]);
        }
    }
    return cut;
}

/// Joins a generated box's hexahedra in pairs along x, staggered like bricks, into polyhedra with ten faces.
inline CellList to_polyhedra(const CellList& box, std::array<int, 3> cells) {
    constexpr int sides[6][4] = {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 3, 2, 1}, {4, 5, 6, 7}};
    CellList bricks = box;
    bricks.shapes.clear();
    bricks.cell_nodes = {};
    for (Index cell = 0; cell < count(box.shapes);) {
        const int i = cell % cells[0], row = cell / cells[0], stagger = row % cells[1] + row / cells[1];
        const int parts = (i + stagger) % 2 == 0 && i + 1 < cells[0] ? 2 : 1;
        std::vector<Index> stream{4 * parts + 2};
        for (int part = 0; part < parts; ++part, ++cell) {
            for (int side = 0; side < 6; ++side) {
                if (parts == 2 && side == 1 - part) continue;
                stream.push_back(4);
                for (const int corner : sides[side]) stream.push_back(box.cell_nodes[cell][corner]);
            }
        }
        bricks.shapes.push_back(CellShape::polyhedron);
        bricks.cell_nodes.push_back(stream);
    }
    return bricks;
}

inline SubMesh from_cells(const Communicator& communicator, const CellList& cells, const MeshSettings& settings = {},
                          const PartitionSettings& partition = {}) {
    return distribute(communicator, [&] { return build_mesh(cells); }, settings, partition);
}

inline SubMesh generated(const Communicator& communicator, const MeshSettings& settings,
                         const PartitionSettings& partition = {}) {
    return distribute(communicator, [&] { return generate_mesh(settings); }, settings, partition);
}

inline SubMesh box(const Communicator& communicator, std::array<int, 3> cells, Vec3 size = {1, 1, 1}) {
    return generated(communicator, box_settings(cells, size));
}

inline SubMesh cylinder(const Communicator& communicator, std::array<int, 3> cells, double radius, double length) {
    return generated(communicator, round_settings(cells, radius, length));
}

inline SubMesh distorted_box(const Communicator& communicator, std::array<int, 3> cells, Vec3 size = {1, 1, 1},
                             double amount = 0.05) {
    return from_cells(communicator, distort(generate_cells(box_settings(cells, size)), size, amount));
}

inline SubMesh tetrahedral_box(const Communicator& communicator, std::array<int, 3> cells, Vec3 size = {1, 1, 1},
                               double amount = 0) {
    return from_cells(communicator, to_tetrahedra(distort(generate_cells(box_settings(cells, size)), size, amount)));
}

inline SubMesh polyhedral_box(const Communicator& communicator, std::array<int, 3> cells, Vec3 size = {1, 1, 1},
                              double amount = 0.05) {
    const CellList hexahedra = distort(generate_cells(box_settings(cells, size)), size, amount);
    return from_cells(communicator, to_polyhedra(hexahedra, cells));
}

/// After any change of the points from previous_points: sets the geometry and the swept volumes. Collective.
inline void update_moved_geometry(SubMesh& mesh) {
    mesh.previous_volume = mesh.volume;
    mesh.swept_volume.resize(mesh.faces());
    for (Index face = 0; face < mesh.faces(); ++face) {
        mesh.swept_volume[face] = swept_volume(mesh.previous_points, mesh.points, mesh.face_nodes[face]);
    }
    update_geometry(mesh);
}

}  // namespace emberjet::test_meshes
