#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "io/cgns/baffles.hpp"
#include "io/cgns/draft.hpp"
#include "io/cgns/skin.hpp"
#include "io/text.hpp"
#include "mesh/cell_shapes.hpp"
#include "mesh/point_text.hpp"

namespace emberjet::cgns {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
    const std::string name = lower_case(text);
    return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

bool sounds_like_wall(const FaceSet& set) { return mentions(set.name, {"wall", "baffle"}); }

bool sounds_like_interface(const FaceSet& set) {
    return mentions(set.name, {"interface", "interior", "internal", "unspecified"}) && !sounds_like_wall(set);
}

/// What the file says of a face of the skin.
struct Claim {
    Index set = no_index;  ///< that names it
    Source source = Source::connection;
    Index connection = no_index;  ///< a set that lists it as meeting another face
    bool among_connected_vertices = false;
    bool joined = false;
};

class Assembler {
public:
    explicit Assembler(Draft draft)
        : draft_(std::move(draft)),
          cells_(draft_.cells),
          skin_(find_skin(cells_)),
          claims_(skin_.cell.size()),
          merger_(count(cells_.points)) {}

    Mesh run() {
        claim_listed_faces();
        claim_enclosed_faces();
        collapse_edges(cells_.points, skin_, merger_);
        join_twins();
        check_connections();
        const Baffles baffles = merged_baffles();
        apply_merges_and_names();
        draft_.sets.clear();
        Mesh mesh = build_mesh(std::move(cells_));
        baffles.split(mesh);
        return mesh;
    }

private:
    /// Among equals the smaller set wins: a face within the rim of a wall's vertices may well belong to an inlet.
    void claim(Index face, Index set, Source source) {
        const auto size = [&](Index i) {
            return std::max(draft_.sets[i].vertices.size(), draft_.sets[i].faces.size());
        };
        Claim& held = claims_[face];
        if (held.set == no_index || source > held.source || (source == held.source && size(set) < size(held.set))) {
            held.set = set;
            held.source = source;
        }
    }

    void claim_listed_faces() {
        std::unordered_map<std::uint64_t, Index> face_with_key;
        for (Index face = 0; face < count(skin_.faces); ++face) face_with_key[face_key(skin_.faces[face])] = face;
        for (Index number = 0; number < count(draft_.sets); ++number) {
            const FaceSet& set = draft_.sets[number];
            const bool is_wall = set.source == Source::boundary_condition && (set.wall || sounds_like_wall(set)) &&
                                 !sounds_like_interface(set);
            for (Index i = 0; i < count(set.faces); ++i) {
                const auto found = face_with_key.find(face_key(set.faces[i]));
                if (found == face_with_key.end()) {
                    if (is_wall) add_baffle_side(set.faces[i], number);
                } else if (set.source == Source::connection) {
                    claims_[found->second].connection = number;
                } else {
                    claim(found->second, number, set.source);
                }
            }
        }
    }

    void claim_enclosed_faces() {
        std::vector<Index> set_of_vertex(cells_.points.size(), no_index);
        for (Index number = 0; number < count(draft_.sets); ++number) {
            const FaceSet& set = draft_.sets[number];
            if (set.vertices.empty()) continue;
            for (const Index vertex : set.vertices) set_of_vertex[vertex] = number;
            const auto first = std::ranges::lower_bound(skin_.cell, draft_.first_cells[set.zone]);
            for (auto at = first; at != skin_.cell.end() && draft_.zone_of(*at) == set.zone; ++at) {
                const auto face = static_cast<Index>(at - skin_.cell.begin());
                if (!std::ranges::all_of(skin_.faces[face], [&](Index v) { return set_of_vertex[v] == number; }))
                    continue;
                if (set.source == Source::connection) {
                    claims_[face].among_connected_vertices = true;
                } else {
                    claim(face, number, std::min(set.source, Source::vertex_list));
                }
            }
        }
    }

