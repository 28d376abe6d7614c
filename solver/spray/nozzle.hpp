#pragma once

#include <string>
#include <vector>

#include "mesh/sub_mesh.hpp"
#include "spray/spray_settings.hpp"

namespace emberjet {

/// Where parcels begin.
struct Start {
    Index cell = no_index;  ///< on the rank that owns it
    Vec3 position;          ///< just inside that cell
};

/// A hole of a nozzle that lies in the mesh.
struct Hole {
    Vec3 position, axis;
    double share = 1;  ///< of its flow that enters the mesh: less than all on the axis of a wedge or sector
    Start start;       ///< set by place_holes()
};

/// Collective. In a wedge or sector, the unit vector from the axis through its middle; otherwise along x.
Vec3 middle_direction(const SubMesh& mesh);

/// The holes that the mesh has. Throws InputError, with a key under `key`, if the nozzle lacks the mesh's symmetry.
std::vector<Hole> holes_in_mesh(const InjectorSettings& injector, const SubMesh& mesh, const Vec3& middle,
                                const std::string& key);

/// Collective. Finds each hole's cell, and returns the least length of those cells along their holes' axes [m].
/// Throws InputError on every rank if a hole is outside the mesh.
double place_holes(const SubMesh& mesh, std::vector<Hole>& holes, const std::string& key);

/// The cells that meet along a hole's axis at its exit, as on the axis of a polar mesh.
class CellsAround {
public:
    CellsAround() = default;
    /// Collective.
    CellsAround(const SubMesh& mesh, const Hole& hole, double cell_length);

    Index size() const { return count(cells_); }
    bool any_is_own() const { return any_is_own_; }
    /// In the cell whose centre is nearest to normal_at(axis, turn).
    const Start& start_towards(double turn) const;

private:
    struct Cell {
        double turn = 0;  ///< of its centre, from 0 to 1
        Index file_cell = 0;
        Start start;
    };
    std::vector<Cell> cells_;  ///< of all ranks, by turn
    bool any_is_own_ = false;
};

}  // namespace emberjet
