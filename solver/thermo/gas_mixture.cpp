#include "thermo/gas_mixture.hpp"

#include <cmath>
#include <utility>

#include "core/constants.hpp"

namespace emberjet {
namespace {

EnergyFit species_fit(const EnergyTable& table, int species, double temperature) {
    const Index row = table.row(table.interval_at(temperature), species);
    return {table.polynomials[row].data(),
            table.rational_terms.size() > 0 ? table.rational_terms[row].data() : nullptr};
}

}  // namespace

GasMixture::GasMixture(std::vector<Species> species)
    : species_(std::move(species)), table_(species_), formation_enthalpies_(1, size()) {
    for (int i = 0; i < size(); ++i) formation_enthalpies_[0][i] = species_enthalpy(i, standard_temperature);
}

std::optional<int> GasMixture::find(std::string_view name) const { return find_species(species_, name); }

double GasMixture::species_enthalpy(int species, double t) const { return species_fit(table_, species, t).enthalpy(t); }

double GasMixture::species_heat_capacity(int species, double t) const { return species_fit(table_, species, t).cp(t); }

double GasMixture::specific_gas_constant(std::span<const double> mass_fractions) const {
    double sum = 0;
    for (int s = 0; s < size(); ++s) sum += mass_fractions[s] * table_.polynomials[s][EnergyTable::gas_constant_column];
    return sum;
}

double gas_viscosity(double temperature) {
    return 1.458e-6 * temperature * std::sqrt(temperature) / (temperature + 110.4);
}

}  // namespace emberjet
