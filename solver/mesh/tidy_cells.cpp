#include "mesh/tidy_cells.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "mesh/bad_cells.hpp"
#include "mesh/cell_shapes.hpp"
#include "mesh/geometry.hpp"

namespace emberjet {
namespace {

// Each relative to the cell's surface area, or its 3/2 power. A sheet with an aspect ratio of 1e9 passes.
constexpr double closure_tolerance = 1e-6, least_face_area = 1e-13, least_volume = 1e-11;

bool is_well_formed(CellShape shape, std::span<const Index> entry, Index points) {
    if (shape != CellShape::polyhedron) {
        if (count(entry) != layout_of(shape).nodes) return false;
    } else {
        std::size_t at = 1;
        Index faces = 0;
        for (; at < entry.size() && entry[at] >= 0; ++faces) at += std::size_t(entry[at]) + 1;
        if (at != entry.size() || faces != entry[0] || faces == 0) return false;
    }
    bool in_range = true;
    for_each_cell_node(shape, entry, [&](Index node) { in_range = in_range && node >= 0 && node < points; });
    return in_range;
}

void check_entries(const CellList& cells) {
    std::vector<Index> malformed, not_finite;
    for (Index cell = 0; cell < count(cells.shapes); ++cell) {
        if (!is_well_formed(cells.shapes[cell], cells.cell_nodes[cell], count(cells.points))) {
            malformed.push_back(cell);
        } else if (!std::isfinite(norm_squared(node_mean(cells.points, cells.shapes[cell], cells.cell_nodes[cell])))) {
            not_finite.push_back(cell);
        }
    }
    refuse_cells(cells, malformed, "list the wrong number of nodes, or nodes that do not exist",
                 "The mesh is damaged; export it again.");
    refuse_cells(cells, not_finite, "have a point that is not finite", "The mesh is damaged; export it again.");
}

bool repeats_a_node(std::span<const Index> nodes) {
    bool repeats = false;
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) repeats |= nodes[i] == nodes[j];
    }
    return repeats;
}

/// Turns a heap of polygons into a cell with outward faces. Keeps its storage from one cell to the next.
class PolyhedronMender {
public:
    /// Replaces a cell's entry and shape. One that was a standard cell becomes the simplest shape that it can.
    void mend(std::span<const Vec3> points, CellShape& shape, std::vector<Index>& entry) {
        const Vec3 middle = node_mean(points, shape, std::span<const Index>(entry));
        collect_faces(shape, entry);
        orient_faces(points, middle);
        if (shape != CellShape::polyhedron) shape = simplest_shape();
        if (shape == CellShape::polyhedron) {
            list_faces(entry);
        } else {
            list_corners(shape, entry);
        }
    }

private:
    struct Edge {
        std::uint64_t ends;
        Index face;
        bool rising;
    };
    /// Faces that edges join form a sheet, in which each is turned or not relative to its parent.
    struct SheetLink {
        Index parent;
        bool turned;
    };

    void collect_faces(CellShape shape, std::span<const Index> entry) {
        faces_.offsets.resize(1);
        faces_.items.clear();
        for_each_cell_face(shape, entry, [&](std::span<const Index> nodes) {
            loop_.clear();
            std::ranges::unique_copy(nodes, std::back_inserter(loop_));
            if (loop_.size() > 1 && loop_.front() == loop_.back()) loop_.pop_back();
            if (loop_.size() > 4 || (loop_.size() >= 3 && !repeats_a_node(loop_))) faces_.push_back(loop_);
        });
    }

    SheetLink sheet_of(Index face) {
        SheetLink root{face, false};
        while (links_[root.parent].parent != root.parent) {
            root = {links_[root.parent].parent, root.turned != links_[root.parent].turned};
        }
        return links_[face] = root;
    }

    /// Two faces agree if they run along their common edge in opposite directions. Hanging nodes may leave several
    /// sheets, so each is turned outwards by itself.
    void orient_faces(std::span<const Vec3> points, const Vec3& middle) {
        edges_.clear();
        links_.clear();
        for (Index face = 0; face < count(faces_); ++face) {
            links_.push_back({face, false});
            Index from = faces_[face].back();
            for (const Index to : faces_[face]) {
                edges_.push_back({std::uint64_t(std::min(from, to)) << 32 | std::max(from, to), face, from < to});
                from = to;
            }
        }
        std::ranges::sort(edges_, {}, &Edge::ends);
        for (std::size_t first = 0, end = 0; first < edges_.size(); first = end) {
            while (end < edges_.size() && edges_[end].ends == edges_[first].ends) ++end;
            if (end - first != 2) continue;
            const SheetLink a = sheet_of(edges_[first].face), b = sheet_of(edges_[first + 1].face);
            const bool disagree = edges_[first].rising == edges_[first + 1].rising;
            if (a.parent != b.parent) links_[b.parent] = {a.parent, (a.turned != b.turned) != disagree};
        }
        sheet_volume_.assign(faces_.size(), 0);
        for (Index face = 0; face < count(faces_); ++face) {
            const SheetLink sheet = sheet_of(face);
            const FaceGeometry geometry = face_geometry(points, faces_[face]);
            sheet_volume_[sheet.parent] += (sheet.turned ? -1 : 1) * dot(geometry.area, geometry.centre - middle);
        }
        for (Index face = 0; face < count(faces_); ++face) {
            const auto [sheet, turned] = links_[face];
            if (turned != (sheet_volume_[sheet] < 0)) std::ranges::reverse(writable(faces_, face).subspan(1));
        }
    }

