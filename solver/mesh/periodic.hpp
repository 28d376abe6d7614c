#pragma once

#include <string>
#include <vector>

#include "mesh/mesh.hpp"
#include "mesh/mesh_settings.hpp"
#include "mesh/sub_mesh.hpp"

namespace emberjet {

/// What lies across a periodic face.
struct PeriodicLink {
    Index cell = no_index;       ///< no_index for a face that is not periodic
    Index transform = no_index;  ///< which brings that cell beside this face
};

struct Periodicity {
    std::vector<PeriodicLink> links;    ///< for each boundary face
    std::vector<Transform> transforms;  ///< for each pair: first to second, then back
    Symmetry symmetry;                  ///< as declared or generated, or else that of a rotational pair
};

bool is_periodic_patch(const MeshSettings& settings, const std::string& name);

/// Matches the faces of each periodic pair, and moves the second patch's nodes onto the first's images.
/// Throws InputError if the patches do not match.
Periodicity join_periodic_pairs(Mesh& mesh, const MeshSettings& settings);

}  // namespace emberjet
