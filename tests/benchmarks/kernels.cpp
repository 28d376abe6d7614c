// The main kernels against what one core can do: memory bandwidth on a million hexahedra, and arithmetic for chemistry.
//
//   bench_kernels MECHANISM.yaml        with NC12H26, O2 and N2

#include <fmt/core.h>

#include "benchmarks/core_limits-inl.hpp"
#include "benchmarks/least_seconds.hpp"
#include "combustion/detailed/kinetics_tables.hpp"
#include "combustion/detailed/reactors.hpp"
#include "core/random.hpp"
#include "io/mechanism/read_mechanism.hpp"
#include "support/flow_rig.hpp"

namespace {

using namespace emberjet;

constexpr int tries = 7;

void time_flow() {
    std::vector<float> first(1 << 27, 1), second(first);
    const double bandwidth = 3.0 * sizeof(float) * count(first) /
                             least_seconds(tries, [&] { core_limits::add(first.data(), second.data(), first.size()); });
    fmt::print("Memory bandwidth: {:.0f} GB/s\n", bandwidth / 1e9);

    FlowRig rig(test_meshes::box(Communicator::self(), {100, 100, 100}), still_argon());
    const SubMesh& mesh = rig.mesh;
    // `bytes` is what a hexahedron's arrays hold, with those that are read and written counted twice.
    const auto report = [&](const char* kernel, double bytes, double seconds) {
        fmt::print("| {} | {:.1f} | {:.0f} | {:.0f} % |\n", kernel, 1e9 * seconds / mesh.own_cells, bytes,
                   100 * bytes * mesh.own_cells / seconds / bandwidth);
    };
    fmt::print("| Kernel | ns per cell | Bytes per cell | Share of bandwidth |\n|---|---|---|---|\n");
    KeyedRandom random(1, 0, 0, 0);
    const auto random_numbers = [&](Index size, double scale) {
        std::vector<double> numbers(size);
        for (double& number : numbers) number = scale * random.normal();
        return numbers;
    };

    Workspace workspace;
    HelmholtzSolver solver(mesh, 1, workspace);
    const std::vector<double> storage(mesh.own_cells, 1), source = random_numbers(mesh.own_cells, 1);
    const std::vector<float> coupling(mesh.internal_faces(), 2);
    int iterations = 0;
    const double solving = least_seconds(tries, [&] {
        iterations = solver.add_solution({storage, source, coupling}, {1e-9, 1e9, 0}, rig.gas.pressure);
    });
    report("Pressure, one iteration", 95, solving / iterations);

    const Stencil stencil(mesh);
    const Diffusivity::Factors ones{std::vector<double>(2 * block_width, 1), std::vector<double>(2 * block_width, 1)};
    Transport transport(mesh, stencil, {ones, ones}, workspace.next_phase());
    std::vector<double> volumes = random_numbers(mesh.internal_faces(), 0.01 * mesh.volume[0]);
    volumes.resize(mesh.faces());
    const std::vector<Viscosity> viscosity(mesh.cells(), {1e-5F, 1e-3F});
    const Motion motion{volumes, viscosity, 1e-4};
    report("Sums over faces", 312, least_seconds(tries, [&] { transport.set_motion(motion); }));

    std::vector<FlowRow> flow(rows_with_boundary(mesh));
    const std::vector<BoundaryFace> boundary(mesh.boundary_faces());
    const auto stir = [&] {
        transport.set_motion(motion);
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            flow[cell].fill(source[cell]);
            flow[cell][density_column] = rig.gas.mass[cell] / transport.gas_volume(cell);
            rig.gas.mass_fractions[cell][1] = 0.5 + 0.05 * source[cell];
            rig.gas.mass_fractions[cell][0] = 0.5 - 0.05 * source[cell];
        }
    };
    report(
        "Transport of 15 quantities", 660,
        least_seconds(tries, [&] { transport.advance(boundary, rig.gas.mass, {flow, rig.gas.mass_fractions}); }, stir));
    report("Velocity gradients", 164, least_seconds(tries, [&] {
               std::array<Mat3, 50> gradients;
               for (Index cell = 0; cell < mesh.own_cells; cell += count(gradients))
                   velocity_gradients(mesh, stencil, flow, cell, gradients);
           }));
    report("Temperature", 112,
           least_seconds(tries, [&] { rig.gas.update_properties(test_gases(), 0, mesh.own_cells); }));
}

/// Of one Rosenbrock step: three sets of rates, a Jacobian, its factors, and four solutions.
double operations_per_step(const KineticsTables& tables) {
    constexpr double per_rate_constant = 20;  // mostly an exponential
    const auto terms = [](const SparseMap& map) {
        double sum = 0;
        for (const std::vector<MapTerm>& row : map) sum += 2.0 * count(row);
        return sum;
    };
    const FactorPattern& matrix = tables.matrix;
    double factoring = 0;
    for (int row = 0; row < matrix.size(); ++row) {
        for (int entry = matrix.row_start[row]; entry < matrix.diagonal[row]; ++entry) {
            const int pivot = matrix.columns[entry];
            factoring += 2.0 * (matrix.row_start[pivot + 1] - matrix.diagonal[pivot]) - 1;
        }
    }
    const double rates = per_rate_constant * count(tables.varying_constants) + count(tables.factors) +
                         terms(tables.production) + terms(tables.third_bodies);
    return 3 * rates + terms(tables.negative_jacobian) + factoring + 4 * 2.0 * count(matrix.columns);
}

void time_chemistry(const std::filesystem::path& file) {
    const double peak = core_limits::do_arithmetic() / least_seconds(tries, core_limits::do_arithmetic);

    const Mechanism mechanism = read_mechanism(file);
    const GasMixture gases(mechanism.species);
    Reactors reactors(mechanism, mechanism.species);
    std::vector<double> record(reactors.record_size()), records;
    record[ReactorRecord::temperature] = 1000;
    record[ReactorRecord::density] = 22.8;
    for (const auto& [name, fraction] : {std::pair("NC12H26", 0.06), {"O2", 0.22}, {"N2", 0.72}})
        record[ReactorRecord::fractions + gases.find(name).value()] = fraction;
    constexpr int cells = 256;
    double steps = 0;
    const double seconds = least_seconds(
        tries,
        [&] {
            // To ignition and beyond, in time steps that are short enough for single precision.
            steps = 0;
            for (int i = 0; i < 10; ++i) {
                reactors.advance(records, 1e-4, {1e-3, 1e-8});
                steps += cells * records[ReactorRecord::steps];
            }
        },
        [&] {
            records.clear();
            for (int i = 0; i < cells; ++i) records.insert(records.end(), record.begin(), record.end());
        });
    const double operations = operations_per_step(KineticsTables(mechanism, mechanism.species));
    fmt::print("Arithmetic peak in single precision: {:.0f} Gflop/s\n", peak / 1e9);
    fmt::print("Chemistry: {:.0f} ns and about {:.0f} operations a step, {:.0f} % of that peak\n",
               1e9 * seconds / steps, operations, 100 * operations * steps / seconds / peak);
}

}  // namespace

int main(int argc, char** argv) try {
    const MpiSession session;
    time_flow();
    time_chemistry(std::vector<std::string>(argv, argv + argc).at(1));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
