#include "mesh/periodic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "mesh/generators.hpp"
#include "mesh/geometry.hpp"
#include "mesh/patches.hpp"
#include "mesh/point_text.hpp"
#include "mesh/point_tree.hpp"

namespace emberjet {
namespace {

constexpr double node_tolerance = 0.1;       ///< of a face's shortest edge
constexpr double rounding_tolerance = 1e-5;  ///< relative: what single precision may have done to an axis or an angle

/// One patch of a pair.
struct PeriodicSide {
    std::vector<Index> faces;
    std::vector<Vec3> centres;
    Vec3 area, centroid;
    double size = 0;  ///< square root of its surface

    PeriodicSide(const Mesh& mesh, Index patch) {
        double surface = 0;
        for (Index face = mesh.internal_faces(); face < mesh.faces(); ++face) {
            if (mesh.boundary_patch[face - mesh.internal_faces()] != patch) continue;
            const FaceGeometry geometry = face_geometry(mesh.points, mesh.face_nodes[face]);
            faces.push_back(face);
            centres.push_back(geometry.centre);
            area += geometry.area;
            centroid += norm(geometry.area) * geometry.centre;
            surface += norm(geometry.area);
        }
        centroid = centroid / surface;
        size = std::sqrt(surface);
    }
};

/// A rigid motion that may take the first side to the second.
struct PairMotion {
    Transform transform;
    std::optional<Symmetry> rotation;
};

/// A whole number if it nearly is one, as for 51.43 degrees.
double copies_in_a_turn(double angle) {
    const double copies = 2 * pi / angle;
    return std::abs(copies - std::round(copies)) < 10 * rounding_tolerance * copies ? std::round(copies) : copies;
}

PairMotion rotation_between(const PeriodicSide& first, const PeriodicSide& second, const PeriodicSettings& pair,
                            Vec3 axis) {
    axis = unit(axis);
    const auto radial = [&](const Vec3& vector) { return normal_part(vector, axis); };
    const Vec3 from = radial(first.area), to = radial(-second.area);
    const double angle = pair.angle.value_or(std::atan2(dot(axis, cross(from, to)), dot(from, to)));
    const double copies = copies_in_a_turn(std::abs(angle));
    const double exact_angle = std::copysign(2 * pi / copies, angle);

    const Vec3 middle = radial(0.5 * (first.centroid + second.centroid));
    const Vec3 to_axis = cross(axis, second.centroid - first.centroid) / (2 * std::tan(exact_angle / 2));
    const Vec3 origin = pair.origin.value_or(without_noise(middle + to_axis, rounding_tolerance * first.size));
    const Mat3 turn = rotation_about(axis, exact_angle);
    return {{turn, origin - turn * origin}, Symmetry{copies, origin, axis}};
}

/// The motions that fit the settings and the sides' centroids and mean normals, the likeliest first.
std::vector<PairMotion> candidate_motions(const PeriodicSide& first, const PeriodicSide& second,
                                          const PeriodicSettings& pair) {
    std::vector<PairMotion> motions;
    if (!pair.states_rotation()) {
        const Vec3 shift = second.centroid - first.centroid;
        motions.push_back(
            {{.translation = pair.translation.value_or(without_noise(shift, rounding_tolerance * norm(shift)))}});
    }
    if (pair.translation) return motions;
    if (pair.axis) return {rotation_between(first, second, pair, *pair.axis)};
    for (const Vec3& axis : {Vec3{0, 0, 1}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, cross(first.area, -second.area)}) {
        motions.push_back(rotation_between(first, second, pair, axis));
    }
    return motions;
}

struct SideMatch {
    std::vector<Index> faces;                    ///< the second side's, for as many of the first's as match
    std::vector<std::pair<Index, Index>> nodes;  ///< on the first side and on the second
    double worst_gap = 0;                        ///< between a node's image and its partner
};

/// Adds the partner of each of a face's nodes, if all have one.
bool match_nodes(const Mesh& mesh, Index face, Index partner, const Transform& transform, SideMatch& match) {
    const auto nodes = mesh.face_nodes[face], others = mesh.face_nodes[partner];
    if (nodes.size() != others.size()) return false;
    double shortest = HUGE_VAL;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        shortest = std::min(shortest, norm(mesh.points[nodes[i]] - mesh.points[nodes[(i + 1) % nodes.size()]]));
    }
    for (const Index node : nodes) {
        const Vec3 image = transform(mesh.points[node]);
        const auto other = std::ranges::find_if(
            others, [&](Index candidate) { return norm(mesh.points[candidate] - image) <= node_tolerance * shortest; });
        if (other == others.end()) return false;
        match.nodes.emplace_back(node, *other);
        match.worst_gap = std::max(match.worst_gap, norm(mesh.points[*other] - image));
    }
    // The image of an outward normal points inwards.
    return dot(transform.rotation * face_geometry(mesh.points, nodes).area, face_geometry(mesh.points, others).area) <
           0;
}

SideMatch match_faces(const Mesh& mesh, const PeriodicSide& first, const PeriodicSide& second,
                      const Transform& transform) {
    const PointTree tree(second.centres);
    SideMatch match;
    for (Index i = 0; i < count(first.faces); ++i) {
        const Index nearest = tree.nearest_two(transform(first.centres[i]))[0];
        if (nearest == no_index || !match_nodes(mesh, first.faces[i], second.faces[nearest], transform, match)) break;
        match.faces.push_back(second.faces[nearest]);
    }
    return match;
}

/// The first motion that fits to single precision, or else the one that fits best: on a coarse or narrow sector a
/// wrong one also brings the nodes close.
std::pair<PairMotion, SideMatch> best_match(const Mesh& mesh, const PeriodicSide& first, const PeriodicSide& second,
                                            const PeriodicSettings& pair) {
    const auto misfit = [&](const SideMatch& match) {
        return std::pair(first.faces.size() - match.faces.size(),
                         std::max(match.worst_gap, rounding_tolerance * first.size));
    };
    std::pair<PairMotion, SideMatch> best;
    for (const PairMotion& motion : candidate_motions(first, second, pair)) {
        SideMatch match = match_faces(mesh, first, second, motion.transform);
        if (misfit(match) < misfit(best.second)) best = {motion, std::move(match)};
    }
    return best;
}

void snap_nodes(Mesh& mesh, const SideMatch& match, const PairMotion& motion) {
    for (const auto& [node, partner] : match.nodes) {
        if (node != partner) {
            mesh.points[partner] = motion.transform(mesh.points[node]);
        } else if (const auto& about = motion.rotation) {
            mesh.points[node] = about->origin + dot(mesh.points[node] - about->origin, about->axis) * about->axis;
        }
    }
}

/// Returns the symmetry of a rotational pair.
std::optional<Symmetry> join_pair(Mesh& mesh, const PeriodicSettings& pair, const std::string& key,
                                  Periodicity& joined) {
    const PeriodicSide first(mesh, find_patch(mesh.patch_names, pair.first, key));
    const PeriodicSide second(mesh, find_patch(mesh.patch_names, pair.second, key));
    const auto link_of = [&](Index face) -> PeriodicLink& { return joined.links[face - mesh.internal_faces()]; };
    const auto refuse = [&](const std::string& cause) {
        return InputError(
            fmt::format("the patches \"{}\" and \"{}\" cannot be a periodic pair: {}", pair.first, pair.second, cause),
            key);
    };
    if (pair.first == pair.second || link_of(first.faces[0]).cell != no_index ||
        link_of(second.faces[0]).cell != no_index) {
        throw refuse("a patch can be only one side of one pair");
    }
    if (first.faces.size() != second.faces.size()) {
        throw refuse(fmt::format("they have {} and {} faces; mesh one as a copy of the other", first.faces.size(),
                                 second.faces.size()));
    }

    const auto [motion, match] = best_match(mesh, first, second, pair);
    if (match.faces.size() < first.faces.size()) {
        throw refuse(
            fmt::format("the face at {} m has no image on the second. Their nodes must match one to one; check the "
                        "translation or the rotation, which goes from the first to the second",
                        point_text(first.centres[match.faces.size()])));
    }
    snap_nodes(mesh, match, motion);
    const Index forth = count(joined.transforms);
    joined.transforms.insert(joined.transforms.end(), {motion.transform, motion.transform.inverse()});
    for (Index i = 0; i < count(first.faces); ++i) {
        link_of(first.faces[i]) = {mesh.owner[match.faces[i]], forth + 1};
        link_of(match.faces[i]) = {mesh.owner[first.faces[i]], forth};
    }
    return motion.rotation;
}

void check_stated_angle(double stated, double measured) {
    if (std::abs(stated / measured - 1) < 0.01) return;
    throw InputError(fmt::format("the mesh is declared to span {:.5g} degrees, but its sides are {:.5g} degrees apart",
                                 stated * 180 / pi, measured * 180 / pi),
                     "mesh.symmetry.angle");
}

std::optional<Symmetry> stated_symmetry(const Mesh& mesh, const MeshSettings& settings) {
    const auto part = settings.symmetry ? settings.symmetry : generated_symmetry(settings);
    if (!part) return {};
    if (part->axisymmetric) {
        const Vec3 front = PeriodicSide(mesh, find_patch(mesh.patch_names, "front", "mesh.symmetry")).area;
        const Vec3 back = PeriodicSide(mesh, find_patch(mesh.patch_names, "back", "mesh.symmetry")).area;
        check_stated_angle(part->angle, std::atan2(norm(cross(front, back)), -dot(front, back)));
    }
    return Symmetry{copies_in_a_turn(part->angle), part->origin, unit(part->axis), part->axisymmetric};
}

bool is_in_a_stated_pair(const MeshSettings& settings, const std::string& name) {
    return std::ranges::any_of(settings.periodic,
                               [&](const PeriodicSettings& pair) { return pair.first == name || pair.second == name; });
}

}  // namespace

