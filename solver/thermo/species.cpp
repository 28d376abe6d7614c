#include "thermo/species.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <utility>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "core/index.hpp"

namespace emberjet {
namespace {

double heat_capacity_over_r(const NasaRange& range, double t) {
    const auto& a = range.a;
    return (a[0] / t + a[1]) / t + a[2] + t * (a[3] + t * (a[4] + t * (a[5] + t * a[6])));
}

double entropy_over_r(const NasaRange& range, double t) {
    const auto& a = range.a;
    return -(a[0] / (2 * t) + a[1]) / t + a[2] * std::log(t) + a[8] +
           t * (a[3] + t * (a[4] / 2 + t * (a[5] / 3 + t * a[6] / 4)));
}

/// Constant heat capacity, meeting a fit at one of its ends.
NasaRange continuation(const NasaRange& fit, double end, double lower, double upper) {
    const double cp = heat_capacity_over_r(fit, end);
    const double enthalpy_constant = enthalpy_over_r(fit, end) - cp * end;
    const double entropy_constant = entropy_over_r(fit, end) - cp * std::log(end);
    return {lower, upper, {0, 0, cp, 0, 0, 0, 0, enthalpy_constant, entropy_constant}};
}

std::string_view without_rmg_number(std::string_view name) {
    if (!name.ends_with(')')) return name;
    const std::size_t bracket = name.find_last_not_of("0123456789", name.size() - 2);
    return bracket < name.size() - 2 && name[bracket] == '(' ? name.substr(0, bracket) : name;
}

}  // namespace

double enthalpy_over_r(const NasaRange& range, double t) {
    const auto& a = range.a;
    return -a[0] / t + a[1] * std::log(t) + a[7] +
           t * (a[2] + t * (a[3] / 2 + t * (a[4] / 3 + t * (a[5] / 4 + t * a[6] / 5))));
}

std::optional<double> atomic_weight(std::string_view element) {
    static constexpr std::pair<std::string_view, double> grams_per_mole[] = {
        {"H", 1.008},      {"D", 2.0141017781}, {"He", 4.002602}, {"Li", 6.94},
        {"Be", 9.0121831}, {"B", 10.81},        {"C", 12.011},    {"N", 14.007},
        {"O", 15.999},     {"F", 18.998403163}, {"Ne", 20.1797},  {"Na", 22.98976928},
        {"Mg", 24.305},    {"Al", 26.9815384},  {"Si", 28.085},   {"P", 30.973761998},
        {"S", 32.06},      {"Cl", 35.45},       {"Ar", 39.95},    {"K", 39.0983},
        {"Ca", 40.078},    {"Ti", 47.867},      {"Cr", 51.9961},  {"Mn", 54.938043},
        {"Fe", 55.845},    {"Ni", 58.6934},     {"Cu", 63.546},   {"Zn", 65.38},
        {"Br", 79.904},    {"Kr", 83.798},      {"I", 126.90447}, {"Xe", 131.293},
        {"Pt", 195.084},   {"Hg", 200.592},     {"Pb", 207.2},    {"E", 0.0005485799088728283}};
    for (const auto& [symbol, weight] : grams_per_mole) {
        if (symbol == element) return weight * 1e-3;
    }
    return std::nullopt;
}

double molar_mass(const Formula& atoms) {
    double mass = 0;
    for (const auto& [element, number] : atoms) {
        const std::optional<double> weight = atomic_weight(element);
        if (!weight) throw InputError(fmt::format("'{}' is not a known element; spell symbols as C, H, Ar", element));
        mass += number * *weight;
    }
    return mass;
}

double atom_count(const Formula& atoms, const std::string& element) {
    const auto found = atoms.find(element);
    return found == atoms.end() ? 0 : found->second;
}

double oxygen_demand(const Formula& atoms) {
    return 2 * (atom_count(atoms, "C") + atom_count(atoms, "S")) + atom_count(atoms, "H") / 2 - atom_count(atoms, "O");
}

bool has_only_carbon_hydrogen_and_oxygen(const Formula& atoms) {
    return std::ranges::all_of(atoms, [](const auto& entry) {
        return entry.second == 0 || entry.first == "C" || entry.first == "H" || entry.first == "O";
    });
}

std::string formula_name(const Formula& atoms) {
    std::string carbon, hydrogen, others;
    for (const auto& [element, number] : atoms) {
        if (number == 0) continue;
        std::string& part = element == "C" ? carbon : element == "H" && !carbon.empty() ? hydrogen : others;
        part += number == 1 ? element : fmt::format("{}{}", element, number);
    }
    return carbon + hydrogen + others;
}

std::optional<int> find_species(std::span<const Species> species, std::string_view name) {
    const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    std::optional<int> loose_match;
    int loose_matches = 0;
    for (int i = 0; i < count(species); ++i) {
        if (species[i].name == name) return i;
        if (std::ranges::equal(species[i].name, name, same_letter) ||
            std::ranges::equal(without_rmg_number(species[i].name), name, same_letter)) {
            loose_match = i;
            ++loose_matches;
        }
    }
    return loose_matches == 1 ? loose_match : std::nullopt;
}

int require_species(std::span<const Species> species, std::string_view name, std::string_view list,
                    const std::string& key) {
    if (const std::optional<int> found = find_species(species, name)) return *found;
    std::vector<std::string> names(species.size());
    std::ranges::transform(species, names.begin(), &Species::name);
    throw InputError(fmt::format("{} has no species '{}'; the nearest is '{}'", list, name, nearest_name(name, names)),
                     key);
}

NasaRange range_at(const Species& species, double temperature) {
    const NasaRange& first = species.ranges.front();
    if (temperature < first.lower) return continuation(first, first.lower, 0, first.lower);
    for (const NasaRange& range : species.ranges) {
        if (temperature <= range.upper) return range;
    }
    const NasaRange& last = species.ranges.back();
    return continuation(last, last.upper, last.upper, std::numeric_limits<double>::infinity());
}

double molar_heat_capacity(const Species& species, double temperature) {
    return gas_constant * heat_capacity_over_r(range_at(species, temperature), temperature);
}

double molar_enthalpy(const Species& species, double temperature) {
    return gas_constant * enthalpy_over_r(range_at(species, temperature), temperature);
}

double molar_entropy(const Species& species, double temperature) {
    return gas_constant * entropy_over_r(range_at(species, temperature), temperature);
}

double molar_gibbs_energy(const Species& species, double temperature) {
    return molar_enthalpy(species, temperature) - temperature * molar_entropy(species, temperature);
}

}  // namespace emberjet
