#pragma once

#include <chrono>
#include <filesystem>
#include <limits>

#include "cli/catalyst_loader.hpp"
#include "cli/console.hpp"
#include "io/case/case_file.hpp"
#include "io/output/checkpoint.hpp"
#include "io/output/run_tables.hpp"
#include "io/output/summary.hpp"
#include "simulation/simulation.hpp"

namespace emberjet {

/// When a job acts by the clock.
struct JobClock {
    double wall_time = std::numeric_limits<double>::infinity();  ///< the job ends within this [s]
    double checkpoint_every = 0;                                 ///< [s]
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }
};

/// A run that has been set up and checked, with its folder ready.
struct PreparedRun {
    Simulation& simulation;
    const OutputSettings& output;
    RunTables& tables;
    Catalyst& catalyst;
    Console& console;
    std::filesystem::path folder;
    JobClock clock;
    CheckpointNotes notes;  ///< for this job's checkpoints, with the seconds and pending frames of the one it resumes
    bool resumed = false;
};

/// Steps until the run finishes, is stopped or fails, and writes its output on the way. Collective.
/// A failure comes back as the summary's status and message, the same on every rank.
Summary run_steps(const PreparedRun& run);

}  // namespace emberjet
