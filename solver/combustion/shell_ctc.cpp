#include "combustion/shell_ctc.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

/// Shell's R, B and Q and the burnt fuel travel as labelled fuel: each mole of them labels this many moles. So they
/// keep every element, release no heat, and take next to nothing from the fuel.
constexpr double label_share = 1e-6;

/// After the fuel, in the order of Amount.
constexpr const char* amount_names[] = {"O2", "CO2", "H2O", "CO", "H2", "shell_R", "shell_B", "shell_Q", "shell_P"};

constexpr double least_igniting_temperature = 500;  // [K]
constexpr double least_burning_fraction = 1e-9;     // of fuel, CO and H2 by mass

}  // namespace

std::vector<Species> ShellCtc::needed_species(const Species& fuel) {
    const auto atoms = [&](const char* element) { return atom_count(fuel.atoms, element); };
    if (!has_only_carbon_hydrogen_and_oxygen(fuel.atoms) || atoms("C") <= 0 || atoms("H") <= 0 ||
        atoms("O") > atoms("C")) {
        throw InputError(
            fmt::format("Shell-CTC burns fuels of carbon and hydrogen with at most one oxygen atom per carbon, "
                        "and {} is not one; use model = \"detailed\" with a mechanism for it",
                        formula_name(fuel.atoms)),
            "combustion.model");
    }
    std::vector<Species> needed;
    for (const char* name : amount_names) {
        needed.push_back(builtin_species(name).value_or(Species{name, fuel.atoms, fuel.molar_mass, fuel.ranges}));
    }
    return needed;
}

ShellCtc::ShellCtc(const SubMesh& mesh, const GasMixture& mixture, const CombustionSettings& settings, int fuel_species,
                   TurbulenceModel turbulence)
    : mesh_(mesh), mixture_(mixture) {
    const Species& fuel = mixture.species()[fuel_species];
    model_ = {.shell = shell_constants(fuel.atoms, settings.shell),
              .ctc = ctc_constants(fuel.atoms, turbulence, settings.ctc),
              .carbon = atom_count(fuel.atoms, "C"),
              .hydrogen_pairs = atom_count(fuel.atoms, "H") / 2,
              .oxygen = atom_count(fuel.atoms, "O"),
              .fuel_molar_mass = fuel.molar_mass,
              .co_oxidation = fit_equilibrium_constant({{"CO", -1}, {"O2", -0.5}, {"CO2", 1}}),
              .h2_oxidation = fit_equilibrium_constant({{"H2", -1}, {"O2", -0.5}, {"H2O", 1}})};
    for (int i = 0; i < Amount::count; ++i) {
        species_[i] = i == Amount::fuel ? fuel_species : mixture.find(amount_names[i - 1]).value();
        const Species& species = mixture.species()[species_[i]];
        mass_per_amount_[i] = species.molar_mass * (i < Amount::gases ? 1 : label_share);
        amount_per_mass_[i] = 1 / mass_per_amount_[i];
        if (i >= Amount::gases) continue;
        const auto energy = [&](double t) { return molar_enthalpy(species, t) - gas_constant * t; };
        model_.cool_energy[i] = energy(900);
        model_.hot_energy[i] = energy(1800);
    }
    // Even if all of the fuel burns, some must be left to label as burnt.
    amount_per_mass_[Amount::fuel] *= 1 - label_share;
}

void ShellCtc::advance(GasState& gas, double dt) {
    const CtcConstants& ctc = model_.ctc;
    std::fill_n(gas.heat_release_rate.begin(), mesh_.own_cells, 0.0);
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        const double temperature = gas.temperature[cell];
        const auto y = gas.mass_fractions[cell];
        const double fuel = y[species_[Amount::fuel]];
        const bool burning = temperature > ctc.hot_temperature ||
                             (temperature > ctc.switch_temperature &&
                              fuel + y[species_[Amount::co]] + y[species_[Amount::h2]] > least_burning_fraction &&
                              y[species_[Amount::burnt]] >= label_share * std::min(ctc.switch_burnt, fuel));
        if (burning) {
            if (enqueue(burning_, gas, cell, dt)) run_burning(gas, dt);
        } else if (fuel > least_igniting_fuel && temperature > least_igniting_temperature) {
            if (enqueue(igniting_, gas, cell, dt)) run_igniting(gas, dt);
        }
    }
    run_igniting(gas, dt);
    run_burning(gas, dt);
}

bool ShellCtc::enqueue(Queue& queue, const GasState& gas, Index cell, double time) const {
    ShellCtcBatch& batch = queue.batch;
    const int lane = batch.size++;
    queue.cells[lane] = cell;
    batch.time_left[lane] = time;
    batch.temperature[lane] = gas.temperature[cell];
    batch.density[lane] = gas.density[cell];
    batch.heat_capacity[lane] = gas.heat_capacity[cell] - gas.specific_gas_constant[cell];
    batch.turbulent_time[lane] = gas.epsilon[cell] > 0 ? model_.ctc.c2 * gas.k[cell] / gas.epsilon[cell] : 0;
    const auto y = gas.mass_fractions[cell];
    for (int i = 0; i < Amount::count; ++i)
        batch.amounts[i][lane] = std::max(y[species_[i]], 0.0) * amount_per_mass_[i];
    return batch.size == batch_cells;
}

/// Adds each change to what the cell holds, so that a fraction that transport left just below zero is not clipped.
void ShellCtc::write_back(const Queue& queue, int lane, GasState& gas, double dt) const {
    const Index cell = queue.cells[lane];
    const auto y = gas.mass_fractions[cell];
    double newly_labelled = 0;
    for (int i = 0; i < Amount::count; ++i) {
        const double before = std::max(y[species_[i]], 0.0) * amount_per_mass_[i];
        const double change = (queue.batch.amounts[i][lane] - before) * mass_per_amount_[i];
        y[species_[i]] += change;
        if (i >= Amount::gases) newly_labelled += change;
    }
    y[species_[Amount::fuel]] -= newly_labelled;
    release_heat(gas, mixture_, cell, dt);
}

void ShellCtc::run_igniting(GasState& gas, double dt) {
    ShellCtcBatch& batch = igniting_.batch;
    advance_shell(model_, batch);
    for (int lane = 0; lane < batch.size; ++lane) {
        write_back(igniting_, lane, gas, dt);
        const double time_left = batch.time_left[lane];
        if (time_left > 0 && enqueue(burning_, gas, igniting_.cells[lane], time_left)) run_burning(gas, dt);
    }
    batch.size = 0;
    batch.time_left.fill(0);
}

void ShellCtc::run_burning(GasState& gas, double dt) {
    ShellCtcBatch& batch = burning_.batch;
    advance_ctc(model_, batch);
    for (int lane = 0; lane < batch.size; ++lane) write_back(burning_, lane, gas, dt);
    batch.size = 0;
    batch.time_left.fill(0);
}

}  // namespace emberjet
