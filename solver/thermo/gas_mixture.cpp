#include "thermo/gas_mixture.hpp"

#include <cmath>
#include <utility>

namespace emberjet {

GasMixture::GasMixture(std::vector<Species> species)
    : species_(std::move(species)), table_(species_), formation_enthalpies_(1, size()) {
    for (int i = 0; i < size(); ++i) formation_enthalpies_[0][i] = species_enthalpy(i, standard_temperature);
}

std::optional<int> GasMixture::find(std::string_view name) const { return find_species(species_, name); }

double GasMixture::species_enthalpy(int species, double t) const {
    const Index row = table_.row(table_.interval_at(t), species);
    const auto c = table_.polynomials[row];
    const double enthalpy =
        c[0] + t * (c[1] + c[EnergyTable::gas_constant_column] + t * (c[2] + t * (c[3] + t * (c[4] + t * c[5]))));
    if (table_.rational_terms.size() == 0) return enthalpy;
    return enthalpy + table_.rational_terms[row][0] / t + table_.rational_terms[row][1] * std::log(t);
}

double GasMixture::species_heat_capacity(int species, double t) const {
    const Index row = table_.row(table_.interval_at(t), species);
    const auto c = table_.polynomials[row];
    const double cp =
        c[1] + c[EnergyTable::gas_constant_column] + t * (2 * c[2] + t * (3 * c[3] + t * (4 * c[4] + t * 5 * c[5])));
    if (table_.rational_terms.size() == 0) return cp;
    return cp + (table_.rational_terms[row][1] - table_.rational_terms[row][0] / t) / t;
}

double GasMixture::specific_gas_constant(std::span<const double> mass_fractions) const {
    double sum = 0;
    for (int s = 0; s < size(); ++s) sum += mass_fractions[s] * table_.polynomials[s][EnergyTable::gas_constant_column];
    return sum;
}

double gas_viscosity(double temperature) {
    return 1.458e-6 * temperature * std::sqrt(temperature) / (temperature + 110.4);
}

}  // namespace emberjet
