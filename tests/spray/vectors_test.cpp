// The spray's vector kernels, on every instruction set.
#include <gtest/gtest.h>

#include "spray/face_planes.hpp"
#include "spray/parcel_exchange.hpp"
#include "spray/parcel_order.hpp"
#include "spray/spray_rig.hpp"
#include "support/instruction_sets.hpp"

namespace emberjet {
namespace {

TEST(SprayVectors, EvaporationDoesNotDependOnTheOtherLanes) {
    const GasMixture mixture{{alkane_vapour(7), alkane_vapour(12)}};
    const std::array liquids{LiquidTable(built_in_liquid("n-heptane").value(), mixture, 0),
                             LiquidTable(built_in_liquid("n-dodecane").value(), mixture, 1)};
    KeyedRandom random(4, 0, 0, 0);
    const auto between = [&](double low, double high) { return low * std::pow(high / low, random.uniform()); };
    std::vector<Parcel> parcels(2003);
    std::vector<ParcelExchange> alone;
    int supercritical = 0, used_up = 0, dry = 0;
    for (Parcel& parcel : parcels) {
        parcel = {.mass = 1e-10, .temperature = between(250, 700)};
        const Reservoir gas{between(1e-12, 1e-6), 1000, between(250, 2500), between(1e4, 2e7), between(1e-4, 1), 0.028};
        ParcelExchange* exchange = &alone.emplace_back(parcel, liquids[random.bits() % 2], Vec3{}, gas);
        const double heat = between(1e-10, 1e-4);
        exchange->conductances = {heat, random.uniform() < 0.1 ? 0 : heat / 1e3,
                                  random.uniform() < 0.8 ? 0 : between(1e-9, 1e-3), between(300, 900)};
        evaporate({&exchange, 1});
        const Evaporation& result = exchange->result;
        ASSERT_TRUE(result.evaporated >= 0 && result.evaporated <= parcel.mass);
        ASSERT_LE(result.temperature, exchange->liquid->highest_temperature());
        supercritical += result.temperature == exchange->liquid->highest_temperature() ? 1 : 0;
        used_up += result.evaporated == parcel.mass ? 1 : 0;
        dry += result.evaporated == 0 ? 1 : 0;
    }
    EXPECT_GT(std::min({supercritical, used_up, dry}), 20);

    on_every_instruction_set([&] {
        std::vector<ParcelExchange> together = alone;
        std::vector<ParcelExchange*> all;
        for (ParcelExchange& exchange : together) all.emplace_back(&exchange)->result = {};
        evaporate(all);
        for (std::size_t i = 0; i < alone.size(); ++i) {
            ASSERT_EQ(together[i].result.evaporated, alone[i].result.evaporated) << i;
            ASSERT_EQ(together[i].result.temperature, alone[i].result.temperature) << i;
            ASSERT_EQ(together[i].result.wall_heat, alone[i].result.wall_heat) << i;
        }
    });
}

/// One regular prism about the z axis, from z = -1 to 1, whose first side faces x at a distance of 1.
CellList regular_prism(Index sides) {
    CellList prism{.shapes = {CellShape::polyhedron}};
    std::vector<Index> faces{sides + 2};
    for (const double z : {-1, 1}) {
        faces.push_back(sides);
        for (Index corner = 0; corner < sides; ++corner) {
            const double angle = (2 * corner - 1) * pi / sides, radius = 1 / std::cos(pi / sides);
            faces.push_back(count(prism.points));
            prism.points.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
        }
    }
    for (Index side = 0; side < sides; ++side) {
        const Index next = (side + 1) % sides;
        faces.insert(faces.end(), {4, side, next, sides + next, sides + side});
    }
    prism.cell_nodes.push_back(faces);
    return prism;
}

TEST(SprayVectors, PathsLeaveAPrismThroughTheSideThatTheyHeadFor) {
    for (const Index sides : {3, 6, 7, 14, 21}) {
        const SubMesh mesh = test_meshes::from_cells(Communicator::self(), regular_prism(sides));
        FacePlanes planes(mesh);
        on_every_instruction_set([&] {
            for (Index side = 0; side < sides; ++side) {
                const Vec3 out{std::cos(2 * pi * side / sides), std::sin(2 * pi * side / sides), 0};
                EXPECT_TRUE(planes.enclose(0, 0.99 * out));
                EXPECT_FALSE(planes.enclose(0, 1.01 * out));
                EXPECT_FALSE(planes.exit(0, {{}, 0.99 * out}));
                const Crossing crossing = planes.exit(0, {{}, 4 * out + Vec3{0, 0, 2}}).value_or(Crossing{});
                EXPECT_NEAR(crossing.progress, 0.25, 1e-12);
                EXPECT_NEAR(dot(unit(crossing.normal), out), 1, 1e-12);
                EXPECT_NEAR(norm(mesh.face_centre[mesh.cell_faces[0][crossing.place]] - out), 0, 1e-12);
            }
        });
    }
}

TEST(SprayVectors, PlanesAreRightInMoreCellsThanAreKept) {
    const SubMesh mesh = test_meshes::box(Communicator::self(), {40, 40, 25});
    FacePlanes planes(mesh);
    for (Index visit = 0; visit < 2 * mesh.own_cells; ++visit) {
        const Index cell = visit % mesh.own_cells;
        ASSERT_TRUE(planes.enclose(cell, mesh.cell_centre[cell]));
        ASSERT_FALSE(planes.enclose(cell, mesh.cell_centre[(cell + 1) % mesh.own_cells]));
    }
}

TEST(SprayVectors, ParcelsAreSortedByCellAndAllBitsOfTheirIds) {
    KeyedRandom random(5, 0, 0, 0);
    std::vector<Parcel> parcels;
    ParcelOrder order;
    for (const int added : {0, 1, 5, 300, 3000, 7}) {
        for (int i = 0; i < added; ++i) {
            parcels.push_back({.id = random.bits() >> (i % 3 * 16), .cell = static_cast<Index>(random.bits() % 20)});
        }
        std::vector<Parcel> expected = parcels;
        std::ranges::sort(expected, {}, [](const Parcel& parcel) { return std::pair(parcel.cell, parcel.id); });
        order.sort(parcels);
        EXPECT_TRUE(same_bits(parcels, expected));
    }
}

}  // namespace
}  // namespace emberjet
