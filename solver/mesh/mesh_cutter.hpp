#pragma once

#include <vector>

#include "mesh/numbering.hpp"
#include "mesh/sub_mesh.hpp"

namespace emberjet {

/// Cuts ranks' parts out of the whole mesh, each in a time proportional to its own size.
class MeshCutter {
public:
    MeshCutter(const NumberedMesh& whole, std::vector<int> rank_of, int ranks);

    /// A rank's cells, ghosts, points and faces; without halos, cell_faces, geometry or facts of the whole mesh.
    SubMesh cut(int rank);

private:
    void find_shared_points();
    void add_cell(SubMesh& part, Index file_cell, Index transform = no_index) const;
    void add_cells_and_ghosts(SubMesh& part, int rank);
    void add_points(SubMesh& part);
    void add_faces(SubMesh& part, int rank) const;

    const NumberedMesh& whole_;
    std::vector<int> rank_of_;
    IndexLists cells_of_rank_, faces_of_rank_;     ///< in global order
    std::vector<Index> place_on_rank_;             ///< for each cell
    IndexLists cells_at_point_;                    ///< empty for a point that only one rank's cells touch
    std::vector<Index> local_cell_, local_point_;  ///< in the part being cut, else no_index
};

}  // namespace emberjet
