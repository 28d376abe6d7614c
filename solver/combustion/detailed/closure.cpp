#include "combustion/detailed/closure.hpp"

#include <algorithm>
#include <numeric>

#include "core/constants.hpp"

namespace emberjet {

TurbulentClosure::TurbulentClosure(const GasMixture& mixture, const CombustionSettings& settings, int fuel_species)
    : closure_(settings.closure),
      greatest_damkoehler_(settings.greatest_damkoehler),
      mixing_constant_(settings.mixing_constant),
      formation_enthalpies_(mixture.formation_enthalpies()[0]) {
    for (int i = 0; i < mixture.size(); ++i) {
        const Species& species = mixture.species()[i];
        oxygen_demands_.push_back(oxygen_demand(species.atoms) * molar_mass({{"O", 1}}) / species.molar_mass);
        if (i == fuel_species || formula_name(species.atoms) == "O2") reactants_.push_back(i);
    }
}

double TurbulentClosure::reacting_share(const GasState& gas, Index cell, const double* changes, double dt) const {
    if (closure_ == Closure::well_mixed || gas.epsilon[cell] <= 0) return 1;
    const double mixing_steps = gas.k[cell] / (gas.epsilon[cell] * dt);
    return closure_ == Closure::mixing_limited ? limited_share(gas, cell, changes, mixing_steps)
                                               : stirred_share(gas, cell, changes, mixing_steps);
}

/// A spray's vapour is unevenly mixed within a cell, so heat is released no faster than eddies bring fuel and oxygen
/// together (Magnussen and Hjertager 1977). Slow chemistry and a premixed charge are exempt.
double TurbulentClosure::limited_share(const GasState& gas, Index cell, const double* changes,
                                       double mixing_steps) const {
    constexpr double spray_edge = 1e-3;         // mixture fraction
    constexpr double slow_heating = 0.5;        // of cp T per turbulent time; a diffusion flame is slower
    constexpr double heat_per_oxygen = 13.1e6;  // [J/kg], nearly the same for all organic fuels (Huggett 1980)
    const double heat = -std::inner_product(formation_enthalpies_.begin(), formation_enthalpies_.end(), changes, 0.0);
    const double vapour = std::max(gas.mixture_fraction[cell], 0.0);
    const double heating = mixing_steps * heat * vapour / (vapour + spray_edge);
    const double slow = slow_heating * gas.heat_capacity[cell] * gas.temperature[cell];
    if (heating <= slow) return 1;
    const double mixed = greatest_damkoehler_ * heat_per_oxygen * oxygen_left_to_use(gas.mass_fractions[cell]);
    return std::min(std::max(slow, mixed) / heating, 1.0);
}

/// The lesser of the oxygen that the gas holds and the oxygen that would burn it completely [kg/kg].
double TurbulentClosure::oxygen_left_to_use(std::span<const double> fractions) const {
    double wanted = 0, held = 0;
    for (std::size_t i = 0; i < fractions.size(); ++i) {
        const double demand = oxygen_demands_[i] * std::max(fractions[i], 0.0);
        wanted += std::max(demand, 0.0);
        held -= std::min(demand, 0.0);
    }
    return std::min(wanted, held);
}

/// The partially stirred reactor's tau_c / (tau_c + tau_mix), with tau_mix = C k / epsilon, and tau_c the time in which
/// the well-mixed cell would use up its fuel and oxygen.
double TurbulentClosure::stirred_share(const GasState& gas, Index cell, const double* changes,
                                       double mixing_steps) const {
    double present = 0, used = 0;
    for (const int species : reactants_) {
        present += std::max(gas.mass_fractions[cell][species], 0.0);
        used -= changes[species];
    }
    if (used <= 0 || present == 0) return 1;
    return present / (present + mixing_constant_ * mixing_steps * used);
}

}  // namespace emberjet
