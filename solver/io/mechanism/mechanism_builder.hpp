#pragma once

#include <map>
#include <string>

#include "io/mechanism/equation.hpp"

namespace emberjet::mechanism_files {

/// Collects what a reader finds, in SI, and refuses what is wrong in any format.
class MechanismBuilder {
public:
    /// For an element that is not in the periodic table, or an isotope [kg/mol].
    void define_element(std::string_view symbol, double atomic_weight, const Place& place);
    /// Element symbols may be in either case. Fills in the molar mass.
    void add_species(Species species, const Place& place);
    void add_reaction(Reaction reaction, bool declared_duplicate, const Place& place);
    Mechanism finish(const Place& place);

    const SpeciesNames& names() const { return names_; }

private:
    struct Earlier {
        int reaction = 0;
        bool declared_duplicate = false;
        Place place;
    };
    void check_duplicates(const Reaction& reaction, bool declared_duplicate, const Place& place) const;

    Mechanism mechanism_;
    SpeciesNames names_;
    std::map<std::string, double> atomic_weights_;
    std::multimap<std::pair<SpeciesAmounts, SpeciesAmounts>, Earlier> by_sides_;
};

}  // namespace emberjet::mechanism_files
