// Injectors, and the whole spray with every model on.
#include <gmock/gmock.h>

#include <set>

#include "core/error.hpp"
#include "spray/spray_rig.hpp"

namespace emberjet {
namespace {

SubMesh vessel(const Communicator& communicator, MeshShape shape = MeshShape::cylinder) {
    const int around = shape == MeshShape::cylinder ? 12 : 3;
    const auto angle = shape == MeshShape::sector ? std::optional(pi / 2) : std::nullopt;
    return test_meshes::generated(communicator, test_meshes::round_settings({4, around, 10}, 4e-3, 1e-2, shape, angle));
}

/// Parcels that leave and fly on unchanged, in a large vessel.
std::vector<Parcel> launched(const InjectorSettings& injector, MeshShape shape, std::optional<double> angle = {}) {
    SpraySettings settings = idle_spray({});
    settings.injectors = {injector};
    SprayRig rig(
        test_meshes::generated(Communicator::self(), test_meshes::round_settings({2, 8, 2}, 1, 1, shape, angle)),
        settings, 373, 1e-9);
    rig.two_way = false;
    rig.advance(1e-4);
    return rig.all_parcels();
}

TEST(ParallelInjection, AnyPlaceOnTheLatticeInjectsEachParcelOnce) {
    const SubMesh box = test_meshes::box(Communicator::world(), {4, 4, 4}, {0.02, 0.02, 0.02});
    const SubMesh polar = vessel(Communicator::world());
    const std::vector<std::pair<const SubMesh*, Vec3>> places{
        {&box, {0, 0, 0.01}},    {&box, {0, 0, 0.012}}, {&box, {0, 1e-3, 0.012}}, {&box, {0, 0, 0}},
        {&box, {0.01, 0.01, 0}}, {&polar, {0, 0, 0}},   {&polar, {0, 0, 1e-3}}};
    for (const auto& [mesh, position] : places) {
        for (const double cone : {0.0, 0.5}) {
            SpraySettings settings = idle_spray({});
            settings.injectors = {heptane_injector(position, 50)};
            settings.injectors[0].cone_angle = cone;
            SprayRig rig(*mesh, settings, 373, 1);
            rig.advance(2e-6, 30);
            std::set<std::uint64_t> ids;
            for (const Parcel& parcel : rig.all_parcels()) ids.insert(parcel.id);
            const SprayTotals totals = rig.totals();
            EXPECT_EQ(ids.size(), 50U);
            EXPECT_EQ(totals.injected_parcels, 50);
            EXPECT_EQ(totals.lost_parcels, 0);
            EXPECT_NEAR(totals.liquid_mass[0], 8e-8, 1e-20);
        }
    }
}

TEST(Injection, MassArrivesOnTimeWithFewOrManyParcels) {
    for (const int parcels : {3, 20000}) {  // the many hold less than a drop each
        SpraySettings settings = idle_spray({});
        settings.injectors = {heptane_injector({}, parcels)};
        settings.injectors[0].pulses = {{.start = 1e-5, .rate = {{0, 0}, {2e-5, 2e-3}, {4e-5, 0}, {1, 0}}},
                                        {.start = 8e-5, .duration = 2e-5, .mass = 2e-8}};
        SprayRig rig(vessel(Communicator::self()), settings, 373, 1);
        rig.two_way = false;
        for (const double expected : {0.0, 5e-9, 2e-8, 3.5e-8, 4e-8, 4e-8, 4e-8, 4e-8, 5e-8, 6e-8}) {
            rig.advance(5e-6, 2);
            EXPECT_NEAR(rig.totals().injected_mass[0], expected, 3.001e-8 / parcels) << rig.time;
        }
        EXPECT_NEAR(rig.totals().injected_mass[0], 6e-8, 1e-20);
        EXPECT_EQ(rig.totals().injected_parcels, parcels);
        EXPECT_TRUE(std::isinf(rig.spray.suggested_step(1.01e-4, 0.5)));
        EXPECT_NEAR(rig.spray.suggested_step(0, 0.5), 1e-5 + 1e-3 / 480, 1e-7);
    }
}

TEST(Injection, RailPressureGivesSprayAsMeasuredMass) {
    SpraySettings settings = idle_spray({});
    settings.injectors[0] = {.liquid = built_in_liquid("n-dodecane").value(),
                             .temperature = 363,
                             .diameter = 8.4e-5,
                             .discharge_coefficient = 0.89,
                             .pulses = {{.duration = 1.54e-3, .pressure = 152.7e6}},
                             .parcels = 20};
    SprayRig rig(vessel(Communicator::self()), settings, 900, 22.8);
    rig.two_way = false;
    rig.advance(1e-4, 16);
    EXPECT_NEAR(rig.totals().injected_mass[0], 3.46e-6, 0.05e-6);

    settings.injectors[0].pulses[0].pressure = 5e6;
    EXPECT_THROW(SprayRig(vessel(Communicator::self()), settings, 900, 22.8), InputError);
    SprayRig compressed(vessel(Communicator::self()), settings, 900, 10);
    for (double& pressure : compressed.gas.pressure) pressure *= 2;
    EXPECT_THROW(compressed.advance(1e-4), RunError);
}

TEST(Injection, ConesFillTheirSolidAngleInAnyPartOfAVessel) {
    InjectorSettings injector = heptane_injector({}, 4000);
    injector.cone_angle = 1.2;
    injector.inner_cone_angle = 0.8;
    injector.sizes = SizeDistribution::rosin_rammler;
    injector.mean_diameter = 1e-3;
    for (const auto& [shape, copies, number] :
         {std::tuple{MeshShape::cylinder, 1, 4000}, {MeshShape::sector, 4, 1000}, {MeshShape::wedge, 72, 4000}}) {
        const auto parcels = launched(injector, shape, copies == 1 ? std::nullopt : std::optional(2 * pi / copies));
        ASSERT_EQ(count(parcels), number);
        double mass = 0, cosine = 0, small = 0;
        for (const Parcel& parcel : parcels) {
            ASSERT_NEAR(std::acos(unit(parcel.velocity).z), 0.5, 0.1001);
            mass += parcel.mass;
            cosine += unit(parcel.velocity).z / number;
            small += (parcel.diameter < 1e-3) / double(number);
        }
        EXPECT_NEAR(mass * copies, 8e-8, 1e-19);
        EXPECT_NEAR(cosine, (std::cos(0.4) + std::cos(0.6)) / 2, 2e-4);
        EXPECT_NEAR(small, 1 - std::exp(-1), 0.04);
    }
}

TEST(Injection, DefaultCountGrowsWithTheCellsAroundAPolarAxis) {
    InjectorSettings injector = heptane_injector({});
    injector.parcels = std::nullopt;
    injector.pulses[0].duration = 1e-4;
    EXPECT_EQ(launched(injector, MeshShape::wedge).size(), 2000U);
    EXPECT_EQ(launched(injector, MeshShape::cylinder).size(), 8 * 500U);
}

TEST(Injection, SectorHasItsShareOfTheHoles) {
    InjectorSettings injector = heptane_injector({0, 0, 0.5}, 60);
    injector.holes = 6;
    injector.included_angle = 2.5;
    injector.cone_angle = 0;
    injector.tip_radius = 1e-3;
    Vec3 sum;
    for (const Parcel& parcel : launched(injector, MeshShape::cylinder)) sum += unit(parcel.velocity) / 60;
    EXPECT_NEAR(norm(sum - Vec3{0, 0, std::cos(1.25)}), 0, 1e-6);
    const auto parcels = launched(injector, MeshShape::sector, pi / 3);
    ASSERT_EQ(parcels.size(), 10U);
    EXPECT_NEAR(parcels[0].mass, 8e-8 / 60, 1e-22);
    EXPECT_NEAR(norm(unit(parcels[0].velocity) - Vec3{std::sin(1.25), 0, std::cos(1.25)}), 0, 1e-6);
}

TEST(ParallelInjection, RefusesWhatDoesNotFit) {
    const auto refusal = [](MeshShape shape, const std::function<void(InjectorSettings&)>& spoil) -> std::string {
        SpraySettings settings = idle_spray({});
        spoil(settings.injectors[0]);
        try {
            const SprayRig rig(vessel(Communicator::world(), shape), settings, 300, 1);
        } catch (const InputError& error) {
            return error.key() + ": " + error.what();
        }
        return "accepted";
    };
    using enum MeshShape;
    using testing::ContainsRegex;
    EXPECT_THAT(refusal(cylinder, [](auto& i) { i.position.z = 0.5; }),
                ContainsRegex("injector.0.position.*0, 0, 500.*4, 4, 10"));
    EXPECT_THAT(refusal(wedge, [](auto& i) { i.position.x = 1e-3; }), ContainsRegex("position.*off the axis"));
    EXPECT_THAT(refusal(wedge, [](auto& i) { i.direction.x = 1; }), ContainsRegex("direction"));
    EXPECT_THAT(refusal(sector, [](auto& i) { i.holes = 6; }), ContainsRegex("holes.*60 degrees"));
    EXPECT_THAT(refusal(cylinder, [](auto& i) { i.temperature = 600; }), ContainsRegex("temperature.*540.2"));
    EXPECT_THAT(refusal(cylinder, [](auto& i) { i.pulses[0].mass = 8e-5; }), ContainsRegex("mass.*m/s"));
    EXPECT_THAT(refusal(cylinder, [](auto& i) { i.pulses.push_back(i.pulses[0]); }), ContainsRegex("start"));
    EXPECT_THAT(refusal(cylinder, [](auto& i) { i.liquid.density[0] = -1; }), ContainsRegex("fuel"));
}

TEST(Penetration, IsTheLastPlaceWithATenthOfAPercentOfLiquid) {
    SprayRig rig(vessel(Communicator::self()), idle_spray({}), 300, 1);
    // The volume fraction falls linearly, through 0.1 % at 6 mm; more liquid lies farther on, off the axis.
    std::vector<Parcel> parcels;
    for (int i = 0; i < 90; ++i) {
        const double z = (i + 0.5) * 1e-4, volume = (9e-3 - z) / 3 * pi * square(5e-4) * 1e-4;
        parcels.emplace_back(rig.drops(0, 1e-5, 300, volume / (pi / 6 * 1e-15))).position = {4e-4, 0, z};
    }
    parcels.emplace_back(rig.drops(0, 1e-3, 300, 1)).position = {6e-4, 0, 9e-3};
    rig.place(parcels);
    EXPECT_NEAR(rig.spray.liquid_penetration().value_or(0), 6e-3, 1e-7);
}

/// Two fuels, a hot wall, an outlet and gravity.
std::unique_ptr<SprayRig> busy_rig(const Communicator& communicator, BreakupModel breakup) {
    SpraySettings settings{.injectors = {heptane_injector({}), heptane_injector({1e-3, 0, 2e-3})}, .breakup = breakup};
    settings.injectors[1].liquid = built_in_liquid("n-dodecane").value();
    settings.injectors[1].direction = {-1, 0.2, 0.3};
    settings.injectors[1].inner_cone_angle = 0.1;
    FlowSettings flow;
    flow.turbulence = {.k = 100, .epsilon = 1e6};
    flow.boundaries["top"].type = BoundaryType::outlet;
    flow.default_boundary.temperature = 450;
    flow.gravity = {0, 0, -1e4};
    return std::make_unique<SprayRig>(vessel(communicator), settings, 600, 8, flow);
}

TEST(ParallelSpray, ConservesAndGivesTheSameBitsOnAnyRanksAndAfterARestart) {
    for (const BreakupModel breakup : {BreakupModel::kh_rt, BreakupModel::tab}) {
        const auto whole = busy_rig(Communicator::self(), breakup), parts = busy_rig(Communicator::world(), breakup);
        const double energy = whole->energy_balance();
        for (SprayRig* rig : {whole.get(), parts.get()}) rig->advance(1e-6, 20);

        // A new spray on all ranks goes on from the ledger of the one on a single rank.
        Ledger ledger;
        whole->spray.save(ledger);
        const auto resumed = busy_rig(Communicator::world(), breakup);
        resumed->gas = parts->gas;
        resumed->step = parts->step;
        resumed->time = parts->time;
        resumed->spray.restore({parts->spray.parcels().rbegin(), parts->spray.parcels().rend()}, ledger);

        for (SprayRig* rig : {whole.get(), parts.get(), resumed.get()}) {
            rig->advance(1.5e-5, 2);  // with sub-steps
            rig->advance(1e-6, 15);
        }
        const SprayTotals totals = whole->totals();
        EXPECT_GT(totals.escaped_mass[0], 0);
        EXPECT_GT(SprayRig::total(totals.wall_heat), 0);
        EXPECT_LE(totals.parcels, 3 * totals.injected_parcels);
        EXPECT_EQ(totals.lost_parcels, 0);
        EXPECT_NEAR(whole->fuel_balance(), 0, 1e-13 * 1.6e-7);
        EXPECT_NEAR(whole->energy_balance(), energy, 1e-13 * std::abs(totals.injected_energy));
        for (const SprayRig* rig : {parts.get(), resumed.get()}) {
            EXPECT_TRUE(same_bits(rig->all_parcels(), whole->all_parcels()));
            EXPECT_EQ(rig->energy_balance(), whole->energy_balance());
            EXPECT_EQ(rig->totals().wall_heat, totals.wall_heat);
            EXPECT_EQ(rig->spray.liquid_penetration(), whole->spray.liquid_penetration());
        }
    }
}

/// Mean liquid length in gas that stays still and hot, where only the jet model can limit evaporation.
double still_gas_liquid_length(InjectorSettings injector, double temperature, double density, double cell_size,
                               double dt) {
    const std::array cells{static_cast<int>(4e-3 / cell_size), 1, static_cast<int>(2e-2 / cell_size)};
    injector.cone_angle = std::nullopt;
    injector.parcels = std::nullopt;
    injector.pulses = {{.duration = 2e-4, .pressure = 152e6}};
    SprayRig rig(
        test_meshes::generated(Communicator::self(), test_meshes::round_settings(cells, 4e-3, 2e-2, MeshShape::wedge)),
        {.injectors = {injector}}, temperature, density);
    rig.two_way = false;
    for (double& mass : rig.gas.mass) mass *= 1e3;
    rig.advance(dt, static_cast<int>(1e-4 / dt));
    double sum = 0;
    for (int i = 0; i < 20; ++i) {
        rig.advance(dt);
        sum += rig.spray.liquid_penetration().value_or(0);
    }
    return sum / 20;
}

TEST(GasJet, GivesSandiasLiquidLengthsWithAnyCellsAndSteps) {
    const InjectorSettings spray_a{.liquid = built_in_liquid("n-dodecane").value(),
                                   .temperature = 363,
                                   .diameter = 8.4e-5,
                                   .discharge_coefficient = 0.89};
    const double baseline = still_gas_liquid_length(spray_a, 892, 23, 2.5e-4, 5e-7);
    EXPECT_NEAR(baseline, 10.2e-3, 0.5e-3);
    EXPECT_NEAR(still_gas_liquid_length(spray_a, 892, 23, 2e-3, 2e-6) / baseline, 1, 0.05);
    EXPECT_NEAR(still_gas_liquid_length(spray_a, 1101, 15.35, 5e-4, 1e-6), 10.4e-3, 1.04e-3);
    EXPECT_NEAR(still_gas_liquid_length(heptane_injector({}), 1000, 14.8, 5e-4, 1e-6), 9.2e-3, 0.92e-3);
}

}  // namespace
}  // namespace emberjet
