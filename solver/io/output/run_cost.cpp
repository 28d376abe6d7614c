#include "io/output/run_cost.hpp"

#include <algorithm>
#include <fstream>

namespace emberjet {
namespace {

/// The most memory that this process has held. getrusage would count that of the program which started it.
std::int64_t peak_resident_bytes() {
    std::ifstream status("/proc/self/status");
    std::int64_t kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kibibytes;
    }
    return kibibytes * 1024;
}

}  // namespace

RunCost gather_cost(const Communicator& communicator, const std::array<double, phase_names.size()>& seconds,
                    const Traffic& traffic) {
    const int ranks = communicator.size();
    const auto mean = [&](double mine) {
        ExactSum sum;
        sum += mine;
        return communicator.sum(sum) / ranks;
    };
    std::vector<PhaseCost> phases;
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        const double slowest = communicator.max(seconds[i]), average = mean(seconds[i]);
        phases.push_back({phase_names[i], average, average > 0 ? std::max(0.0, slowest / average - 1) : 0});
    }
    const std::int64_t memory = peak_resident_bytes();
    return {.phases = std::move(phases),
            .traffic = {.messages = communicator.sum(traffic.messages),
                        .bytes = communicator.sum(traffic.bytes),
                        .reductions = communicator.sum(traffic.reductions) / ranks,
                        .waiting_seconds = mean(traffic.waiting_seconds)},
            .peak_memory_bytes = communicator.sum(memory),
            .peak_rank_memory_bytes = static_cast<std::int64_t>(communicator.max(static_cast<double>(memory)))};
}

}  // namespace emberjet
