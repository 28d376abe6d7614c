#include <cgnslib.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "core/error.hpp"
#include "io/cgns/read_cgns.hpp"
#include "io/cgns/write_cgns.hpp"
#include "io/output/merged_fields.hpp"
#include "io/output_scratch.hpp"
#include "support/meshes.hpp"
#include "support/outside_data.hpp"

namespace emberjet {
namespace {

void expect_same_faces(const Mesh& a, const Mesh& b) {
    EXPECT_TRUE(a.points == b.points);
    EXPECT_TRUE(a.face_nodes.items == b.face_nodes.items);
    EXPECT_TRUE(a.face_nodes.offsets == b.face_nodes.offsets);
    EXPECT_TRUE(a.owner == b.owner);
    EXPECT_TRUE(a.neighbour == b.neighbour);
    EXPECT_TRUE(a.boundary_patch == b.boundary_patch);
    EXPECT_EQ(a.patch_names, b.patch_names);
}

/// Also has the CGNS library's own reader, which checks every node, accept the file.
Mesh after_round_trip(const Mesh& mesh) {
    const OutputScratch folder;
    const std::filesystem::path path = folder.path / "mesh.cgns";
    write_cgns(path, mesh);
    int file = 0;
    EXPECT_EQ(cg_open(path.c_str(), CG_MODE_READ, &file), CG_OK) << cg_get_error();
    cg_close(file);
    return read_cgns(path).mesh;
}

void expect_round_trip(const Mesh& mesh) {
    const Mesh again = after_round_trip(mesh);
    expect_same_faces(mesh, again);
    EXPECT_TRUE(mesh.shapes == again.shapes);
    EXPECT_TRUE(mesh.cell_nodes.items == again.cell_nodes.items);
}

CellList warped_cubes() {
    return test_meshes::distort(generate_cells(test_meshes::box_settings({5, 4, 3})), {1, 1, 1});
}

TEST(CgnsExport, GivesBackTheSameBits) {
    for (const MeshShape shape : {MeshShape::cylinder, MeshShape::sector, MeshShape::wedge}) {
        const auto angle = shape == MeshShape::sector ? std::optional(1.0) : std::nullopt;
        expect_round_trip(generate_mesh(test_meshes::round_settings({4, 7, 5}, 0.015, 0.1, shape, angle)));
    }
    expect_round_trip(build_mesh(test_meshes::to_tetrahedra(warped_cubes())));
}

TEST(CgnsExport, KeepsPolyhedra) {
    const Mesh bricks = build_mesh(test_meshes::to_polyhedra(warped_cubes(), {5, 4, 3}));
    const Mesh again = after_round_trip(bricks);
    expect_same_faces(bricks, again);
    expect_round_trip(again);
}

TEST(CgnsExport, KeepsNamesThatTheStandardForbids) {
    Mesh mesh = build_mesh(warped_cubes());
    const std::string long_name(40, 'a');
    mesh.patch_names = {long_name + "1", long_name + "2", "in/out", "ZoneBC", "..", "Düse"};
    expect_round_trip(mesh);
}

TEST(CgnsExport, KeepsOutsideMeshes) {
    SKIP_WITHOUT_OUTSIDE_DATA();
    for (const char* name : {"icem_bend_mixed", "hopr_sphere_3zones", "pointwise_ogrid_struct"}) {
        expect_round_trip(read_cgns(outside_data(fmt::format("meshes/{}.cgns", name))).mesh);
    }
}

TEST(CgnsExport, KeepsTheOldFileIfTheDiskIsFull) {
    const OutputScratch folder;
    folder.put("mesh.cgns", "old");
    const Mesh mesh = generate_mesh(test_meshes::box_settings({20, 20, 20}));
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{200'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THROW(write_cgns(folder.path / "mesh.cgns", mesh), RunError);
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(folder.get("mesh.cgns"), "old");
    EXPECT_FALSE(folder.has("mesh.cgns.partial"));
}

/// Each cell's temperature is its number in the input mesh, its velocity is its centre, and every third has a parcel.
class NumberedCells : public StateView {
public:
    NumberedCells(const Communicator& communicator, const CellList& cells)
        : mesh_(test_meshes::from_cells(communicator, cells)),
          numbers_(mesh_.file_cell.begin(), mesh_.file_cell.end()) {
        for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
            const auto id = static_cast<std::uint64_t>(mesh_.file_cell[cell]);
            if (id % 3 == 0) parcels_.push_back({.id = id, .cell = cell, .position = mesh_.cell_centre[cell]});
        }
    }

    const Case& settings() const override { return settings_; }
    const SubMesh& mesh() const override { return mesh_; }
    int partition_count() const override { return 1; }
    std::int64_t step() const override { return 42; }
    double time() const override { return 1e-3; }
    const Readings& history_row() const override { return row_; }
    std::span<const Parcel> parcels() const override { return parcels_; }
    std::vector<CellField> cell_fields() const override {
        return {{"temperature", numbers_.data()}, {"velocity", &mesh_.cell_centre[0].x, 3, 3}};
    }

private:
    Case settings_;
    Readings row_;
    SubMesh mesh_;
    std::vector<double> numbers_;
    std::vector<Parcel> parcels_;
};

std::vector<double> stored_field(const std::filesystem::path& path, const char* name, cgsize_t cells) {
    int file = 0;
    const cgsize_t first = 1;
    std::vector<double> values(cells, -1);
    EXPECT_EQ(cg_open(path.c_str(), CG_MODE_READ, &file), CG_OK) << cg_get_error();
    EXPECT_EQ(cg_field_read(file, 1, 1, 1, name, CGNS_ENUMV(RealDouble), &first, &cells, values.data()), CG_OK);
    cg_close(file);
    return values;
}

TEST(ParallelMergedFields, FollowTheInputMeshAndHaveTheSameBytesOnAnyRanks) {
    for (const CellList& cells : {generate_cells(test_meshes::round_settings({3, 6, 4}, 1, 2)),
                                  test_meshes::to_polyhedra(warped_cubes(), {5, 4, 3})}) {
        const OutputScratch shared(Communicator::world()), alone;
        write_merged_fields(NumberedCells(Communicator::world(), cells), shared.path / "fields");
        const NumberedCells serial(Communicator::self(), cells);
        write_merged_fields(serial, alone.path / "fields");
        for (const char* name : {"fields/gas_000042.cgns", "fields/parcels_000042.vtp"}) {
            EXPECT_TRUE(alone.has(name));
            EXPECT_TRUE(shared.get(name) == alone.get(name)) << name;
        }

        const std::filesystem::path gas = alone.path / "fields/gas_000042.cgns";
        const Mesh mesh = build_mesh(cells);
        expect_same_faces(mesh, read_cgns(gas).mesh);
        const std::vector<double> numbers = stored_field(gas, "temperature", mesh.cells());
        const std::vector<double> heights = stored_field(gas, "velocityZ", mesh.cells());
        for (Index cell = 0; cell < mesh.cells(); ++cell) {
            EXPECT_EQ(numbers[cell], cell);
            EXPECT_EQ(heights[serial.mesh().file_cell[cell]], serial.mesh().cell_centre[cell].z);
        }
    }
}

TEST(ParallelMergedFields, FailOnEveryRankIfTheRootCannotWrite) {
    const Communicator world = Communicator::world();
    const OutputScratch folder(world);
    if (world.is_root()) folder.put("gas_000042.cgns.partial/in the way");
    const NumberedCells state(world, generate_cells(test_meshes::box_settings({20, 20, 10})));
    EXPECT_THROW(write_merged_fields(state, folder.path), RunError);
    EXPECT_FALSE(folder.has("gas_000042.cgns"));
}

}  // namespace
}  // namespace emberjet
