#include "cli/run_setup.hpp"

#include "cli/catalyst_files.hpp"
#include "io/case/mesh_unit.hpp"
#include "io/cgns/load_mesh.hpp"

namespace emberjet {

CaseFile read_case_on_all_ranks(const Communicator& communicator, const std::filesystem::path& path,
                                const std::vector<std::string>& overrides) {
    CaseFile case_file;
    communicator.share_errors([&] { case_file = read_case(path, overrides); });
    return case_file;
}

void check_case_scripts(const Communicator& communicator, const CaseFile& case_file) {
    case_file.locating([&] { communicator.share_errors([&] { locate_scripts(case_file.catalyst); }); });
}

std::unique_ptr<Simulation> make_simulation(const Communicator& communicator, const CaseFile& case_file,
                                            const std::function<void(const CgnsMesh&)>& inspect) {
    const Case& settings = case_file.settings;
    const auto load = [mesh = settings.mesh, engine = settings.engine, inspect] {
        CgnsMesh loaded = load_mesh(mesh, engine);
        if (inspect) inspect(loaded);
        return std::move(loaded.mesh);
    };
    return case_file.locating([&] {
        auto simulation = std::make_unique<Simulation>(communicator, settings, load);
        check_mesh_unit(settings, simulation->mesh().bounds);
        return simulation;
    });
}

void restore_checkpoint(Simulation& simulation, Checkpoint checkpoint, const std::filesystem::path& file) {
    if (checkpoint.notes.mesh_fingerprint != simulation.mesh().fingerprint) {
        throw InputError(file.string() + ": the checkpoint is from another mesh than this case's; give the mesh " +
                         "settings that it was written with, or start a new run");
    }
    within(file.string(), [&] { simulation.restore(std::move(checkpoint.snapshot)); });
}

bool exists_on_root(const Communicator& communicator, const std::filesystem::path& file) {
    std::error_code unreachable;
    return communicator.any(communicator.is_root() && std::filesystem::exists(file, unreachable));
}

}  // namespace emberjet
