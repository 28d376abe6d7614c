#pragma once

#include <functional>
#include <utility>

#include "flow/flow_row.hpp"
#include "flow/flow_solver.hpp"
#include "support/meshes.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {

/// Argon, whose heat capacity is constant, so that gamma is exactly 5/3; and helium and CO2 to mix into it.
inline const GasMixture& test_gases() {
    static const GasMixture gases(
        {builtin_species("Ar").value(), builtin_species("He").value(), builtin_species("CO2").value()});
    return gases;
}

/// Laminar argon at rest between slip walls.
inline FlowSettings still_argon(double temperature = 300, double pressure = 1e5) {
    return {.initial = {.temperature = temperature, .pressure = pressure, .composition = {{{"Ar", 1}}}},
            .turbulence = {.model = TurbulenceModel::laminar},
            .default_boundary = {.type = BoundaryType::slip}};
}

/// A flow solver with its mesh and state.
struct FlowRig {
    FlowRig(SubMesh part, const FlowSettings& settings)
        : mesh(std::move(part)),
          gas(initial_gas_state(mesh, test_gases(), settings)),
          solver(mesh, test_gases(), settings) {}

    /// Gives a cell this state, with the mass fractions that it has.
    void set(Index cell, double temperature, double pressure) {
        gas.internal_energy[cell] = test_gases().internal_energy(gas.mass_fractions[cell], temperature);
        gas.update_properties(test_gases(), cell);
        gas.pressure[cell] = pressure;
        gas.mass[cell] = pressure / (gas.specific_gas_constant[cell] * temperature) * mesh.volume[cell];
        gas.density[cell] = gas.mass[cell] / mesh.volume[cell];
    }
    void run(int steps, double dt) {
        for (int step = 0; step < steps; ++step) solver.advance(gas, {}, dt);
    }

    double sum(const std::function<double(Index)>& term) const {
        ExactSum total;
        for (Index cell = 0; cell < mesh.own_cells; ++cell) total += term(cell);
        return mesh.communicator.sum(total);
    }
    double max(const std::function<double(Index)>& value) const {
        double greatest = -1e300;
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            if (!(value(cell) <= greatest) && !std::isnan(greatest)) greatest = value(cell);
        }
        return mesh.communicator.max(greatest);
    }
    /// Over the volume.
    double mean(const std::function<double(Index)>& value) const {
        return sum([&](Index cell) { return value(cell) * mesh.volume[cell]; }) /
               sum([&](Index cell) { return mesh.volume[cell]; });
    }
    double mass() const {
        return sum([&](Index cell) { return gas.mass[cell]; });
    }
    double energy() const {
        return sum([&](Index cell) {
            return gas.mass[cell] * (gas.internal_energy[cell] + kinetic_energy(gas.velocity[cell]));
        });
    }

    SubMesh mesh;
    GasState gas;
    FlowSolver solver;
};

}  // namespace emberjet
