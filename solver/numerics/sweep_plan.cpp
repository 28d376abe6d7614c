#include "numerics/sweep_plan.hpp"

#include <algorithm>
#include <queue>

namespace emberjet {

SweepPlan::SweepPlan(const SubMesh& mesh) : slot(mesh.cells(), no_index), halo(mesh.halo) {
    std::queue<Index> free_slots;  // used again in order, which keeps a structured mesh's slots in order too
    entering.reserve(mesh.own_cells);
    const auto enter = [&](Index cell) {
        if (slot[cell] != no_index) return;
        entering.push_back(cell);
        if (free_slots.empty()) free_slots.push(slots++);
        slot[cell] = free_slots.front();
        free_slots.pop();
    };
    for (Index ghost = mesh.own_cells; ghost < mesh.cells(); ++ghost) slot[ghost] = slots++;
    for (const HaloLink& link : mesh.halo.links()) std::ranges::for_each(link.send, enter);
    const Index kept_slots = slots;
    halo.renumber(mesh.halo, slot);

    Stage next{.entering = count(entering)};
    stages.push_back(next);
    while (next.finished < mesh.own_cells) {
        for (const Index end = std::min(next.face + faces_per_stage, mesh.internal_faces()); next.face < end;
             ++next.face) {
            for (const Index cell : {mesh.owner[next.face], mesh.neighbour[next.face]}) {
                enter(cell);
                if (cell >= mesh.own_cells) cut_faces.push_back(next.face);
            }
        }
        const auto is_internal = [&](Index face) { return face < mesh.internal_faces(); };
        const auto is_ahead = [&](Index face) { return face >= next.face && is_internal(face); };
        for (; next.finished < mesh.own_cells && std::ranges::none_of(mesh.cell_faces[next.finished], is_ahead);
             ++next.finished) {
            enter(next.finished);
            std::ranges::remove_copy_if(mesh.cell_faces[next.finished], std::back_inserter(boundary_faces),
                                        is_internal);
        }
        for (Index cell = stages.back().finished; cell < next.finished; ++cell) {
            if (slot[cell] >= kept_slots) free_slots.push(slot[cell]);
        }
        next.entering = count(entering);
        next.boundary = count(boundary_faces);
        stages.push_back(next);
        if (cut_faces.empty()) ++stages_without_ghosts;
    }
}

}  // namespace emberjet
