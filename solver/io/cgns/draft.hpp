#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/cgns/node.hpp"
#include "io/cgns/sections.hpp"
#include "mesh/mesh.hpp"

namespace emberjet::cgns {

/// What in a file speaks of a set of faces. Where several name a face, the latest kind here wins.
enum class Source : std::uint8_t { connection, periodic_connection, section, vertex_list, boundary_condition };

/// A named set of faces, given by their nodes or as all exterior faces among some vertices.
struct FaceSet {
    std::string name;
    Source source = Source::section;
    bool wall = false;  ///< by its boundary condition's type
    Index zone = 0;
    IndexLists faces;
    std::vector<Index> vertices;
};

/// The zones of a file side by side, each with points of its own.
struct Draft {
    CellList cells;                  ///< with no patches yet
    std::vector<Index> first_cells;  ///< of each zone
    std::vector<FaceSet> sets;
    bool single_precision = false;

    Index zone_of(Index cell) const;
    /// Throws InputError if the lists of nodes would outgrow their 32-bit offsets.
    void add_cell(CellShape shape, std::span<const Index> nodes);
};

/// A boundary condition or connection of a zone, with the set that its faces are to fill.
struct Region {
    const Node* node = nullptr;
    std::string location;  ///< its GridLocation; empty if it has none
    FaceSet set;
};

/// The regions of a zone, named after their families where they have one.
std::vector<Region> zone_regions(const Node& base, const Node& zone, Index zone_number);

// Each adds a zone's cells and face sets, once its points are in the draft. They throw InputError.
void add_structured_zone(const Node& zone, PointSpan points, std::vector<Region> regions, Draft& draft);
void add_unstructured_zone(const Node& zone, PointSpan points, double version, std::vector<Region> regions,
                           Draft& draft);

/// Joins zones where their faces coincide, names the patches, and builds the mesh. Throws InputError.
Mesh assemble(Draft draft);

}  // namespace emberjet::cgns
