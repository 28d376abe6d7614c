#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "mesh/distribute.hpp"
#include "parallel/communicator.hpp"
#include "simulation/snapshot.hpp"
#include "simulation/state_view.hpp"

namespace emberjet {

/// This rank's seconds in each phase of the step. All but `rebalance` leave out its waiting for other ranks.
struct PhaseTimes {
    double flow = 0, spray = 0, chemistry = 0, diagnostics = 0, rebalance = 0;
    double implicit_transport = 0;  ///< within the flow
};

/// A run in progress. All calls that are not plain accessors are collective.
class Simulation final : public StateView {
public:
    /// `load_mesh` reads or generates the whole mesh. Only the root calls it: at set-up, and again to rebalance.
    /// Throws InputError on every rank if the case does not fit the mesh or the species.
    Simulation(const Communicator& communicator, Case settings, std::function<Mesh()> load_mesh);
    ~Simulation() override;

    bool finished() const;
    /// One time step. Throws RunError on every rank if it fails.
    void advance();
    /// Deals the cells anew, as advance() does when that pays. No result changes. If the mesh's file has gone or
    /// changed, the run stays as it is, and this returns false.
    bool rebalance(const CellWeights& weights);

    /// Its cells' values are borrowed.
    Snapshot snapshot() const;
    /// Throws InputError if the snapshot does not have this case's columns.
    void restore(Snapshot snapshot);

    /// Results for summary.json, under dotted names: "ignition_delay", "parcels.lost", "balance.mass".
    Readings summary() const;
    /// Of every gas field and parcel; the same for any partition.
    std::string state_hash() const;
    /// The gas at each point of settings().probes[i] or settings().lines[i].
    std::vector<Readings> probe(int i) const;
    std::vector<Readings> line(int i) const;
    /// Heat into each wall patch over the last step: "<patch>_heat_rate" [W] and "<patch>_heat_flux" [W/m2].
    Readings wall_heat() const;
    const PhaseTimes& times() const;

    const Case& settings() const override;
    const SubMesh& mesh() const override;
    int partition_count() const override;
    std::int64_t step() const override;
    double time() const override;
    const Readings& history_row() const override;
    std::span<const Parcel> parcels() const override;
    std::vector<CellField> cell_fields() const override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace emberjet
