#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/geometry.hpp"
#include "mesh/mesh_settings.hpp"
#include "mesh/sub_mesh.hpp"
#include "parallel/communicator.hpp"

namespace emberjet {

/// A cell's extra work in the phases at whose ends ranks wait for each other, in units of one cell's flow.
struct ExtraWork {
    double parcels = 0;
    double vapour = 0;  ///< carrying species, and reactions
    double implicit = 0;  ///< the part of the transport that needs iterations

    double total() const { return parcels + vapour + implicit; }
};

/// For each cell in file order; empty for none. METIS balances each kind and the cell count separately; the other
/// methods balance their sum.
using CellWeights = std::function<std::vector<ExtraWork>(const Mesh&, const CellGeometry&)>;

/// Loads the mesh on the root rank, joins its periodic pairs, partitions it and hands each rank its part, which has
/// at least one cell. Collective: an error reaches every rank. The two functions are called on the root rank only,
/// and must not communicate; the mesh comes in metres, already scaled.
SubMesh distribute(const Communicator& communicator, const std::function<Mesh()>& load_mesh,
                   const MeshSettings& settings, const PartitionSettings& partition,
                   const CellWeights& cell_weights = {});

}  // namespace emberjet
