#include "combustion/detailed/kinetics_tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/index.hpp"

namespace emberjet {
namespace {

KineticsTables::LogRate log_rate(const Arrhenius& rate) {
    if (rate.factor == 0) return {0, -1000, 0, 0};
    return {std::copysign(1.0, rate.factor), std::log(std::abs(rate.factor)), rate.temperature_exponent,
            rate.activation_temperature};
}

SpeciesAmounts net_change(const Reaction& reaction) {
    std::map<int, double> net;
    for (const auto& [species, amount] : reaction.reactants) net[species] -= amount;
    for (const auto& [species, amount] : reaction.products) net[species] += amount;
    SpeciesAmounts change;
    for (const auto& [species, amount] : net) {
        if (amount != 0) change.push_back({species, amount});
    }
    return change;
}

std::vector<std::vector<double>> reacting_elements(const std::vector<Reaction>& reactions,
                                                   std::span<const Species> gases) {
    std::map<std::string, std::vector<double>> by_symbol;
    for (const Reaction& reaction : reactions) {
        for (const SpeciesAmount& changed : net_change(reaction)) {
            const Species& gas = gases[changed.species];
            for (const auto& [symbol, atoms] : gas.atoms) {
                by_symbol.try_emplace(symbol, gases.size()).first->second[changed.species] = atoms / gas.molar_mass;
            }
        }
    }
    std::vector<std::vector<double>> elements;
    elements.reserve(by_symbol.size());
    for (auto& element : by_symbol) elements.push_back(std::move(element.second));
    return elements;
}

SparsePattern species_coupling(const std::vector<Reaction>& reactions, int species) {
    SparsePattern pattern(species);
    for (const Reaction& reaction : reactions) {
        for (const SpeciesAmount& changed : net_change(reaction)) {
            const auto depend_on = [&](const SpeciesAmounts& amounts) {
                for (const SpeciesAmount& cause : amounts) pattern[changed.species].insert(cause.species);
            };
            depend_on(reaction.forward_orders);
            if (reaction.reversible) depend_on(reaction.reverse_orders);
            if (reaction.third_body) depend_on(reaction.third_body.value().efficiencies);
        }
    }
    return pattern;
}

void renumber_species(std::vector<Reaction>& reactions, const std::vector<int>& order) {
    std::vector<int> position(order.size());
    for (int i = 0; i < count(order); ++i) position[order[i]] = i;
    const auto renumber = [&](SpeciesAmounts& amounts) {
        for (SpeciesAmount& item : amounts) item.species = position[item.species];
    };
    for (Reaction& reaction : reactions) {
        for (SpeciesAmounts* amounts :
             {&reaction.reactants, &reaction.products, &reaction.forward_orders, &reaction.reverse_orders}) {
            renumber(*amounts);
        }
        if (reaction.third_body) renumber(reaction.third_body.value().efficiencies);
    }
}

/// A reaction's rates as products of factors.
struct FactoredReaction {
    const Reaction* reaction = nullptr;
    std::vector<int> forward, reverse;
    bool factors_give_equilibrium = false;

