#include "io/mechanism/physical_checks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/constants.hpp"
#include "core/index.hpp"

namespace emberjet::mechanism_files {
namespace {

void check_pressure_table(std::vector<PressureRate>& rates, const Place& place) {
    std::ranges::stable_sort(rates, {}, &PressureRate::pressure);
    for (const double t : {500.0, 1000.0, 2000.0}) {
        std::map<double, double> sums;
        for (const auto& [pressure, rate] : rates) {
            sums[pressure] +=
                rate.factor * std::pow(t, rate.temperature_exponent) * std::exp(-rate.activation_temperature / t);
        }
        for (const auto& [pressure, sum] : sums) {
            if (pressure > 0 && sum >= 0 && std::isfinite(sum)) continue;
            place.refuse("a pressure table needs positive pressures and rates; this one gives {:.3g} at {} Pa and {} K",
                         sum, pressure, t);
        }
    }
}

void check_falloff(const Falloff& falloff, const Arrhenius& high, const Place& place) {
    if (high.factor * falloff.low_pressure_rate.factor < 0) {
        place.refuse("the low- and high-pressure factors must have the same sign");
    }
    const std::vector<double>& p = falloff.parameters;
    if (falloff.shape == Falloff::Shape::sri && (p[2] < 0 || p[3] <= 0)) {
        place.refuse("the third and fourth SRI parameters must be positive");
    }
}

}  // namespace

/// Published files jump by up to 0.3 % in cp, and by up to 0.16 in h/RT and s/R.
void check_polynomials(const Species& species, const Place& place) {
    for (int i = 0; i < count(species.ranges); ++i) {
        const NasaRange& range = species.ranges[i];
        if (!(range.lower > 0 && range.upper > range.lower) ||
            (i > 0 && std::abs(range.lower - species.ranges[i - 1].upper) > 0.01)) {
            place.refuse("the temperature ranges of {} must be positive, ascending and adjoining", species.name);
        }
        const Species above{.ranges = {range}};
        const double t = range.lower, cp = molar_heat_capacity(above, t);
        if (!(cp > 0 && cp < 1e9 && std::abs(molar_gibbs_energy(above, t)) < 1e12)) {
            place.refuse(
                "{} has a heat capacity of {:.4g} J/(mol K) and an enthalpy of {:.4g} J/mol at {} K; check "
                "its coefficients",
                species.name, cp, molar_enthalpy(above, t), t);
        }
        if (i == 0) continue;
        const Species below{.ranges = {species.ranges[i - 1]}};
        const auto check = [&](const char* what, auto property, double limit, const char* unit) {
            const double jump = property(above, t) - property(below, t);
            if (std::abs(jump) <= limit) return;
            place.refuse(
                "the {} of {} jumps by {:.4g} {} at {} K, where its polynomials meet; check their "
                "coefficients and that temperature",
                what, species.name, jump, unit, t);
        };
        check("heat capacity", molar_heat_capacity, 0.05 * cp, "J/(mol K)");
        check("enthalpy", molar_enthalpy, 0.3 * gas_constant * t, "J/mol");
        check("entropy", molar_entropy, 0.3 * gas_constant, "J/(mol K)");
    }
}

/// Goes by name, since an excited state has the same formula.
void check_reference_state(const Species& species, const Place& place) {
    for (const char* element : {"H2", "N2", "O2", "F2", "CL2", "HE", "NE", "AR", "KR", "XE"}) {
        if (upper_case(species.name) != element) continue;
        const double enthalpy = molar_enthalpy(species, standard_temperature);
        if (std::abs(enthalpy) < 500) return;
        place.refuse(
            "{} is an element, so its heat of formation must be zero, but its polynomial gives {:.4g} kJ/mol "
            "at 298.15 K; correct its coefficients",
            species.name, enthalpy / 1000);
    }
}

/// Refuses a reaction that does not balance. If it balances only to the rounding of fractional coefficients, moves
/// those as little as will make it exact: an orthogonal projection, by Gram and Schmidt's method.
void balance_elements(Reaction& reaction, const std::vector<Species>& species, const Place& place) {
    std::vector<double*> coefficients;
    std::map<std::string, std::vector<double>> gains;  // of each element, per unit of each coefficient
    const int terms = count(reaction.reactants) + count(reaction.products);
    double atoms = 0;
    for (SpeciesAmounts* side : {&reaction.reactants, &reaction.products}) {
        for (auto& [index, amount] : *side) {
            for (const auto& [element, number] : species[index].atoms) {
                gains.try_emplace(element, terms).first->second[coefficients.size()] =
                    side == &reaction.products ? number : -number;
                atoms += std::abs(amount * number) / 2;
            }
            coefficients.push_back(&amount);
        }
    }
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    std::vector<double> amounts(terms), freedom(terms), shift(terms);
    for (int i = 0; i < terms; ++i) {
        amounts[i] = *coefficients[i];
        freedom[i] = amounts[i] * (amounts[i] == std::round(amounts[i]) ? 1e-2 : 1);
    }
    std::vector<std::vector<double>> directions;
    for (const auto& [element, gain] : gains) {
        const double excess = dot(gain, amounts);
        if (!(std::abs(excess) <= 1e-3 * std::min(atoms, 50.0))) {
            place.refuse("this reaction is unbalanced: its products have {:.6g} {} atoms of {} than its reactants",
                         std::abs(excess), excess > 0 ? "more" : "fewer", element);
        }
        std::vector<double> row(terms);
        for (int i = 0; i < terms; ++i) row[i] = gain[i] * freedom[i];
        const double size = dot(row, row), left = excess + dot(row, shift);
        std::vector<double> direction = row;
        for (int pass = 0; pass < 2; ++pass) {
            for (const std::vector<double>& earlier : directions) {
                const double overlap = dot(direction, earlier) / dot(earlier, earlier);
                for (int i = 0; i < terms; ++i) direction[i] -= overlap * earlier[i];
            }
        }
        if (dot(direction, direction) <= 1e-20 * size) continue;
        for (int i = 0; i < terms; ++i) shift[i] -= left * direction[i] / dot(direction, row);
        directions.push_back(direction);
    }
    for (int i = 0; i < terms; ++i) {
        *coefficients[i] += shift[i] * freedom[i];
        if (!(std::abs(*coefficients[i] - amounts[i]) <= 0.05 * amounts[i])) {
            place.refuse("this reaction is unbalanced by more than rounding; give its coefficients more digits");
        }
    }
}

void check_rates(Reaction& reaction, const Place& place) {
    const auto check_size = [&](const Arrhenius& rate) {
        if (std::isfinite(rate.factor) && std::isfinite(rate.activation_temperature)) return;
        place.refuse("a rate constant is too large; check its units and the reaction's orders");
    };
    check_size(reaction.rate);
    check_size(reaction.reverse_rate.value_or(Arrhenius{}));
    if (reaction.falloff) {
        check_size(reaction.falloff->low_pressure_rate);
        check_falloff(*reaction.falloff, reaction.rate, place);
    }
    check_pressure_table(reaction.pressure_rates, place);
    if (!reaction.pressure_rates.empty() && reaction.third_body) {
        place.refuse("a reaction with a pressure table cannot have a third body; remove M");
    }
    if (reaction.third_body) {
        const auto negative = [](const SpeciesAmount& efficiency) { return efficiency.amount < 0; };
        if (reaction.third_body->default_efficiency < 0 ||
            std::ranges::any_of(reaction.third_body->efficiencies, negative)) {
            place.refuse("a third body's efficiency cannot be negative");
        }
    }
    const double order_change = sum_of(reaction.reverse_orders) - sum_of(reaction.forward_orders);
    if (reaction.reversible && !reaction.reverse_rate &&
        std::abs(order_change - (sum_of(reaction.products) - sum_of(reaction.reactants))) > 1e-6) {
        place.refuse(
            "with these orders the reverse rate cannot follow from equilibrium; write the reaction with =>, "
            "or give its reverse rate");
    }
}

}  // namespace emberjet::mechanism_files
