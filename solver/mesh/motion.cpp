#include "mesh/motion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "mesh/geometry.hpp"
#include "mesh/patches.hpp"

namespace emberjet {
namespace {

std::vector<Index> faces_of_patches(const SubMesh& mesh, const std::vector<std::string>& names,
                                    const std::string& key) {
    std::vector<bool> chosen(mesh.patch_names.size());
    for (const std::string& name : names) chosen[find_patch(mesh.patch_names, name, key)] = true;
    std::vector<Index> faces;
    for (Index face = mesh.internal_faces(); face < mesh.faces(); ++face) {
        if (chosen[mesh.boundary_patch[face - mesh.internal_faces()]]) faces.push_back(face);
    }
    return faces;
}

/// The sum of term(face) over these faces on all ranks.
template <class Term>
Vec3 sum_over_faces(const SubMesh& mesh, std::span<const Index> faces, Term term) {
    std::array<ExactSum, 3> sums;
    for (const Index face : faces) {
        for (int i = 0; i < 3; ++i) sums[i] += term(face)[i];
    }
    mesh.communicator.reduce(sums);
    return {sums[0].value(), sums[1].value(), sums[2].value()};
}

/// The direction that the liner's normals are all across: the null vector of the sum of area n n^T.
Vec3 direction_along_liner(const SubMesh& mesh, std::span<const Index> liner) {
    std::array<Vec3, 3> rows;
    for (int i = 0; i < 3; ++i)
        rows[i] = sum_over_faces(mesh, liner, [&](Index face) {
            const Vec3& area = mesh.face_area[face];
            return area[i] / norm(area) * area;
        });
    const Vec3 along = unit(std::ranges::max(
        std::array{cross(rows[0], rows[1]), cross(rows[1], rows[2]), cross(rows[2], rows[0])}, {}, norm_squared));
    // Triangles on a curved liner lean a little, and would tilt an axis that was meant to be x, y or z.
    constexpr double least_component = 0.01;
    return unit(without_noise(along, least_component));
}

double farthest_along(const SubMesh& mesh, std::span<const Index> faces, const Vec3& direction) {
    double farthest = -HUGE_VAL;
    for (const Index face : faces) {
        for (const Index node : mesh.face_nodes[face]) farthest = std::max(farthest, dot(mesh.points[node], direction));
    }
    return mesh.communicator.max(farthest);
}

double total_volume(const SubMesh& mesh) {
    ExactSum sum;
    sum.add(std::span(mesh.volume).first(mesh.own_cells));
    return mesh.communicator.sum(sum);
}

Bounds bounds_on_all_ranks(const SubMesh& mesh) {
    Bounds all = Bounds::empty();
    for (const Bounds& part : mesh.communicator.all_gather(bounds_of(mesh.points))) {
        all.include(part.lower);
        all.include(part.upper);
    }
    return all;
}

void refuse_inverted_cells(const SubMesh& mesh, const char* when) {
    Index first = mesh.total_cells;
    std::int64_t inverted = 0;
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        if (mesh.volume[cell] > 0) continue;
        first = std::min(first, mesh.file_cell[cell]);
        ++inverted;
    }
    inverted = mesh.communicator.sum(inverted);
    if (inverted == 0) return;
    throw InputError(fmt::format("the piston would invert {} of the mesh's cells at {} dead centre, the first being "
                                 "cell {:.0f} (counted from "
                                 "1). Mesh the squish in layers, or put a plane of nodes level with the piston's crown",
                                 inverted, when, 1 - mesh.communicator.max(-first)),
                     "engine");
}

}  // namespace

