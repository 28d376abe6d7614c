#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "simulation/load_balance.hpp"
#include "simulation/simulation.hpp"
#include "simulation/small_spray.hpp"

namespace emberjet {
namespace {

Case burning_spray(bool in_engine) {
    Case settings = small_spray("n-dodecane", 1200, 6e-4);
    settings.partition.rebalance = false;
    if (in_engine) {
        settings.engine = {.bore = 0.03,
                           .stroke = 0.05,
                           .rod = 0.1,
                           .compression_ratio = 4,
                           .speed = 300,
                           .start_angle = -0.5,
                           .end_angle = 1,
                           .bowl = {{0, 0.008}, {0.008, 0.008}}};
    }
    settings.flow.default_boundary.temperature = 500;
    settings.combustion.model = CombustionModel::shell_ctc;
    return settings;
}

/// All the extra work lies in a slab, which moves with `turn`.
CellWeights slab(int turn) {
    return [turn](const Mesh& /*mesh*/, const CellGeometry& geometry) {
        const std::vector<Vec3>& centres = geometry.centre;
        std::vector<ExtraWork> weights;
        weights.reserve(centres.size());
        for (const Vec3& centre : centres)
            weights.push_back({std::abs(centre.z - 0.004 * (1 + turn % 3)) < 0.003 ? 5.0 : 0.0});
        return weights;
    };
}

TEST(ParallelRebalance, ChangesNoBitInAVesselOrAnEngine) {
    for (const bool in_engine : {false, true}) {
        const Case settings = burning_spray(in_engine);
        const auto load = [&] { return generate_mesh(settings.mesh, settings.engine); };
        Simulation alone(Communicator::self(), settings, load), dealt(Communicator::world(), settings, load);
        while (!alone.finished()) {
            if (dealt.step() % 20 == 10) {
                ASSERT_TRUE(dealt.rebalance(slab(dealt.partition_count())));
            }
            alone.advance();
            dealt.advance();
            for (std::size_t i = 0; i < alone.history_row().size(); ++i) {
                ASSERT_EQ(dealt.history_row()[i].value, alone.history_row()[i].value) << alone.history_row()[i].name;
            }
        }
        EXPECT_GT(dealt.partition_count(), 3);
        EXPECT_TRUE(dealt.summary().front().value.has_value()) << "it must ignite";
        EXPECT_EQ(dealt.state_hash(), alone.state_hash());
    }
}

TEST(ParallelRebalance, KeepsTheRunIfItsMeshHasGoneOrChanged) {
    Case settings = burning_spray(false);
    bool gone = false;
    Simulation run(Communicator::world(), settings, [&] {
        if (gone) throw InputError("no such file");
        return generate_mesh(settings.mesh);
    });
    run.advance();
    const std::string hash = run.state_hash();
    settings.mesh.length *= 2;
    EXPECT_FALSE(run.rebalance(slab(0)));
    gone = true;
    EXPECT_FALSE(run.rebalance(slab(0)));
    EXPECT_EQ(run.state_hash(), hash);
}

TEST(ParallelRebalance, IsAskedForOnlyWhenItRepaysItsCost) {
    const Communicator world = Communicator::world();
    const Case settings = burning_spray(false);
    const Gases gases(settings);
    const Models models(test_meshes::generated(world, settings.mesh), settings, gases);
    const auto asks = [&](double spray_on_root, double partition_seconds, double steps_left) {
        LoadBalance balance;
        balance.partition_seconds() = partition_seconds;
        return balance.check(models, {.flow = 10, .spray = world.is_root() ? spray_on_root : 1}, false, steps_left)
            .has_value();
    };
    EXPECT_EQ(asks(9, 0.1, 1000), world.size() > 1);
    EXPECT_FALSE(asks(1, 0.1, 1000));
    EXPECT_FALSE(asks(9, 100, 1000));
    EXPECT_FALSE(asks(9, 0.1, 1));
}

TEST(ParallelRebalance, MeasuredWeightsRefuseAnotherMesh) {
    const Communicator world = Communicator::world();
    if (world.size() == 1) GTEST_SKIP() << "one rank is always balanced";
    const Case settings = burning_spray(false);
    const Gases gases(settings);
    const Models models(test_meshes::generated(world, settings.mesh), settings, gases);
    const CellWeights weights = LoadBalance().check(models, {.flow = 1.0 + world.rank()}, false, 1e6).value();
    EXPECT_THROW(weights(generate_mesh(test_meshes::box_settings({2, 2, 2}, {1, 1, 1})), {}), InputError);
}

TEST(ParallelRebalance, BacksOffOnlyWhileItCuresNothing) {
    const Communicator world = Communicator::world();
    if (world.size() == 1) GTEST_SKIP() << "one rank is always balanced";
    const Case settings = burning_spray(false);
    const Gases gases(settings);
    const Models models(test_meshes::generated(world, settings.mesh), settings, gases);
    const auto partitions_in_128_checks = [&](bool cures) {
        LoadBalance balance;
        balance.partition_seconds() = 1;
        PhaseTimes times;
        int partitions = 0;
        for (int check = 0, fresh = 0; check < 128; ++check) {
            // The implicit part loses more than two partitions' time between checks.
            const double implicit = world.is_root() && !(cures && fresh != 0) ? 5 : 0;
            times.implicit_transport += implicit;
            times.flow += 10 + implicit;
            fresh = balance.check(models, times, false, 1e6) ? 1 : 0;
            partitions += fresh;
        }
        return partitions;
    };
    EXPECT_EQ(partitions_in_128_checks(true), 64);
    EXPECT_THAT(partitions_in_128_checks(false), testing::AllOf(testing::Gt(3), testing::Lt(10)));
}

}  // namespace
}  // namespace emberjet
