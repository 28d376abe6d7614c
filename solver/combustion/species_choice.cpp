#include "combustion/species_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "combustion/detailed/mechanism.hpp"
#include "combustion/emissions.hpp"
#include "combustion/shell_ctc.hpp"
#include "core/error.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

int find_or_add_species(std::vector<Species>& list, const Species& species) {
    if (const std::optional<int> found = find_species(list, species.name)) return *found;
    list.push_back(species);
    return count(list) - 1;
}

bool is_hydrocarbon(const Species& species) {
    return atom_count(species.atoms, "C") > 0 && atom_count(species.atoms, "H") > 0;
}

/// Only gases that take no part in combustion may join a mechanism's species: any other would silently not burn.
bool is_bystander(const Species& species) {
    return species.name == "N2" || species.name == "Ar" || species.name == "He" || species.name == "CO2" ||
           species.name == "H2O";
}

int add_named_species(std::vector<Species>& list, const NamedSpecies& named, bool detailed) {
    if (const std::optional<int> found = find_species(list, named.name)) return *found;
    const std::optional<Species> builtin = builtin_species(named.name);
    if (builtin && (!detailed || is_bystander(*builtin))) return find_or_add_species(list, *builtin);

    if (detailed) return require_species(list, named.name, "the mechanism", named.key);
    std::vector<std::string> known = builtin_species_names();
    std::ranges::transform(list, std::back_inserter(known), &Species::name);
    throw InputError(
        fmt::format("'{}' is not a built-in species; did you mean '{}'?", named.name, nearest_name(named.name, known)),
        named.key);
}

int named_fuel_in_mechanism(const CombustionSettings& settings) {
    return require_species(settings.mechanism->species, settings.fuel_species, "the mechanism",
                           "combustion.fuel_species");
}

/// The named fuel serves the first injector's liquid even if their formulas differ, as a surrogate does.
int vapour_in_mechanism(const CombustionSettings& settings, const Liquid& liquid, bool is_first,
                        const std::string& key) {
    const std::vector<Species>& species = settings.mechanism->species;
    if (is_first && !settings.fuel_species.empty()) return named_fuel_in_mechanism(settings);
    const std::string formula = formula_name(liquid_formula(liquid));
    std::vector<std::string> isomers;
    for (const Species& candidate : species) {
        if (formula_name(candidate.atoms) == formula) isomers.push_back(candidate.name);
    }
    if (isomers.size() == 1) return find_species(species, isomers.front()).value();
    if (std::ranges::count(isomers, liquid.vapour) == 1 && (liquid.vapour != formula || !is_first))
        return find_species(species, liquid.vapour).value();
    const std::string found =
        isomers.empty() ? "no species" : fmt::format("several species ({})", fmt::join(isomers, ", "));
    throw InputError(
        fmt::format("the mechanism has {} with the formula of {}, {}; name the species that its vapour becomes "
                    "in {}",
                    found, liquid.name, formula,
                    is_first ? "combustion.fuel_species" : "the `vapour` key of a liquid of your own"),
        key);
}

Species own_vapour(const Liquid& liquid, const std::string& key) {
    const Formula atoms = liquid_formula(liquid);
    const std::string formula = formula_name(atoms), name = liquid.vapour.empty() ? formula : liquid.vapour;
    if (liquid.vapour_formation_enthalpy)
        return custom_vapour(name, atoms, *liquid.vapour_formation_enthalpy, liquid.vapour_heat_capacity);
    std::optional<Species> vapour = builtin_species(formula);
    if (!vapour) {
        throw InputError(
            fmt::format("the vapour of {}, {}, is not built in; give its vapour_formation_enthalpy, and its "
                        "vapour_heat_capacity if that is known",
                        liquid.name, formula),
            key);
    }
    vapour->name = name;
    return *vapour;
}

void add_vapours(SpeciesChoice& choice, const CombustionSettings& settings, std::span<const Liquid> fuels) {
    for (int i = 0; i < count(fuels); ++i) {
        const std::string key = fmt::format("injector.{}.fuel", i);
        if (settings.model == CombustionModel::detailed) {
            choice.vapours.push_back(vapour_in_mechanism(settings, fuels[i], fuels[i].name == fuels[0].name, key));
            continue;
        }
        const Species vapour = own_vapour(fuels[i], key);
        choice.vapours.push_back(find_or_add_species(choice.species, vapour));
        const Species& listed = choice.species[choice.vapours.back()];
        if (listed.atoms != vapour.atoms || listed.ranges.front().a != vapour.ranges.front().a) {
            throw InputError(fmt::format("two different vapours are both called '{}'; rename one", listed.name), key);
        }
    }
}

void add_shell_ctc_species(SpeciesChoice& choice) {
    if (choice.fuel < 0) {
        throw InputError(
            "Shell-CTC has no fuel to burn; add an injector or a hydrocarbon in the gas, or set model = \"none\"",
            "combustion.model");
    }
    const Species fuel = choice.species[choice.fuel];
    for (const Species& other : choice.species) {
        if (!is_hydrocarbon(other) || other.name == fuel.name) continue;
        throw InputError(
            fmt::format(
                "Shell-CTC burns one fuel, and the case has both {} and {}; keep one, or use model = \"detailed\"",
                fuel.name, other.name),
            "combustion.model");
    }
    for (const Species& species : ShellCtc::needed_species(fuel)) find_or_add_species(choice.species, species);
}

}  // namespace

SpeciesChoice choose_species(const CombustionSettings& settings, std::span<const Liquid> fuels,
                             std::span<const NamedSpecies> names) {
    const bool detailed = settings.model == CombustionModel::detailed;
    // Made here only for their errors, so that checking a case finds them.
    shell_constants({{"C", 1}}, settings.shell);
    ctc_constants({{"C", 12}}, TurbulenceModel::k_epsilon, settings.ctc);
    soot_constants(settings.soot);

    SpeciesChoice choice;
    if (detailed) choice.species = settings.mechanism->species;
    add_vapours(choice, settings, fuels);
    if (!fuels.empty()) {
        choice.fuel = choice.vapours.front();
    } else if (detailed && !settings.fuel_species.empty()) {
        choice.fuel = named_fuel_in_mechanism(settings);
    }
    for (const NamedSpecies& named : names) {
        const int species = add_named_species(choice.species, named, detailed);
        if (choice.fuel < 0 && is_hydrocarbon(choice.species[species])) choice.fuel = species;
    }
    if (settings.model == CombustionModel::shell_ctc) add_shell_ctc_species(choice);
    if (settings.emissions) {
        for (const Species& species : Emissions::needed_species()) find_or_add_species(choice.species, species);
    }
    return choice;
}

}  // namespace emberjet
