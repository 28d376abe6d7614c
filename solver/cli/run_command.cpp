#include "cli/run_command.hpp"

#include <fmt/format.h>

#include "cli/run_loop.hpp"
#include "cli/run_setup.hpp"
#include "cli/stop_signals.hpp"
#include "combustion/detailed/mechanism.hpp"
#include "io/case/quantity.hpp"
#include "io/output/output_folder.hpp"
#include "io/output/report.hpp"

namespace emberjet {
namespace {

constexpr int exit_stopped_early = 3;

/// Seconds of "90 min", "5400" or "1:30:00".
double clock_option(const char* option, const std::string& text) {
    const auto refusal = [&] {
        return InputError(
            fmt::format("{} {}: give a time above zero, such as \"90 min\", 1:30:00 or 5400", option, text));
    };
    double seconds = 0;
    const std::size_t first = text.find(':'), last = text.rfind(':');
    if (first != std::string::npos && text.find_first_not_of("0123456789:") != std::string::npos) throw refusal();
    try {
        seconds = first == last ? parse_quantity(text, "s")
                                : 3600 * parse_quantity(text.substr(0, first), "s") +
                                      60 * parse_quantity(text.substr(first + 1, last - first - 1), "s") +
                                      parse_quantity(text.substr(last + 1), "s");
    } catch (const InputError&) {
        throw refusal();
    }
    if (seconds <= 0) throw refusal();
    return seconds;
}

EarlierResults earlier_results(const RunOptions& options) {
    if (options.restart && options.overwrite) {
        throw InputError("--restart continues a run and --overwrite discards it; give only one of them");
    }
    if (options.restart) return EarlierResults::resume;
    return options.overwrite ? EarlierResults::overwrite : EarlierResults::refuse;
}

constexpr const char* included_file_key = "combustion.mechanism.included_file.";

CaseValues physics_of(const CaseFile& file) {
    CaseValues values = case_values(file.resolved_text);
    if (const auto& mechanism = file.settings.combustion.mechanism) {
        int number = 0;
        for (const std::string& path : mechanism->included_files)
            values[included_file_key + std::to_string(number++)] = path;
    }
    return physics_values(std::move(values));
}

void check_same_physics(const CaseValues& before, const CaseValues& now, const std::filesystem::path& checkpoint,
                        bool allow_changes, Console& console) {
    std::vector<std::string> changes = differing_keys({before, now});
    // Checkpoints of 0.1.0 do not list included files. A newly included one shows as a change to the mechanism's own.
    std::erase_if(changes,
                  [&](const std::string& key) { return key.starts_with(included_file_key) && !before.contains(key); });
    if (changes.empty()) return;
    constexpr std::size_t most_listed = 10;
    std::string list = checkpoint.string() + ": the case has changed since this checkpoint was written";
    for (const std::string& key : std::span(changes).first(std::min(most_listed, changes.size()))) {
        list += fmt::format("\n  {}: was {}, now {}", key, value_text(before, key), value_text(now, key));
    }
    if (changes.size() > most_listed) list += fmt::format("\n  and {} more", changes.size() - most_listed);
    if (!allow_changes) {
        throw InputError(list + "\nUndo the changes, or add --allow-changes to go on from the saved state with them");
    }
    console.say("Warning: " + list);
}

/// Restores the folder's checkpoint, and returns the notes with which the run goes on.
CheckpointNotes resume(Simulation& simulation, const CheckpointNotes& now, const std::filesystem::path& file,
                       bool allow_changes, Console& console) {
    Checkpoint checkpoint = read_checkpoint(simulation.mesh().communicator, file);
    CheckpointNotes notes = checkpoint.notes;
    if (notes.mesh_fingerprint == now.mesh_fingerprint) {
        check_same_physics(notes.physics, now.physics, file, allow_changes, console);
    }
    restore_checkpoint(simulation, std::move(checkpoint), file);
    notes.physics = now.physics;
    return notes;
}

/// Leaves a summary from a rank that cannot reach the others, because they are stuck in a script.
void write_summary_alone(const Simulation& simulation, const std::string& traceback, const JobClock& clock,
                         const std::filesystem::path& folder) {
    const Summary summary = {.status = "failed",
                             .message = traceback,
                             .ranks = simulation.mesh().communicator.size(),
                             .cells = simulation.mesh().total_cells,
                             .steps = simulation.step(),
                             .time = simulation.time(),
                             .wall_seconds = clock.seconds(),
                             .total_wall_seconds = clock.seconds()};
    try {
        write_summary(summary, folder / output_name::summary);
    } catch (const RunError&) {  // NOLINT(bugprone-empty-catch)
        // Another such rank has written it, or the disk is full; the traceback is printed either way.
    }
}

void write_summary_and_report(const Communicator& communicator, const Summary& summary,
                              const std::filesystem::path& folder) {
    try {
        communicator.on_root([&] {
            write_summary(summary, folder / output_name::summary);
            write_report({folder}, folder / output_name::report);
        });
    } catch (const std::runtime_error& error) {
        throw RunError(summary.status == "failed" ? summary.message + "\nAlso: " + error.what() : error.what());
    }
}

}  // namespace

int run_command(const Communicator& communicator, const RunOptions& options) {
    catch_stop_signals();
    JobClock clock;
    if (options.wall_time) clock.wall_time = clock_option("--wall-time", *options.wall_time);
    clock.checkpoint_every = clock_option("--checkpoint-every", options.checkpoint_every);
    const EarlierResults policy = earlier_results(options);
    if (options.no_catalyst && options.live) throw InputError("--live needs Catalyst; leave out --no-catalyst");
    Console console(communicator);

    // Everything that can be refused comes before the first change to the folder.
    CaseFile case_file = read_case_on_all_ranks(communicator, options.case_file, options.overrides);
    if (options.no_catalyst) case_file.catalyst.clear();
    check_case_scripts(communicator, case_file);
    const std::filesystem::path folder =
        options.output.empty() ? case_file.path.parent_path() / "output" : options.output;
    std::optional<OutputFolder> hold;
    CheckpointNotes notes;
    communicator.share_errors([&] {
        notes.physics = physics_of(case_file);
        if (communicator.is_root()) hold.emplace(folder, case_file.path, policy);
    });
    const std::unique_ptr<Simulation> simulation = make_simulation(communicator, case_file);
    notes.mesh_fingerprint = simulation->mesh().fingerprint;
    const std::filesystem::path checkpoint = folder / output_name::checkpoint;
    const bool resumed = options.restart && exists_on_root(communicator, checkpoint);
    if (resumed) notes = resume(*simulation, notes, checkpoint, options.allow_changes, console);
    RunTables tables(*simulation, case_file.output, folder);
    bool folder_is_ready = false;
    const auto before_abort = [&](const std::string& traceback) {
        if (folder_is_ready) write_summary_alone(*simulation, traceback, clock, folder);
    };
    const CatalystSettings scripts{case_file.catalyst, folder, options.live, before_abort,
                                   [] { return stop_signal() != 0; }};
    Catalyst catalyst = case_file.locating([&] { return Catalyst(communicator, scripts, *simulation); });

    communicator.on_root([&] {
        if (resumed && !tables.resume()) {
            console.say("Warning: history.csv does not reach the checkpoint's step, so it will have a gap.");
        }
        hold->prepare(tables.files(), catalyst.names(), resumed ? std::optional(simulation->step()) : std::nullopt);
        if (!hold->holds_case_file() || !options.overrides.empty()) {
            replace_file(folder / output_name::resolved_case, case_file.resolved_text);
        }
        tables.write_measured_pressure();
    });
    folder_is_ready = true;
    console.say(fmt::format("Running {} to {:.6g} ms: {} cells on {} rank{}, into {}", case_file.path.string(),
                            1e3 * case_file.settings.time.end, simulation->mesh().total_cells, communicator.size(),
                            communicator.size() > 1 ? "s" : "", folder.string()));
    if (resumed) {
        console.say(fmt::format("Restarting from step {}, {:.6g} ms.", simulation->step(), 1e3 * simulation->time()));
    } else if (options.restart) {
        console.say("There is no checkpoint yet, so the run starts from the beginning.");
    }

    const Summary summary =
        run_steps({*simulation, case_file.output, tables, catalyst, console, folder, clock, notes, resumed});
    write_summary_and_report(communicator, summary, folder);
    console.show_summary(summary, folder);
    if (summary.status == "failed") throw RunError(summary.message);
    return summary.status == "stopped" ? exit_stopped_early : 0;
}

}  // namespace emberjet
