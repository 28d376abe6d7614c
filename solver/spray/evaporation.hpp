#pragma once

#include <span>

#include "spray/drop.hpp"

namespace emberjet {

/// The finite amount of gas with which one parcel exchanges heat and vapour.
struct Reservoir {
    double mass = 0;                ///< [kg]
    double heat_capacity = 0;       ///< [J/(kg K)]
    double temperature = 0;         ///< [K]
    double pressure = 0;            ///< [Pa]
    double vapour = 0;              ///< mass fraction of this liquid's vapour
    double carrier_molar_mass = 0;  ///< of the rest [kg/mol]
};

/// Transfer coefficients times area times the step, before the effect of blowing.
struct DropConductances {
    double heat = 0;              ///< from the gas [J/K]
    double mass = 0;              ///< [kg]; 0 for no evaporation
    double wall = 0;              ///< [J/K]
    double wall_temperature = 0;  ///< [K]
};

/// A parcel at the end of an exchange.
struct Evaporation {
    double evaporated = 0;   ///< [kg]
    double temperature = 0;  ///< [K]
    double wall_heat = 0;    ///< taken from the wall [J]
};

/// Temperature of the film by the one-third rule [K].
inline double film_temperature(double liquid, double gas) { return liquid + (gas - liquid) / 3; }

/// For a parcel of spheres, with Ranz and Marshall's Nusselt and Sherwood numbers.
inline DropConductances drop_conductances(const Parcel& parcel, const LiquidTable& liquid, const FilmState& film,
                                          const Reservoir& gas, double reynolds, double dt) {
    constexpr double prandtl_cube_root = 0.892;
    const double surface = std::min(liquid.at(parcel.temperature).vapour_pressure / gas.pressure, 1.0);
    const double surface_vapour = surface * liquid.molar_mass();
    const double vapour =
        (2 * surface_vapour / (surface_vapour + (1 - surface) * gas.carrier_molar_mass) + gas.vapour) / 3;
    const double film_molar_mass = liquid.molar_mass() * gas.carrier_molar_mass /
                                   (vapour * gas.carrier_molar_mass + (1 - vapour) * liquid.molar_mass());
    const double length_time = pi * parcel.diameter * parcel.droplets * dt, convection = 0.6 * std::sqrt(reynolds);
    return {length_time * film.conductivity * (2 + convection * prandtl_cube_root),
            length_time * film.molar_diffusivity * film_molar_mass * (2 + convection * film.schmidt_cube_root)};
}

struct ParcelExchange;

/// One backward-Euler step of Spalding's law, in which the reservoir cools and fills with vapour as the drops take
/// its heat. However long the step, neither side passes their common equilibrium. At the critical temperature all
/// further heat turns liquid into vapour. Vapour does not condense.
/// Sets each exchange's result from its parcel, reservoir and conductances.
void evaporate(std::span<ParcelExchange* const> exchanges);

}  // namespace emberjet