PistonMotion::PistonMotion(SubMesh& mesh, const EngineSettings& engine) : engine_(engine), drawn_points_(mesh.points) {
    const std::vector<Index> piston = faces_of_patches(mesh, engine.piston_patches, "engine.piston");
    const std::vector<Index> liner = faces_of_patches(mesh, engine.liner_patches, "engine.liner");
    const std::vector<Index> head = faces_of_patches(mesh, engine.head_patches, "engine.head");
    axis_ = mesh.symmetry.copies > 1 ? mesh.symmetry.axis : direction_along_liner(mesh, liner);
    const Vec3 piston_area = sum_over_faces(mesh, piston, [&](Index face) { return mesh.face_area[face]; });
    if (dot(axis_, piston_area) < 0) axis_ = -axis_;
    if (mesh.symmetry.copies == 1) {
        // The axis of swirl runs through the middle of the piston, with its greatest component positive.
        const Vec3 moment = sum_over_faces(
            mesh, piston, [&](Index face) { return dot(mesh.face_area[face], axis_) * mesh.face_centre[face]; });
        mesh.symmetry.origin = without_noise(normal_part(moment / dot(piston_area, axis_), axis_), 1e-9 * engine.bore);
        const double greatest =
            std::ranges::max(std::array{axis_.x, axis_.y, axis_.z}, {}, [](double x) { return std::abs(x); });
        mesh.symmetry.axis = greatest > 0 ? axis_ : Vec3{} - axis_;
    }

    const double deck = farthest_along(mesh, head, axis_), crown = -farthest_along(mesh, piston, -axis_);
    if (!(crown > deck)) {
        throw InputError(
            "the mesh has no gap between the head and the piston that could stretch: check the names of their patches, "
            "and draw the piston clear of the head",
            "engine");
    }
    // A flat head or crown in single precision is not quite level, and must still move as one.
    const double roughness = std::min(1e-6 * engine.bore, 0.01 * (crown - deck));
    for (const Vec3& point : mesh.points) {
        const double level = dot(point, axis_);
        share_.push_back(level < deck + roughness    ? 0
                         : level > crown - roughness ? 1
                                                     : (level - deck) / (crown - deck));
    }
    measure_clearance(mesh, crown - deck);

    // All points move in parallel, so a cell's volume is linear in the travel: the two ends decide.
    place(mesh, -drawn_travel_);
    refuse_inverted_cells(mesh, "top");
    place(mesh, engine.stroke - drawn_travel_);
    refuse_inverted_cells(mesh, "bottom");
    mesh.bounds = bounds_on_all_ranks(mesh);

    place(mesh, engine.piston_travel(0) - drawn_travel_);
    mesh.previous_points = mesh.points;
    mesh.previous_volume = mesh.volume;
    mesh.swept_volume.assign(mesh.faces(), 0);
}

void PistonMotion::measure_clearance(SubMesh& mesh, double drawn_gap) {
    const double drawn_volume = total_volume(mesh), stroke = engine_.stroke;
    place(mesh, stroke);
    for (Index face = 0; face < mesh.faces(); ++face) {
        swept_area_.push_back(swept_volume(drawn_points_, mesh.points, mesh.face_nodes[face]) / stroke);
    }
    displacement_ = total_volume(mesh) - drawn_volume;
    const double area = displacement_ / stroke, drawn_bore = std::sqrt(4 * area * mesh.symmetry.copies / pi);
    if (!(std::abs(drawn_bore / engine_.bore - 1) < 0.1)) {
        throw InputError(
            fmt::format(
                "the bore is {:.6g} m, but the mesh's piston has the area of a bore of {:.6g} m; check mesh.scale, "
                "and declare a sector's periodic pair or symmetry",
                engine_.bore, drawn_bore),
            "engine.bore");
    }

    const double least_volume = drawn_volume - area * drawn_gap;
    squish_height_ = engine_.compression_ratio
                         ? (displacement_ / (*engine_.compression_ratio - 1) - least_volume) / area
                         : engine_.squish_height.value_or(0);
    if (!(squish_height_ > 0)) {
        throw InputError(fmt::format("the piston would hit the head: this mesh allows a compression ratio below {:.4g}",
                                     1 + displacement_ / least_volume),
                         "engine.compression_ratio");
    }
    clearance_volume_ = least_volume + area * squish_height_;
    drawn_travel_ = drawn_gap - squish_height_;
}

void PistonMotion::place(SubMesh& mesh, double shift) const {
    for (std::size_t i = 0; i < share_.size(); ++i) mesh.points[i] = drawn_points_[i] + share_[i] * shift * axis_;
    update_geometry(mesh);
}

void PistonMotion::move(SubMesh& mesh, double from_time, double to_time) {
    const double from = engine_.piston_travel(from_time) - drawn_travel_,
                 to = engine_.piston_travel(to_time) - drawn_travel_;
    if (from_time != time_) place(mesh, from);
    // Copied, not swapped: observers keep pointers to these arrays.
    mesh.previous_points = mesh.points;
    mesh.previous_volume = mesh.volume;
    place(mesh, to);
    for (std::size_t face = 0; face < swept_area_.size(); ++face)
        mesh.swept_volume[face] = (to - from) * swept_area_[face];
    time_ = to_time;
}

}  // namespace emberjet
