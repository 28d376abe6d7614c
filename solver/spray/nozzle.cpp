#include "spray/nozzle.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/error.hpp"
#include "mesh/locate.hpp"
#include "mesh/point_text.hpp"
#include "spray/drop.hpp"

namespace emberjet {
namespace {

void check_symmetry(const InjectorSettings& injector, const SubMesh& mesh, const std::string& key) {
    const Symmetry& symmetry = mesh.symmetry;
    const char* part = symmetry.axisymmetric ? "wedge" : "sector";
    const double size = norm(mesh.bounds.upper - mesh.bounds.lower);
    if (norm(normal_part(injector.position - symmetry.origin, symmetry.axis)) > 1e-7 * size) {
        throw InputError(fmt::format("the injector at {} is off the axis of the {}; move it there, or use a whole mesh",
                                     in_millimetres(injector.position), part),
                         key + ".position");
    }
    if (norm(cross(unit(injector.direction), symmetry.axis)) > 1e-7) {
        throw InputError(fmt::format("in a {} the injector must point along the axis; for tilted holes, give holes and "
                                     "included_angle in a sector",
                                     part),
                         key + ".direction");
    }
    if (injector.holes == 1 && injector.included_angle == 0) return;
    if (symmetry.axisymmetric) {
        throw InputError("a wedge has room only for one hole, along its axis; use a sector, or a hollow cone",
                         key + ".holes");
    }
    const double holes_here = injector.holes / symmetry.copies;
    if (std::abs(holes_here - std::round(holes_here)) > 1e-4 * holes_here) {
        throw InputError(
            fmt::format("{} holes do not repeat every {:g} degrees, as the sector does; make its angle {:g} degrees",
                        injector.holes, 360 / symmetry.copies, 360.0 / injector.holes),
            key + ".holes");
    }
}

Start start_in(const SubMesh& mesh, Index cell, const Hole& hole) {
    return {cell, hole.position + 1e-4 * (mesh.cell_centre[cell] - hole.position)};
}

}  // namespace

Vec3 middle_direction(const SubMesh& mesh) {
    const Symmetry& symmetry = mesh.symmetry;
    if (symmetry.copies == 1) return {1, 0, 0};
    std::array<ExactSum, 3> moment;
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        const Vec3 arm = normal_part(mesh.cell_centre[cell] - symmetry.origin, symmetry.axis);
        for (int i = 0; i < 3; ++i) moment[i] += mesh.volume[cell] * arm[i];
    }
    mesh.communicator.reduce(moment);
    Vec3 middle = unit({moment[0].value(), moment[1].value(), moment[2].value()});
    // Rounded, so that it has the same bits wherever a piston stands.
    for (int i = 0; i < 3; ++i) middle[i] = std::round(middle[i] * 0x1p24) + 0.0;
    return unit(normal_part(middle, symmetry.axis));
}

std::vector<Hole> holes_in_mesh(const InjectorSettings& injector, const SubMesh& mesh, const Vec3& middle,
                                const std::string& key) {
    const double copies = mesh.symmetry.copies;
    if (copies != 1) check_symmetry(injector, mesh, key);
    const Vec3 axis = unit(injector.direction);
    if (injector.holes == 1 && injector.included_angle == 0) {
        return {{injector.position + injector.tip_radius * axis, axis, 1 / copies}};
    }
    const Vec3 towards_middle = normal_part(middle, axis);
    const Vec3 first = norm(towards_middle) > 1e-6 ? unit(towards_middle) : normals_to(axis).first;
    const int number = static_cast<int>(std::round(injector.holes / copies));
    std::vector<Hole> holes;
    for (int hole = 0; hole < number; ++hole) {
        const double place = copies == 1 ? hole : hole - (number - 1) / 2.0;
        const Vec3 outward = rotation_about(axis, injector.azimuth + 2 * pi * place / injector.holes) * first;
        const Vec3 along =
            std::cos(injector.included_angle / 2) * axis + std::sin(injector.included_angle / 2) * outward;
        holes.push_back({injector.position + injector.tip_radius * along, along});
    }
    return holes;
}

double place_holes(const SubMesh& mesh, std::vector<Hole>& holes, const std::string& key) {
    std::vector<Vec3> positions(holes.size());
    std::ranges::transform(holes, positions.begin(), &Hole::position);
    const std::vector<std::optional<Location>> locations = locate(mesh, positions);
    double least_length = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < holes.size(); ++i) {
        Hole& hole = holes[i];
        const std::optional<Location>& location = locations[i];
        if (!location) {
            throw InputError(fmt::format("the injector at {} is outside the mesh, which spans {} to {}; check its "
                                         "position, and the mesh's unit (mesh.scale)",
                                         in_millimetres(hole.position), in_millimetres(mesh.bounds.lower),
                                         in_millimetres(mesh.bounds.upper)),
                             key + ".position");
        }
        hole.start = {};
        if (location->rank != mesh.communicator.rank()) continue;
        hole.start = start_in(mesh, location->cell, hole);
        const Vec3& centre = mesh.cell_centre[location->cell];
        double behind = 0, ahead = 0;
        for (const Index face : mesh.cell_faces[location->cell]) {
            for (const Index node : mesh.face_nodes[face]) {
                behind = std::max(behind, dot(centre - mesh.points[node], hole.axis));
                ahead = std::max(ahead, dot(mesh.points[node] - centre, hole.axis));
            }
        }
        least_length = std::min(least_length, behind + ahead);
    }
    return -mesh.communicator.max(-least_length);
}

CellsAround::CellsAround(const SubMesh& mesh, const Hole& hole, double cell_length) {
    const double tolerance = 1e-4 * cell_length;
    const auto [first, second] = normals_to(hole.axis);
    std::vector<Cell> own;
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        bool behind = false, ahead = false;
        for (const Index face : mesh.cell_faces[cell]) {
            for (const Index node : mesh.face_nodes[face]) {
                const Vec3 offset = mesh.points[node] - hole.position;
                if (norm_squared(normal_part(offset, hole.axis)) > square(tolerance)) continue;
                (dot(offset, hole.axis) > tolerance ? ahead : behind) = true;
            }
        }
        if (!behind || !ahead) continue;
        const Vec3 way = hole.position - mesh.cell_centre[cell];
        own.push_back({0.5 + std::atan2(dot(way, second), dot(way, first)) / (2 * pi), mesh.file_cell[cell],
                       start_in(mesh, cell, hole)});
    }
    cells_ = own;
    any_is_own_ = !own.empty();
    for (Cell& cell : own) cell.start.cell = no_index;
    std::vector outboxes(mesh.communicator.size(), own);
    outboxes[mesh.communicator.rank()].clear();
    for (const std::vector<Cell>& inbox : mesh.communicator.route(outboxes))
        cells_.insert(cells_.end(), inbox.begin(), inbox.end());
    std::ranges::sort(cells_, {}, [](const Cell& cell) { return std::pair(cell.turn, cell.file_cell); });
}

const Start& CellsAround::start_towards(double turn) const {
    const auto next = std::ranges::upper_bound(cells_, turn, {}, &Cell::turn);
    const Cell &after = next == cells_.end() ? cells_.front() : *next,
               &before = next == cells_.begin() ? cells_.back() : next[-1];
    const auto distance = [&](const Cell& cell) { return 0.5 - std::abs(0.5 - std::abs(cell.turn - turn)); };
    return (distance(before) < distance(after) ? before : after).start;
}

}  // namespace emberjet
