#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/rows.hpp"
#include "thermo/energy_table.hpp"
#include "thermo/species.hpp"

namespace emberjet {

/// What follows from a gas's composition and internal energy.
struct GasProperties {
    double temperature = 0;            ///< [K]; NaN if the energy is
    double heat_capacity = 0;          ///< at constant pressure [J/(kg K)]
    double specific_gas_constant = 0;  ///< [J/(kg K)]
    double formation_enthalpy = 0;     ///< the mixture's enthalpy at 298.15 K [J/kg]
};

/// A run of cells whose properties are found together. All spans have the same length.
struct GasBatch {
    const Rows& mass_fractions;
    Index first_row = 0;
    std::span<const double> internal_energy;
    std::span<double> temperature;  ///< holds the guesses on entry
    std::span<double> heat_capacity, specific_gas_constant, formation_enthalpy;
};

/// An ideal mixture of ideal gases. Energies are per kilogram and include heats of formation.
/// Where a species' polynomials jump at a breakpoint, the range farther from 298.15 K is shifted to close the gap.
/// Beyond its fits a species keeps its last heat capacity. So every energy has exactly one temperature.
class GasMixture {
public:
    explicit GasMixture(std::vector<Species> species);

    int size() const { return count(species_); }
    const std::vector<Species>& species() const { return species_; }
    /// An exact match, or else the only match that ignores case.
    std::optional<int> find(std::string_view name) const;

    double species_enthalpy(int species, double temperature) const;
    double species_heat_capacity(int species, double temperature) const;

    double specific_gas_constant(std::span<const double> mass_fractions) const;
    double internal_energy(std::span<const double> mass_fractions, double temperature) const;
    /// Solves for the temperature, starting from a guess.
    GasProperties properties(std::span<const double> mass_fractions, double internal_energy, double guess) const;
    /// The same bits as a call per cell, several times faster.
    void properties(const GasBatch& cells) const;
    /// One row: each species' enthalpy at 298.15 K [J/kg].
    const Rows& formation_enthalpies() const { return formation_enthalpies_; }

private:
    std::vector<Species> species_;
    EnergyTable table_;
    Rows formation_enthalpies_;
};

/// Dynamic viscosity of the gas, taken as air's [Pa s] (Sutherland's law).
double gas_viscosity(double temperature);
/// Molecular Prandtl number; the Schmidt number of every species in the flow solver is the same.
inline constexpr double gas_prandtl_number = 0.71;

}  // namespace emberjet
