#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/vec3.hpp"

// Everything here is in SI units; angles, crank angles too, are in radians.
namespace emberjet {

/// Larger meshes are refused: the nodes of their faces could not be counted in 32 bits.
inline constexpr std::int64_t max_mesh_cells = 50'000'000;

enum class MeshShape { cylinder, box, wedge, sector };

/// Uniform cells around the start of the z axis, where a spray enters, and geometric growth beyond them.
struct CoreSettings {
    double cell_size = 0;
    double radius = 0;    ///< of the uniform region; its half-width in a box
    double length = 0;    ///< of the uniform region, from z = 0
    double growth = 1.1;  ///< greatest ratio of neighbouring sizes outside it
};

/// Two patches, of which the second is the first moved rigidly. What is not given is inferred from their faces.
struct PeriodicSettings {
    std::string first, second;
    std::optional<Vec3> translation;  ///< from the first to the second
    std::optional<double> angle;      ///< from the first to the second, right-handed about the axis
    std::optional<Vec3> axis;
    std::optional<Vec3> origin;  ///< a point on the axis

    bool states_rotation() const { return angle || axis || origin; }
};

/// Declares that a mesh file is a sector or a wedge of a whole vessel.
struct SymmetrySettings {
    double angle = 0;  ///< that the mesh spans
    Vec3 origin;
    Vec3 axis{0, 0, 1};
    bool axisymmetric = false;  ///< a wedge, one cell thick, between patches named "front" and "back"
};

/// A mesh file, or else a generated shape. With an engine, the shape (cylinder, wedge or sector) takes its radius and
/// length from the engine.
struct MeshSettings {
    std::filesystem::path file;   ///< empty for a generated mesh
    std::optional<double> scale;  ///< length of the file's unit

    MeshShape shape = MeshShape::cylinder;
    double radius = 0, length = 0;  ///< of a cylinder, wedge or sector
    Vec3 size;                      ///< of a box
    /// Radial, azimuthal, axial; or x, y, z. A wedge ignores the azimuthal count. With a core only that count is used,
    /// and 0 there stands for a cell every 15 degrees.
    std::array<int, 3> cells{};
    Vec3 grading{1, 1, 1};             ///< last cell size over first, in the same directions
    std::optional<double> angle;       ///< of a sector (required) or a wedge (5 degrees unless given)
    std::optional<CoreSettings> core;  ///< instead of cells and grading

    std::vector<PeriodicSettings> periodic;    ///< a generated sector joins its front and back without an entry
    std::optional<SymmetrySettings> symmetry;  ///< of a file; a generated wedge or sector knows its own

    bool generated() const { return file.empty(); }
};

enum class PartitionMethod { metis, simple, x, y, z, cylindrical };

struct PartitionSettings {
    PartitionMethod method = PartitionMethod::metis;
    Vec3 axis{0, 0, 1};          ///< of the cylindrical method
    std::optional<Vec3> origin;  ///< a point on that axis; unless given, on the mesh's own axis or amid its bounds
    bool rebalance = true;
};

/// A point of the piston's surface, in a plane through the cylinder's axis.
struct BowlPoint {
    double radius = 0;
    double depth = 0;  ///< below the crown
};

/// A piston on a slider crank. Crank angle 0 is top dead centre, and the run's time is 0 at the start angle.
struct EngineSettings {
    double bore = 0, stroke = 0, rod = 0;
    std::optional<double> compression_ratio;  ///< exactly one of this and the squish height is given
    std::optional<double> squish_height;      ///< from the head to the piston's crown at top dead centre
    double speed = 0;                         ///< of the crank [rad/s]
    double swirl_ratio = 0;                   ///< the gas's rotation at the start over the crank's
    double start_angle = 0, end_angle = 0;    ///< [rad]
    std::vector<BowlPoint> bowl;              ///< from the axis to the rim; empty for a flat piston
    std::vector<std::string> piston_patches{"piston"}, liner_patches{"liner"}, head_patches{"head"};

    double crank_angle(double time) const { return start_angle + speed * time; }
    double time_at(double angle) const { return (angle - start_angle) / speed; }
    /// The piston's distance from top dead centre: a (1 - cos t) + l - sqrt(l^2 - (a sin t)^2), a = stroke / 2.
    double piston_travel(double time) const;
};

}  // namespace emberjet
