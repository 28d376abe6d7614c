// Homogeneous Shell-CTC ignition for tests/validation/fit_shell.py.
//   bench_shell_delays FUEL MIXTURES
// MIXTURES has a line per mixture: temperature, density, mass fractions of fuel, O2, CO2 and H2O, and two temperatures
// to reach. For each line "TABLE NAME VALUE ..." of constants on standard input, prints when each mixture reaches them.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

#include "combustion/closed_cells.hpp"
#include "combustion/shell_ctc.hpp"

namespace {
using namespace emberjet;

constexpr double longest_delay = 0.02;

struct Mixture {
    double temperature = 0, density = 0, fuel = 0, o2 = 0, co2 = 0, h2o = 0;
    std::array<double, 2> marks{};
};

std::vector<double> delays(const CombustionSettings& settings, const std::string& fuel,
                           const std::vector<Mixture>& mixtures) {
    ClosedCells cells(settings, fuel, count(mixtures));
    for (Index i = 0; i < count(mixtures); ++i) {
        const Mixture& m = mixtures[i];
        cells.fill(i, m.temperature, m.density, {{"fuel", m.fuel}, {"O2", m.o2}, {"CO2", m.co2}, {"H2O", m.h2o}});
    }
    ShellCtc model(cells.mesh, cells.mixture, settings, cells.choice.fuel, TurbulenceModel::laminar);
    std::vector<double> times(2 * mixtures.size(), longest_delay), before;
    double time = 0;
    while (time < longest_delay) {
        const double dt = 5e-7 + 0.01 * time;
        before = cells.gas.temperature;
        model.advance(cells.gas, dt);
        for (Index i = 0; i < count(mixtures); ++i) {
            double& now = cells.gas.temperature[i];
            for (int stage = 0; stage < 2; ++stage) {
                const double mark = mixtures[i].marks[stage];
                if (before[i] < mark && now >= mark)
                    times[2 * i + stage] = time + dt * (mark - before[i]) / (now - before[i]);
            }
            if (now >= mixtures[i].marks[1]) now = 0;  // which takes the cell out of the work
        }
        time += dt;
    }
    return times;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    const MpiSession mpi;
    std::vector<Mixture> mixtures;
    std::ifstream file(argv[2]);
    for (Mixture m;
         file >> m.temperature >> m.density >> m.fuel >> m.o2 >> m.co2 >> m.h2o >> m.marks[0] >> m.marks[1];) {
        mixtures.push_back(m);
    }
    for (std::string line; std::getline(std::cin, line);) {
        CombustionSettings settings{.model = CombustionModel::shell_ctc};
        std::istringstream words(line);
        for (std::string table, name; words >> table >> name;)
            words >> (table == "ctc" ? settings.ctc : settings.shell)[name];
        std::cout << fmt::format("{}", fmt::join(delays(settings, argv[1], mixtures), " ")) << '\n' << std::flush;
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