    /// Whether the name on one of two coincident faces makes them a baffle.
    bool bars_join(Index face, bool within_zone, const std::vector<bool>& on_outside) const {
        const Claim& claim = claims_[face];
        if (claim.set == no_index || sounds_like_interface(draft_.sets[claim.set])) return false;
        switch (claim.source) {
            case Source::boundary_condition:
                return true;
            case Source::vertex_list:  // in a mesh one cell thick, the sides' vertices enclose every face
                return !std::ranges::all_of(skin_.faces[face], [&](Index node) { return on_outside[node]; });
            case Source::section:  // between zones, sections list the interfaces too
                return within_zone || sounds_like_wall(draft_.sets[claim.set]);
            default:
                return false;
        }
    }

    void join_twins() {
        const std::vector<Twins> twins = find_twins(cells_, skin_, merger_, draft_.single_precision);
        std::vector<bool> has_twin(claims_.size()), on_outside(cells_.points.size());
        for (const auto [first, second] : twins) has_twin[first] = has_twin[second] = true;
        for (Index face = 0; face < count(claims_); ++face) {
            if (has_twin[face]) continue;
            for (const Index node : skin_.faces[face]) on_outside[node] = true;
        }
        const auto is_connected = [&](Index face) {
            return claims_[face].connection != no_index ||
                   (claims_[face].among_connected_vertices && claims_[face].source != Source::boundary_condition);
        };
        for (const Twins pair : twins) {
            const auto [first, second] = pair;
            const bool within_zone = draft_.zone_of(skin_.cell[first]) == draft_.zone_of(skin_.cell[second]);
            const bool barred = bars_join(first, within_zone, on_outside) || bars_join(second, within_zone, on_outside);
            if (!barred || is_connected(first) || is_connected(second)) {
                merge_twins(cells_.points, skin_, pair, merger_);
                claims_[first].joined = claims_[second].joined = true;
                continue;
            }
            for (const auto& [face, twin] : {std::pair(first, second), std::pair(second, first)}) {
                if (claims_[face].set == no_index) claims_[face] = claims_[twin];
                add_baffle_side(skin_.faces[face], claims_[face].set);
            }
        }
    }

    /// A connection whose faces stayed apart would become a wall across the flow.
    void check_connections() const {
        for (Index face = 0; face < count(claims_); ++face) {
            const Claim& claim = claims_[face];
            if (claim.connection == no_index || claim.joined || skin_.faces[face].size() < 3) continue;
            if (claim.source != Source::connection && claim.source != Source::section) continue;
            throw InputError(fmt::format(
                "connection \"{}\" has a face at {} that no other face matches. Interfaces must match node for node; "
                "make them so, or give both sides a boundary condition",
                draft_.sets[claim.connection].name, point_text(cells_.points[skin_.faces[face].front()])));
        }
    }

    void add_baffle_side(std::span<const Index> face, Index set) {
        baffle_faces_.push_back(face);
        baffle_sets_.push_back(set);
    }

    Baffles merged_baffles() {
        for (Index& node : baffle_faces_.items) node = merger_.root(node);
        Baffles baffles;
        for (Index i = 0; i < count(baffle_sets_); ++i) {
            baffles.add(cells_.points, baffle_faces_[i], draft_.sets[baffle_sets_[i]].name);
        }
        return baffles;
    }

    void apply_merges_and_names() {
        const auto to_root = [&](Index& node) { node = merger_.root(node); };
        for (Index cell = 0; cell < count(cells_.shapes); ++cell) {
            for_each_cell_node(cells_.shapes[cell], writable(cells_.cell_nodes, cell), to_root);
        }
        // Sets of one name become one patch, and those without faces none, when the mesh is built.
        for (const FaceSet& set : draft_.sets) cells_.patch_names.push_back(set.name);
        for (Index face = 0; face < count(claims_); ++face) {
            if (claims_[face].set == no_index || claims_[face].joined) continue;
            cells_.patch_faces.push_back(skin_.faces[face]);
            cells_.patch_of_face.push_back(claims_[face].set);
        }
        std::ranges::for_each(cells_.patch_faces.items, to_root);
    }

    Draft draft_;
    CellList& cells_;
    Skin skin_;
    std::vector<Claim> claims_;
    Merger merger_;
    IndexLists baffle_faces_;
    std::vector<Index> baffle_sets_;
};

}  // namespace

Mesh assemble(Draft draft) { return Assembler(std::move(draft)).run(); }

}  // namespace emberjet::cgns
