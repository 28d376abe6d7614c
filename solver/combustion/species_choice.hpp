#pragma once

#include <span>
#include <string>
#include <vector>

#include "combustion/combustion_settings.hpp"
#include "thermo/liquid.hpp"
#include "thermo/species.hpp"

namespace emberjet {

/// A species that one of the case's compositions names.
struct NamedSpecies {
    std::string name;
    std::string key = "gas.mole_fractions";  ///< in the case file, for errors
};

struct SpeciesChoice {
    std::vector<Species> species;
    std::vector<int> vapours;  ///< the species of each liquid
    int fuel = -1;             ///< the first liquid's vapour, or else a hydrocarbon that the gas holds; -1 if neither
};

/// The species that a run carries, given each injector's liquid. GasMixture::find() then knows every
/// name. Throws InputError for an unknown name, a fuel that the model cannot burn, or a bad model constant.
SpeciesChoice choose_species(const CombustionSettings& settings, std::span<const Liquid> fuels,
                             std::span<const NamedSpecies> names);

}  // namespace emberjet
