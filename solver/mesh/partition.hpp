#pragma once

#include <functional>
#include <vector>

#include "mesh/geometry.hpp"
#include "mesh/mesh_settings.hpp"
#include "mesh/numbering.hpp"

namespace emberjet {

/// A cell's extra work in the phases at whose ends ranks wait for each other, in units of one cell's flow.
struct ExtraWork {
    double parcels = 0;
    double vapour = 0;    ///< carrying species, and reactions
    double implicit = 0;  ///< the part of the transport that needs iterations

    double total() const { return parcels + vapour + implicit; }
};

/// For each cell in file order; empty for none. METIS balances each kind and the cell count separately; the other
/// methods balance their sum.
using CellWeights = std::function<std::vector<ExtraWork>(const Mesh&, const CellGeometry&)>;

/// The rank of each cell, in file order. Each rank gets at least one; throws InputError if there are too few.
std::vector<int> partition_cells(const NumberedMesh& whole, int ranks, const PartitionSettings& settings,
                                 const CellWeights& cell_weights);

}  // namespace emberjet