    auto form() const { return std::tuple(count(forward), count(reverse), factors_give_equilibrium); }
};

FactoredReaction factor_reaction(const Reaction& reaction, KineticsTables& tables) {
    bool whole_orders = true;
    const auto factors_of = [&](const SpeciesAmounts& orders) {
        std::vector<int> factors;
        double overall = 0;
        for (const SpeciesAmount& order : orders) {
            overall += std::abs(order.amount);
            tables.highest_order = std::max(tables.highest_order, overall);
            if (order.amount == 1 || order.amount == 2 || order.amount == 3) {
                factors.insert(factors.end(), static_cast<std::size_t>(order.amount), order.species);
                continue;
            }
            whole_orders = false;
            const int power = std::ranges::find(tables.powers, order) - tables.powers.begin();
            if (power == count(tables.powers)) tables.powers.push_back(order);
            factors.push_back(tables.unknowns() + power);
        }
        return factors;
    };
    FactoredReaction factored{&reaction, factors_of(reaction.forward_orders)};
    if (reaction.reversible) factored.reverse = factors_of(reaction.reverse_orders);
    factored.factors_give_equilibrium = reaction.reversible && !reaction.reverse_rate && whole_orders &&
                                        reaction.forward_orders == reaction.reactants &&
                                        reaction.reverse_orders == reaction.products;
    return factored;
}

std::vector<KineticsTables::PressureLevel> pressure_levels(const std::vector<PressureRate>& rates) {
    std::vector<KineticsTables::PressureLevel> levels;
    for (const auto& [pressure, rate] : rates) {
        const double log_pressure = std::log(pressure);
        if (levels.empty() || levels.back().log_pressure != log_pressure) levels.push_back({log_pressure});
        levels.back().rates.push_back(log_rate(rate));
    }
    return levels;
}

/// Appends a reaction to the tables, and returns the terms of its [M] if it has one.
std::optional<std::vector<MapTerm>> append_reaction(const FactoredReaction& factored, KineticsTables& tables) {
    const Reaction& reaction = *factored.reaction;
    const int index = tables.reactions++;
    const auto [forward, reverse, equilibrium] = factored.form();
    if (tables.groups.empty() ||
        factored.form() !=
            std::tuple(tables.groups.back().forward, tables.groups.back().reverse, tables.groups.back().equilibrium)) {
        tables.groups.push_back({forward, reverse, equilibrium, index, 0, count(tables.factors)});
    }
    ++tables.groups.back().reactions;
    for (const std::vector<int>* side : {&factored.forward, &factored.reverse}) {
        for (const int factor : *side) {
            if (factor >= tables.unknowns()) tables.power_factors.push_back(count(tables.factors));
            tables.factors.push_back(factor);
        }
    }

    const bool collides = reaction.third_body || !reaction.pressure_rates.empty();
    const auto add_constant = [&](int constant, const Arrhenius& rate) {
        const bool fixed = !collides && rate.temperature_exponent == 0 && rate.activation_temperature == 0;
        (fixed ? tables.fixed_constants : tables.varying_constants).push_back({constant, log_rate(rate)});
    };
    if (!collides) add_constant(2 * index, reaction.rate);
    if (reaction.reverse_rate) {
        add_constant(2 * index + 1, *reaction.reverse_rate);
    } else if (reaction.reversible && !equilibrium) {
        tables.equilibria.push_back({index, net_change(reaction)});
    }
    if (!collides) return std::nullopt;

    tables.collisions.push_back({index, reaction.reverse_rate.has_value(), log_rate(reaction.rate),
                                 log_rate(reaction.falloff.value_or(Falloff{}).low_pressure_rate), reaction.falloff,
                                 pressure_levels(reaction.pressure_rates)});
    const ThirdBody body = reaction.third_body.value_or(ThirdBody{});
    std::vector<MapTerm> terms{{tables.total(), body.default_efficiency}};
    for (const auto& [species, efficiency] : body.efficiencies) {
        if (efficiency != body.default_efficiency) terms.push_back({species, efficiency - body.default_efficiency});
    }
    return terms;
}

}  // namespace

KineticsTables::KineticsTables(const Mechanism& mechanism, std::span<const Species> gases)
    : species(count(gases)),
      gas_index(pivot_order(species_coupling(mechanism.reactions, species))),
      elements(reacting_elements(mechanism.reactions, gases)) {
    for (const int index : gas_index) {
        molar_mass.push_back(gases[index].molar_mass);
        ranges.insert(ranges.end(), gases[index].ranges.begin(), gases[index].ranges.end());
        first_range.push_back(count(ranges));
    }

    std::vector<Reaction> renumbered = mechanism.reactions;
    renumber_species(renumbered, gas_index);
    std::vector<FactoredReaction> sorted;
    sorted.reserve(renumbered.size());
    for (const Reaction& reaction : renumbered) sorted.push_back(factor_reaction(reaction, *this));
    std::ranges::stable_sort(sorted, {}, &FactoredReaction::form);
    for (const FactoredReaction& factored : sorted) {
        if (auto terms = append_reaction(factored, *this)) third_bodies.push_back(std::move(*terms));
    }

    production.resize(species);
    std::vector<std::map<int, std::vector<MapTerm>>> jacobian_rows(species);
    for (int reaction = 0, factor = 0, collision = 0; reaction < reactions; ++reaction) {
        const SpeciesAmounts change = net_change(*sorted[reaction].reaction);
        const auto add_partial = [&](int column, int partial, double weight) {
            for (const auto& [row, amount] : change) jacobian_rows[row][column].push_back({partial, -amount * weight});
        };
        for (const auto& [row, amount] : change) production[row].push_back({reaction, amount});
        for (const int end = factor + count(sorted[reaction].forward) + count(sorted[reaction].reverse); factor < end;
             ++factor) {
            const int power = factors[factor] - unknowns();
            add_partial(power >= 0 ? powers[power].species : factors[factor], factor, 1);
        }
        add_partial(heating(), heating_partial(reaction), 1);
        if (collision < count(collisions) && collisions[collision].reaction == reaction) {
            for (const auto& [column, weight] : third_bodies[collision]) {
                add_partial(column, collision_partial(collision), weight);
            }
            ++collision;
        }
    }

    SparsePattern pattern(unknowns());
    for (int row = 0; row < species; ++row) {
        for (const auto& entry : jacobian_rows[row]) pattern[row].insert(entry.first);
    }
    for (int column = 0; column < unknowns(); ++column) {
        pattern[total()].insert(column);
        pattern[heating()].insert(column);
    }
    matrix = FactorPattern(std::move(pattern));
    negative_jacobian.resize(matrix.row_start[species]);
    for (int row = 0; row < species; ++row) {
        for (auto& [column, terms] : jacobian_rows[row])
            negative_jacobian[matrix.entry(row, column)] = std::move(terms);
    }
}

}  // namespace emberjet
