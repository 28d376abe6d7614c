#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "spray/face_planes.hpp"

namespace emberjet {

/// The geometry of face-to-face tracking, in own cells. A face is the fan of triangles that also defines the volumes.
/// Both cells of a face, and all triangles at an edge, get the same answer on which side of that edge a path passes,
/// so a path finds no gap between warped faces, and one through an edge or a vertex goes to exactly one side.
/// Convex cells with flat faces need only their planes. Cells are measured when a parcel first needs them.
class Tracker {
public:
    explicit Tracker(const SubMesh& mesh) : mesh_(mesh), kinds_(mesh.own_cells), planes_(mesh) {}

    /// Call after the mesh has moved.
    void forget_geometry() {
        std::ranges::fill(kinds_, Kind::unmeasured);
        planes_.forget();
    }

    /// A quick test, true only for points that the whole cell can see.
    bool well_inside(Index cell, const Vec3& point) {
        if (convex(cell)) return planes_.enclose(cell, point);
        bool inside = true;
        for (const Index face : mesh_.cell_faces[cell]) inside &= height(cell, face, point) < -warp_[face];
        return inside;
    }
    /// The first crossing on the rest of the path, if there is one.
    std::optional<Crossing> exit(Index cell, const Path& path) {
        return convex(cell) ? planes_.exit(cell, path) : exit_by_triangles(cell, path);
    }
    /// For a path with no exit, confirms that it ends in the cell.
    bool ends_in(Index cell, const Path& path);

private:
    enum class Kind : std::uint8_t { unmeasured, convex, general };

    bool convex(Index cell) {
        if (kinds_[cell] == Kind::unmeasured) kinds_[cell] = measure(cell);
        return kinds_[cell] == Kind::convex;
    }
    Kind measure(Index cell);
    std::optional<Crossing> exit_by_triangles(Index cell, const Path& path);

    /// Above the face's mean plane, out of the cell, times the face's area [m3].
    double height(Index cell, Index face, const Vec3& point) const {
        return outward_sign(mesh_, cell, face) * dot(point - mesh_.face_centre[face], mesh_.face_area[face]);
    }

    const SubMesh& mesh_;
    std::vector<Kind> kinds_;
    FacePlanes planes_;         ///< of convex cells
    std::vector<double> warp_;  ///< greatest height of each face of a general cell
};

}  // namespace emberjet
