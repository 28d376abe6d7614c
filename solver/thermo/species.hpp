#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace emberjet {

/// Ideal-gas thermodynamics over one range of temperature, in NASA's nine-coefficient form (McBride et al. 2002):
///   cp/R = a0/T^2 + a1/T + a2 + a3 T + a4 T^2 + a5 T^3 + a6 T^4, with a7 and a8 the constants of h/R and s/R.
/// A seven-coefficient polynomial has a0 = a1 = 0.
struct NasaRange {
    double lower = 0, upper = 0;  ///< [K]
    std::array<double, 9> a{};
};

/// h/R [K] from one polynomial, whatever its limits.
double enthalpy_over_r(const NasaRange& range, double temperature);

/// Atoms in a molecule, by element symbol, spelled "C", "H", "Ar".
using Formula = std::map<std::string, double>;

struct Species {
    std::string name;
    Formula atoms;
    double molar_mass = 0;          ///< [kg/mol]: the sum of its atoms' weights, so that reactions keep mass
    std::vector<NasaRange> ranges;  ///< ascending and adjoining
};

/// [kg/mol], as in Cantera 3. The symbol is spelled "Ar"; "D" and "E" stand for deuterium and the electron.
std::optional<double> atomic_weight(std::string_view element);
/// [kg/mol]. Throws InputError for an element with no known weight.
double molar_mass(const Formula& atoms);
/// 0 for an element that the formula lacks.
double atom_count(const Formula& atoms, const std::string& element);
/// Oxygen atoms that would burn it to CO2, water and SO2; negative if it has some to spare.
double oxygen_demand(const Formula& atoms);
bool has_only_carbon_hydrogen_and_oxygen(const Formula& atoms);
/// In Hill's order, such as "C12H26".
std::string formula_name(const Formula& atoms);

/// An exact match, or else the only match that ignores case and the number which RMG appends, as in "O2(2)".
std::optional<int> find_species(std::span<const Species> species, std::string_view name);

/// The same, but throws InputError, with the nearest name, if there is none. `list` names the list in that message.
int require_species(std::span<const Species> species, std::string_view name, std::string_view list,
                    const std::string& key = {});

/// The polynomial that holds at a temperature. Beyond the fits, it continues them with constant heat capacity.
NasaRange range_at(const Species& species, double temperature);

// At the standard pressure, and beyond the fits with constant heat capacity.
double molar_heat_capacity(const Species& species, double temperature);  ///< at constant pressure [J/(mol K)]
double molar_enthalpy(const Species& species, double temperature);       ///< with the heat of formation [J/mol]
double molar_entropy(const Species& species, double temperature);        ///< [J/(mol K)]
double molar_gibbs_energy(const Species& species, double temperature);   ///< [J/mol]

}  // namespace emberjet
