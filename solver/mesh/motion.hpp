#pragma once

#include <vector>

#include "mesh/mesh_settings.hpp"
#include "mesh/sub_mesh.hpp"

namespace emberjet {

/// Moves an engine's mesh: the head stays, the piston and its bowl move rigidly, and the squish between them stretches.
/// The points depend on the time alone, so a restart finds the same bits. All calls are collective.
class PistonMotion {
public:
    /// Takes the mesh as distribute() gave it, with the piston drawn anywhere, and places it at time 0. A whole
    /// cylinder gets its axis in mesh.symmetry.
    /// Throws InputError on every rank if the piston would hit the head or a cell would invert.
    PistonMotion(SubMesh& mesh, const EngineSettings& engine);

    /// One step. With both times the same, it places the mesh there at rest.
    void move(SubMesh& mesh, double from_time, double to_time);

    double squish_height() const { return squish_height_; }
    /// Of the mesh, at bottom over top dead centre.
    double compression_ratio() const { return 1 + displacement_ / clearance_volume_; }
    /// Of the mesh, which may be a sector [m3].
    double displacement() const { return displacement_; }

private:
    /// Sets the points and geometry for a piston this far beyond where it was drawn.
    void place(SubMesh& mesh, double shift) const;
    void measure_clearance(SubMesh& mesh, double drawn_gap);

    EngineSettings engine_;
    Vec3 axis_;  ///< from the head towards the piston
    std::vector<Vec3> drawn_points_;
    std::vector<double> share_;       ///< of the piston's movement, for each point
    std::vector<double> swept_area_;  ///< for each face, the volume that it sweeps per metre of that movement
    double drawn_travel_ = 0;         ///< the drawn piston's distance from top dead centre
    double squish_height_ = 0, clearance_volume_ = 0, displacement_ = 0;
    double time_ = 0;  ///< at which the mesh stands
};

}  // namespace emberjet
