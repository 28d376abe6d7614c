#pragma once

#include "spray/evaporation.hpp"

// Near the nozzle no affordable mesh resolves the jet, so parcels there meet the gas of a self-similar round jet.
// Each follows a stream tube that is pure fuel over a length x_c, and at a distance x beyond that holds x / x_c
// kilograms of mixture per kilogram of fuel, moving at U x_c / x.
namespace emberjet {

/// The gas that a nozzle's jets draw in.
struct Ambient {
    double density = 0;        ///< [kg/m3]
    double temperature = 0;    ///< [K]
    double pressure = 0;       ///< [Pa]
    double heat_capacity = 0;  ///< [J/(kg K)]
};

/// What an injector's parcels need to know of its jets.
struct GasJet {
    Ambient ambient;
    double fuel_temperature = 0;  ///< in the nozzle [K]
    double tip = 0;               ///< how far the jets have come [m]
};

/// Tangent of a spray's half angle, from the gas's density over the liquid's (Siebers 1999). The floor is for gas
/// much thinner than he measured in.
inline double spreading_tangent(double density_ratio) {
    return std::max(0.26 * (std::pow(density_ratio, 0.19) - 0.0043 / std::sqrt(density_ratio)), 0.03);
}

/// x_c of the tube within which a share of the fuel flows, over x_c on the axis, for Gaussian profiles.
inline double core_share(double fuel_share) { return std::sqrt(1 - fuel_share); }

/// Ambient gas in the tube per kilogram of fuel.
inline double entrained_gas(const Parcel& parcel) { return std::max(parcel.jet_distance / parcel.jet_core - 1, 0.0); }

/// [m/s]
inline double jet_speed(const Parcel& parcel) {
    return norm(parcel.launch_velocity) * parcel.jet_core / std::max(parcel.jet_distance, parcel.jet_core);
}

/// The speed along its axis below which the jet keeps a parcel from slowing; 0 ahead of the jet's tip [m/s].
inline double sheltered_speed(const Parcel& parcel, const GasJet& jet) {
    return parcel.jet_distance < std::max(jet.tip, parcel.jet_core) ? jet_speed(parcel) : 0;
}

/// The velocity across the jet's axis that keeps a parcel in its stream tube, at a speed along that axis [m/s].
inline Vec3 spreading_velocity(const Parcel& parcel, double axial_speed) {
    return axial_speed / dot(parcel.launch_velocity, parcel.jet_axis) *
           normal_part(parcel.launch_velocity, parcel.jet_axis);
}

/// Root mean square of a round jet's velocity fluctuation over its mean. It adds to the slip that tears and heats
/// drops.
inline constexpr double jet_turbulence_intensity = 0.4;

/// Smaller drops follow the jet's eddies, whose size l is a tenth of the distance, too closely to be torn by them:
/// the eddies' acceleration, u'^2 / l, gives this diameter a Bond number of 6 [m].
inline double finest_drop_in_jet(const Parcel& parcel, const Drop& drop, double fluctuation) {
    const double eddy_size = 0.1 * std::max(parcel.jet_distance, parcel.jet_core);
    return std::sqrt(6 * drop.surface_tension * eddy_size / drop.density) / fluctuation;
}

/// Moves a parcel along its tube, which goes on mixing even if the parcel stalls, and releases it once that is dilute.
inline void follow_jet(Parcel& parcel, double dt) {
    constexpr double dilute = 12;
    parcel.jet_distance += dt * std::max(norm(parcel.velocity), jet_speed(parcel));
    if (parcel.jet_distance > dilute * parcel.jet_core) parcel.jet_core = 0;
}

/// The gas in a parcel's tube, from the tube's balances of mass and energy. It must have entrained some.
inline Reservoir tube_gas(const Parcel& parcel, const LiquidTable& liquid, const GasJet& jet, double pressure) {
    const Ambient& ambient = jet.ambient;
    const LiquidState state = liquid.at(parcel.temperature);
    const double air = entrained_gas(parcel), vapour = 1 - parcel.liquid_share, gas = air + vapour;
    const double friction = norm_squared(parcel.launch_velocity) / 2 * air / (1 + air);
    const double spare_heat = air * ambient.heat_capacity * (ambient.temperature - parcel.temperature) + friction -
                              (state.energy - liquid.at(jet.fuel_temperature).energy) - vapour * state.latent_heat;
    const double capacity = air * ambient.heat_capacity + vapour * liquid.film(parcel.temperature).vapour_heat_capacity;
    return {.mass = parcel.mass / parcel.liquid_share * gas,
            .heat_capacity = capacity / gas,
            .temperature = std::max(parcel.temperature + spare_heat / capacity, liquid.lowest_temperature()),
            .pressure = pressure,
            .vapour = vapour / gas,
            .carrier_molar_mass = ambient.density * gas_constant * ambient.temperature / ambient.pressure};
}

}  // namespace emberjet
