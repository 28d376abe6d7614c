// Break-up, collision and wall impact, each alone.
#include <gtest/gtest.h>

#include "spray/breakup.hpp"
#include "spray/collision.hpp"
#include "spray/spray_rig.hpp"
#include "spray/wall.hpp"

namespace emberjet {
namespace {

constexpr Drop thin_drop{5e-5, 700, 0.02, 1e-12};

Parcel thin_parcel() {
    return {.velocity = {0, 0, 1}, .mass = 1, .diameter = 2 * thin_drop.radius, .droplets = 1, .children_left = 2};
}

/// The peak of a dispersion relation, which gives the growth rate squared for a wavenumber.
template <class Relation>
Wave fastest_wave(Relation growth_squared) {
    Wave best;
    for (int i = 0; i < 20000; ++i) {
        const double wavenumber = 1e3 * std::pow(1.001, i), rate = std::sqrt(std::max(growth_squared(wavenumber), 0.0));
        if (rate > best.growth_rate) best = {2 * pi / wavenumber, rate};
    }
    return best;
}

TEST(Breakup, WavesMatchTheirDispersionRelations) {
    const Wave shear = fastest_wave([](double k) { return (20 * square(200 * k) - 0.02 * cube(k)) / 700; });
    const Wave fit = kelvin_helmholtz_wave(thin_drop, {200, 20});
    EXPECT_NEAR(fit.length / shear.length, 1, 0.05);
    EXPECT_NEAR(fit.growth_rate / shear.growth_rate, 1, 0.02);

    const Wave inertial = fastest_wave([](double k) { return (k * 1e7 * 680 - 0.02 * cube(k)) / 720; });
    const Wave wave = rayleigh_taylor_wave(thin_drop, {200, 20}, 1e7);
    EXPECT_NEAR(wave.length / inertial.length, 1, 1e-3);
    EXPECT_NEAR(wave.growth_rate / inertial.growth_rate, 1, 1e-5);
}

TEST(Breakup, StrippingTakesRangerAndNichollsTimeAndKeepsMass) {
    const SprayConstants constants{.rt_time = 1e9};
    const double lifetime = constants.kh_time * thin_drop.radius / 300 * std::sqrt(700.0 / 20);
    for (const int steps : {4, 100}) {
        Parcel parcel = thin_parcel();
        std::vector<Parcel> children;
        for (int i = 0; i < steps; ++i) {
            const Drop drop{parcel.diameter / 2, 700, 0.02, 1e-12};
            break_up_kh_rt(parcel, drop, {300, 20, 3e-5}, constants, {1, std::uint64_t(i), 0.5 * lifetime / steps},
                           children);
        }
        EXPECT_NEAR(parcel.diameter / 1e-4, 0.5, 0.01);
        ASSERT_EQ(children.size(), 2U);
        EXPECT_NE(children[0].id, children[1].id);
        children.push_back(parcel);
        double mass = 0;
        for (const Parcel& part : children) {
            mass += part.mass;
            EXPECT_NEAR(part.droplets * cube(part.diameter / 1e-4), part.mass, 1e-12);
        }
        EXPECT_NEAR(mass, 1, 1e-15);
    }
}

/// When the drop breaks, or 0 if it outlasts the steps.
double tab_breakup_time(double weber, double dt, Parcel& parcel, std::vector<Parcel>& children) {
    for (int step = 1; step <= 2000; ++step) {
        break_up_tab(parcel, thin_drop, {std::sqrt(weber * 0.02 / (20 * thin_drop.radius)), 20}, {.dt = dt}, children);
        if (parcel.diameter < 1e-4) return step * dt;
    }
    return 0;
}

TEST(Breakup, TaylorAnalogyHasItsThresholdTimeAndSize) {
    std::vector<Parcel> children;
    for (const double dt : {1e-6, 1e-3}) {
        Parcel parcel = thin_parcel();
        EXPECT_EQ(tab_breakup_time(5.9, dt, parcel, children), 0);
        EXPECT_GT(tab_breakup_time(6.1, dt, parcel = thin_parcel(), children), 0);
    }
    // O'Rourke and Amsden's limits for a great Weber number.
    const double weber = 2000, slip = 200;
    Parcel parcel = thin_parcel();
    EXPECT_NEAR(tab_breakup_time(weber, 5e-9, parcel, children) / (std::sqrt(3 * 700.0 / 20) * 5e-5 / slip), 1, 0.01);
    EXPECT_NEAR(parcel.diameter / 2 / (6 * 0.02 / (20 * square(slip))), 1, 0.01);
    EXPECT_NEAR(norm(parcel.velocity + children.back().velocity - Vec3{0, 0, 2}), 0, 1e-12);
    EXPECT_GT(std::hypot(parcel.velocity.x, parcel.velocity.y), 1);
}

/// Drops lost in a step over what kinetic theory expects, for two slow streams that fill a cube in the cell.
double coalescences_over_theory(double cell_size, double cloud_size, int number) {
    const SprayRig rig(test_meshes::box(Communicator::self(), {1, 1, 1}, {cell_size, cell_size, cell_size}),
                       idle_spray({}), 300, 1);
    const std::vector liquids{LiquidTable(rig.settings.injectors[0].liquid, rig.mixture, SprayRig::heptane)};
    Collisions collisions(rig.mesh, liquids, 5e-4);
    constexpr double speed = 0.1, diameter = 1e-5, droplets = 1000;
    const double rate = square(number * droplets / 2) * pi * square(diameter) * speed / cube(cloud_size);
    const double expected = 2e-3 * number * droplets * cube(std::min(1e-3 / cloud_size, 1.0)) * 5;
    const int repeats = static_cast<int>(4000 * droplets / expected);
    const Parcel model = rig.drops(0, diameter, 300, droplets);
    std::vector<Parcel> parcels(number);
    double lost = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        KeyedRandom random(3, repeat, 0, 0);
        for (int i = 0; i < number; ++i) {
            parcels[i] = model;
            parcels[i].position +=
                cloud_size * Vec3{random.uniform() - 0.5, random.uniform() - 0.5, random.uniform() - 0.5};
            parcels[i].velocity.x = i % 2 * speed;
        }
        collisions.collide(parcels, {1, std::uint64_t(repeat), expected / rate});
        for (const Parcel& parcel : parcels) lost += droplets - parcel.droplets;
    }
    return lost / (repeats * expected);
}

TEST(Collision, RateIsKineticTheorysInSmallAndLargeCells) {
    EXPECT_NEAR(coalescences_over_theory(2e-4, 2e-4, 4), 1, 0.06);
    EXPECT_NEAR(coalescences_over_theory(2e-4, 2e-4, 101), 1, 0.06);
    EXPECT_NEAR(coalescences_over_theory(2e-3, 2e-3, 100), 1, 0.1);
    // A rate based on the cell's volume would be an eighth of the truth here.
    EXPECT_NEAR(coalescences_over_theory(4e-3, 2e-3, 100), 1, 0.25);
}

TEST(Collision, KeepsMassMomentumAndEnergy) {
    SpraySettings settings = idle_spray({});
    settings.collision = CollisionModel::o_rourke;
    const SprayRig rig(test_meshes::box(Communicator::self(), {1, 1, 1}, {1e-3, 1e-3, 1e-3}), settings, 300, 1);
    const std::vector liquids{LiquidTable(settings.injectors[0].liquid, rig.mixture, SprayRig::heptane)};
    KeyedRandom random(4, 0, 0, 0);
    std::vector<Parcel> parcels(200);
    for (Parcel& parcel : parcels) {
        parcel = rig.drops(0, 2e-5 * random.uniform(), 300 + 200 * random.uniform(), 1e4 * random.uniform(),
                           {5 * random.normal(), 1, 0});
    }
    const auto content = [&] {
        std::array<double, 5> sums{};
        for (const Parcel& p : parcels) {
            const std::array terms{p.mass, p.mass * p.velocity.x, energy_of(p, liquids[0]), p.droplets,
                                   p.mass * norm_squared(p.velocity)};
            std::ranges::transform(sums, terms, sums.begin(), std::plus{});
        }
        return sums;
    };
    const auto before = content();
    Collisions(rig.mesh, liquids, 5e-4).collide(parcels, {.dt = 1e-4});
    const auto after = content();
    for (const int i : {0, 1, 2}) EXPECT_NEAR(after[i] / before[i], 1, 1e-13);
    for (const int i : {3, 4}) EXPECT_LT(after[i], 0.99 * before[i]);
}

TEST(WallImpact, RegimesFollowTheWeberNumberAndKeepEnergy) {
    const SprayRig rig(test_meshes::box(Communicator::self(), {1, 1, 1}), idle_spray({}), 300, 1);
    const LiquidTable liquid(rig.settings.injectors[0].liquid, rig.mixture, SprayRig::heptane);
    const auto stuck_share = [&](double weber, double wall_temperature) {
        const WallContact wall{{0, 0, 1}, {0, 0, -3}, 0, wall_temperature};
        const Parcel before = rig.drops(0, 5e-5, 300, 1, {2, 0, std::sqrt(weber * 0.0196 / (680 * 5e-5)) - 3});
        double share = 0;
        for (int trial = 0; trial < 500; ++trial) {
            Parcel parcel = before;
            const double work = hit_wall(parcel, wall, WallModel::regime, liquid, {5, std::uint64_t(trial), 0, 0});
            EXPECT_NEAR((energy_of(parcel, liquid) - work) / energy_of(before, liquid), 1, 1e-14);
            EXPECT_GE(parcel.temperature, 300);
            EXPECT_TRUE(parcel.stuck() || parcel.velocity.z < -3);
            EXPECT_EQ(parcel.diameter < 5e-5, weber > 300 && !parcel.stuck());
            share += parcel.stuck() / 500.0;
        }
        return share;
    };
    EXPECT_NEAR(stuck_share(1, 400), 1, 1e-12);
    EXPECT_EQ(stuck_share(10, 400), 0);
    EXPECT_NEAR(stuck_share(100, 400), 1, 1e-12);
    EXPECT_NEAR(stuck_share(2000, 400), 0.4, 0.06);
    for (const double weber : {1, 100, 2000}) EXPECT_EQ(stuck_share(weber, 700), 0);
}

}  // namespace
}  // namespace emberjet
