#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"
#include "parallel/traffic.hpp"

namespace emberjet {

inline constexpr std::array phase_names{"setup",       "flow",      "spray",    "chemistry",
                                        "diagnostics", "rebalance", "catalyst", "output"};

struct PhaseCost {
    std::string name;
    double seconds = 0;    ///< mean over the ranks
    double imbalance = 0;  ///< the slowest rank's seconds over the mean, less 1
};

/// What this job, from its start or restart, has cost.
struct RunCost {
    std::vector<PhaseCost> phases;
    Traffic traffic;  ///< of the time steps; messages and bytes over all ranks, the rest as the mean of a rank
    std::int64_t peak_memory_bytes = 0;       ///< sum over the ranks
    std::int64_t peak_rank_memory_bytes = 0;  ///< of the largest rank
};

/// Collective. `seconds`, in the order of phase_names, and `traffic` are this rank's.
RunCost gather_cost(const Communicator& communicator, const std::array<double, phase_names.size()>& seconds,
                    const Traffic& traffic);

}  // namespace emberjet
