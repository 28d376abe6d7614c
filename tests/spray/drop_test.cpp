// One parcel, or one cell of them, against exact solutions.
#include <gtest/gtest.h>

#include "spray/spray_rig.hpp"

namespace emberjet {
namespace {

SubMesh one_cell(double size) { return test_meshes::box(Communicator::self(), {1, 1, 1}, {size, size, size}); }

SpraySettings evaporating_spray(const char* fuel = "n-heptane") {
    SpraySettings settings = idle_spray({});
    settings.evaporation = true;
    settings.injectors[0].liquid = built_in_liquid(fuel).value();
    return settings;
}

double stokes_time(const Parcel& parcel, double temperature) {
    return parcel.mass / (parcel.droplets * 3 * pi * gas_viscosity(temperature) * parcel.diameter);
}

TEST(Drag, StokesRelaxationIsExactForAnyStep) {
    for (const int steps : {1, 30}) {
        SprayRig rig(one_cell(1), idle_spray({}), 300, 1.2);
        const Parcel start = rig.drops(0, 1e-5, 300, 1, {1e-8, 0, 0});
        rig.place({start});
        rig.advance(2 * stokes_time(start, 300) / steps, steps);
        EXPECT_NEAR(rig.spray.parcels()[0].velocity.x / 1e-8, std::exp(-2), 1e-5);
    }
}

TEST(Drag, NewtonRegimeFollowsTheHyperbola) {
    SpraySettings settings = idle_spray({});
    settings.injectors[0].liquid.surface_tension[0] = 1e6;  // a rigid sphere
    SprayRig rig(one_cell(10), settings, 300, 20);
    const Parcel start = rig.drops(0, 1e-3, 300, 1, {20, 0, 0});
    rig.place({start});
    rig.advance(1e-5, 1000);
    const double per_length = 0.5 * 0.424 * 20 * pi / 4 * 1e-6 / start.mass;
    EXPECT_NEAR(rig.spray.parcels()[0].velocity.x, 20 / (1 + per_length * 20 * rig.time), 0.01);
}

TEST(Drag, DropsFallAtStokesTerminalVelocityWithLongSteps) {
    SprayRig rig(one_cell(1), idle_spray({}), 300, 1.2, {.gravity = {0, 0, -9.81}});
    const Parcel start = rig.drops(0, 1e-6, 300, 1);
    rig.place({start});
    rig.advance(1e-3, 3);
    const double buoyant = 1 - 1.2 * pi / 6 * 1e-18 / start.mass;
    EXPECT_NEAR(rig.spray.parcels()[0].velocity.z / (-9.81 * buoyant * stokes_time(start, 300)), 1, 1e-4);
}

TEST(Drag, HeavyLiquidAndGasReachTheirCommonVelocityWithoutOvershoot) {
    SprayRig rig(one_cell(1e-3), idle_spray({}), 300, 1.2);
    const Parcel start = rig.drops(0, 1e-6, 300, 1e9, {0.01, 0, 0});
    rig.place({start});
    rig.advance(1e-3);
    const double common = 0.01 * start.mass / (start.mass + rig.gas.mass[0]);
    ASSERT_GT(start.mass, 100 * rig.gas.mass[0]);
    EXPECT_NEAR(rig.gas.velocity[0].x, common, 1e-12);
    EXPECT_NEAR(rig.spray.parcels()[0].velocity.x, common, 1e-12);
}

TEST(Evaporation, FollowsTheDSquaredLaw) {
    SprayRig rig(one_cell(1), evaporating_spray(), 700, 0.49);
    rig.place({rig.drops(0, 1e-4, 300, 1)});
    std::vector<Parcel> states;
    rig.advance(2e-5, 500);
    for (int i = 0; i < 3; ++i) {
        rig.advance(2e-5, 500);
        ASSERT_EQ(rig.spray.parcels().size(), 1U);
        states.push_back(rig.spray.parcels()[0]);
    }
    // Godsave and Spalding: d^2 falls at 8 k ln(1 + cp dT / L) / (rho cp), with the film's k and the vapour's cp.
    const Liquid& fuel = rig.settings.injectors[0].liquid;
    const double surface = states[1].temperature, film = surface + (700 - surface) / 3;
    const double conductivity = 0.0382 + 6.6e-5 * (film - 473);  // air
    const double cp = rig.mixture.species_heat_capacity(SprayRig::heptane, (700 + surface) / 2);
    const double rate = 8 * conductivity * std::log(1 + cp * (700 - surface) / liquid_latent_heat(fuel, surface)) /
                        (liquid_density(fuel, surface) * cp);
    for (const int i : {0, 1}) {
        EXPECT_NEAR((square(states[i].diameter) - square(states[i + 1].diameter)) / 0.01 / rate, 1, 0.03);
    }
    EXPECT_NEAR(states[1].temperature, states[2].temperature, 0.05);
    EXPECT_LT(surface, 371.6);  // the boiling point
    rig.advance(1e-4, 400);
    EXPECT_TRUE(rig.spray.parcels().empty());
}

TEST(Evaporation, ClosedCellEndsSaturated) {
    SprayRig rig(one_cell(1e-3), evaporating_spray(), 600, 10);
    rig.place({rig.drops(0, 1e-6, 300, 3e7)});
    rig.advance(1e-4, 30);
    const double temperature = rig.gas.temperature[0];
    const double vapour_pressure = rig.gas.density[0] * rig.gas.mass_fractions[0][SprayRig::heptane] * gas_constant *
                                   temperature / rig.mixture.species()[SprayRig::heptane].molar_mass;
    EXPECT_NEAR(rig.spray.parcels()[0].temperature, temperature, 0.01);
    EXPECT_NEAR(vapour_pressure / liquid_vapour_pressure(rig.settings.injectors[0].liquid, temperature), 1, 0.01);
}

TEST(Evaporation, NothingAtRestChanges) {
    SpraySettings settings = idle_spray({});
    settings.breakup = BreakupModel::kh_rt;
    settings.collision = CollisionModel::o_rourke;
    settings.dispersion = true;
    SprayRig rig(one_cell(1e-3), settings, 300, 1.2, {.turbulence = {.k = 0, .epsilon = 0}});
    const Parcel drops = rig.drops(0, 1e-5, rig.gas.temperature[0], 1e3);
    rig.place({drops, drops});
    const std::vector<Parcel> before = rig.all_parcels();
    rig.advance(1e-6, 5);
    EXPECT_TRUE(same_bits(rig.all_parcels(), before));
    EXPECT_EQ(rig.sources.at(0).energy, 0);
    EXPECT_EQ(rig.sources.at(0).momentum, Vec3{});

    SprayRig dry(one_cell(1e-3), {}, 300, 1.2);
    dry.advance(1e-6);
    EXPECT_TRUE(dry.sources.empty());
    EXPECT_FALSE(dry.spray.liquid_penetration());
}

// From a trace of mist to a thousand times the gas's mass, cold to critical, in thin and in supercritical gas.
TEST(Evaporation, TemperaturesStayBetweenTheirFirstValues) {
    const SubMesh mesh = one_cell(1e-3);
    for (int trial = 0; trial < 600; ++trial) {
        KeyedRandom random(7, trial, 0, 0);
        const auto between = [&](double low, double high) { return low * std::pow(high / low, random.uniform()); };
        const SpraySettings settings = evaporating_spray(trial % 2 == 0 ? "n-heptane" : "n-dodecane");
        const Liquid& fuel = settings.injectors[0].liquid;
        const double gas = between(300, 2800), liquid = fuel.critical_temperature * (0.999 - between(1e-4, 0.5));
        SprayRig rig(mesh, settings, gas, between(0.3, 60));
        const double loading = between(1e-3, 1e3), dt = between(1e-8, 1e-3);
        std::vector<Parcel> parcels;
        for (int i = 0; i < 3; ++i) {
            const double diameter = trial % 3 == 0 ? 1e-6 : between(3e-7, 3e-3);
            parcels.push_back(rig.drops(0, diameter, liquid, loading * rig.gas.mass[0] / (1000 * cube(diameter))));
        }
        rig.place(parcels);
        const double fuel_mass = rig.fuel_balance(), energy = rig.energy_balance(), first_gas = rig.gas.mass[0];
        for (int step = 0; step < 6; ++step) {
            rig.advance(dt);
            // Evaporating a kilogram cools the rest by at most L / cp, and pushing it in heats the gas by R T / cv.
            const double vapour = 1 - first_gas / rig.gas.mass[0];
            const double coldest = std::min(gas, liquid) - 1 - (vapour > 1e-9 ? 200 : 0);
            const double hottest = std::max(gas, liquid) + 1 + 60 * std::sqrt(vapour);
            ASSERT_GT(rig.gas.temperature[0], std::min(gas, liquid) - 1 - 300 * std::sqrt(vapour)) << trial;
            ASSERT_LT(rig.gas.temperature[0], hottest) << trial;
            for (const Parcel& parcel : rig.spray.parcels()) {
                ASSERT_GT(parcel.temperature, coldest) << trial;
                ASSERT_LT(parcel.temperature, std::min(hottest, fuel.critical_temperature)) << trial;
            }
        }
        EXPECT_NEAR(rig.fuel_balance(), fuel_mass, 1e-13 * (fuel_mass + first_gas)) << trial;
        EXPECT_NEAR(rig.energy_balance(), energy, 1e-13 * 2e6 * (fuel_mass + first_gas)) << trial;
    }
}

TEST(Dispersion, TracersDiffuseLikeTheGasWithShortAndLongSteps) {
    SpraySettings settings = idle_spray({});
    settings.dispersion = true;
    for (const double dt : {2e-4, 4e-3}) {  // an eddy lasts about 1 ms
        SprayRig rig(one_cell(10), settings, 300, 1.2, {.turbulence = {.k = 1, .epsilon = 300}});
        const Parcel start = rig.drops(0, 1e-7, 300, 1);
        rig.place(std::vector(1500, start));
        rig.advance(dt, static_cast<int>(std::round(0.04 / dt)));
        double variance = 0;
        for (const Parcel& parcel : rig.spray.parcels())
            variance += norm_squared(parcel.position - start.position) / 1500;
        EXPECT_NEAR(variance / (6 * 0.04) / (0.09 / 0.9 / 300), 1, 0.08) << dt;
    }
}

TEST(StuckLiquid, TakesTheWallsTemperatureAndEvaporates) {
    SpraySettings settings = evaporating_spray();
    settings.wall = WallModel::stick;
    SprayRig rig(one_cell(1e-2), settings, 400, 10, {.default_boundary = {.temperature = 400}});
    Parcel start = rig.drops(0, 3e-5, 300, 100, {0, 0, 200});
    start.position.z = 1e-2 - 1e-5;
    rig.place({start});
    const double energy = rig.energy_balance();
    rig.advance(1e-7);  // it lands before the gas can slow or warm it
    rig.advance(1e-4, 30);
    ASSERT_TRUE(rig.spray.parcels()[0].stuck());
    EXPECT_NEAR(rig.spray.parcels()[0].position.z, 1e-2, 1e-8);
    EXPECT_NEAR(rig.spray.parcels()[0].temperature, 400, 1);
    rig.advance(1e-2, 1000);
    EXPECT_TRUE(rig.spray.parcels().empty());
    const std::vector<double> heat = rig.totals().wall_heat;
    EXPECT_NEAR(heat.back() / start.mass, 100 * 2440 + 2.95e5, 4e4);  // CoolProp's heat capacity and latent heat
    EXPECT_EQ(SprayRig::total(heat), heat.back());
    EXPECT_NEAR(rig.energy_balance(), energy, 1e-12);
}

}  // namespace
}  // namespace emberjet
