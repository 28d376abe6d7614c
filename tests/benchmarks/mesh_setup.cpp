// Time and memory of mesh set-up:  [mpirun -n N] bench_mesh_setup [CELLS [hexahedra|tetrahedra|polyhedra|engine]]
// Times are the root rank's processor seconds. With `engine`, the piston's cost per step is measured too.

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <ctime>
#include <string>

#include "mesh/motion.hpp"
#include "support/meshes.hpp"

namespace {

using namespace emberjet;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * usage.ru_maxrss;
}

double heap_bytes() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }

void time_piston(SubMesh& mesh, const EngineSettings& engine) {
    constexpr int steps = 100;
    PistonMotion piston(mesh, engine);
    const double start = processor_seconds();
    for (int step = 0; step < steps; ++step) piston.move(mesh, 1e-4 * step, 1e-4 * (step + 1));
    const double each = (processor_seconds() - start) / steps / mesh.own_cells;
    if (mesh.communicator.is_root()) fmt::print("piston: {:.0f} ns per cell and step\n", 1e9 * each);
}

}  // namespace

int main(int argc, char** argv) {
    const MpiSession session;
    const std::string kind = argc > 2 ? argv[2] : "hexahedra";
    const double cells_per_block = kind == "tetrahedra" ? 6 : kind == "polyhedra" ? 0.5 : 1;
    const int side = static_cast<int>(std::lround(std::cbrt((argc > 1 ? std::stod(argv[1]) : 2e6) / cells_per_block)));
    MeshSettings settings = test_meshes::box_settings({side, side, side});
    std::optional<EngineSettings> engine;
    if (kind == "engine") {
        settings = test_meshes::round_settings({side, side, side}, 0, 0, MeshShape::sector, pi / 3);
        engine = {.bore = 0.137,
                  .stroke = 0.165,
                  .rod = 0.263,
                  .compression_ratio = 15,
                  .speed = 170,
                  .bowl = {{0, 0.015}, {0.045, 0.015}}};
    }
    const auto make_cells = [&] {
        if (kind == "tetrahedra") return test_meshes::to_tetrahedra(generate_cells(settings));
        if (kind == "polyhedra") return test_meshes::to_polyhedra(generate_cells(settings), settings.cells);
        return generate_cells(settings, engine);
    };

    const double start = processor_seconds(), peak_before = peak_bytes(), heap_before = heap_bytes();
    double built = 0;
    const auto load = [&] {
        Mesh mesh = build_mesh(make_cells());
        built = processor_seconds();
        return mesh;
    };
    SubMesh mesh = distribute(Communicator::world(), load, settings, {});
    if (mesh.communicator.is_root()) {
        fmt::print(
            "{} cells ({}) on {} ranks: build {:.2f} s, distribute {:.2f} s, peak {:.0f} B per cell, kept {:.0f} B per "
            "own cell\n",
            mesh.total_cells, kind, mesh.communicator.size(), built - start, processor_seconds() - built,
            (peak_bytes() - peak_before) / mesh.total_cells, (heap_bytes() - heap_before) / mesh.own_cells);
    }
    if (engine) time_piston(mesh, *engine);
}
