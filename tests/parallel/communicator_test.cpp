#include "parallel/communicator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/error.hpp"
#include "parallel/halo.hpp"
#include "parallel/node_board.hpp"

namespace emberjet {
namespace {

TEST(ParallelCommunicator, ReducesSumsAndMaximaTogether) {
    const Communicator world = Communicator::world();
    ExactSum sum;
    sum += world.rank() + 1.0;
    std::array maxima{1.0 * world.rank(), -5.0 - world.rank()};
    world.reduce({&sum, 1}, maxima);
    EXPECT_EQ(sum.value(), 0.5 * world.size() * (world.size() + 1));
    EXPECT_EQ(maxima, (std::array{world.size() - 1.0, -5.0}));
}

TEST(ParallelCommunicator, ReductionsStayApartThroughSharedMemoryAndMessages) {
    const Communicator world = Communicator::world();
    NodeMemory::open();
    ASSERT_TRUE(node_board::serves(world.size(), 1));
    // All ranks draw the same lengths, of which the greater are too long for a notice.
    std::mt19937 random(11);
    for (int round = 0; round < 500; ++round) {
        std::vector<ExactSum> sums(random() % 14);
        std::vector<double> maxima(1 + random() % 14, -1.0 * ((round + world.rank()) % world.size()) - round);
        for (Index i = 0; i < count(sums); ++i) sums[i] += 1.0 * (round + i) * (world.rank() + 1);
        if (world.rank() == round % world.size()) maxima.back() = std::nan("");
        world.reduce(sums, maxima);
        for (Index i = 0; i < count(sums); ++i)
            EXPECT_EQ(sums[i].value(), 0.5 * (round + i) * world.size() * (world.size() + 1));
        EXPECT_TRUE(std::isnan(maxima.back()));
        EXPECT_EQ(std::ranges::count(maxima, -round), count(maxima) - 1) << "round " << round;
    }
}

TEST(ParallelCommunicator, RoutesRecordsToTheirRanks) {
    const Communicator world = Communicator::world();
    std::vector<std::vector<int>> outboxes(world.size());
    for (int to = 0; to < world.size(); ++to) outboxes[to].assign(to, world.rank());
    const auto inboxes = world.route(outboxes);
    for (int from = 0; from < world.size(); ++from) EXPECT_EQ(inboxes[from], std::vector<int>(world.rank(), from));
}

TEST(ParallelCommunicator, SharesOneRanksErrorWithAll) {
    const Communicator world = Communicator::world();
    try {
        world.share_errors([&] {
            if (world.rank() == world.size() - 1) throw InputError("too cold", "gas.temperature");
        });
        ADD_FAILURE() << "nothing was thrown";
    } catch (const InputError& error) {
        EXPECT_STREQ(error.what(), "too cold");
        EXPECT_EQ(error.key(), "gas.temperature");
    }
}

TEST(ParallelHalo, FillsGhostsOfSeveralArrays) {
    const Communicator world = Communicator::world();
    std::vector<HaloLink> links(world.size());
    for (int rank = 0; rank < world.size(); ++rank) links[rank] = {rank, {0}, {rank + 1}};
    std::vector<float> scalars(world.size() + 1, static_cast<float>(world.rank()));
    Rows rows(world.size() + 1, 11);
    rows[0][10] = 2.0 * world.rank();
    Halo(world, links).exchange({scalars, rows});
    for (int rank = 0; rank < world.size(); ++rank) {
        EXPECT_EQ(scalars[rank + 1], rank);
        EXPECT_EQ(rows[rank + 1][10], 2 * rank);
    }
}

TEST(ParallelHalo, SendsOnlyTheWantedEntries) {
    const Communicator world = Communicator::world();
    constexpr Index own = 70;
    std::vector<HaloLink> links(world.size());
    for (int rank = 0; rank < world.size(); ++rank) {
        links[rank].rank = rank;
        for (Index cell = 0; cell < own; ++cell) {
            links[rank].send.push_back(cell);
            links[rank].receive.push_back((rank + 1) * own + cell);
        }
    }
    const auto is_wanted = [](int rank, Index cell) { return cell % (rank + 2) == 0; };
    std::vector<std::uint8_t> flags(own);
    for (Index cell = 0; cell < own; ++cell) flags[cell] = is_wanted(world.rank(), cell) ? 1 : 0;
    Halo halo(world, links);
    for (const bool shared : {false, true}) {
        if (shared) halo.take_shared_memory(world);
        std::vector<int> some(std::size_t(world.size() + 1) * own, -1);
        for (Index cell = 0; cell < own; ++cell) some[cell] = 100 * world.rank() + cell;
        std::vector<int> all = some;
        halo.exchange({CellArray(some).only_where(flags), all});
        for (Index ghost = own; ghost < count(all); ++ghost) {
            const Index rank = ghost / own - 1, cell = ghost % own;
            EXPECT_EQ(all[ghost], 100 * rank + cell);
            EXPECT_EQ(some[ghost], is_wanted(rank, cell) ? 100 * rank + cell : -1);
        }
    }
}

TEST(ParallelHalo, SharedMemoryKeepsExchangesApartAtAnySize) {
    const Communicator world = Communicator::world();
    std::vector<HaloLink> links(world.size());
    for (int rank = 0; rank < world.size(); ++rank) links[rank] = {rank, {0}, {rank + 1}};
    Halo displaced(world, links), halo(world, links);
    displaced.take_shared_memory(world);
    halo.take_shared_memory(world);
    const Halo copy = halo;
    // All ranks draw the same sizes, of which the greatest are beyond the shared memory.
    std::mt19937 random(7);
    for (int round = 0; round < 300; ++round) {
        const std::size_t width = std::size_t{1} << random() % (round % 10 == 0 ? 21 : 10);
        std::vector<int> cells((world.size() + 1) * width, round * world.size() + world.rank());
        std::array<const Halo*, 3>{&halo, &copy, &displaced}[random() % 3]->exchange(
            {CellArray(cells.data(), width * sizeof(int))});
        for (int rank = 0; rank < world.size(); ++rank) {
            const auto ghost = std::span(cells).subspan((rank + 1) * width, width);
            EXPECT_EQ(std::ranges::count(ghost, round * world.size() + rank), width) << "round " << round;
        }
    }
}

}  // namespace
}  // namespace emberjet
