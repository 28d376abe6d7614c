#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "spray/drop.hpp"
#include "spray/spray.hpp"
#include "support/meshes.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {

/// Heptane from a 0.1 mm hole at about 400 m/s.
inline InjectorSettings heptane_injector(const Vec3& position, std::int64_t parcels = 200) {
    return {.liquid = built_in_liquid("n-heptane").value(),
            .temperature = 373,
            .position = position,
            .diameter = 1e-4,
            .cone_angle = 0.35,
            .pulses = {{.duration = 5e-5, .mass = 8e-8}},
            .parcels = parcels};
}

/// An injector that never opens, for parcels placed by hand, and no model but drag and heat.
inline SpraySettings idle_spray(const Vec3& position) {
    SpraySettings settings{.injectors = {heptane_injector(position)},
                           .breakup = BreakupModel::none,
                           .collision = CollisionModel::none,
                           .dispersion = false,
                           .evaporation = false,
                           .wall = WallModel::rebound};
    settings.injectors[0].pulses[0].start = 1e6;
    return settings;
}

/// A spray in nitrogen, with no flow solver: each cell is sealed, and takes its sources only if `two_way` is set.
struct SprayRig {
    static constexpr int heptane = 1, dodecane = 2;

    SubMesh mesh;
    SpraySettings settings;
    GasMixture mixture{{builtin_species("N2").value(), alkane_vapour(7), alkane_vapour(12)}};
    GasState gas{mesh, mixture};
    Spray spray;
    GasSources sources;
    bool two_way = true;
    std::int64_t step = 0;
    double time = 0;

    SprayRig(SubMesh own_mesh, SpraySettings own_settings, double temperature, double density,
             const FlowSettings& flow = {})
        : mesh(std::move(own_mesh)),
          settings(std::move(own_settings)),
          spray(mesh, mixture, settings, in_nitrogen(flow, temperature, density), vapours()) {
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            gas.mass_fractions[cell][0] = 1;
            gas.mass[cell] = density * mesh.volume[cell];
            gas.temperature[cell] = temperature;
            gas.internal_energy[cell] = mixture.internal_energy(gas.mass_fractions[cell], temperature);
            gas.k[cell] = flow.turbulence.k;
            gas.epsilon[cell] = flow.turbulence.epsilon;
            refresh(cell);
        }
    }

    static FlowSettings in_nitrogen(FlowSettings flow, double temperature, double density) {
        flow.initial.temperature = temperature;
        flow.initial.density = density;
        flow.initial.composition.fractions["N2"] = 1;
        return flow;
    }

    std::vector<int> vapours() const {
        std::vector<int> species;
        species.reserve(settings.injectors.size());
        for (const InjectorSettings& injector : settings.injectors) {
            species.push_back(mixture.find(injector.liquid.vapour).value_or(heptane));
        }
        return species;
    }

    void refresh(Index cell) {
        gas.update_properties(mixture, cell);
        gas.density[cell] = gas.mass[cell] / mesh.volume[cell];
        gas.pressure[cell] = gas.density[cell] * gas.specific_gas_constant[cell] * gas.temperature[cell];
    }

    /// Drops of the first injector's liquid.
    Parcel drops(Index cell, double diameter, double temperature, double droplets, const Vec3& velocity = {}) const {
        const double density = LiquidTable(settings.injectors[0].liquid, mixture, vapours()[0]).at(temperature).density;
        return {.cell = cell,
                .position = mesh.cell_centre[cell],
                .velocity = velocity,
                .mass = droplets * density * pi / 6 * cube(diameter),
                .diameter = diameter,
                .temperature = temperature,
                .droplets = droplets};
    }

    /// Replaces the parcels. Those with no id are numbered.
    void place(std::vector<Parcel> parcels) {
        for (std::size_t i = 0; i < parcels.size(); ++i) parcels[i].id += parcels[i].id == 0 ? i : 0;
        Ledger ledger;
        spray.save(ledger);
        spray.restore(std::move(parcels), ledger);
    }

    void advance(double dt, int steps = 1) {
        for (int i = 0; i < steps; ++i) {
            spray.advance(gas, step++, time, dt, sources);
            time += dt;
            if (!two_way) continue;
            for (const GasSource& source : sources) take(source);
            for (const GasSource& source : sources) refresh(source.cell);
        }
    }

    void take(const GasSource& source) {
        const Index cell = source.cell;
        const double before = gas.mass[cell], after = before + source.mass, energy = cell_energy(cell) + source.energy;
        for (double& fraction : gas.mass_fractions[cell]) fraction *= before / after;
        gas.mass_fractions[cell][source.species] += source.mass / after;
        gas.mixture_fraction[cell] = 1 - gas.mass_fractions[cell][0];
        gas.mass[cell] = after;
        gas.velocity[cell] += (source.momentum - source.mass * gas.velocity[cell]) / after;
        gas.internal_energy[cell] = energy / after - norm_squared(gas.velocity[cell]) / 2;
    }

    double cell_energy(Index cell) const {
        return gas.mass[cell] * (gas.internal_energy[cell] + norm_squared(gas.velocity[cell]) / 2);
    }

    template <class Term>
    double sum_over_cells(Term term) const {
        ExactSum sum;
        for (Index cell = 0; cell < mesh.own_cells; ++cell) sum += term(cell);
        return mesh.communicator.sum(sum);
    }

    SprayTotals totals() const {
        std::vector<ExactSum> sums;
        spray.append_sums(sums);
        mesh.communicator.reduce(sums);
        return spray.totals(sums);
    }

    static double total(const std::vector<double>& parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); }

    /// Fuel and energy in gas and liquid, less what has come in: these must not change.
    double fuel_balance() const {
        const SprayTotals t = totals();
        return sum_over_cells([&](Index c) {
                   return gas.mass[c] * (gas.mass_fractions[c][heptane] + gas.mass_fractions[c][dodecane]);
               }) +
               total(t.liquid_mass) + total(t.escaped_mass) - total(t.injected_mass);
    }
    double energy_balance() const {
        const SprayTotals t = totals();
        return sum_over_cells([&](Index cell) { return cell_energy(cell); }) + t.liquid_energy + t.escaped_energy -
               t.injected_energy - t.work - total(t.wall_heat);
    }

    /// The parcels of all ranks, by id, with their cells' file numbers.
    std::vector<Parcel> all_parcels() const {
        std::vector<Parcel> own(spray.parcels().begin(), spray.parcels().end()), all;
        for (Parcel& parcel : own) parcel.cell = mesh.file_cell[parcel.cell];
        for (const auto& part : mesh.communicator.route(std::vector(mesh.communicator.size(), own))) {
            all.insert(all.end(), part.begin(), part.end());
        }
        std::ranges::sort(all, {}, &Parcel::id);
        return all;
    }
};

inline bool same_bits(const std::vector<Parcel>& a, const std::vector<Parcel>& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

}  // namespace emberjet
