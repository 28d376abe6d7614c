#include "mesh/motion.hpp"

#include "core/random.hpp"
#include "mesh/mesh_checks.hpp"

namespace emberjet::test_meshes {
namespace {

using testing::HasSubstr;

/// The greatest gap between a cell's change of volume and what its faces swept, over its volume.
double space_conservation_error(const SubMesh& mesh) {
    double worst = 0;
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        double gap = mesh.previous_volume[cell] - mesh.volume[cell];
        for (const Index face : mesh.cell_faces[cell])
            gap += (mesh.owner[face] == cell ? 1 : -1) * mesh.swept_volume[face];
        worst = std::max(worst, std::abs(gap) / std::max(mesh.volume[cell], mesh.previous_volume[cell]));
    }
    return mesh.communicator.max(worst);
}

MeshSettings engine_sector() { return round_settings({10, 3, 8}, 0, 0, MeshShape::sector, 60 * degree); }

SubMesh diesel_mesh(const Communicator& communicator) {
    return from_cells(communicator, generate_cells(engine_sector(), diesel_engine()), engine_sector());
}

/// A user's mesh: a cylinder of this height with a flat piston, whose axis is -x.
CellList drawn_cylinder(double radius, double height) {
    CellList cells = generate_cells(round_settings({3, 40, 4}, radius, height));
    for (Vec3& point : cells.points) point = {0.2 - point.z, point.y + 0.1, point.x};
    cells.patch_names = {"head", "piston", "liner"};
    return cells;
}

TEST(SliderCrank, MatchesItsGeometry) {
    const EngineSettings engine = diesel_engine();
    EXPECT_NEAR(engine.piston_travel(engine.time_at(0)), 0, 1e-16);
    EXPECT_NEAR(engine.piston_travel(engine.time_at(pi)), 0.165, 1e-16);
    for (int step = 0; step < 30; ++step) {
        const double time = 1e-3 * step, angle = engine.crank_angle(time);
        const double pin = 0.0825 + 0.263 - engine.piston_travel(time);
        EXPECT_NEAR(std::hypot(pin - 0.0825 * std::cos(angle), 0.0825 * std::sin(angle)), 0.263, 1e-15);
    }
}

TEST(ParallelMotion, AnyMotionConservesSpace) {
    const Communicator world = Communicator::world();
    CellList pentagonal{.points = {{0, 0, 0}, {1, 0, 0}, {1.3, 1, 0}, {0.5, 1.5, 0}, {-0.3, 1, 0}, {0.5, 0.5, 1}},
                        .shapes = {CellShape::polyhedron}};
    pentagonal.cell_nodes.push_back(
        std::array{6, 5, 0, 1, 2, 3, 4, 3, 0, 1, 5, 3, 1, 2, 5, 3, 2, 3, 5, 3, 3, 4, 5, 3, 4, 0, 5});
    for (SubMesh mesh : {distorted_box(world, {4, 4, 4}), tetrahedral_box(world, {3, 3, 3}),
                         polyhedral_box(world, {4, 3, 3}), from_cells(Communicator::self(), pentagonal)}) {
        mesh.previous_points = mesh.points;
        for (Index point = 0; point < count(mesh.points); ++point) {
            KeyedRandom random(1, mesh.file_point[point], 0, 0);
            mesh.points[point] += 0.08 * Vec3{random.uniform(), random.uniform(), random.uniform()};
        }
        update_moved_geometry(mesh);
        EXPECT_NE(mesh.volume, mesh.previous_volume);
        EXPECT_LT(space_conservation_error(mesh), 1e-13);
    }
}

TEST(ParallelPiston, FollowsTheSliderCrankWithARigidBowl) {
    const EngineSettings engine = diesel_engine();
    SubMesh mesh = diesel_mesh(Communicator::world());
    const std::vector<double> drawn_volume = mesh.volume;
    PistonMotion piston(mesh, engine);
    EXPECT_NEAR(piston.compression_ratio(), 15, 1e-10);
    const double area = pi * square(engine.bore / 2) / 6;
    for (int step = 0; step < 28; ++step) {
        const double from = engine.time_at(engine.start_angle + 10 * step * degree),
                     to = from + 10 * degree / engine.speed;
        piston.move(mesh, from, to);
        EXPECT_NEAR(volume_of(mesh) / (area * (engine.stroke / 14 + engine.piston_travel(to))), 1, 1e-12);
        EXPECT_LT(space_conservation_error(mesh), 1e-12);
        const double crown = piston.squish_height() + engine.piston_travel(to);
        for (Index cell = 0; cell < mesh.cells(); ++cell) {
            EXPECT_TRUE(mesh.cell_centre[cell].z < crown ||
                        std::abs(mesh.volume[cell] / drawn_volume[cell] - 1) < 1e-12);
        }
    }
}

TEST(ParallelPiston, HasTheSameBitsAfterARestartOnOtherRanks) {
    SubMesh unbroken = diesel_mesh(Communicator::self()), restarted = diesel_mesh(Communicator::world());
    PistonMotion first(unbroken, diesel_engine()), second(restarted, diesel_engine());
    first.move(unbroken, 0, 0.007);
    first.move(unbroken, 0.007, 0.015);
    first.move(unbroken, 0.015, 0.016);
    second.move(restarted, 0.015, 0.015);
    EXPECT_EQ(restarted.volume, restarted.previous_volume);
    second.move(restarted, 0.015, 0.016);
    for (Index cell = 0; cell < restarted.own_cells; ++cell) {
        const Index same = restarted.global_cell[cell];
        EXPECT_EQ(restarted.cell_centre[cell], unbroken.cell_centre[same]);
        EXPECT_EQ(restarted.previous_volume[cell], unbroken.previous_volume[same]);
        EXPECT_EQ(restarted.swept_volume[restarted.cell_faces[cell][2]],
                  unbroken.swept_volume[unbroken.cell_faces[same][2]]);
    }
}

TEST(ParallelPiston, MovesAUsersMeshDrawnAtAnyPosition) {
    const EngineSettings engine = diesel_engine();
    for (const double height : {0.005, 0.1, 0.3}) {
        SubMesh mesh = from_cells(Communicator::world(), drawn_cylinder(engine.bore / 2, height));
        PistonMotion piston(mesh, engine);
        EXPECT_EQ(mesh.symmetry.axis, (Vec3{1, 0, 0}));
        EXPECT_NEAR(norm(mesh.symmetry.origin - Vec3{0, 0.1, 0}), 0, 1e-14);
        EXPECT_NEAR(piston.squish_height(), engine.stroke / 14, 1e-14);
        EXPECT_NEAR(mesh.bounds.lower.x, 0.2 - engine.stroke * 15 / 14, 1e-14);
        piston.move(mesh, 0, engine.time_at(0));
        const double least = volume_of(mesh);
        piston.move(mesh, engine.time_at(0), engine.time_at(pi));
        EXPECT_NEAR(volume_of(mesh) / least, 15, 1e-11);
    }
}

TEST(ParallelPiston, RefusesWhatCannotMove) {
    const auto refusal_for = [](const CellList& cells, const MeshSettings& settings, const EngineSettings& engine) {
        SubMesh mesh = from_cells(Communicator::world(), cells, settings);
        return refusal([&] { const PistonMotion piston(mesh, engine); });
    };
    EngineSettings engine = diesel_engine();
    EXPECT_THAT(refusal_for(drawn_cylinder(68.5, 100), {}, engine), HasSubstr("mesh.scale"));
    engine.piston_patches = {"pistn"};
    EXPECT_THAT(refusal_for(drawn_cylinder(0.0685, 0.1), {}, engine), HasSubstr("did you mean \"piston\""));
    engine = diesel_engine();
    engine.compression_ratio = 40;
    EXPECT_THAT(refusal_for(generate_cells(engine_sector(), diesel_engine()), engine_sector(), engine),
                HasSubstr("hit the head"));

    // Tetrahedra that lean across the level of the crown, which is the piston's edge at low x.
    const Vec3 size{0.12, 0.12, 0.12};
    CellList leaning = to_tetrahedra(distort(generate_cells(box_settings({4, 4, 8}, size)), size, 0.1));
    for (Vec3& point : leaning.points) point.z *= 1 + 10 * (point.x + 0.06);
    leaning.patch_names = {"liner", "liner", "liner", "liner", "head", "piston"};
    engine.compression_ratio.reset();
    engine.squish_height = 0.001;
    EXPECT_THAT(refusal_for(leaning, {}, engine), HasSubstr("would invert"));
}

}  // namespace
}  // namespace emberjet::test_meshes
