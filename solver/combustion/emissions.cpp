#include "combustion/emissions.hpp"

#include <algorithm>

#include "combustion/detailed/mechanism.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

constexpr double least_soot_temperature = 1000, least_no_temperature = 1500;  // [K]
constexpr double least_sooting_fraction = 1e-10;                              // of precursor and soot by mass

bool mechanism_forms(const Mechanism& mechanism, int species) {
    return std::ranges::any_of(mechanism.reactions, [&](const Reaction& reaction) {
        return std::ranges::count(reaction.reactants, species, &SpeciesAmount::species) +
                   std::ranges::count(reaction.products, species, &SpeciesAmount::species) >
               0;
    });
}

/// Whether a molecule can fall apart into soot, H2 and CO.
bool can_form_soot(const Species& species) {
    return has_only_carbon_hydrogen_and_oxygen(species.atoms) &&
           atom_count(species.atoms, "C") > atom_count(species.atoms, "O");
}

}  // namespace

std::vector<Species> Emissions::needed_species() {
    std::vector<Species> needed;
    for (const char* name : {"N2", "O2", "H2O", "CO", "H2", "NO"}) needed.push_back(builtin_species(name).value());
    needed.push_back(soot_species());
    return needed;
}

Emissions::Emissions(const SubMesh& mesh, const GasMixture& mixture, const CombustionSettings& settings,
                     int fuel_species)
    : mesh_(mesh), mixture_(mixture) {
    const bool detailed = settings.model == CombustionModel::detailed;
    const auto index = [&](const char* name) { return mixture.find(name).value(); };
    const auto term = [&](int species, double moles) {
        return Term{species, moles * mixture.species()[species].molar_mass};
    };
    const auto read = [&](int reactant, int species, double per_mole = 1) {
        reactant_species_[reactant] = species;
        amount_per_mass_[reactant] = per_mole / mixture.species()[species].molar_mass;
    };
    model_ = {.soot = soot_constants(settings.soot),
              .radicals_given = detailed && mixture.find("O") && mixture.find("OH"),
              .o_formation = fit_equilibrium_constant({{"O2", -0.5}, {"O", 1}}),
              .oh_formation = fit_equilibrium_constant({{"H2O", -0.5}, {"O2", -0.25}, {"OH", 1}}),
              .n_formation = fit_equilibrium_constant({{"N2", -1}, {"O", -1}, {"NO", 1}, {"N", 1}}),
              .no_formation = fit_equilibrium_constant({{"N2", -1}, {"O2", -1}, {"NO", 2}})};

    const int o2 = index("O2"), no = index("NO"), co = index("CO"), soot = index("soot");
    read(EmissionsBatch::n2, index("N2"));
    read(EmissionsBatch::o2, o2);
    read(EmissionsBatch::h2o, index("H2O"));
    read(EmissionsBatch::no, no);
    if (model_.radicals_given) {
        read(EmissionsBatch::o, index("O"));
        read(EmissionsBatch::oh, index("OH"));
    }
    if (!detailed || !mechanism_forms(*settings.mechanism, no)) {
        steps_[EmissionsBatch::thermal_no] = {term(index("N2"), -1), term(o2, -1), term(no, 2)};
    }

    const int precursor = mixture.find("C2H2").value_or(fuel_species);
    if (precursor < 0 || !can_form_soot(mixture.species()[precursor]) ||
        (detailed && mechanism_forms(*settings.mechanism, soot)))
        return;
    const auto atoms = [&](int species, const char* element) {
        return atom_count(mixture.species()[species].atoms, element);
    };
    const double particle_carbon = atoms(soot, "C");
    read(EmissionsBatch::precursor, precursor);
    read(EmissionsBatch::soot_carbon, soot, particle_carbon);
    steps_[EmissionsBatch::soot_formation] = {
        term(precursor, -1), term(soot, (atoms(precursor, "C") - atoms(precursor, "O")) / particle_carbon),
        term(index("H2"), atoms(precursor, "H") / 2), term(co, atoms(precursor, "O"))};
    steps_[EmissionsBatch::soot_oxidation] = {term(soot, -1 / particle_carbon), term(o2, -0.5), term(co, 1)};
}

void Emissions::advance(GasState& gas, double dt) {
    const bool sooting = !steps_[EmissionsBatch::soot_formation].empty();
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        const double temperature = gas.temperature[cell];
        if (temperature <= (sooting ? least_soot_temperature : least_no_temperature)) continue;
        const auto y = gas.mass_fractions[cell];
        const double carbon =
            y[reactant_species_[EmissionsBatch::precursor]] + y[reactant_species_[EmissionsBatch::soot_carbon]];
        if (temperature <= least_no_temperature && carbon < least_sooting_fraction) continue;

        const int lane = batch_.size++;
        cells_[lane] = cell;
        batch_.temperature[lane] = temperature;
        batch_.density[lane] = gas.density[cell];
        batch_.pressure[lane] = gas.state_pressure(cell);
        for (int i = 0; i < EmissionsBatch::reactants; ++i) {
            batch_.amounts[i][lane] = std::max(y[reactant_species_[i]], 0.0) * amount_per_mass_[i];
        }
        if (batch_.size == batch_cells) run_batch(gas, dt);
    }
    run_batch(gas, dt);
}

void Emissions::run_batch(GasState& gas, double dt) {
    find_emission_extents(model_, batch_, dt);
    for (int lane = 0; lane < batch_.size; ++lane) {
        const auto y = gas.mass_fractions[cells_[lane]];
        for (int step = 0; step < EmissionsBatch::steps; ++step) {
            for (const Term& term : steps_[step]) y[term.species] += term.mass * batch_.extents[step][lane];
        }
        release_heat(gas, mixture_, cells_[lane], dt);
    }
    batch_.size = 0;
}

}  // namespace emberjet
