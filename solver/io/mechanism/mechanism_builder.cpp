#include "io/mechanism/mechanism_builder.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/index.hpp"
#include "io/mechanism/physical_checks.hpp"

namespace emberjet::mechanism_files {
namespace {

constexpr int most_species = 5000;

std::string element_symbol(std::string_view text) {
    return upper_case(text.substr(0, 1)) + lower_case(text).erase(0, 1);
}

/// An order of zero says that a species plays no part, unless the reaction uses it up.
void drop_idle_orders(SpeciesAmounts& orders, const SpeciesAmounts& consumed) {
    std::erase_if(orders, [&](const SpeciesAmount& order) {
        return order.amount == 0 && !std::ranges::contains(consumed, order.species, &SpeciesAmount::species);
    });
}

bool share_a_collider(const ThirdBody& a, const ThirdBody& b) {
    const auto efficiency = [](const ThirdBody& body, int species) {
        const auto found = std::ranges::find(body.efficiencies, species, &SpeciesAmount::species);
        return found == body.efficiencies.end() ? body.default_efficiency : found->amount;
    };
    const auto in_both = [&](const SpeciesAmount& item) {
        return efficiency(a, item.species) * efficiency(b, item.species) > 0;
    };
    return a.default_efficiency * b.default_efficiency > 0 || std::ranges::any_of(a.efficiencies, in_both) ||
           std::ranges::any_of(b.efficiencies, in_both);
}

}  // namespace

void MechanismBuilder::define_element(std::string_view symbol, double atomic_weight, const Place& place) {
    if (!(atomic_weight > 0 && atomic_weight < 1e6)) place.refuse("the atomic weight of {} is out of range", symbol);
    atomic_weights_[element_symbol(symbol)] = atomic_weight;
}

void MechanismBuilder::add_species(Species species, const Place& place) {
    if (count(mechanism_.species) == most_species) place.refuse("the limit is {} species", most_species);
    if (!names_.add(species.name)) place.refuse("the species {} is listed twice", species.name);
    Formula atoms;
    for (const auto& [written, number] : species.atoms) {
        if (number == 0) continue;
        const std::string element = element_symbol(written);
        const auto defined = atomic_weights_.find(element);
        const std::optional<double> weight =
            defined != atomic_weights_.end() ? defined->second : atomic_weight(element);
        if (!weight) place.refuse("{} has the unknown element '{}'; declare its atomic weight", species.name, written);
        if ((number < 0 && element != "E") || std::abs(number) > 1e9) {
            place.refuse("{} cannot have {} atoms of {}", species.name, number, element);
        }
        atoms[element] += number;
        species.molar_mass += number * *weight;
    }
    if (!(species.molar_mass > 0)) place.refuse("{} has no atoms; give its composition", species.name);
    species.atoms = std::move(atoms);
    if (species.ranges.empty()) place.refuse("{} has no polynomial", species.name);
    check_polynomials(species, place);
    check_reference_state(species, place);
    mechanism_.species.push_back(std::move(species));
}

void MechanismBuilder::check_duplicates(const Reaction& reaction, bool declared_duplicate, const Place& place) const {
    for (const bool opposite : {false, true}) {
        const auto [first, last] = opposite ? by_sides_.equal_range({reaction.products, reaction.reactants})
                                            : by_sides_.equal_range({reaction.reactants, reaction.products});
        for (auto match = first; match != last; ++match) {
            const Reaction& other = mechanism_.reactions[match->second.reaction];
            const auto kind = [](const Reaction& r) {
                return std::tuple(r.third_body.has_value(), r.falloff.has_value(), r.pressure_rates.empty());
            };
            if (declared_duplicate && match->second.declared_duplicate) continue;
            if (kind(reaction) != kind(other) || (opposite && !reaction.reversible && !other.reversible)) continue;
            if (reaction.third_body && other.third_body && !share_a_collider(*reaction.third_body, *other.third_body))
                continue;
            place.refuse(
                "this reaction is an undeclared duplicate of the one at {}; remove one, or mark both as duplicates",
                match->second.place.name());
        }
    }
}

void MechanismBuilder::add_reaction(Reaction reaction, bool declared_duplicate, const Place& place) {
    check_rates(reaction, place);
    check_duplicates(reaction, declared_duplicate, place);
    by_sides_.insert(
        {{reaction.reactants, reaction.products}, {count(mechanism_.reactions), declared_duplicate, place}});
    drop_idle_orders(reaction.forward_orders, reaction.reactants);
    drop_idle_orders(reaction.reverse_orders, reaction.products);
    balance_elements(reaction, mechanism_.species, place);
    mechanism_.reactions.push_back(std::move(reaction));
}

Mechanism MechanismBuilder::finish(const Place& place) {
    if (mechanism_.reactions.empty()) place.refuse("this mechanism has no reactions");
    return std::move(mechanism_);
}

}  // namespace emberjet::mechanism_files
