#include <random>

#include "mesh/grouping.hpp"
#include "mesh/locate.hpp"
#include "mesh/mesh_checks.hpp"

namespace emberjet::test_meshes {
namespace {

using testing::HasSubstr;

constexpr std::array all_methods{PartitionMethod::metis, PartitionMethod::simple, PartitionMethod::x,
                                 PartitionMethod::y,     PartitionMethod::z,      PartitionMethod::cylindrical};

CellList shuffled(const CellList& cells) {
    std::vector<Index> order = first_indices(count(cells.shapes));
    std::ranges::shuffle(order, std::mt19937(4));
    CellList mixed = cells;
    mixed.cell_nodes = {};
    for (Index i = 0; i < count(order); ++i) {
        mixed.shapes[i] = cells.shapes[order[i]];
        mixed.cell_nodes.push_back(cells.cell_nodes[order[i]]);
    }
    return mixed;
}

MeshSettings periodic_box(std::array<int, 3> cells) {
    MeshSettings settings = box_settings(cells);
    settings.periodic = {{"xmin", "xmax"}, {"ymax", "ymin"}, {"zmin", "zmax"}};
    return settings;
}

/// Every cell must meet the same faces and neighbours, with the same bits and in the same order, as on one rank.
void expect_part_of(const SubMesh& part, const SubMesh& whole) {
    ASSERT_GT(part.own_cells, 0);
    EXPECT_TRUE(std::ranges::is_sorted(std::span(part.global_cell).first(part.own_cells)));
    for (Index cell = 0; cell < part.display_cells; ++cell) {
        ASSERT_EQ(part.file_cell[cell], whole.file_cell[part.global_cell[cell]]);
        ASSERT_EQ(part.volume[cell], whole.volume[part.global_cell[cell]]);
        ASSERT_EQ(part.cell_centre[cell], whole.cell_centre[part.global_cell[cell]]);
    }
    for (Index cell = 0; cell < part.own_cells; ++cell) {
        const auto faces = part.cell_faces[cell], whole_faces = whole.cell_faces[part.global_cell[cell]];
        ASSERT_EQ(faces.size(), whole_faces.size());
        for (Index i = 0; i < count(faces); ++i) {
            ASSERT_EQ(part.face_area[faces[i]], whole.face_area[whole_faces[i]]);
            ASSERT_EQ(part.global_cell[part.owner[faces[i]]], whole.owner[whole_faces[i]]);
            if (faces[i] >= part.internal_faces()) continue;
            ASSERT_EQ(part.cell_centre[part.neighbour[faces[i]]], whole.cell_centre[whole.neighbour[whole_faces[i]]]);
        }
    }
}

void expect_halos_deliver(const SubMesh& mesh) {
    std::vector<Index> by_face(mesh.cells(), no_index);
    std::copy_n(mesh.file_cell.begin(), mesh.own_cells, by_face.begin());
    std::vector<Index> by_node = by_face;
    mesh.halo.exchange({by_face});
    mesh.display_halo.exchange({by_node});
    for (Index face = 0; face < mesh.internal_faces(); ++face) {
        for (const Index cell : {mesh.owner[face], mesh.neighbour[face]})
            ASSERT_EQ(by_face[cell], mesh.file_cell[cell]);
    }
    for (Index cell = 0; cell < mesh.display_cells; ++cell) ASSERT_EQ(by_node[cell], mesh.file_cell[cell]);
}

/// Cells close, and each face, periodic ones too, leads from its owner's centre to a neighbour close by.
void expect_sound_geometry(const SubMesh& mesh, double cell_size) {
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        Vec3 gap;
        for (const Index face : mesh.cell_faces[cell])
            gap += (mesh.owner[face] == cell ? 1 : -1) * mesh.face_area[face];
        ASSERT_LT(norm(gap), 1e-14 * square(cell_size));
    }
    for (Index face = 0; face < mesh.internal_faces(); ++face) {
        const Vec3 line = mesh.cell_centre[mesh.neighbour[face]] - mesh.cell_centre[mesh.owner[face]];
        ASSERT_GT(dot(line, mesh.face_area[face]), 0);
        ASSERT_LT(norm(line), cell_size);
    }
}

TEST(ParallelDistribute, PartsAreTheWholeMeshBitForBit) {
    const MeshSettings box = box_settings({6, 5, 4}),
                       sector = round_settings({4, 3, 5}, 1, 1, MeshShape::sector, 72 * degree);
    const CellList hexahedra = distort(generate_cells(box), box.size);
    const std::vector<std::pair<CellList, MeshSettings>> meshes{
        {hexahedra, box},
        {shuffled(to_tetrahedra(hexahedra)), periodic_box(box.cells)},
        {to_polyhedra(hexahedra, box.cells), box},
        {generate_cells(sector), sector}};
    for (const auto& [cells, settings] : meshes) {
        const SubMesh whole = from_cells(Communicator::self(), cells, settings);
        for (const PartitionMethod method : all_methods) {
            const SubMesh part = from_cells(Communicator::world(), cells, settings, {method});
            EXPECT_EQ(part.communicator.sum(std::int64_t{part.own_cells}), whole.total_cells);
            EXPECT_NEAR(part.own_cells, 1.0 * whole.total_cells / part.communicator.size(), 0.02 * whole.total_cells);
            EXPECT_EQ(part.fingerprint, whole.fingerprint);
            EXPECT_EQ(part.patch_names, whole.patch_names);
            expect_part_of(part, whole);
            expect_halos_deliver(part);
            expect_sound_geometry(part, 0.7);
        }
    }
}

TEST(ParallelDistribute, GhostsAreTheCellsThatShareANode) {
    const SubMesh part = box(Communicator::world(), {6, 6, 6});
    const auto touch = [](Index a, Index b) {
        return std::abs(a % 6 - b % 6) <= 1 && std::abs(a / 6 % 6 - b / 6 % 6) <= 1 && std::abs(a / 36 - b / 36) <= 1;
    };
    std::vector<Index> expected = first_indices(216);
    std::erase_if(expected, [&](Index cell) {
        return std::ranges::none_of(std::span(part.file_cell).first(part.own_cells),
                                    [&](Index own) { return touch(own, cell); });
    });
    EXPECT_THAT(part.file_cell, testing::UnorderedElementsAreArray(expected));
}

TEST(ParallelDistribute, BalancesWeights) {
    const MeshSettings settings = box_settings({12, 12, 12});
    const auto weight_at = [](const Vec3& centre) { return centre.z < 0.25 ? 8.0 : 0.0; };
    const CellWeights weights = [&](const Mesh&, const CellGeometry& geometry) {
        const std::vector<Vec3>& centres = geometry.centre;
        std::vector<ExtraWork> all(centres.size());
        std::ranges::transform(centres, all.begin(), [&](const Vec3& centre) { return ExtraWork{weight_at(centre)}; });
        return all;
    };
    for (const PartitionMethod method : all_methods) {
        const SubMesh part =
            distribute(Communicator::world(), [&] { return generate_mesh(settings); }, settings, {method}, weights);
        double mine = 0;
        for (Index cell = 0; cell < part.own_cells; ++cell) mine += weight_at(part.cell_centre[cell]);
        const double share = 1728.0 / part.communicator.size();
        EXPECT_LT(part.own_cells + mine, 1.05 * 3 * share);
        if (method != PartitionMethod::metis) continue;
        EXPECT_LT(part.own_cells, 1.02 * share);
        EXPECT_LT(mine, 1.06 * 2 * share);
    }
}

TEST(ParallelDistribute, GivesEachRankACellOrRefuses) {
    const Communicator world = Communicator::world();
    for (const PartitionMethod method : all_methods) {
        EXPECT_EQ(generated(world, box_settings({1, 1, world.size()}), {method}).own_cells, 1);
    }
    if (world.size() > 1) {
        EXPECT_THAT(refusal([&] { box(world, {1, 1, world.size() - 1}); }), HasSubstr("more ranks"));
    }
    EXPECT_THAT(refusal([&] { box(world, {1000, 1000, 1000}); }), HasSubstr("50 million"));
}

TEST(Numbering, KeepsAStructuredOrderAndMendsARandomOne) {
    const CellList cells = generate_cells(box_settings({40, 40, 4}, {1, 1, 0.1}));
    EXPECT_TRUE(std::ranges::is_sorted(from_cells(Communicator::self(), cells).file_cell));

    const SubMesh mesh = from_cells(Communicator::self(), shuffled(cells));
    Index near = 0;
    for (Index face = 0; face < mesh.internal_faces(); ++face) {
        ASSERT_LT(mesh.owner[face], mesh.neighbour[face]);
        ASSERT_TRUE(face == 0 || std::pair(mesh.owner[face - 1], mesh.neighbour[face - 1]) <
                                     std::pair(mesh.owner[face], mesh.neighbour[face]));
        near += mesh.neighbour[face] - mesh.owner[face] < 200 ? 1 : 0;
    }
    EXPECT_GT(near, 0.8 * mesh.internal_faces());
}

TEST(ParallelPeriodic, ACellMayBeItsOwnNeighbour) {
    const SubMesh mesh = generated(Communicator::world(), periodic_box({1, 2, 4}));
    EXPECT_EQ(mesh.boundary_faces(), 0);
    expect_halos_deliver(mesh);
    expect_sound_geometry(mesh, 1.01);
}

TEST(Periodic, InfersTheRotationOfASectorInSinglePrecisionAndSnapsIt) {
    for (const auto& [angle, tilt] :
         {std::pair{360. / 7, 0.0}, {90, pi / 2}, {45, 0.7}, {180, 0}, {1, 0}, {60, 0.005}}) {
        SCOPED_TRACE(angle);
        const Transform placing{rotation_about({1, 0, 0}, tilt), {0.3, -0.2, 0.1}};
        CellList cells =
            generate_cells(round_settings({4, angle > 5 ? 6 : 1, 3}, 1, 1, MeshShape::sector, angle * degree));
        for (Vec3& point : cells.points) {
            const Vec3 placed = placing(point);
            for (int i = 0; i < 3; ++i) point[i] = static_cast<float>(placed[i]);
        }
        const SubMesh mesh =
            from_cells(Communicator::self(), cells, {.file = "sector.cgns", .periodic = {{"back", "front"}}});
        EXPECT_EQ(mesh.symmetry.copies, std::round(360 / angle));
        EXPECT_LT(norm(cross(mesh.symmetry.axis, placing.rotation * Vec3{0, 0, 1})), 1e-6);
        EXPECT_LT(norm(cross(mesh.symmetry.axis, mesh.symmetry.origin - placing.translation)), 1e-6);
        expect_sound_geometry(mesh, 0.7);

        for (Index face = 0; face < mesh.internal_faces(); ++face) {
            if (mesh.neighbour[face] < mesh.display_cells) continue;
            const GhostSource& source = mesh.ghost_sources[mesh.neighbour[face] - mesh.own_cells];
            double mismatch = 1;
            for (const Index twin : mesh.cell_faces[source.cell]) {
                const Transform& transform = mesh.transforms[source.transform];
                mismatch =
                    std::min(mismatch, norm(transform(mesh.face_centre[twin]) - mesh.face_centre[face]) +
                                           norm(transform.rotation * mesh.face_area[twin] + mesh.face_area[face]));
            }
            ASSERT_LT(mismatch, 1e-14);
        }
    }
}

TEST(Periodic, ADeclaredAngleMustBeTheMeshs) {
    const CellList wedge = generate_cells(round_settings({3, 1, 3}, 1, 1, MeshShape::wedge));
    MeshSettings settings{.file = "wedge.cgns",
                          .symmetry = SymmetrySettings{.angle = 5 * degree, .axisymmetric = true}};
    EXPECT_EQ(from_cells(Communicator::self(), wedge, settings).symmetry.copies, 72);
    settings.symmetry->angle = 2.5 * degree;
    EXPECT_THAT(refusal([&] { from_cells(Communicator::self(), wedge, settings); }), HasSubstr("5 degrees apart"));
}

TEST(Periodic, RefusesPatchesThatDoNotMatch) {
    const auto refusal_for = [](const std::vector<PeriodicSettings>& pairs) {
        MeshSettings settings = box_settings({2, 3, 4});
        settings.periodic = pairs;
        return refusal([&] { generated(Communicator::self(), settings); });
    };
    EXPECT_THAT(refusal_for({{"xmin", "xmux"}}), HasSubstr("did you mean \"xmax\""));
    EXPECT_THAT(refusal_for({{"xmin", "ymin"}}), HasSubstr("12 and 8 faces"));
    EXPECT_THAT(refusal_for({{"xmin", "xmax"}, {"xmax", "xmin"}}), HasSubstr("only one side"));
    EXPECT_THAT(refusal_for({{.first = "xmin", .second = "xmax", .translation = Vec3{1.1, 0, 0}}}),
                HasSubstr("no image"));
    EXPECT_THAT(refusal_for({{.first = "xmin", .second = "xmax", .axis = Vec3{0, 0, 1}}}), HasSubstr("no image"));
}

/// On every rank, the file number of each point's cell, or no_index.
std::vector<double> located_file_cells(const SubMesh& mesh, std::span<const Vec3> points) {
    std::vector<double> cells;
    for (const std::optional<Location>& found : locate(mesh, points)) {
        cells.push_back(found && found->rank == mesh.communicator.rank() ? mesh.file_cell[found->cell] : no_index);
    }
    mesh.communicator.reduce({}, cells);
    return cells;
}

TEST(ParallelLocate, TheLowestCellWinsOnVerticesEdgesFacesAndWalls) {
    const std::vector<std::pair<Vec3, Index>> examples{
        {{0, 0, 0.5}, 21},   {{0, 0, 0.6}, 37},   {{0, 0.1, 0.6}, 41},     {{0.1, 0.1, 0.6}, 42},
        {{0, 0, 0}, 5},      {{0.5, 0.5, 1}, 63}, {{0.1, 0.1, -1e-9}, 10}, {{0.1, 0.1, -1e-4}, -1},
        {{1e300, 0, 0}, -1}, {{NAN, 0, 0}, -1}};
    for (const PartitionMethod method : all_methods) {
        const SubMesh mesh = generated(Communicator::world(), box_settings({4, 4, 4}), {method});
        for (const auto& [point, file_cell] : examples) {
            EXPECT_THAT(located_file_cells(mesh, std::span(&point, 1)), testing::ElementsAre(file_cell));
        }
    }
}

TEST(ParallelLocate, WarpedCellsLeaveNoGap) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> uniform(-0.5, 0.5);
    const SubMesh whole = polyhedral_box(Communicator::self(), {5, 5, 5}, {1, 1, 1}, 0.1);
    std::vector<Vec3> points = whole.cell_centre;
    for (int i = 0; i < 1000; ++i) points.push_back({uniform(random), uniform(random), 0.5 + uniform(random)});
    const std::vector<double> serial = located_file_cells(whole, points);
    EXPECT_THAT(serial, testing::Each(testing::Ne(no_index)));
    EXPECT_EQ(located_file_cells(polyhedral_box(Communicator::world(), {5, 5, 5}, {1, 1, 1}, 0.1), points), serial);
    for (Index cell = 0; cell < whole.cells(); ++cell) EXPECT_EQ(serial[cell], whole.file_cell[cell]);
}

}  // namespace
}  // namespace emberjet::test_meshes
