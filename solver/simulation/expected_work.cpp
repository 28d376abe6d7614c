#include "simulation/expected_work.hpp"

#include <algorithm>

#include "mesh/cell_shapes.hpp"
#include "simulation/spray_distance.hpp"
#include "spray/gas_jet.hpp"

namespace emberjet {
namespace {

/// The part of a spray that a cell would sweep if it were turned about the spray's axis.
struct SweptRing {
    SprayDistance::Place least, most;

    void include(const SprayDistance::Place& place) {
        least = {std::min(least.along, place.along), std::min(least.across, place.across)};
        most = {std::max(most.along, place.along), std::max(most.across, place.across)};
    }
};

/// The mean cost of parcels per volume, in arbitrary units. They fill a cone evenly, slow down as their stream tubes
/// do, and vanish from the outside in.
double parcel_cost_in(const SweptRing& ring, double hole) {
    constexpr double tangent = 0.11, cost_in_core = 0.7;
    constexpr int samples = 4;
    const double liquid_length = 150 * hole, core = 0.4 * liquid_length;
    double per_length = 0;
    for (int i = 0; i < samples; ++i) {
        const double x = std::max(std::lerp(ring.least.along, ring.most.along, (i + 0.5) / samples), hole);
        const double liquid = std::max(1 - square(square(x / liquid_length)), 0.0);
        const auto share_within = [&](double radius) { return std::min(square(radius / (tangent * x)), liquid); };
        const double inner = share_within(ring.least.across), outer = share_within(ring.most.across);
        per_length += std::max(cost_in_core * (outer - inner), 2 * x / core * (core_share(inner) - core_share(outer)));
    }
    return per_length > 0 ? per_length / (square(ring.most.across) - square(ring.least.across)) : 0;
}

std::vector<ExtraWork> work_around(const SprayDistance& distance, double hole, double reach, const Mesh& mesh,
                                   const CellGeometry& geometry) {
    constexpr double work_of_a_cell_with_parcels = 8;
    std::vector<ExtraWork> work(mesh.cells());
    double total = 0, cells_with_parcels = 0;
    for (Index cell = 0; cell < mesh.cells(); ++cell) {
        // Vapour fills a cone, and reaches its far end late. Reactions and implicit diffusion double its cost.
        const SprayDistance::Place centre = distance(geometry.centre[cell]);
        if (!(centre.along > 0 && centre.along < reach && centre.across < 10 * hole + 0.2 * centre.along)) continue;
        work[cell].vapour = (2 - square(centre.along / reach)) * vapour_work;

        SweptRing ring{centre, centre};
        for_each_cell_node(mesh.shapes[cell], mesh.cell_nodes[cell],
                           [&](Index node) { ring.include(distance(mesh.points[node])); });
        total += work[cell].parcels = geometry.volume[cell] * parcel_cost_in(ring, hole);
        cells_with_parcels += work[cell].parcels > 0 ? 1 : 0;
    }
    if (total == 0) return work;
    for (ExtraWork& extra : work) extra.parcels *= work_of_a_cell_with_parcels * cells_with_parcels / total;
    return work;
}

}  // namespace

CellWeights expected_spray_work(const Case& settings) {
    if (settings.spray.injectors.empty()) return {};
    // A jet's length grows as the square root of time, so a short run has less vapour.
    const double hole = settings.spray.injectors.front().diameter;
    const double reach = hole * std::clamp(550 * std::sqrt(settings.time.end / 1.5e-3), 150.0, 550.0);
    return [distance = SprayDistance(settings.spray.injectors), hole, reach](const Mesh& mesh,
                                                                             const CellGeometry& geometry) {
        return work_around(distance, hole, reach, mesh, geometry);
    };
}

}  // namespace emberjet
