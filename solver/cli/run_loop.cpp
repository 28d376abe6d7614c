#include "cli/run_loop.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "cli/schedule.hpp"
#include "cli/stop_signals.hpp"
#include "io/output/merged_fields.hpp"
#include "io/output/output_folder.hpp"

namespace emberjet {
namespace {

class RunLoop {
public:
    explicit RunLoop(const PreparedRun& run) : run_(run) {}
    Summary run();

private:
    /// What the ranks, each with its own clock and signals, have agreed to do after a step.
    struct Agreement {
        int signal = 0;
        bool out_of_time = false, checkpoint = false, flush = false;
    };

    std::optional<std::string> step_until_stopped();
    Agreement agree();
    bool passed_multiple_of(std::optional<double> interval) const;
    void record();
    void render();
    void save(bool frames_pending);
    void fill_in(Summary& summary) const;

    const PreparedRun& run_;
    Simulation& simulation_ = run_.simulation;
    const Communicator communicator_ = simulation_.mesh().communicator;
    const std::int64_t first_step_ = simulation_.step();
    const Traffic traffic_before_ = traffic();
    const double setup_seconds_ = run_.clock.seconds();
    double catalyst_seconds_ = 0, output_seconds_ = 0;
    std::optional<std::int64_t> saved_step_;

    // Readings of the job's clock, and the longest step and checkpoint so far [s].
    double agreed_at_ = setup_seconds_, flushed_at_ = 0, saved_at_ = setup_seconds_;
    double longest_step_ = 0, longest_save_ = 0;
};

bool RunLoop::passed_multiple_of(std::optional<double> interval) const {
    return interval && reached_multiple_of(*interval, simulation_);
}

RunLoop::Agreement RunLoop::agree() {
    constexpr double flush_every = 1;
    const double now = run_.clock.seconds();
    longest_step_ = std::max(longest_step_, now - std::exchange(agreed_at_, now));
    // Until a checkpoint has been timed, the set-up, which also moves the whole mesh, stands in for one.
    const double reserve = longest_step_ + (longest_save_ > 0 ? longest_save_ : setup_seconds_);
    std::array<double, 4> votes = {static_cast<double>(stop_signal()), now + reserve - run_.clock.wall_time,
                                   now - saved_at_ - run_.clock.checkpoint_every, now - flushed_at_ - flush_every};
    communicator_.reduce({}, votes);
    return {static_cast<int>(votes[0]), votes[1] >= 0, votes[2] >= 0, votes[3] >= 0};
}

void RunLoop::record() {
    const WorkTimer timer(output_seconds_);
    const bool at_an_end = simulation_.step() == 0 || simulation_.finished();
    const bool fields_due = at_an_end || passed_multiple_of(run_.output.fields_interval);
    run_.tables.record(fields_due);
    // Frames and fields are never ahead of the history, by which a later run knows them from users' files.
    if (fields_due || run_.catalyst.any_due(simulation_)) communicator_.on_root([&] { run_.tables.flush(); });
    if (fields_due && run_.output.fields_interval) write_merged_fields(simulation_, run_.folder / output_name::fields);
}

void RunLoop::render() {
    try {
        const WorkTimer timer(catalyst_seconds_);
        run_.catalyst.observe(simulation_,
                              simulation_.step() == 0 || simulation_.finished() ? Frames::all : Frames::due);
    } catch (const RunError& failure) {
        try {
            save(true);
        } catch (const RunError& second) {
            throw RunError(fmt::format("{}\nThen the checkpoint failed too: {}", failure.what(), second.what()));
        }
        throw;
    }
}

void RunLoop::save(bool frames_pending) {
    const WorkTimer timer(output_seconds_);
    const double began = run_.clock.seconds();
    communicator_.on_root([&] { run_.tables.sync(); });  // a checkpoint is never ahead of the history
    CheckpointNotes notes = run_.notes;
    notes.total_wall_seconds += communicator_.max(began);
    notes.frames_pending = frames_pending;
    write_checkpoint(communicator_, run_.folder / output_name::checkpoint, {notes, simulation_.snapshot()});
    saved_step_ = simulation_.step();
    saved_at_ = run_.clock.seconds();
    longest_save_ = std::max(longest_save_, saved_at_ - began);
}

/// Returns why the run stopped early, if it did.
std::optional<std::string> RunLoop::step_until_stopped() {
    if (run_.resumed) saved_step_ = first_step_;
    if (!run_.resumed) record();
    communicator_.on_root([&] { run_.tables.flush(); });
    // A script that fails on some ranks can leave the others stuck, and then no checkpoint can be written any more.
    if (!run_.resumed && !run_.catalyst.names().empty()) save(true);
    if (!run_.resumed || run_.notes.frames_pending) render();
    catch_stop_signals();  // again, as Python and the renderer may have put in handlers of their own
    agreed_at_ = run_.clock.seconds();

    while (!simulation_.finished()) {
        run_.console.show_progress(simulation_, agreed_at_);
        simulation_.advance();
        record();
        render();
        if (simulation_.finished()) break;

        const Agreement agreed = agree();
        if (agreed.signal != 0) return "received " + stop_signal_name(agreed.signal);
        if (agreed.out_of_time) return "reached --wall-time";
        if (agreed.checkpoint || passed_multiple_of(run_.output.checkpoint_interval)) save(false);
        if (agreed.flush) {
            const WorkTimer timer(output_seconds_);
            communicator_.on_root([&] { run_.tables.flush(); });
            flushed_at_ = agreed_at_;
        }
    }
    return std::nullopt;
}

void RunLoop::fill_in(Summary& summary) const {
    const Traffic sent = {traffic().messages - traffic_before_.messages, traffic().bytes - traffic_before_.bytes,
                          traffic().reductions - traffic_before_.reductions,
                          traffic().waiting_seconds - traffic_before_.waiting_seconds};
    const PhaseTimes& times = simulation_.times();
    summary.cost = gather_cost(communicator_,
                               {setup_seconds_, times.flow, times.spray, times.chemistry, times.diagnostics,
                                times.rebalance, catalyst_seconds_, output_seconds_},
                               sent);
    summary.ranks = communicator_.size();
    summary.cells = simulation_.mesh().total_cells;
    summary.steps = simulation_.step();
    summary.time = simulation_.time();
    summary.results = simulation_.summary();
    summary.state_hash = simulation_.state_hash();
    if (run_.resumed) summary.restarted_from_step = first_step_;
    summary.wall_seconds = communicator_.max(run_.clock.seconds());
    summary.total_wall_seconds = run_.notes.total_wall_seconds + summary.wall_seconds;
}

Summary RunLoop::run() {
    Summary summary;
    try {
        const std::optional<std::string> stopped = step_until_stopped();
        save(false);
        const WorkTimer timer(catalyst_seconds_);
        run_.catalyst.finish();
        summary.status = stopped ? "stopped" : "finished";
        summary.message = stopped.value_or("");
    } catch (const RunError& failure) {
        summary.status = "failed";
        summary.message = failure.what();
        if (saved_step_)
            summary.message += fmt::format("\nThe checkpoint of step {} is there for --restart.", *saved_step_);
        try {
            communicator_.on_root([&] { run_.tables.flush(); });
        } catch (const RunError& second) {
            run_.console.say(fmt::format("Warning: {}", second.what()));
        }
    }
    fill_in(summary);
    return summary;
}

}  // namespace

Summary run_steps(const PreparedRun& run) { return RunLoop(run).run(); }

}  // namespace emberjet
