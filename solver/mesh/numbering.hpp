#pragma once

#include <vector>

#include "mesh/mesh.hpp"
#include "mesh/periodic.hpp"

namespace emberjet {

/// The order of all cells and faces, which comes from the mesh alone.
struct Numbering {
    std::vector<Index> file_cell;    ///< for each global number
    std::vector<Index> global_cell;  ///< for each cell of the Mesh
    /// The Mesh's faces in global order. Internal and periodic ones come by their lower cell, then by their higher one,
    /// where a periodic image counts as higher than any cell. Then come boundary faces, by patch and cell.
    std::vector<Index> faces;
};

/// Keeps the file's order of cells if neighbours are near each other in it, else follows a Morton curve.
Numbering number_mesh(const Mesh& mesh, const Periodicity& periodicity);

/// The whole mesh, ready to be cut.
struct NumberedMesh {
    Mesh mesh;
    Periodicity periodicity;
    Numbering numbering;

    /// The cell across a face from its owner, through a periodic pair too; no_index at a boundary.
    Index across(Index face) const {
        const Index internal = mesh.internal_faces();
        return face < internal ? mesh.neighbour[face] : periodicity.links[face - internal].cell;
    }
};

}  // namespace emberjet
