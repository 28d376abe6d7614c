#pragma once

#include <span>
#include <vector>

#include "mesh/sub_mesh.hpp"

namespace emberjet {

/// A walk through the internal faces in order, a short stage at a time. A cell has a slot for its working data only
/// from the stage of its first face to that of its last, so the slots of a large mesh are few and stay in the cache.
/// Ghosts, and the cells that are ghosts elsewhere, keep theirs throughout.
struct SweepPlan {
    static constexpr Index faces_per_stage = 128;

    /// Where a stage's part of each list begins. The next entry has where it ends.
    struct Stage {
        Index entering = 0;  ///< in `entering`
        Index face = 0;
        Index boundary = 0;  ///< in `boundary_faces`: those of the finished cells
        Index finished = 0;  ///< own cells with no internal face in a later stage
    };

    explicit SweepPlan(const SubMesh& mesh);

    /// The own cells that are ghosts elsewhere.
    std::span<const Index> shared_cells() const { return std::span(entering).first(stages.front().entering); }

    std::vector<Index> slot;  ///< of each cell; the ghosts have the first ones
    Index slots = 0;
    std::vector<Index> entering;        ///< own cells, in the order in which they take their slots
    std::vector<Index> boundary_faces;  ///< by cell
    std::vector<Index> cut_faces;       ///< with a ghost on one side
    std::vector<Stage> stages;
    Index stages_without_ghosts = 0;  ///< at the start
    Halo halo;                        ///< the mesh's, between slots
};

}  // namespace emberjet