    CellShape simplest_shape() const {
        const std::size_t faces = faces_.size(), corners = faces_.items.size();
        if (faces == 4 && corners == 12) return CellShape::tetrahedron;
        if (faces == 5 && corners == 16) return CellShape::pyramid;
        if (faces == 5 && corners == 18) return CellShape::prism;
        return CellShape::polyhedron;
    }

    void list_faces(std::vector<Index>& entry) const {
        entry.assign(1, count(faces_));
        for (Index face = 0; face < count(faces_); ++face) {
            entry.push_back(count(faces_[face]));
            entry.insert(entry.end(), faces_[face].begin(), faces_[face].end());
        }
    }

    /// The base, seen from inside, then the nodes that edges lead to from it.
    void list_corners(CellShape shape, std::vector<Index>& entry) const {
        Index base_face = 0;
        while (count(faces_[base_face]) != (shape == CellShape::pyramid ? 4 : 3)) ++base_face;
        const auto base = faces_[base_face];
        entry.assign(base.rbegin(), base.rend());
        for (std::size_t corner = 0; count(entry) < layout_of(shape).nodes; ++corner) {
            Index above = entry[corner];
            for (const Edge& edge : edges_) {
                const auto low = Index(edge.ends >> 32), high = Index(edge.ends & 0xffffffff);
                const Index other = low + high - entry[corner];
                if ((low == entry[corner] || high == entry[corner]) && !std::ranges::contains(base, other))
                    above = other;
            }
            entry.push_back(above);
        }
    }

    IndexLists faces_;
    std::vector<Index> loop_;
    std::vector<Edge> edges_;
    std::vector<SheetLink> links_;
    std::vector<double> sheet_volume_;
};

enum class Soundness { sound, left_handed, open, flat };

Soundness soundness_of(std::span<const Vec3> points, CellShape shape, std::span<const Index> entry) {
    CellMoments moments(node_mean(points, shape, entry));
    Vec3 gap;
    double surface = 0, smallest_face = HUGE_VAL;
    for_each_cell_face(shape, entry, [&](std::span<const Index> nodes) {
        const FaceGeometry face = face_geometry(points, nodes);
        const double area = norm(face.area);
        moments.add(face, 1);
        gap += face.area;
        surface += area;
        smallest_face = std::min(smallest_face, area);
    });
    if (norm(gap) > closure_tolerance * surface) return Soundness::open;
    const bool solid = smallest_face > least_face_area * surface &&
                       std::abs(moments.volume()) > least_volume * surface * std::sqrt(surface);
    if (!solid) return Soundness::flat;
    return moments.volume() > 0 ? Soundness::sound : Soundness::left_handed;
}

void mend_cells(CellList& cells) {
    IndexLists mended;
    mended.offsets.reserve(cells.cell_nodes.offsets.size());
    mended.items.reserve(cells.cell_nodes.items.size());
    PolyhedronMender mender;
    std::vector<Index> entry, open, flat;
    for (Index cell = 0; cell < count(cells.shapes); ++cell) {
        CellShape& shape = cells.shapes[cell];
        const auto given = cells.cell_nodes[cell];
        entry.assign(given.begin(), given.end());
        const bool standard = shape != CellShape::polyhedron && !repeats_a_node(given);
        if (!standard) mender.mend(cells.points, shape, entry);

        const Soundness soundness = soundness_of(cells.points, shape, entry);
        if (soundness == Soundness::left_handed && standard) {
            for (Index i = 0; i < count(entry); ++i) entry[i] = given[layout_of(shape).mirrored[i]];
        } else if (soundness != Soundness::sound) {
            (soundness == Soundness::open ? open : flat).push_back(cell);
        }
        mended.push_back(entry);
    }
    refuse_cells(cells, open, "are open, as their faces do not close", "Export the mesh again with all its faces.");
    refuse_cells(cells, flat, "are flat, with no volume or with a face of no area",
                 "Mend them in the mesher, or merge the points that coincide.");
    cells.cell_nodes = std::move(mended);
}

void drop_unused_points(CellList& cells) {
    const auto for_each_use = [&](auto visit) {
        for (Index cell = 0; cell < count(cells.shapes); ++cell) {
            for_each_cell_node(cells.shapes[cell], writable(cells.cell_nodes, cell), visit);
        }
    };
    std::vector<Index> kept_as(cells.points.size(), no_index);
    for_each_use([&](Index node) { kept_as[node] = 0; });
    Index kept = 0;
    for (Index point = 0; point < count(kept_as); ++point) {
        if (kept_as[point] == no_index) continue;
        cells.points[kept] = cells.points[point];
        kept_as[point] = kept++;
    }
    if (kept < count(kept_as)) for_each_use([&](Index& node) { node = kept_as[node]; });
    cells.points.resize(kept);
    for (Index& node : cells.patch_faces.items) node = node >= 0 && node < count(kept_as) ? kept_as[node] : no_index;
}

}  // namespace

void tidy_cells(CellList& cells) {
    check_entries(cells);
    mend_cells(cells);
    drop_unused_points(cells);
}

}  // namespace emberjet
