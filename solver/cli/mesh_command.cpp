#include "cli/mesh_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "cli/mesh_remarks.hpp"
#include "core/constants.hpp"
#include "io/case/case_file.hpp"
#include "io/case/quantity.hpp"
#include "io/cgns/load_mesh.hpp"
#include "io/cgns/read_cgns.hpp"
#include "io/cgns/write_cgns.hpp"
#include "mesh/generators.hpp"
#include "mesh/point_text.hpp"
#include "mesh/quality.hpp"

namespace emberjet {
namespace {

using MeshJson = nlohmann::ordered_json;

CgnsMesh mesh_of_case(const CaseFile& file) {
    return file.locating([&] { return load_mesh(file.settings.mesh, file.settings.engine); });
}

double scale_option(const std::string& text) {
    return within("--scale", [&] {
        const double scale = parse_quantity(text, "m");
        if (scale <= 0) throw InputError("the length of the file's unit must be positive");
        return scale;
    });
}

CgnsMesh mesh_to_describe(const MeshInfoOptions& options) {
    std::error_code unreadable;
    if (options.file.extension() == ".toml" || is_directory(options.file, unreadable)) {
        if (!options.scale.empty())
            throw InputError("--scale is for a CGNS file; for a case, use --set mesh.scale=...");
        return mesh_of_case(read_case(options.file, options.overrides));
    }
    if (!options.overrides.empty()) throw InputError("--set is for a case file (.toml), not a CGNS file");
    return read_cgns(options.file, options.scale.empty() ? std::nullopt : std::optional(scale_option(options.scale)));
}

std::vector<std::pair<const char*, Index>> shape_counts(const Mesh& mesh) {
    constexpr std::array names{"tetrahedra", "pyramids", "prisms", "hexahedra", "polyhedra"};
    std::vector<std::pair<const char*, Index>> counts;
    for (std::size_t shape = 0; shape < names.size(); ++shape) {
        const auto cells = static_cast<Index>(std::ranges::count(mesh.shapes, static_cast<CellShape>(shape)));
        if (cells > 0) counts.emplace_back(names.at(shape), cells);
    }
    return counts;
}

struct NamedMeasure {
    const char *key, *title;
    const QualityMeasure& measure;
};

std::array<NamedMeasure, 3> named_measures(const MeshQuality& quality) {
    return {{{"non_orthogonality", "non-orthogonality [deg]", quality.non_orthogonality},
             {"skewness", "skewness", quality.skewness},
             {"aspect_ratio", "aspect ratio", quality.aspect_ratio}}};
}

MeshJson point_json(const Vec3& point) { return {point.x, point.y, point.z}; }

void print_mesh_json(const CgnsMesh& described, const MeshQuality& quality, Index regions) {
    const Mesh& mesh = described.mesh;
    MeshJson json;
    json["cells"] = mesh.cells();
    json["points"] = mesh.points.size();
    json["internal_faces"] = mesh.internal_faces();
    json["boundary_faces"] = mesh.faces() - mesh.internal_faces();
    json["regions"] = regions;
    for (const auto& [name, cells] : shape_counts(mesh)) json["shapes"][name] = cells;
    json["volume"] = quality.volume;
    json["smallest_volume"] = quality.smallest_volume;
    json["largest_volume"] = quality.largest_volume;
    json["bounds"] = {point_json(quality.bounds.lower), point_json(quality.bounds.upper)};
    for (std::size_t i = 0; i < mesh.patch_names.size(); ++i)
        json["patches"][mesh.patch_names[i]] = quality.patch_faces[i];
    for (const auto& [key, title, measure] : named_measures(quality)) {
        MeshJson& entry = json["quality"][key];
        entry["mean"] = measure.mean;
        entry["max"] = measure.max;
        entry["limit"] = measure.limit;
        entry["cells_past_limit"] = measure.cells_past_limit;
        entry["worst"] = MeshJson::array();
        for (const RatedCell& cell : measure.worst) {
            entry["worst"].push_back(
                {{"cell", cell.cell + 1}, {"value", cell.value}, {"centre", point_json(cell.centre)}});
        }
    }
    json["notes"] = described.notes;
    fmt::print("{}\n", json.dump(2, ' ', false, MeshJson::error_handler_t::replace));
}

void print_mesh_text(const CgnsMesh& described, const MeshQuality& quality, Index regions) {
    const Mesh& mesh = described.mesh;
    std::vector<std::string> shapes;
    for (const auto& [name, cells] : shape_counts(mesh)) shapes.push_back(fmt::format("{} {}", cells, name));
    fmt::print("Cells    {} ({})\n", mesh.cells(), fmt::join(shapes, ", "));
    fmt::print("Faces    {} internal, {} boundary\n", mesh.internal_faces(), mesh.faces() - mesh.internal_faces());
    fmt::print("Points   {}\n", mesh.points.size());
    fmt::print("Volume   {:.7g} m3, in cells from {:.3g} to {:.3g} m3\n", quality.volume, quality.smallest_volume,
               quality.largest_volume);
    fmt::print("Bounds   {} to {} m\n", point_text(quality.bounds.lower), point_text(quality.bounds.upper));

    fmt::print("\n{:<32} {:>9}\n", "Patch", "faces");
    for (std::size_t i = 0; i < mesh.patch_names.size(); ++i) {
        fmt::print("  {:<30} {:>9}\n", mesh.patch_names[i], quality.patch_faces[i]);
    }
    fmt::print("\n{:<32} {:>9} {:>9} {:>9} {:>17}\n", "Quality", "mean", "worst", "limit", "cells past limit");
    for (const auto& [key, title, measure] : named_measures(quality)) {
        fmt::print("  {:<30} {:>9.3g} {:>9.3g} {:>9.4g} {:>17}\n", title, measure.mean, measure.max, measure.limit,
                   measure.cells_past_limit);
        for (const RatedCell& cell : measure.worst) {
            if (cell.value <= measure.limit) continue;
            fmt::print("      cell {} has {:.3g}, at {} m\n", cell.cell + 1, cell.value, point_text(cell.centre));
        }
    }
    for (const std::string& remark : mesh_remarks(described.notes, regions)) fmt::print("\n{}\n", remark);
}

/// A generated wedge or sector knows its symmetry; a case that reads the file has to state it.
void print_symmetry_keys(const MeshSettings& settings) {
    const std::optional<SymmetrySettings> symmetry = generated_symmetry(settings);
    if (!symmetry) return;
    fmt::print("A case that reads it also needs:\n\n[mesh.symmetry]\nangle = {}  # {:.6g} deg\n", symmetry->angle,
               symmetry->angle * 180 / pi);
    if (symmetry->axisymmetric) {
        fmt::print("axisymmetric = true\n");
    } else {
        fmt::print(
            "\n[boundary.front]\ntype = \"periodic\"\npartner = \"back\"\nangle = {}\n"
            "axis = [0, 0, 1]\norigin = [0, 0, 0]\n",
            symmetry->angle);
    }
}

}  // namespace

int mesh_info_command(const MeshInfoOptions& options) {
    const CgnsMesh described = mesh_to_describe(options);
    const auto print = options.json ? print_mesh_json : print_mesh_text;
    print(described, mesh_quality(described.mesh), count_regions(described.mesh));
    return 0;
}

int mesh_export_command(const MeshExportOptions& options) {
    if (options.output.extension() != ".cgns") {
        throw InputError(fmt::format("{}: the file to write must end in .cgns", options.output.string()));
    }
    const CaseFile file = read_case(options.case_file, options.overrides);
    std::error_code absent;
    if (std::filesystem::equivalent(options.output, file.settings.mesh.file, absent)) {
        throw InputError(fmt::format("{} is the case's own mesh; give another name", options.output.string()));
    }
    if (!options.overwrite && std::filesystem::exists(options.output, absent)) {
        throw InputError(
            fmt::format("{} exists; add --overwrite to replace it, or give another name", options.output.string()));
    }
    const Mesh mesh = mesh_of_case(file).mesh;
    write_cgns(options.output, mesh);
    fmt::print("Wrote {} cells to {}, in metres.\n", mesh.cells(), options.output.string());
    print_symmetry_keys(file.settings.mesh);
    return 0;
}

}  // namespace emberjet
