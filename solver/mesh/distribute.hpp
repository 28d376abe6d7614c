#pragma once

#include <functional>

#include "mesh/mesh_settings.hpp"
#include "mesh/partition.hpp"
#include "mesh/sub_mesh.hpp"
#include "parallel/communicator.hpp"

namespace emberjet {

/// Loads the mesh on the root rank, joins its periodic pairs, partitions it and hands each rank its part, which has
/// at least one cell. Collective: an error reaches every rank. The two functions are called on the root rank only,
/// and must not communicate; the mesh comes in metres, already scaled.
SubMesh distribute(const Communicator& communicator, const std::function<Mesh()>& load_mesh,
                   const MeshSettings& settings, const PartitionSettings& partition,
                   const CellWeights& cell_weights = {});

}  // namespace emberjet
