#include <fmt/format.h>

#include "io/case/case_keys.hpp"

namespace emberjet {
namespace {

Type<std::array<int, 3>> cell_counts_type() {
    return {fmt::format("three whole numbers; at most {} cells", max_mesh_cells), [](Value& value) {
                std::array<int, 3> counts{};
                const auto items = array_items(value, 3, 3);
                double total = 1;
                for (int i = 0; i < 3; ++i) {
                    total *= counts[i] = static_cast<int>(read_whole_number(items[i], 1, max_mesh_cells));
                }
                if (total > max_mesh_cells) {
                    throw value.error(fmt::format("that is {:.0f} cells; the limit is {}", total, max_mesh_cells));
                }
                return counts;
            }};
}

Table core_table(MeshSettings& mesh) {
    CoreSettings& core = mesh.core.emplace();
    const auto size = quantity_type(lengths);
    return {{
        key("cell_size", core.cell_size, size, "Of the uniform cells.").required(),
        key("radius", core.radius, size, "Of the uniform region; its half-width in a box.").required(),
        key("length", core.length, size, "Of the uniform region, from z = 0.").required(),
        key("growth", core.growth, number_type(1, 3), "Greatest ratio of neighbouring sizes outside it."),
        key("azimuthal_cells", mesh.cells[1], whole_type<int>(0, 3600),
            "Around a cylinder or across a sector; 0 gives one every 15 degrees."),
    }};
}

Table symmetry_table(SymmetrySettings& symmetry) {
    return {{
        key("angle", symmetry.angle, quantity_type({"rad", pi / 1800, pi}), "That the mesh spans.").required(),
        key("origin", symmetry.origin, vector_type(coordinates), "A point on the axis."),
        key("axis", symmetry.axis, direction_type(), "Direction of the axis."),
        key("axisymmetric", symmetry.axisymmetric, boolean_type(),
            "The mesh is a wedge, one cell thick, between patches named `front` and `back`."),
    }};
}

Table mesh_table(const CaseTarget& target) {
    MeshSettings& mesh = target.settings.mesh;
    using enum MeshShape;
    const auto size = quantity_type(lengths);
    const auto from_file = [&mesh] { return !mesh.generated(); };
    const auto generated = [&mesh] { return mesh.generated(); };
    const auto round_vessel = [&target, &mesh] {
        return mesh.generated() && mesh.shape != box && !target.settings.engine;
    };
    const std::string when_round = "for a cylinder, wedge or sector without an engine";
    return {{
        key("file", mesh.file, file_type(target.folder, "CGNS file"), "The mesh to read.")
            .instead_of("shape")
            .required()
            .selector(),
        key("shape", mesh.shape,
            choice_type<MeshShape>({"cylinder", "box", "wedge", "sector"}, {cylinder, box, wedge, sector}),
            "The mesh to generate, along the z axis from z = 0.")
            .instead_of("file")
            .required()
            .selector(),
        key("scale", mesh.scale, quantity_type({"m", 1e-9, 1e3}),
            "Length of the file's unit, such as `\"1 mm\"`. Required if the mesh is over 10 m and 100,000 nozzle "
            "diameters long.")
            .otherwise("the file's declared unit, else 1 m")
            .only("for a file", from_file),
        key("radius", mesh.radius, size, "Of the vessel.").required().only(when_round, round_vessel),
        key("length", mesh.length, size, "Of the vessel, along z.").required().only(when_round, round_vessel),
        key("size", mesh.size, vector_type(lengths), "Along x, y and z; the box is centred on the z axis.")
            .required()
            .only("for a box", [&mesh] { return mesh.generated() && mesh.shape == box; }),
        key("angle", mesh.angle, quantity_type({"rad", pi / 1800, pi}),
            "That the mesh spans about z; at most 30 degrees for a wedge.")
            .otherwise("5 degrees for a wedge; required for a sector")
            .only("for a wedge or sector",
                  [&mesh] { return mesh.generated() && (mesh.shape == wedge || mesh.shape == sector); }),
        key("cells", mesh.cells, cell_counts_type(),
            "Radial, azimuthal and axial, or along x, y and z. A wedge ignores the azimuthal count.")
            .instead_of("core")
            .required()
            .only("for a shape", generated),
        optional_table_key(
            "core", "Uniform cells where the spray enters and growing ones beyond, instead of `cells` and `grading`.",
            [&mesh] { return core_table(mesh); })
            .instead_of("cells")
            .selector()
            .only("for a shape", generated),
        key("grading", mesh.grading, vector_type({"", 1e-4, 1e4}), "Last cell size over first, in the same directions.")
            .only("with `cells`", [&mesh] { return mesh.generated() && !mesh.core; }),
        optional_table_key("symmetry",
                           "Declares the mesh a sector or wedge of a whole vessel, to which results are scaled.",
                           [&mesh] { return symmetry_table(mesh.symmetry.emplace()); })
            .only("for a file", from_file),
    }};
}

Table partition_table(PartitionSettings& partition) {
    using enum PartitionMethod;
    return {{
        key("method", partition.method,
            choice_type<PartitionMethod>({"metis", "simple", "x", "y", "z", "cylindrical"},
                                         {metis, simple, x, y, z, cylindrical}),
            "By the cell graph, in file order, along an axis, or by angle about one."),
        key("axis", partition.axis, direction_type(), "Of the cylindrical method."),
        key("origin", partition.origin, vector_type(coordinates), "A point on that axis.")
            .otherwise("on the mesh's own axis, or amid its bounds"),
        key("rebalance", partition.rebalance, boolean_type(),
            "Deal the cells anew during a run when that would repay its cost."),
    }};
}

}  // namespace

Key mesh_key(const CaseTarget& target) {
    return table_key("mesh", "A CGNS file or a generated shape.", [&target] { return mesh_table(target); }).required();
}

Key partition_key(const CaseTarget& target) {
    return table_key("partition", "How cells are dealt to ranks. It changes the speed of a run, never its results.",
                     [&target] { return partition_table(target.settings.partition); });
}

}  // namespace emberjet
