#include "cli/replay_command.hpp"

#include <fmt/format.h>

#include "cli/catalyst_files.hpp"
#include "cli/catalyst_loader.hpp"
#include "cli/console.hpp"
#include "cli/run_setup.hpp"
#include "io/output/output_folder.hpp"

namespace emberjet {

int replay_command(const Communicator& communicator, const ReplayOptions& options) {
    const std::filesystem::path checkpoint = options.folder / output_name::checkpoint;
    if (!exists_on_root(communicator, checkpoint)) {
        throw InputError(checkpoint.string() +
                         ": no such file; give the output folder of a run that has saved its state");
    }
    const std::vector<CatalystScript> scripts = {
        {.script = names_a_file(options.script) ? std::filesystem::absolute(options.script).string() : options.script,
         .every = 1,
         .args = options.args}};
    communicator.share_errors([&] { locate_scripts(scripts); });

    // The run's own scripts are not used, so they may have moved since.
    const CaseFile case_file =
        read_case_on_all_ranks(communicator, options.folder / output_name::resolved_case, {"catalyst=[]"});
    const std::unique_ptr<Simulation> simulation = make_simulation(communicator, case_file);
    restore_checkpoint(*simulation, read_checkpoint(communicator, checkpoint), checkpoint);

    const std::filesystem::path output = options.output.empty() ? options.folder / output_name::replay : options.output;
    Catalyst catalyst(communicator, {.scripts = scripts, .output = output, .replay = true}, *simulation);
    communicator.on_root([&] { std::filesystem::create_directories(output); });
    catalyst.observe(*simulation, Frames::all);
    catalyst.finish();
    Console(communicator)
        .say(fmt::format("Ran {} on step {}, {:.6g} ms, into {}", options.script, simulation->step(),
                         1e3 * simulation->time(), output.string()));
    return 0;
}

}  // namespace emberjet
