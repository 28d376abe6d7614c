// Measures messages between two ranks, for bench_scaling. Prints latency [s], overhead [s] and bandwidth [B/s], through
// shared memory and then through MPI.
//
//   mpirun -n 2 bench_ping_pong

#include <fmt/core.h>

#include "benchmarks/least_seconds.hpp"
#include "parallel/halo.hpp"

int main() {
    using namespace emberjet;
    const MpiSession session;
    const Communicator world = Communicator::world();
    for (const bool shared : {true, false}) {
        // Of one exchange in which each rank sends its partner this many messages of this size.
        const auto seconds_with = [&](int partner, int messages, std::size_t bytes) {
            Halo halo(world, std::vector<HaloLink>(messages, {partner, {0}, {1}}));
            if (shared) halo.take_shared_memory(world);
            std::vector<std::byte> cells(2 * bytes);
            constexpr int exchanges = 200;
            const auto exchange = [&] {
                for (int i = 0; i < exchanges; ++i) halo.exchange({CellArray(cells.data(), bytes)});
            };
            return least_seconds(50, exchange) / exchanges;
        };
        // Packing and unpacking, which is all that a message to oneself takes, count as a rank's work.
        const auto seconds_for = [&](int messages, std::size_t bytes) {
            const double packing = seconds_with(world.rank(), messages, bytes);
            return seconds_with(1 - world.rank(), messages, bytes) - packing;
        };
        constexpr std::size_t small = 256, large = 16384;
        const double one = seconds_for(1, small), five = seconds_for(5, small);
        const double bandwidth = 2 * 5 * (large - small) / (seconds_for(5, large) - five), cost = (five - one) / 8;
        if (world.is_root()) fmt::print("{:.3g} {:.3g} {:.3g}\n", one - 2 * cost, cost - small / bandwidth, bandwidth);
    }
}
