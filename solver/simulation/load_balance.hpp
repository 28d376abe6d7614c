#pragma once

#include <cstdint>
#include <optional>

#include "mesh/distribute.hpp"
#include "simulation/models.hpp"
#include "simulation/simulation.hpp"

namespace emberjet {

/// Decides from measured time when to deal the cells anew. That moves work, and never changes a result.
class LoadBalance {
public:
    static constexpr std::int64_t steps_between_checks = 100;

    /// What a partition takes to set up, which a new one must repay.
    double& partition_seconds() { return partition_seconds_; }

    /// Collective. The measured work of each cell, if a new partition is worth its cost over `steps_left`.
    std::optional<CellWeights> check(const Models& models, const PhaseTimes& times, bool chemistry_is_shared,
                                     double steps_left);

private:
    static constexpr double least_patience = 2;

    PhaseTimes last_times_;
    double partition_seconds_ = 0;
    double lost_seconds_ = 0;  ///< to imbalance, since the last partition
    /// Doubles after each partition that cures nothing, so that an imbalance without a cure costs little.
    double patience_ = least_patience;
    bool on_trial_ = false;  ///< the partition is new since the last check
};

}  // namespace emberjet