bool is_periodic_patch(const MeshSettings& settings, const std::string& name) {
    const bool is_sector = settings.generated() && settings.shape == MeshShape::sector;
    return is_in_a_stated_pair(settings, name) || (is_sector && (name == "front" || name == "back"));
}

Periodicity join_periodic_pairs(Mesh& mesh, const MeshSettings& settings) {
    std::optional<Symmetry> symmetry = stated_symmetry(mesh, settings);
    Periodicity joined{.links = std::vector<PeriodicLink>(mesh.boundary_patch.size())};
    for (std::size_t i = 0; i < settings.periodic.size(); ++i) {
        const PeriodicSettings& pair = settings.periodic[i];
        const auto rotation = join_pair(mesh, pair, fmt::format("mesh.periodic.{}", i), joined);
        if (symmetry && rotation) check_stated_angle(2 * pi / symmetry->copies, 2 * pi / rotation->copies);
        if (!symmetry) symmetry = rotation;
    }
    if (is_periodic_patch(settings, "front") && !is_in_a_stated_pair(settings, "front")) {
        const PeriodicSettings sides{"front", "back", {}, settings.angle, Vec3{0, 0, 1}, Vec3{}};
        join_pair(mesh, sides, "mesh.angle", joined);
    }
    joined.symmetry = symmetry.value_or(Symmetry{});
    return joined;
}

}  // namespace emberjet
