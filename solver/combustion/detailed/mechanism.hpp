#pragma once

#include <optional>
#include <string>
#include <vector>

#include "thermo/species.hpp"

namespace emberjet {

/// k = factor T^temperature_exponent exp(-activation_temperature / T), in mol, m3, s and K.
struct Arrhenius {
    double factor = 0;
    double temperature_exponent = 0;
    double activation_temperature = 0;
};

/// A number that belongs to a species: its stoichiometric coefficient, its order or its efficiency as a third body.
struct SpeciesAmount {
    int species = 0;
    double amount = 0;

    auto operator<=>(const SpeciesAmount&) const = default;
};
using SpeciesAmounts = std::vector<SpeciesAmount>;

/// [M], the sum over species of efficiency times concentration.
struct ThirdBody {
    double default_efficiency = 1;
    SpeciesAmounts efficiencies;
};

/// k = k_high F Pr / (1 + Pr), with Pr = k_low [M] / k_high; or, if chemically activated, k = k_low F / (1 + Pr).
struct Falloff {
    enum class Shape { lindemann, troe, sri };

    Arrhenius low_pressure_rate;
    bool chemically_activated = false;
    Shape shape = Shape::lindemann;
    std::vector<double> parameters;  ///< Troe: a, T***, T* and optionally T**. SRI: a, b, c, d, e.
};

/// One line of a PLOG table. Rates at one pressure add up; between pressures, ln k is linear in ln p.
struct PressureRate {
    double pressure = 0;  ///< [Pa]
    Arrhenius rate;
};

struct Reaction {
    SpeciesAmounts reactants, products;             ///< sorted by species, each listed once
    SpeciesAmounts forward_orders, reverse_orders;  ///< complete; the coefficients, unless the file gave others
    bool reversible = false;
    Arrhenius rate;                         ///< with fall-off, the high-pressure limit
    std::optional<Arrhenius> reverse_rate;  ///< without it, the reverse rate follows from the equilibrium constant
    std::optional<ThirdBody> third_body;
    std::optional<Falloff> falloff;
    std::vector<PressureRate> pressure_rates;  ///< ascending in pressure; replaces `rate` if not empty
};

/// Gas-phase kinetics. Every reaction balances its elements to round-off.
struct Mechanism {
    std::vector<Species> species;
    std::vector<Reaction> reactions;
    std::vector<std::string> included_files;  ///< other files that its own names, for a restart to check
};

}  // namespace emberjet
