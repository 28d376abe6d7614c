#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "thermo/species.hpp"

namespace emberjet {

/// A pure liquid, as coefficients of the DIPPR equations that Perry's Handbook lists. T is in kelvin and Tr = T / Tc.
/// The functions below hold up to the critical point, although some of the fits do not.
struct Liquid {
    std::string name;
    std::string vapour;                           ///< the gas species that it becomes
    double carbon = 0, hydrogen = 0, oxygen = 0;  ///< atoms in a molecule
    double critical_temperature = 0;              ///< Tc [K]

    std::array<double, 4> density{};                   ///< A / B^(1 + (1 - T/C)^D) [mol/m3]
    std::array<double, 5> vapour_pressure{};           ///< exp(A + B/T + C ln T + D T^E) [Pa]
    std::array<double, 2> latent_heat{};               ///< A (1 - Tr)^B [J/mol]
    std::array<double, 2> surface_tension{};           ///< A (1 - Tr)^B [N/m]
    std::array<double, 5> viscosity{};                 ///< exp(A + B/T + C ln T + D T^E) [Pa s], used up to Tr = 0.7
    std::array<double, 2> conductivity{0.2, -2.3e-4};  ///< A + B T [W/(m K)]; optional, an alkane's by default
    /// A + B T + C T^2 + ... [J/(kmol K)]; optional, and by default estimated from the vapour's heat capacity.
    std::vector<double> heat_capacity;

    /// For a vapour that is neither built in nor in the mechanism, at 298.15 K; see custom_vapour.
    std::optional<double> vapour_formation_enthalpy;  ///< [J/mol]
    std::optional<double> vapour_heat_capacity;       ///< [J/(mol K)]
};

/// "n-heptane", "n-dodecane" and "n-tetradecane".
std::vector<std::string> built_in_liquid_names();
std::optional<Liquid> built_in_liquid(std::string_view name);

Formula liquid_formula(const Liquid& liquid);
double liquid_molar_mass(const Liquid& liquid);                           ///< [kg/mol]
double liquid_density(const Liquid& liquid, double temperature);          ///< [kg/m3]
double liquid_vapour_pressure(const Liquid& liquid, double temperature);  ///< [Pa]
double liquid_latent_heat(const Liquid& liquid, double temperature);      ///< [J/kg]
double liquid_surface_tension(const Liquid& liquid, double temperature);  ///< [N/m]
/// Above Tr = 0.7 it falls as in the corresponding-states law of Letsou and Stiel (1973) [Pa s].
double liquid_viscosity(const Liquid& liquid, double temperature);
double liquid_conductivity(const Liquid& liquid, double temperature);  ///< [W/(m K)]
/// The liquid's own polynomial, or else the ideal vapour's heat capacity plus Rowlinson's corresponding-states
/// departure, with Poling's constants. Either is held constant from Tr = 0.95 [J/(kg K)].
double liquid_heat_capacity(const Liquid& liquid, double temperature, double vapour_heat_capacity);

}  // namespace emberjet
