#include "io/cgns/write_cgns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/cgns/sections.hpp"
#include "io/cgns/skin.hpp"
#include "mesh/cell_shapes.hpp"

namespace emberjet {
namespace cgns {
namespace {

/// Collects the elements of a section, with nodes counted from 0.
class SectionBuilder {
public:
    void add(ElementCode code, std::span<const Index> nodes) {
        codes_.push_back(code);
        lists_.push_back(nodes);
    }
    Index size() const { return count(codes_); }

    /// MIXED if the types differ. A polyhedron's entries are element numbers already.
    Node node(const std::string& name, std::int64_t first) const {
        const bool is_mixed = std::ranges::count(codes_, codes_.front()) < size();
        const ElementCode code = is_mixed ? mixed : codes_.front();
        Node connectivity{.name = "ElementConnectivity", .label = "DataArray_t"};
        Node offsets{.name = "ElementStartOffset", .label = "DataArray_t", .integers = {0}};
        connectivity.integers.reserve(lists_.items.size() + (is_mixed ? codes_.size() : 0));
        for (Index i = 0; i < size(); ++i) {
            if (is_mixed) connectivity.integers.push_back(codes_[i]);
            for (const Index entry : lists_[i]) connectivity.integers.push_back(code == nface_n ? entry : entry + 1);
            offsets.integers.push_back(std::ssize(connectivity.integers));
        }
        Node section{.name = name, .label = "Elements_t", .integers = {code, 0}};
        section.children.push_back(
            {.name = "ElementRange", .label = "IndexRange_t", .integers = {first, first + size() - 1}});
        if (code == mixed || code == ngon_n || code == nface_n) section.children.push_back(std::move(offsets));
        section.children.push_back(std::move(connectivity));
        return section;
    }

private:
    std::vector<ElementCode> codes_;
    IndexLists lists_;
};

Node boundary_condition(const std::string& name, const std::string& full_name, std::int64_t first, std::int64_t last) {
    Node condition{.name = name, .label = "BC_t", .text = "FamilySpecified"};
    condition.children = {
        {.name = "PointRange", .label = "IndexRange_t", .integers = {first, last}, .dimensions = {1, 2}},
        {.name = "GridLocation", .label = "GridLocation_t", .text = "FaceCenter"},
        {.name = "FamilyName", .label = "FamilyName_t", .text = name}};
    if (name != full_name)
        condition.children.push_back({.name = "FullName", .label = "Descriptor_t", .text = full_name});
    return condition;
}

/// Writes each patch's faces as a section, numbered from `first`, with a boundary condition on it and a family,
/// by which ParaView selects patches.
void add_patches(const AddNode& add, const CellList& cells, bool as_polygons, std::int64_t first) {
    std::set<std::string> taken{"ZoneType", "GridCoordinates",   "Cells", "Faces",     "ZoneBC",
                                "Gas",      "ZoneIterativeData", "Zone",  "DataClass", "DimensionalUnits",
                                "Time",     "SimulationType"};
    Node conditions{.name = "ZoneBC", .label = "ZoneBC_t"};
    SectionBuilder section;
    for (Index face = 0; face < count(cells.patch_faces); ++face) {
        const auto nodes = cells.patch_faces[face];
        section.add(as_polygons ? ngon_n : nodes.size() == 3 ? tri_3 : quad_4, nodes);
        const Index patch = cells.patch_of_face[face];
        if (face + 1 < count(cells.patch_faces) && cells.patch_of_face[face + 1] == patch) continue;
        const std::string name = legal_name(cells.patch_names[patch], taken);
        add(zone_path, section.node(name, first));
        add(base_path, {.name = name,
                        .label = "Family_t",
                        .children = {{.name = "FamilyBC", .label = "FamilyBC_t", .text = "BCWall"}}});
        conditions.children.push_back(
            boundary_condition(name, cells.patch_names[patch], first, first + section.size() - 1));
        first += section.size();
        section = {};
    }
    add(zone_path, conditions);
}

void add_standard_cells(const AddNode& add, const CellList& cells) {
    constexpr std::array codes{tetra_4, pyra_5, penta_6, hexa_8};
    SectionBuilder section;
    for (Index cell = 0; cell < count(cells.shapes); ++cell) {
        section.add(codes.at(static_cast<std::size_t>(cells.shapes[cell])), cells.cell_nodes[cell]);
    }
    add(zone_path, section.node("Cells", 1));
    add_patches(add, cells, false, section.size() + 1);
}

/// ParaView takes a zone of polyhedra only if all its cells are. Numbers go to patch faces, other faces, then cells.
void add_polyhedra(const AddNode& add, const CellList& cells) {
    const Index patch_faces = count(cells.patch_faces);
    std::unordered_multimap<std::uint64_t, Index> waiting;  // signed numbers of faces that await a cell
    for (Index face = 0; face < patch_faces; ++face) waiting.emplace(face_key(cells.patch_faces[face]), face + 1);
    SectionBuilder faces, polyhedra;
    std::vector<Index> numbers;
    for (Index cell = 0; cell < count(cells.shapes); ++cell) {
        numbers.clear();
        for_each_cell_face(cells.shapes[cell], cells.cell_nodes[cell], [&](std::span<const Index> nodes) {
            const auto [first, last] = waiting.equal_range(face_key(nodes));
            const auto found = std::find_if(first, last, [&](const auto& entry) {
                return entry.second < 0 || same_direction(cells.patch_faces[entry.second - 1], nodes);
            });
            if (found != last) {
                numbers.push_back(found->second);
                waiting.erase(found);
                return;
            }
            faces.add(ngon_n, nodes);
            numbers.push_back(patch_faces + faces.size());
            waiting.emplace(face_key(nodes), -numbers.back());
        });
        polyhedra.add(nface_n, numbers);
    }
    add_patches(add, cells, true, 1);
    if (faces.size() > 0) add(zone_path, faces.node("Faces", patch_faces + 1));
    add(zone_path, polyhedra.node("Cells", patch_faces + faces.size() + 1));
}

Node si_units() {
    const std::string names =
        fmt::format("{:32}{:32}{:32}{:32}{:32}", "Kilogram", "Meter", "Second", "Kelvin", "Radian");
    return {.name = "DimensionalUnits", .label = "DimensionalUnits_t", .text = names, .dimensions = {32, 5}};
}

}  // namespace

void add_mesh_nodes(const AddNode& add, const CellList& cells) {
    add("/", {.name = "CGNSLibraryVersion", .label = "CGNSLibraryVersion_t", .reals = {4.0}, .single_precision = true});
    add("/", {.name = "Base", .label = "CGNSBase_t", .integers = {3, 3}});
    add(base_path, {.name = "DataClass", .label = "DataClass_t", .text = "Dimensional"});
    add(base_path, si_units());
    add(base_path, {.name = "Zone",
                    .label = "Zone_t",
                    .integers = {count(cells.points), count(cells.shapes), 0},
                    .dimensions = {1, 3}});
    add(zone_path, {.name = "ZoneType", .label = "ZoneType_t", .text = "Unstructured"});
    add(zone_path, {.name = "GridCoordinates", .label = "GridCoordinates_t"});
    for (int axis = 0; axis < 3; ++axis) {
        Node coordinate{.name = fmt::format("Coordinate{}", "XYZ"[axis]), .label = "DataArray_t"};
        coordinate.reals.reserve(cells.points.size());
        for (const Vec3& point : cells.points) coordinate.reals.push_back(point[axis]);
        add(fmt::format("{}/GridCoordinates", zone_path), coordinate);
    }
    if (std::ranges::contains(cells.shapes, CellShape::polyhedron)) {
        add_polyhedra(add, cells);
    } else {
        add_standard_cells(add, cells);
    }
}

}  // namespace cgns

void write_cgns(const std::filesystem::path& file, const Mesh& mesh) {
    CellList cells{mesh.points, mesh.shapes, mesh.cell_nodes, mesh.patch_names, {}, mesh.boundary_patch};
    for (Index face = mesh.internal_faces(); face < mesh.faces(); ++face)
        cells.patch_faces.push_back(mesh.face_nodes[face]);
    cgns::write_nodes(file, cgns::Packing::small, [&](const cgns::AddNode& add) { cgns::add_mesh_nodes(add, cells); });
}

}  // namespace emberjet
