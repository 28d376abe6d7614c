#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/constants.hpp"
#include "core/random.hpp"
#include "spray/parcel.hpp"
#include "thermo/liquid_table.hpp"

// What the sub-models share.
namespace emberjet {

struct Drop {
    double radius = 0;           ///< [m]
    double density = 0;          ///< [kg/m3]
    double surface_tension = 0;  ///< [N/m]
    double viscosity = 0;        ///< [Pa s]
};

/// The gas as a drop meets it.
struct LocalGas {
    double slip = 0;       ///< speed relative to the drop [m/s]
    double density = 0;    ///< [kg/m3]
    double viscosity = 0;  ///< in the film [Pa s]
    /// No fragment is smaller. Surface tension vanishes at the critical point, but a drop has many molecules [m].
    double finest_drop = 5e-8;
};

inline Drop drop_of(const Parcel& parcel, const LiquidState& liquid) {
    return {parcel.diameter / 2, liquid.density, liquid.surface_tension, liquid.viscosity};
}

/// For x >= 0, by Halley's method from a guess made of its bits: within 3e-5 after one step, and 2e-14 after two.
/// The C library's takes three times as long, which would be a tenth of a parcel's cost.
template <int steps>
double cube_root(double x) {
    double root = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) / 3 + 0x2a9f7893782da1ce);
    for (int step = 0; step < steps; ++step) root *= (cube(root) + 2 * x) / (2 * cube(root) + x);
    return root;
}

/// On the radius, with the gas's density.
inline double weber_number(const Drop& drop, const LocalGas& gas) {
    return gas.density * square(gas.slip) * drop.radius / drop.surface_tension;
}

/// On the diameter.
inline double reynolds_number(const Drop& drop, const LocalGas& gas) {
    return 2 * gas.density * gas.slip * drop.radius / gas.viscosity;
}

/// Internal, with the heat of formation, plus kinetic [J].
inline double energy_of(const Parcel& parcel, const LiquidTable& liquid) {
    return parcel.mass * (liquid.at(parcel.temperature).energy + norm_squared(parcel.velocity) / 2);
}

/// Divides the same mass into drops of another size.
inline void resize_drops(Parcel& parcel, double diameter) {
    parcel.droplets *= cube(parcel.diameter / diameter);
    parcel.diameter = diameter;
}

/// Sets the size that the parcel's mass and number of drops imply.
inline void update_diameter(Parcel& parcel, double density) {
    parcel.diameter = cube_root<2>(6 / pi * parcel.mass / (density * parcel.droplets));
}

/// Two unit vectors that make a right-handed set with a unit axis (Duff et al. 2017).
inline std::pair<Vec3, Vec3> normals_to(const Vec3& axis) {
    const double sign = std::copysign(1.0, axis.z), a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    return {{1 + sign * square(axis.x) * a, sign * b, -sign * axis.x}, {b, sign + square(axis.y) * a, -axis.y}};
}

/// The unit vector normal to a unit axis, at a share of a full turn about it.
inline Vec3 normal_at(const Vec3& axis, double turn) {
    const auto [first, second] = normals_to(axis);
    return std::cos(2 * pi * turn) * first + std::sin(2 * pi * turn) * second;
}

enum class Draw : std::uint8_t { injection, size, dispersion, breakup, collision, wall };

/// One sub-step of the spray.
struct SprayStep {
    std::uint64_t seed = 0;
    std::uint64_t number = 0;  ///< different for each sub-step of a run
    double dt = 0;             ///< [s]

    /// `repeat` tells apart several draws for the same purpose.
    KeyedRandom random(std::uint64_t subject, Draw purpose, std::uint64_t repeat = 0) const {
        return {seed, subject, number, repeat << 8 | static_cast<std::uint64_t>(purpose)};
    }
};

}  // namespace emberjet
