#pragma once

#include "mesh/sub_mesh.hpp"

namespace emberjet {

/// A straight path, of which the share `progress` lies behind.
struct Path {
    Vec3 from, to;
    double progress = 0;
};

/// Where a path leaves a cell.
struct Crossing {
    Index place = 0;      ///< of the face among the cell's faces
    double progress = 0;  ///< along the path
    Vec3 normal;          ///< out of the cell, of any length
};

/// 1 if the face's area points out of the cell, or else -1.
inline double outward_sign(const SubMesh& mesh, Index cell, Index face) { return 2 * (mesh.owner[face] == cell) - 1; }

}  // namespace emberjet
