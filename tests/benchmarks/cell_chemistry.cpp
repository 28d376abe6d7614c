// CPU time per cell of gas properties, Shell, CTC and emissions.
#include <fmt/format.h>

#include <cmath>
#include <ctime>

#include "combustion/closed_cells.hpp"
#include "combustion/emissions.hpp"
#include "combustion/shell_ctc.hpp"
#include "thermo/builtin_species.hpp"

namespace {
using namespace emberjet;

constexpr Index cell_count = 8000;

/// The best of many repeats, each from the same gas.
void report(std::string_view name, ClosedCells& cells, const std::function<void()>& work) {
    const GasState start = cells.gas;
    std::clock_t best = CLOCKS_PER_SEC;
    for (int repeat = 0; repeat < 100; ++repeat) {
        cells.gas = start;
        const std::clock_t before = std::clock();
        work();
        best = std::min(best, std::clock() - before);
    }
    fmt::print("{:<36}{:6.1f} ns per cell\n", name, 1e9 * static_cast<double>(best) / CLOCKS_PER_SEC / cell_count);
}

void time_properties(int species) {
    std::vector<Species> gases(species, alkane_vapour(12));
    gases[0] = builtin_species("N2").value();
    ClosedCells cells({.species = gases}, cell_count);
    GasState& gas = cells.gas;
    for (Index cell = 0; cell < cell_count; ++cell) {
        cells.fill(cell, 700 + 0.2 * cell, 20, {});
        gas.temperature[cell] += 3 * std::sin(cell);
    }
    report(fmt::format("properties, {} species, one by one", species), cells, [&] {
        for (Index cell = 0; cell < cell_count; ++cell) gas.update_properties(cells.mixture, cell);
    });
    report(fmt::format("properties, {} species, batched", species), cells, [&] {
        cells.mixture.properties({gas.mass_fractions, 0, gas.internal_energy, gas.temperature, gas.heat_capacity,
                                  gas.specific_gas_constant, gas.formation_enthalpy});
    });
}

void time_shell_ctc() {
    const CombustionSettings settings{.model = CombustionModel::shell_ctc, .emissions = true};
    ClosedCells cells(settings, "C12H26", cell_count);
    ShellCtc model(cells.mesh, cells.mixture, settings, cells.choice.fuel, TurbulenceModel::k_epsilon);
    Emissions emissions(cells.mesh, cells.mixture, settings, cells.choice.fuel);
    const auto fill = [&](double temperature, double fuel) {
        for (Index cell = 0; cell < cell_count; ++cell) {
            cells.fill(cell, temperature + 0.01 * cell, 20, {{"fuel", fuel}, {"O2", 0.1}, {"CO2", 0.1}, {"H2O", 0.04}});
            cells.gas.k[cell] = 100;
            cells.gas.epsilon[cell] = 5e5;
        }
    };
    const auto step = [&] { model.advance(cells.gas, 1e-6); };
    fill(900, 0);
    report("Shell-CTC, no fuel", cells, step);
    fill(780, 0.05);
    report("Shell", cells, step);
    fill(1900, 0.01);
    report("CTC", cells, step);
    report("emissions", cells, [&] { emissions.advance(cells.gas, 1e-6); });
}

}  // namespace

int main() try {
    const MpiSession mpi;
    for (const int species : {8, 53}) time_properties(species);
    time_shell_ctc();
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
