#include "simulation/load_balance.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "simulation/expected_work.hpp"

namespace emberjet {
namespace {

/// Each own cell's share of what this rank measured, which is given in units of one cell's flow.
std::vector<ExtraWork> measured_work(const Models& models, double spray, double chemistry, double implicit) {
    std::vector<ExtraWork> work(models.mesh.own_cells);
    const std::span<const Parcel> parcels = models.spray.parcels();
    for (const Parcel& parcel : parcels) work[parcel.cell].parcels += spray / count(parcels);
    const std::span<const Index> implicit_cells = models.flow.transport().implicit_cells();
    for (const Index cell : implicit_cells) work[cell].implicit = implicit / count(implicit_cells);
    const auto reacts = [](double rate) { return rate != 0; };
    const std::span<const double> rates = std::span(models.gas.heat_release_rate).first(work.size());
    const auto reacting = static_cast<double>(std::ranges::count_if(rates, reacts));
    for (Index cell = 0; cell < count(work); ++cell) {
        if (models.gas.mixture_fraction[cell] > 1e-6) work[cell].vapour += vapour_work;
        if (reacts(rates[cell])) work[cell].vapour += chemistry / reacting;
    }
    return work;
}

CellWeights gather_weights(const SubMesh& mesh, std::span<const ExtraWork> work) {
    struct Weight {
        Index file_cell;
        ExtraWork work;
    };
    std::vector<std::vector<Weight>> outboxes(mesh.communicator.size());
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        if (work[cell].total() > 0) outboxes[0].push_back({mesh.file_cell[cell], work[cell]});
    }
    return [inboxes = mesh.communicator.route(outboxes), cells = mesh.total_cells](const Mesh& whole,
                                                                                   const CellGeometry& /*geometry*/) {
        if (whole.cells() != cells) throw InputError("the mesh's file has changed during the run");
        std::vector<ExtraWork> weights(cells);
        for (const std::vector<Weight>& inbox : inboxes) {
            for (const Weight& weight : inbox) weights[weight.file_cell] = weight.work;
        }
        return weights;
    };
}

}  // namespace

std::optional<CellWeights> LoadBalance::check(const Models& models, const PhaseTimes& times, bool chemistry_is_shared,
                                              double steps_left) {
    const Communicator& ranks = models.mesh.communicator;
    const PhaseTimes before = std::exchange(last_times_, times);
    const double implicit = times.implicit_transport - before.implicit_transport;
    const std::array mine{times.flow - before.flow - implicit, times.spray - before.spray,
                          chemistry_is_shared ? 0 : times.chemistry - before.chemistry, implicit};
    constexpr int phases = mine.size();
    std::array<ExactSum, phases> sums;
    for (int phase = 0; phase < phases; ++phase) sums[phase] += mine[phase];
    std::array slowest{mine[0], mine[1], mine[2], mine[3], partition_seconds_};
    ranks.reduce(sums, slowest);

    // Ranks meet after each phase, so each phase takes as long as on its slowest rank.
    double taken = 0, lost = 0;
    for (int phase = 0; phase < phases; ++phase) {
        taken += slowest[phase];
        lost += slowest[phase] - sums[phase].value() / ranks.size();
    }
    const bool balanced = lost < 0.08 * taken;
    if (std::exchange(on_trial_, false)) patience_ = balanced ? least_patience : 2 * patience_;
    lost_seconds_ += lost;
    const double cost = patience_ * slowest.back();
    if (balanced || lost_seconds_ < cost || lost * steps_left / steps_between_checks < cost) return {};
    on_trial_ = true;
    lost_seconds_ = 0;
    const double cell_seconds = sums[0].value() / models.mesh.total_cells;
    return gather_weights(
        models.mesh, measured_work(models, mine[1] / cell_seconds, mine[2] / cell_seconds, implicit / cell_seconds));
}

}  // namespace emberjet
