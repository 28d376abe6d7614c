#pragma once

#include <span>
#include <vector>

#include "combustion/combustion_settings.hpp"
#include "flow/gas_state.hpp"

namespace emberjet {

/// How much of the change that a well-mixed cell would undergo takes place in a turbulent one.
class TurbulentClosure {
public:
    /// `fuel_species` is negative if the case has no fuel of its own.
    TurbulentClosure(const GasMixture& mixture, const CombustionSettings& settings, int fuel_species);

    /// `changes` are those of the well-mixed cell's mass fractions over dt.
    double reacting_share(const GasState& gas, Index cell, const double* changes, double dt) const;

private:
    double limited_share(const GasState& gas, Index cell, const double* changes, double mixing_steps) const;
    double oxygen_left_to_use(std::span<const double> fractions) const;
    double stirred_share(const GasState& gas, Index cell, const double* changes, double mixing_steps) const;

    Closure closure_;
    double greatest_damkoehler_, mixing_constant_;
    std::span<const double> formation_enthalpies_;  ///< [J/kg]
    std::vector<double> oxygen_demands_;            ///< to burn each species; negative if it brings oxygen [kg/kg]
    std::vector<int> reactants_;                    ///< fuel and oxygen
};

}  // namespace emberjet
