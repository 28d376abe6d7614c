#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/exact_sum.hpp"
#include "core/ledger.hpp"
#include "flow/flow_settings.hpp"
#include "flow/gas_state.hpp"
#include "spray/parcel.hpp"
#include "spray/spray_settings.hpp"

namespace emberjet {

/// Totals over the mesh, not scaled to the whole vessel. Energy is internal, with heat of formation, plus kinetic:
///   liquid_energy = injected_energy - escaped_energy + work + sum of wall_heat - what the gas was given.
struct SprayTotals {
    // Now.
    double parcels = 0;
    std::vector<double> liquid_mass;  ///< by injector [kg]
    double liquid_energy = 0;         ///< [J]
    double diameter_cubed = 0;        ///< sum over airborne drops [m3]
    double diameter_squared = 0;      ///< sum over airborne drops [m2]

    // Since the start of the run.
    std::vector<double> injected_mass;  ///< by injector [kg]
    double injected_energy = 0;         ///< [J]
    std::vector<double> escaped_mass;   ///< through inlets and outlets, or lost, by injector [kg]
    double escaped_energy = 0;          ///< [J]
    std::vector<double> wall_heat;      ///< from each patch into the liquid [J]
    double work = 0;                    ///< on the liquid, by gravity and moving walls [J]
    double injected_parcels = 0;
    double migrated_parcels = 0;  ///< the one total that depends on the partition
    double lost_parcels = 0;
};

/// The liquid phase on one rank. The mesh and the mixture must outlive it.
class Spray {
public:
    /// Collective. Throws InputError on every rank if an injector does not fit the mesh or its liquid.
    Spray(const SubMesh& mesh, const GasMixture& mixture, const SpraySettings& settings, const FlowSettings& flow,
          const std::vector<int>& vapour_species_of_injector);
    ~Spray();

    /// Collective. Advances from `time` to `time + dt`, on a mesh that has already moved, and replaces `sources`.
    /// Throws RunError on every rank if a pulse starts against a gas pressure above its rail pressure.
    void advance(const GasState& gas, std::int64_t step, double time, double dt, GasSources& sources);

    std::span<const Parcel> parcels() const;
    /// The longest step from `time` that resolves the injection; infinite once that is over. The same on all ranks.
    double suggested_step(double time, double courant) const;

    /// Appends this rank's part of the totals, always the same number of sums, for the caller to reduce.
    void append_sums(std::vector<ExactSum>& sums) const;
    /// Reads the totals from reduced sums that start with those appended above.
    SprayTotals totals(std::span<const ExactSum> reduced) const;
    /// Collective. The farthest distance along any hole's axis at which liquid fills 0.1 % of a cylinder 1 mm wide
    /// and 1 mm long (the ECN's definition); nothing if there is no such place [m]. The caller's `maxima` join its
    /// reduction.
    std::optional<double> liquid_penetration(std::span<double> maxima = {}) const;

    /// Collective. Adds entries whose names start with "spray.".
    void save(Ledger& ledger) const;
    /// Takes the parcels in this rank's cells, with local cell numbers, in any order.
    void restore(std::vector<Parcel> own_parcels, const Ledger& ledger);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace emberjet
