#include "io/cgns/read_cgns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "io/cgns/draft.hpp"
#include "io/cgns/node.hpp"
#include "mesh/mesh_settings.hpp"

namespace emberjet {
namespace cgns {
namespace {

constexpr std::int64_t max_file_points = 8 * max_mesh_cells;
/// Far past any real mesh, and small enough that volumes and their products stay finite.
constexpr double max_coordinate = 1e30;

std::string zone_place(const Node& zone) { return fmt::format("zone \"{}\"", zone.name); }

bool holds_volume_mesh(const Node& base) {
    return base.label == "CGNSBase_t" && base.integers.size() == 2 && base.integers[0] == 3 &&
           !base.labelled("Zone_t").empty();
}

Node& volume_base(Node& root) {
    const auto found = std::ranges::find_if(root.children, holds_volume_mesh);
    if (found != root.children.end()) return *found;
    for (const Node* base : root.labelled("CGNSBase_t")) {
        if (!base->integers.empty() && base->integers[0] == 2) {
            throw InputError("it holds a surface or two-dimensional mesh only. Export the volume mesh, or extrude it");
        }
    }
    throw InputError("it holds no zone of cells. Export the volume mesh");
}

struct ZoneSize {
    bool structured = false;
    std::array<std::int64_t, 3> vertices{1, 1, 1};
    double points = 1, cells = 1;  ///< as doubles, so that wild sizes cannot overflow
};

/// Nine numbers size a structured zone and three an unstructured one; the oldest files have no ZoneType.
ZoneSize zone_size(const Node& zone) {
    const std::vector<std::int64_t>& sizes = zone.integers;
    if ((sizes.size() != 3 && sizes.size() != 9) || std::ranges::min(sizes) < 0) {
        throw InputError(fmt::format("{}: its sizes are not those of a three-dimensional zone", zone_place(zone)));
    }
    ZoneSize size{.structured = sizes.size() == 9};
    for (int axis = 0; axis < (size.structured ? 3 : 1); ++axis) {
        size.vertices[axis] = sizes[axis];
        size.points *= static_cast<double>(sizes[axis]);
        size.cells *= static_cast<double>(size.structured ? std::max<std::int64_t>(sizes[axis] - 1, 0) : sizes[1]);
    }
    return size;
}

void check_limits(const Node& base) {
    double points = 0, cells = 0;
    for (const Node* zone : base.labelled("Zone_t")) {
        const ZoneSize size = zone_size(*zone);
        points += size.points;
        cells += size.cells;
    }
    if (cells > max_mesh_cells || points > max_file_points) {
        throw InputError(
            fmt::format("it has {:.0f} cells and {:.0f} points; the limits are {} and {}. Use a coarser mesh", cells,
                        points, max_mesh_cells, max_file_points));
    }
}

struct LengthUnit {
    std::string_view name;
    double metres = 1;
};

/// The unit that the first of these nodes to declare one declares.
std::optional<LengthUnit> declared_unit(std::initializer_list<const Node*> nodes) {
    constexpr std::size_t name_length = 32;
    constexpr std::array<LengthUnit, 5> units{
        {{"Meter", 1}, {"Centimeter", 0.01}, {"Millimeter", 0.001}, {"Foot", 0.3048}, {"Inch", 0.0254}}};
    for (const Node* node : nodes) {
        for (const Node* declared : node->labelled("DimensionalUnits_t")) {
            if (declared->text.size() < 2 * name_length) continue;
            const std::string length = unpadded(declared->text.substr(name_length, name_length));  // after the mass
            const auto unit = std::ranges::find(units, length, &LengthUnit::name);
            if (unit != units.end()) return *unit;
        }
    }
    return {};
}

/// Appends one coordinate of a zone's points, leaving out any rind layers around them.
void read_coordinate(const Node& grid, int axis, const ZoneSize& size, double scale, Index first, Draft& draft) {
    const Node& array = grid.at(fmt::format("Coordinate{}", "XYZ"[axis]));
    std::array<std::int64_t, 6> rind{};
    if (const Node* planes = grid.find("Rind")) {
        std::copy_n(planes->integers.begin(), std::min(planes->integers.size(), rind.size()), rind.begin());
    }
    std::array<double, 3> stored{};
    for (int i = 0; i < 3; ++i) stored[i] = 0.0 + size.vertices[i] + rind[2 * i] + rind[2 * i + 1];
    if (std::ranges::min(rind) < 0 || stored[0] * stored[1] * stored[2] != static_cast<double>(array.reals.size())) {
        throw InputError(fmt::format("{} has {} values for {} points", array.name, array.reals.size(), size.points));
    }
    draft.single_precision |= array.single_precision;
    draft.cells.points.resize(first + static_cast<std::size_t>(size.points));
    Index point = first;
    for (std::int64_t k = 0; k < size.vertices[2]; ++k) {
        for (std::int64_t j = 0; j < size.vertices[1]; ++j) {
            const auto row = static_cast<std::int64_t>(rind[0] + stored[0] * (j + rind[2] + stored[1] * (k + rind[4])));
            for (std::int64_t i = 0; i < size.vertices[0]; ++i) {
                const double value = scale * array.reals[row + i];
                if (!(std::abs(value) < max_coordinate)) {
                    throw InputError(fmt::format("{} of node {} is {}", array.name, point - first + 1, value));
                }
                draft.cells.points[point++][axis] = value;
            }
        }
    }
}

void note_once(std::vector<std::string>& notes, const std::string& note) {
    if (!std::ranges::contains(notes, note)) notes.push_back(note);
}

double unit_length(std::optional<LengthUnit> declared, std::optional<double> scale, std::vector<std::string>& notes) {
    if (scale && declared && declared->metres != *scale) {
        note_once(notes, fmt::format("the scale of {} m replaces the file's unit, {}", *scale, declared->name));
    } else if (!scale && declared && declared->metres != 1) {
        note_once(notes, fmt::format("the file's unit, {}, is converted to metres", declared->name));
    } else if (!scale && !declared) {
        note_once(notes, "the file declares no unit, so it is read in metres; mesh.scale or --scale says otherwise");
    }
    return scale.value_or(declared.value_or(LengthUnit{}).metres);
}

void add_zone(const Node& base, const Node& zone, double version, std::optional<double> scale, Draft& draft,
              std::vector<std::string>& notes) {
    const ZoneSize size = zone_size(zone);
    if (size.points == 0) return;
    const Node& grid = zone.at("GridCoordinates");
    const double metres = unit_length(declared_unit({&grid.at("CoordinateX"), &grid, &zone, &base}), scale, notes);
    const PointSpan points{count(draft.cells.points), static_cast<Index>(size.points)};
    for (int axis = 0; axis < 3; ++axis) read_coordinate(grid, axis, size, metres, points.first, draft);

    std::vector<Region> regions = zone_regions(base, zone, count(draft.first_cells));
    const Index first_cell = count(draft.cells.shapes);
    draft.first_cells.push_back(first_cell);
    if (size.structured) {
        add_structured_zone(zone, points, std::move(regions), draft);
    } else {
        add_unstructured_zone(zone, points, version, std::move(regions), draft);
    }
    if (const Index cells = count(draft.cells.shapes) - first_cell; cells != size.cells) {
        notes.push_back(fmt::format("{} declares {} cells and holds {}", zone_place(zone), size.cells, cells));
    }
}

Draft read_draft(const std::filesystem::path& file, std::optional<double> scale, std::vector<std::string>& notes) {
    Node outline = read_nodes(file, zone_depth);
    check_limits(volume_base(outline));

    Node root = read_nodes(file, mesh_depth);
    Node& base = volume_base(root);
    check_limits(base);
    for (const Node& other : root.children) {
        if (&other != &base && holds_volume_mesh(other)) {
            notes.push_back(
                fmt::format("base \"{}\" is left out: only the first, \"{}\", is read", other.name, base.name));
        }
    }
    const Node* stamp = root.find("CGNSLibraryVersion");
    const double version = stamp != nullptr && !stamp->reals.empty() ? stamp->reals[0] : 1;
    Draft draft;
    for (Node& zone : base.children) {
        if (zone.label != "Zone_t") continue;
        within(zone_place(zone), [&] { add_zone(base, zone, version, scale, draft, notes); });
        zone.children.clear();  // frees its arrays
    }
    if (draft.cells.shapes.empty()) throw InputError("it holds no cells. Export the volume mesh");
    return draft;
}

Mesh read_mesh(const std::filesystem::path& file, std::optional<double> scale, std::vector<std::string>& notes) {
    Draft draft = read_draft(file, scale, notes);
    std::set<std::string> unused;
    for (const FaceSet& set : draft.sets) {
        if (set.source == Source::boundary_condition) unused.insert(set.name);
    }
    Mesh mesh = assemble(std::move(draft));
    for (const std::string& name : mesh.patch_names) unused.erase(name);
    for (const std::string& name : unused) {
        notes.push_back(fmt::format("boundary condition \"{}\" has no exterior face, so it is not a patch", name));
    }
    return mesh;
}

}  // namespace
}  // namespace cgns

CgnsMesh read_cgns(const std::filesystem::path& file, std::optional<double> scale) {
    CgnsMesh result;
    within(file.string(), [&] { result.mesh = cgns::read_mesh(file, scale, result.notes); });
    return result;
}

}  // namespace emberjet
