#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "combustion/combustion.hpp"
#include "combustion/species_choice.hpp"

namespace emberjet {

/// Separate cells of gas, with no flow between them.
struct ClosedCells {
    ClosedCells(const CombustionSettings& settings, const std::string& fuel, Index cells)
        : ClosedCells(choose_species(settings, {}, std::vector<NamedSpecies>{{fuel}, {"N2"}}), cells) {}
    ClosedCells(SpeciesChoice chosen, Index cells)
        : choice(std::move(chosen)), mixture(choice.species), mesh(separate_cells(cells)), gas(mesh, mixture) {}

    static SubMesh separate_cells(Index cells) {
        SubMesh mesh;
        mesh.own_cells = cells;
        mesh.file_cell.resize(cells);
        return mesh;
    }

    /// N2 makes up the rest of the mass.
    void fill(Index cell, double temperature, double density, const std::map<std::string, double>& mass_fractions) {
        std::ranges::fill(gas.mass_fractions[cell], 0);
        fraction(cell, "N2") = 1;
        for (const auto& [name, value] : mass_fractions) {
            fraction(cell, name) = value;
            fraction(cell, "N2") -= value;
        }
        gas.density[cell] = density;
        gas.temperature[cell] = temperature;
        gas.internal_energy[cell] = mixture.internal_energy(gas.mass_fractions[cell], temperature);
        gas.update_properties(mixture, cell);
    }

    /// "fuel" stands for the fuel.
    double& fraction(Index cell, const std::string& name) {
        return gas.mass_fractions[cell][name == "fuel" ? choice.fuel : mixture.find(name).value()];
    }

    SpeciesChoice choice;
    GasMixture mixture;
    SubMesh mesh;
    GasState gas;
};

}  // namespace emberjet
