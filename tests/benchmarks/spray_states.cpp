// Runs a case with detailed chemistry on one rank, and saves the reactor records that the chemistry is given at ten
// evenly spaced steps: after transport, and for the cells that are not skipped.
//
//   bench_spray_states CASE.toml OUT [KEY=VALUE]...

#include <fmt/core.h>

#include <fstream>

#include "combustion/detailed/mechanism.hpp"
#include "io/case/case_file.hpp"
#include "io/cgns/load_mesh.hpp"
#include "simulation/simulation.hpp"

int main(int argc, char** argv) try {
    using namespace emberjet;
    const MpiSession session;
    const std::vector<std::string> words(argv, argv + argc);
    std::ofstream out(words.at(2), std::ios::binary);
    const Case settings = read_case(words[1], {words.begin() + 3, words.end()}).settings;
    const auto mesh = [&] { return load_mesh(settings.mesh, settings.engine).mesh; };

    // A twin with no reactions takes the same step, and so stops short of the chemistry.
    Case frozen = settings;
    const std::vector<Species>& species = settings.combustion.mechanism->species;
    frozen.combustion.mechanism = std::make_shared<Mechanism>(Mechanism{species, {}});
    Simulation run(Communicator::self(), settings, mesh), twin(Communicator::self(), frozen, mesh);

    for (int sample = 1; !run.finished(); ++sample) {
        while (!run.finished() && run.time() < (sample - 0.05) * settings.time.end / 10) run.advance();
        if (run.finished()) break;
        twin.restore(run.snapshot());
        twin.advance();
        run.advance();
        std::map<std::string, CellField> before, after;
        for (const CellField& field : twin.cell_fields()) before[field.name] = field;
        for (const CellField& field : run.cell_fields()) after[field.name] = field;
        for (Index cell = 0; cell < run.mesh().own_cells; ++cell) {
            const auto value = [&](const CellField& field) { return field.data[cell * field.stride]; };
            if (value(after.at("heat_release_rate")) == 0) continue;
            std::vector<double> record{value(before.at("temperature")), value(before.at("density")), 0};
            for (const Species& gas : species) record.push_back(value(before.at("Y_" + gas.name)));
            out.write(reinterpret_cast<const char*>(record.data()), record.size() * sizeof(double));
        }
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
