#include "mesh/locate.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "mesh/cell_shapes.hpp"
#include "mesh/geometry.hpp"
#include "mesh/grouping.hpp"

namespace emberjet {
namespace {

constexpr double location_tolerance = 1e-6;  ///< of the diagonal of a cell's bounds

/// Whether the origin is within `reach` of a triangle.
bool touches_triangle(const std::array<Vec3, 3>& corners, double reach) {
    const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    bool above_it = true;
    for (int i = 0; i < 3; ++i) {
        const Vec3 &from = corners[i], edge = corners[(i + 1) % 3] - from;
        if (norm(nearest_on_segment(from, edge)) <= reach) return true;
        above_it = above_it && dot(cross(from, edge), normal) > 0;
    }
    return above_it && std::abs(dot(corners[0], normal)) <= reach * norm(normal);
}

/// The solid angle of a triangle seen from the origin (Van Oosterom and Strackee 1983).
double solid_angle(const std::array<Vec3, 3>& corners) {
    const Vec3 a = unit(corners[0]), b = unit(corners[1]), c = unit(corners[2]);
    return 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

/// A cell's surface fills the whole view from a point inside it, even if it is warped or concave.
bool cell_holds(const SubMesh& mesh, Index cell, const Vec3& point, double reach) {
    double view = 0;
    bool touches = false;
    for_each_cell_face(mesh.shapes[cell], mesh.cell_nodes[cell], [&](std::span<const Index> nodes) {
        Vec3 hub, from = mesh.points[nodes.back()] - point;
        for (const Index node : nodes) hub += (mesh.points[node] - point) / static_cast<double>(nodes.size());
        for (const Index node : nodes) {
            const Vec3 to = mesh.points[node] - point;
            touches = touches || touches_triangle({hub, from, to}, reach);
            view += solid_angle({hub, from, to});
            from = to;
        }
    });
    return touches || view > 2 * pi;
}

/// For each point, the own cell with the lowest file number that holds it, or no_index.
std::vector<Index> own_holders(const SubMesh& mesh, std::span<const Vec3> points) {
    const Bounds all = bounds_of(points);
    const int axis = std::ranges::max(std::array{0, 1, 2}, {}, [&](int i) { return all.upper[i] - all.lower[i]; });
    const auto place = [&](Index point) { return points[point][axis]; };
    std::vector<Index> sorted = first_indices(count(points)), holders(points.size(), no_index);
    std::erase_if(sorted, [&](Index point) { return !std::isfinite(norm_squared(points[point])); });
    std::ranges::sort(sorted, {}, place);

    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        Bounds box = Bounds::empty();
        for_each_cell_node(mesh.shapes[cell], mesh.cell_nodes[cell],
                           [&](Index node) { box.include(mesh.points[node]); });
        const double reach = location_tolerance * norm(box.upper - box.lower);
        const Vec3 lower = box.lower - Vec3{reach, reach, reach}, upper = box.upper + Vec3{reach, reach, reach};
        for (auto next = std::ranges::lower_bound(sorted, lower[axis], {}, place);
             next != sorted.end() && place(*next) <= upper[axis]; ++next) {
            const Vec3& point = points[*next];
            Index& holder = holders[*next];
            if (std::ranges::any_of(std::array{0, 1, 2},
                                    [&](int i) { return point[i] < lower[i] || point[i] > upper[i]; }))
                continue;
            if (holder != no_index && mesh.file_cell[holder] < mesh.file_cell[cell]) continue;
            if (cell_holds(mesh, cell, point, reach)) holder = cell;
        }
    }
    return holders;
}

}  // namespace

std::vector<std::optional<Location>> locate(const SubMesh& mesh, std::span<const Vec3> points) {
    if (points.empty()) return {};
    const std::vector<Index> holders = own_holders(mesh, points);
    // The winner has the most cells after it in the file.
    std::vector<double> claims(points.size(), 0);
    for (Index i = 0; i < count(points); ++i) {
        if (holders[i] != no_index) claims[i] = mesh.total_cells - mesh.file_cell[holders[i]];
    }
    std::vector<double> best = claims, winners(2 * points.size(), 0);
    mesh.communicator.reduce({}, best);
    for (Index i = 0; i < count(points); ++i) {
        if (claims[i] != best[i]) continue;
        winners[2 * i] = mesh.communicator.rank();
        winners[2 * i + 1] = holders[i];
    }
    mesh.communicator.reduce({}, winners);

    std::vector<std::optional<Location>> locations(points.size());
    for (Index i = 0; i < count(points); ++i) {
        if (best[i] > 0) locations[i] = Location{int(winners[2 * i]), Index(winners[2 * i + 1])};
    }
    return locations;
}

}  // namespace emberjet
