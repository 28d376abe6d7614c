#include "io/cgns/draft.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"

namespace emberjet::cgns {
namespace {

/// A family may be given as a path.
std::string family_of(const Node& node) {
    const std::string path = node.text_of("FamilyName_t");
    return path.starts_with('/') ? path.substr(path.rfind('/') + 1) : path;
}

/// Meshers number their boundary conditions (dom-6, BC1_on_OUT) and keep the user's name in the family.
FaceSet boundary_set(const Node& base, const Node& condition) {
    std::string name = family_of(condition);
    std::string type = unpadded(condition.text);
    if (const Node* family = base.find(name); family != nullptr && family->label == "Family_t") {
        if (type == "FamilySpecified") type = family->text_of("FamilyBC_t");
        // Gmsh makes a family of each surface, which belongs to the family that the user named.
        if (!family_of(*family).empty()) name = family_of(*family);
    }
    if (const Node* full_name = condition.find("FullName")) name = unpadded(full_name->text);
    if (name.empty()) name = condition.name;
    return {.name = name, .source = Source::boundary_condition, .wall = type.starts_with("BCWall")};
}

bool is_periodic(const Node& connection) {
    const Node* property = connection.find("GridConnectivityProperty");
    return property != nullptr && !property->labelled("Periodic_t").empty();
}

}  // namespace

Index Draft::zone_of(Index cell) const {
    return static_cast<Index>(std::ranges::upper_bound(first_cells, cell) - first_cells.begin()) - 1;
}

void Draft::add_cell(CellShape shape, std::span<const Index> nodes) {
    if (cells.cell_nodes.items.size() + nodes.size() > std::numeric_limits<Index>::max()) {
        throw InputError("its cells list more than 2,147,483,647 nodes in all. Use a coarser mesh");
    }
    cells.shapes.push_back(shape);
    cells.cell_nodes.push_back(nodes);
}

std::vector<Region> zone_regions(const Node& base, const Node& zone, Index zone_number) {
    std::vector<Region> regions;
    const auto add = [&](const Node& node, FaceSet set) {
        set.zone = zone_number;
        regions.push_back({&node, node.text_of("GridLocation_t"), std::move(set)});
    };
    for (const Node* conditions : zone.labelled("ZoneBC_t")) {
        for (const Node* condition : conditions->labelled("BC_t")) add(*condition, boundary_set(base, *condition));
    }
    for (const Node* connections : zone.labelled("ZoneGridConnectivity_t")) {
        for (const Node& connection : connections->children) {
            if (connection.text_of("GridConnectivityType_t") == "Overset") {
                throw InputError("it is overset, which is not supported. Export a mesh whose cells meet face to face");
            }
            // A connection by cells does not say which of their faces meet; geometry alone finds those.
            if (!connection.label.starts_with("GridConnectivity")) continue;
            if (connection.text_of("GridLocation_t") == "CellCenter") continue;
            const Source source = is_periodic(connection) ? Source::periodic_connection : Source::connection;
            add(connection, {.name = zone.name + " " + connection.name, .source = source});
        }
    }
    return regions;
}

}  // namespace emberjet::cgns
