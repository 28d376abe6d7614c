// Parcels that fly straight, against a search of every cell.
#include <gtest/gtest.h>

#include <functional>

#include "mesh/motion.hpp"
#include "spray/spray_rig.hpp"

namespace emberjet {
namespace {

using MeshMaker = std::function<SubMesh(const Communicator&)>;
constexpr double vacuum = 1e-12;

/// The solid angle of a cell's surface over 4 pi (Van Oosterom and Strackee): 1 from inside, 0 from outside.
double winding_number(const SubMesh& mesh, Index cell, const Vec3& point) {
    double angle = 0;
    for (const Index face : mesh.cell_faces[cell]) {
        const auto nodes = mesh.face_nodes[face];
        Vec3 hub;
        for (const Index node : nodes) hub += mesh.points[node] / count(nodes);
        for (Index i = 0; i < count(nodes); ++i) {
            const Vec3 a = unit(hub - point), b = unit(mesh.points[nodes[i]] - point);
            const Vec3 c = unit(mesh.points[nodes[(i + 1) % count(nodes)]] - point);
            angle += (mesh.owner[face] == cell ? 2 : -2) *
                     std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
        }
    }
    return angle / (4 * pi);
}

void expect_parcels_in_their_cells(const SprayRig& rig) {
    for (const Parcel& parcel : rig.spray.parcels()) {
        const Vec3 point = parcel.position + 1e-8 * (rig.mesh.cell_centre[parcel.cell] - parcel.position);
        ASSERT_NEAR(winding_number(rig.mesh, parcel.cell, point), 1, 1e-3) << parcel.id;
    }
    EXPECT_EQ(rig.totals().lost_parcels, 0);
}

/// Puts drops too heavy to feel the gas at each cell's centre.
void scatter_bullets(SprayRig& rig, int per_cell, const std::function<Vec3(const Vec3&, KeyedRandom&)>& velocity) {
    std::vector<Parcel> parcels;
    const Parcel model = rig.drops(0, 1e6, 300, 1e-30);
    for (Index cell = 0; cell < rig.mesh.own_cells; ++cell) {
        for (int i = 0; i < per_cell; ++i) {
            Parcel& parcel = parcels.emplace_back(model);
            parcel.id = 1 + rig.mesh.file_cell[cell] * per_cell + i;
            parcel.cell = cell;
            parcel.position = rig.mesh.cell_centre[cell];
            KeyedRandom random(2, parcel.id, 0, 0);
            parcel.velocity = velocity(parcel.position, random);
        }
    }
    rig.two_way = false;
    rig.place(parcels);
}

Vec3 any_velocity(const Vec3& /*position*/, KeyedRandom& random) {
    return {random.normal(), random.normal(), random.normal()};
}

/// Flies bullets for a second, on all ranks and on one. Returns them as they were before and after.
std::pair<std::vector<Parcel>, std::vector<Parcel>> fly_bullets(
    const MeshMaker& make, int steps, const decltype(std::function(any_velocity))& velocity = any_velocity) {
    std::vector<Parcel> before, after;
    for (const Communicator& communicator : {Communicator::world(), Communicator::self()}) {
        SprayRig rig(make(communicator), idle_spray({0, 0, 0.5}), 300, vacuum);
        scatter_bullets(rig, 4, velocity);
        before = rig.all_parcels();
        for (int step = 0; step < steps; ++step) {
            rig.advance(1.0 / steps);
            expect_parcels_in_their_cells(rig);
        }
        EXPECT_EQ(rig.totals().migrated_parcels > 0, communicator.size() > 1);
        EXPECT_TRUE(after.empty() || same_bits(after, rig.all_parcels()));
        after = rig.all_parcels();
        EXPECT_EQ(after.size(), before.size());
    }
    return {before, after};
}

/// Inner points moved at random by up to 0.4 of a cell, which warps faces and makes cells concave.
CellList jumbled_box() {
    CellList box = generate_cells(test_meshes::box_settings({5, 5, 5}));
    KeyedRandom random(9, 0, 0, 0);
    for (Vec3& point : box.points) {
        for (int i = 0; i < 3; ++i) {
            if (std::abs(point[i] - (i == 2 ? 0.5 : 0)) < 0.49) point[i] += 0.16 * (random.uniform() - 0.5);
        }
    }
    return box;
}

TEST(ParallelTracking, BulletsEndWhereMirrorsPutThemInAnyCells) {
    using namespace test_meshes;
    const std::vector<MeshMaker> makers{
        [](const Communicator& c) { return from_cells(c, jumbled_box()); },
        [](const Communicator& c) { return from_cells(c, to_polyhedra(jumbled_box(), {5, 5, 5})); },
        [](const Communicator& c) { return tetrahedral_box(c, {3, 3, 3}, {1, 1, 1}, 0.05); }};
    for (const MeshMaker& make : makers) {
        const auto [before, after] = fly_bullets(make, 5);
        for (std::size_t i = 0; i < after.size(); ++i) {
            const Vec3 corner{-0.5, -0.5, 0}, unfolded = before[i].position + before[i].velocity - corner;
            for (int axis = 0; axis < 3; ++axis) {
                ASSERT_NEAR(after[i].position[axis], corner[axis] + std::abs(std::remainder(unfolded[axis], 2)), 1e-6);
            }
        }
    }
}

TEST(ParallelTracking, PathsThroughVerticesAndAlongFacesGetThrough) {
    const auto along_lattice = [](const Vec3&, KeyedRandom& random) {
        return 0.25 * Vec3{double(random.bits() % 5) - 2, double(random.bits() % 5) - 2, double(random.bits() % 5) - 2};
    };
    fly_bullets([](const Communicator& c) { return test_meshes::box(c, {4, 4, 4}); }, 4, along_lattice);
    fly_bullets([](const Communicator& c) { return test_meshes::tetrahedral_box(c, {4, 4, 4}); }, 1, along_lattice);
    const auto through_axis = [](const Vec3& at, KeyedRandom& random) {
        return Vec3{-2 * at.x, -2 * at.y, random.normal()};
    };
    fly_bullets([](const Communicator& c) { return test_meshes::cylinder(c, {3, 25, 2}, 1, 1); }, 3, through_axis);
}

TEST(ParallelTracking, WedgeAndSectorKeepRadiusAndAngularMomentum) {
    const auto inward = [](const Vec3& at, KeyedRandom& random) {
        return Vec3{0.8 * random.uniform() - 0.4 - at.x, 0.8 * random.uniform() - 0.4 - at.y, 0.5 - at.z};
    };
    for (const MeshSettings& shape : {test_meshes::round_settings({6, 1, 4}, 1, 1, MeshShape::wedge),
                                      test_meshes::round_settings({4, 4, 3}, 1, 1, MeshShape::sector, pi / 3)}) {
        const auto [before, after] =
            fly_bullets([&](const Communicator& c) { return test_meshes::generated(c, shape); }, 7, inward);
        for (std::size_t i = 0; i < after.size(); ++i) {
            const Vec3 end = before[i].position + before[i].velocity;
            ASSERT_NEAR(std::hypot(after[i].position.x, after[i].position.y), std::hypot(end.x, end.y), 1e-9);
            ASSERT_NEAR(cross(after[i].position, after[i].velocity).z, cross(end, before[i].velocity).z, 1e-9);
        }
    }
}

TEST(ParallelTracking, PeriodicBoxWrapsPaths) {
    MeshSettings settings = test_meshes::box_settings({4, 3, 3});
    settings.periodic = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};
    const auto [before, after] =
        fly_bullets([&](const Communicator& c) { return test_meshes::generated(c, settings); }, 2);
    for (std::size_t i = 0; i < after.size(); ++i) {
        const Vec3 gap = before[i].position + before[i].velocity - after[i].position;
        for (int axis = 0; axis < 3; ++axis) ASSERT_NEAR(std::remainder(gap[axis], 1), 0, 1e-9);
    }
}

TEST(ParallelTracking, PistonSweepsParcelsAndWorksOnThem) {
    for (const WallModel model : {WallModel::rebound, WallModel::stick}) {
        SpraySettings settings = idle_spray({});
        settings.wall = model;
        SprayRig rig(test_meshes::distorted_box(Communicator::world(), {4, 4, 4}), settings, 300, vacuum);
        scatter_bullets(rig, 1, [](const Vec3&, KeyedRandom&) { return Vec3{}; });
        const std::vector<Parcel> before = rig.all_parcels();
        const std::vector<Vec3> drawn = rig.mesh.points;
        for (int step = 1; step <= 20; ++step) {
            rig.mesh.previous_points = rig.mesh.points;
            for (std::size_t i = 0; i < drawn.size(); ++i) rig.mesh.points[i].z = drawn[i].z * (1 - 0.02 * step);
            test_meshes::update_moved_geometry(rig.mesh);
            rig.advance(0.02);
            expect_parcels_in_their_cells(rig);
        }
        const std::vector<Parcel> after = rig.all_parcels();
        double kinetic = 0, mass = 0;
        for (const Parcel& parcel : after) {
            const Parcel& first = *std::ranges::find(before, parcel.id, &Parcel::id);
            mass += parcel.mass;
            if (first.position.z < 0.6) {
                EXPECT_EQ(parcel.position, first.position);
            } else if (model == WallModel::stick) {
                EXPECT_NEAR(parcel.position.z, 0.6, 1e-7);
            } else {
                EXPECT_NEAR(parcel.velocity.z, -2, 1e-9);
                kinetic += 2 * parcel.mass;
            }
        }
        EXPECT_NEAR(mass / before[0].mass, 64, 1e-9);
        EXPECT_EQ(after.size() < 64, model == WallModel::stick);  // those on one face merge
        EXPECT_NEAR(rig.totals().work, kinetic, 1e-9 * kinetic);
    }
}

}  // namespace
}  // namespace emberjet
