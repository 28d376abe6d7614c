#include "simulation/balances.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/constants.hpp"
#include "flow/flow_row.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

/// [J/kg]; for a liquid that does not burn, a typical latent heat instead.
double lower_heating_value(const Species& fuel) {
    const auto formation = [](const Species& species) { return molar_enthalpy(species, standard_temperature); };
    const double products = atom_count(fuel.atoms, "C") * formation(builtin_species("CO2").value()) +
                            atom_count(fuel.atoms, "H") / 2 * formation(builtin_species("H2O").value());
    return std::max((formation(fuel) - products) / fuel.molar_mass, 1e6);
}

}  // namespace

Inventory::Inventory(const Models& models, const Gases& gases, const SprayTotals& spray) {
    const GasState& gas = models.gas;
    std::vector<ExactSum> sums(gases.mixture.size() + 3);
    const std::span<ExactSum> others = std::span(sums).last(3);
    for (Index cell = 0; cell < models.mesh.own_cells; ++cell) {
        for (int i = 0; i < gases.mixture.size(); ++i) sums[i] += gas.mass[cell] * gas.mass_fractions[cell][i];
        others[0] += gas.mass[cell];
        others[1] += gas.mass[cell] * (gas.internal_energy[cell] + kinetic_energy(gas.velocity[cell]));
        others[2] +=
            gas.mass[cell] * (gas.heat_capacity[cell] - gas.specific_gas_constant[cell]) * gas.temperature[cell];
    }
    models.mesh.communicator.reduce(sums);

    const FlowTotals& flow = models.flow.totals();
    mass = others[0].value();
    for (int i = 0; i < gases.mixture.size(); ++i) {
        species.push_back(sums[i].value() + flow.species_outflow[i]);
        mass += flow.species_outflow[i];
    }
    for (std::size_t i = 0; i < gases.choice.vapours.size(); ++i) {
        const double liquid = spray.liquid_mass[i] + spray.escaped_mass[i] - spray.injected_mass[i];
        species[gases.choice.vapours[i]] += liquid;
        mass += liquid;
    }
    energy = others[1].value() + flow.energy_outflow + flow.wall_heat + flow.work + spray.liquid_energy +
             spray.escaped_energy - spray.injected_energy - spray.work -
             std::accumulate(spray.wall_heat.begin(), spray.wall_heat.end(), 0.0);
    thermal_energy = others[2].value();
}

Inventory::Inventory(const Ledger& ledger)
    : mass(ledger.at("start.mass").at(0)),
      energy(ledger.at("start.energy").at(0)),
      species(ledger.at("start.species")),
      thermal_energy(ledger.at("start.thermal_energy").at(0)) {}

void Inventory::save(Ledger& ledger) const {
    ledger["start.mass"] = {mass};
    ledger["start.energy"] = {energy};
    ledger["start.species"] = species;
    ledger["start.thermal_energy"] = {thermal_energy};
}

Readings balances(const Inventory& start, const Inventory& now, const Gases& gases, const SprayTotals& spray) {
    double fuel_mass = 0, fuel_energy = 0;
    for (std::size_t i = 0; i < gases.choice.vapours.size(); ++i) {
        fuel_mass += spray.injected_mass[i];
        fuel_energy += spray.injected_mass[i] * lower_heating_value(gases.mixture.species()[gases.choice.vapours[i]]);
    }
    const double mass_scale = fuel_mass > 0 ? fuel_mass : start.mass;

    std::map<std::string, double> drifts;
    for (int i = 0; i < gases.mixture.size(); ++i) {
        const Species& species = gases.mixture.species()[i];
        for (const auto& [element, atoms] : species.atoms) {
            // The weight only scales the drift, so an element of the mechanism's own can borrow carbon's.
            const double weight = atomic_weight(element).value_or(molar_mass({{"C", 1}}));
            drifts[element] += (now.species[i] - start.species[i]) * (atoms * weight) / species.molar_mass;
        }
    }
    double worst = 0;
    for (const auto& [element, drift] : drifts) {
        if (std::isnan(drift) || std::abs(drift) > worst) worst = std::abs(drift);
    }
    return {
        {"balance.mass", std::abs(now.mass - start.mass) / mass_scale},
        {"balance.elements", worst / mass_scale},
        {"balance.energy", std::abs(now.energy - start.energy) / (fuel_mass > 0 ? fuel_energy : start.thermal_energy)}};
}

}  // namespace emberjet
