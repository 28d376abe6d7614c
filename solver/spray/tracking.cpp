#include "spray/tracking.hpp"

#include <array>

#include "spray/drop.hpp"

namespace emberjet {
namespace {

/// Looks along a path: x and y are 0 on it, and z is the progress.
class PathView {
public:
    explicit PathView(const Path& path) : origin_(path.from) {
        const Vec3 along = path.to - path.from;
        const double per_length = 1 / norm(along);
        const auto [first, second] = normals_to(per_length * along);
        axes_ = {first, second, square(per_length) * along};
    }
    Vec3 operator()(const Vec3& point) const { return axes_ * (point - origin_); }

private:
    Vec3 origin_;
    Mat3 axes_;
};

double edge_function(const Vec3& a, const Vec3& b) { return a.x * b.y - a.y * b.x; }

/// 1 or -1 for the side of an edge on which the path passes; reversing the edge gives exactly the opposite.
/// A tie is settled as if the path were moved by (e, e^2), for a vanishing e.
int side_of_edge(const Vec3& a, const Vec3& b) {
    double side = edge_function(a, b);
    if (side == 0) side = a.y != b.y ? a.y - b.y : b.x - a.x;
    return (side > 0) - (side < 0);
}

/// Calls visit(progress, sense, normal) for each of a face's triangles that the path's line pierces.
/// The sense is 1 along the face's normal and -1 against it.
template <class Visit>
void pierce_face(const SubMesh& mesh, Index face, const PathView& view, Visit visit) {
    const std::span<const Index> nodes = mesh.face_nodes[face];
    Vec3 sum;
    for (const Index node : nodes) sum += mesh.points[node];
    const Vec3 hub_point = sum / count(nodes), hub = view(hub_point);
    Index last_node = nodes.back();
    Vec3 last = view(mesh.points[last_node]);
    int last_spoke = side_of_edge(hub, last);
    for (const Index node : nodes) {
        const Vec3 next = view(mesh.points[node]);
        const int spoke = side_of_edge(hub, next);
        if (spoke * last_spoke < 0 && side_of_edge(last, next) == last_spoke) {
            const Vec3 weights{edge_function(last, next), edge_function(next, hub), edge_function(hub, last)};
            const double total = weights.x + weights.y + weights.z;
            visit(total != 0 ? dot(weights, {hub.z, last.z, next.z}) / total : hub.z, last_spoke,
                  cross(mesh.points[last_node] - hub_point, mesh.points[node] - hub_point));
        }
        last_node = node;
        last = next;
        last_spoke = spoke;
    }
}

}  // namespace

Tracker::Kind Tracker::measure(Index cell) {
    const std::span<const Index> faces = mesh_.cell_faces[cell];
    const double round_off = 1e-10 * mesh_.volume[cell];
    const auto warp = [&](Index face) {
        double greatest = 0;
        for (const Index node : mesh_.face_nodes[face]) {
            greatest = std::max(greatest, std::abs(height(cell, face, mesh_.points[node])));
        }
        return greatest;
    };
    // A flat face that has every other face's centre behind it: so not one of two in the same plane.
    const auto bounds_cell = [&](Index face) {
        const auto is_behind = [&](Index other) {
            return other == face || height(cell, face, mesh_.face_centre[other]) < -1e4 * round_off;
        };
        return warp(face) < round_off && std::ranges::all_of(faces, is_behind);
    };
    if (std::ranges::all_of(faces, bounds_cell)) return Kind::convex;
    warp_.resize(mesh_.faces());
    for (const Index face : faces) warp_[face] = warp(face) * (1 + 1e-9);
    return Kind::general;
}

std::optional<Crossing> Tracker::exit_by_triangles(Index cell, const Path& path) {
    if (well_inside(cell, path.to)) return std::nullopt;
    constexpr double tie = 1e-10;  // crossings at one edge differ by round-off
    const PathView view(path);
    const std::span<const Index> faces = mesh_.cell_faces[cell];
    const Vec3 here = path.from + path.progress * (path.to - path.from);
    std::optional<Crossing> first;
    for (Index place = 0; place < count(faces); ++place) {
        const Index face = faces[place];
        if (std::max(height(cell, face, here), height(cell, face, path.to)) < -warp_[face] - 1e-10 * mesh_.volume[cell])
            continue;
        const double sign = outward_sign(mesh_, cell, face);
        // The fan of a concave face folds over itself, and the folds cancel. A warped face that the path has just
        // entered may yet be its way out, so what happens here and what lies ahead are counted apart.
        std::array<Crossing, 2> crossings{{{place, 2}, {place, 2}}};
        std::array<double, 2> net{};
        pierce_face(mesh_, face, view, [&](double progress, int sense, const Vec3& normal) {
            if (progress < path.progress - tie || progress > 1) return;
            const bool ahead = progress > path.progress + tie;
            net[ahead] += sign * sense;
            if (sign * sense > 0 && progress < crossings[ahead].progress)
                crossings[ahead] = {place, progress, sign * normal};
        });
        const bool ahead = net[0] <= 0;
        if (net[ahead] > 0 && (!first || crossings[ahead].progress < first->progress)) first = crossings[ahead];
    }
    return first;
}

bool Tracker::ends_in(Index cell, const Path& path) {
    if (convex(cell) || well_inside(cell, path.to)) return true;
    const PathView view(path);
    double exits_ahead = 0;
    for (const Index face : mesh_.cell_faces[cell]) {
        pierce_face(mesh_, face, view, [&](double progress, int sense, const Vec3& /*normal*/) {
            if (progress > 1) exits_ahead += outward_sign(mesh_, cell, face) * sense;
        });
    }
    return exits_ahead > 0;
}

}  // namespace emberjet
