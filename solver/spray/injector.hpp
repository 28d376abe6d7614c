#pragma once

#include <string>
#include <vector>

#include "spray/context.hpp"
#include "spray/gas_jet.hpp"
#include "spray/nozzle.hpp"
#include "spray/schedule.hpp"

namespace emberjet {

struct Launch {
    Parcel parcel;
    double age = 0;  ///< at the end of the step [s]
};

/// Turns a nozzle's pulses into parcels. Those of a pulse have equal mass, and each leaves when half of that mass is
/// due, so the step does not change what is injected or when. All ranks keep count; the owner of a hole makes them.
class Injector {
public:
    /// Collective. Throws InputError on every rank if the settings are wrong or do not fit the mesh.
    Injector(const SprayContext& context, Index number);

    /// Collective. While a pulse is open in this step, follows the mesh and measures the gas around the nozzle.
    void prepare(const GasState& gas, double time, double dt);
    /// Appends the parcels that are due by a time.
    void inject(double until, std::vector<Launch>& launches);

    GasJet jet(double time) const;
    std::span<const Hole> holes() const { return holes_; }
    /// The time until the next pulse; 0 within one, and infinite after the last [s].
    double wait(double time) const;
    /// The time in which that pulse's fastest liquid crosses a cell at the nozzle [s].
    double crossing_time(double time) const;

    void save(Ledger& ledger) const;
    void restore(const Ledger& ledger);

private:
    struct Shot {
        RateShape shape;
        std::int64_t parcels = 0;  ///< from each hole
        std::int64_t ring = 1;     ///< parcels in a row at one cone angle, evenly spaced about the axis
    };

    /// What all parcels of a step share.
    struct Cone {
        double inner_cosine = 1, outer_cosine = 1;  ///< of its half angles
        double core_length = 0;                     ///< 0 if it forms no gas jet [m]
    };

    /// Where in the cone the next parcel goes.
    struct Aim {
        double fuel_share = 0;  ///< that flows nearer to the axis
        double turn = 0;        ///< about the axis, from 0 to 1
        Start start;
    };

    /// The first pulse that is not over, or the number of pulses.
    std::size_t pulse_at(double time) const;
    /// The mass flow through one hole, over the shape's rate, against a gas pressure.
    double flow_scale(std::size_t pulse, double back_pressure) const;
    double peak_speed(std::size_t pulse, double back_pressure) const;
    /// x_c on the jet's axis [m].
    double core_length() const;
    void count_parcels();
    void measure_ambient(const GasState& gas);
    Cone cone() const;
    Aim aim(Index hole) const;
    Parcel make_parcel(Index hole, const Aim& aim, const Cone& cone, double speed, double mass) const;

    const SprayContext& context_;
    const InjectorSettings& settings_;
    Index number_;
    std::string key_;
    LiquidState fuel_;
    double flow_diameter_ = 0;  ///< [m]
    std::vector<Hole> holes_;
    CellsAround around_;        ///< the first hole
    std::vector<Aim> offsets_;  ///< where each hole's sequence begins
    std::vector<Shot> shots_;
    std::vector<Index> nearby_cells_;
    bool knows_nearby_cells_ = false;

    // What a restart needs.
    std::size_t pulse_ = 0;
    std::int64_t sent_in_pulse_ = 0, sent_ = 0;  ///< from each hole
    double back_pressure_ = 0;                   ///< when the pulse began [Pa]
    double cell_length_ = 0;                     ///< [m]
    Ambient ambient_;
    double next_measurement_ = 0;  ///< of the ambient gas [s]
};

}  // namespace emberjet
