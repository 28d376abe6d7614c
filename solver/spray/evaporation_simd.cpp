#include <array>
#include <cmath>

#include "spray/parcel_exchange.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spray/evaporation_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
namespace {

using hn::And, hn::AndNot, hn::IfThenElse, hn::IfThenElseZero, hn::Max, hn::Min, hn::Or;

/// What stays the same while a vector of parcels is solved.
struct Drops {
    std::array<const LiquidTable*, lane_count> liquids;
    LaneValues mass, temperature, molar_mass, lowest_temperature, critical_temperature, vapour_heat_capacity;
    LaneValues gas_mass, gas_heat_capacity, gas_temperature, pressure, vapour, carrier_molar_mass;
    LaneValues heat_conductance, mass_conductance, wall_conductance, wall_temperature;

    HWY_INLINE void set(int lane, const ParcelExchange& exchange) {
        const LiquidTable& liquid = *(liquids[lane] = exchange.liquid);
        const Reservoir& gas = exchange.reservoir;
        mass[lane] = exchange.parcel->mass;
        temperature[lane] = exchange.parcel->temperature;
        molar_mass[lane] = liquid.molar_mass();
        lowest_temperature[lane] = liquid.lowest_temperature();
        critical_temperature[lane] = liquid.highest_temperature();
        vapour_heat_capacity[lane] = liquid.film((temperature[lane] + gas.temperature) / 2).vapour_heat_capacity;
        gas_mass[lane] = gas.mass;
        gas_heat_capacity[lane] = gas.heat_capacity;
        gas_temperature[lane] = gas.temperature;
        pressure[lane] = gas.pressure;
        vapour[lane] = gas.vapour;
        carrier_molar_mass[lane] = gas.carrier_molar_mass;
        heat_conductance[lane] = exchange.conductances.heat;
        mass_conductance[lane] = exchange.conductances.mass;
        wall_conductance[lane] = exchange.conductances.wall;
        wall_temperature[lane] = exchange.conductances.wall_temperature;
    }
};

/// The part of LiquidState that evaporation needs.
struct Surfaces {
    LaneValues energy, heat_capacity, latent_heat, vapour_pressure, pressure_slope;

    HWY_INLINE void look_up(const Drops& drops, Lanes temperature, Mask wanted) {
        const LaneValues temperatures = LaneValues::of(temperature);
        for_each_lane(wanted, [&](int lane) HWY_ATTR {
            const LiquidState state = drops.liquids[lane]->at(temperatures[lane]);
            energy[lane] = state.energy;
            heat_capacity[lane] = state.heat_capacity;
            latent_heat[lane] = state.latent_heat;
            vapour_pressure[lane] = state.vapour_pressure;
            pressure_slope[lane] = state.pressure_slope;
        });
    }
};

struct ValueAndSlope {
    Lanes value, slope;
};

/// The C library's, which unlike Highway's gives the same bits with and without fused multiply-add.
HWY_INLINE Lanes logarithm(Lanes x, Mask wanted) {
    LaneValues values = LaneValues::of(x);
    for_each_lane(wanted, [&](int lane) HWY_ATTR { values[lane] = std::log(values[lane]); });
    return values.lanes();
}

/// The mass that evaporates [kg], and its slope with the surface's temperature. It is K ln(1 + B) into a large
/// reservoir and M B, which saturates it, into a small one; the two act as resistances in series.
HWY_INLINE ValueAndSlope evaporated_mass(const Drops& drops, const Surfaces& surface, Mask wanted) {
    constexpr double greatest_mole_fraction = 1 - 1e-6;  // keeps Spalding's number finite in boiling liquid
    const Lanes pressure = drops.pressure.lanes(), gas_mass = drops.gas_mass.lanes();
    const Lanes conductance = drops.mass_conductance.lanes(), mass = drops.mass.lanes();
    const Lanes most = greatest_mole_fraction * pressure, vapour_pressure = Min(surface.vapour_pressure.lanes(), most);
    const Lanes per_carrier_pressure = 1 / (pressure - vapour_pressure);
    const Lanes carrier = Max(1 - drops.vapour.lanes(), all(1e-4));
    const Lanes factor = carrier * drops.molar_mass.lanes() / drops.carrier_molar_mass.lanes() * per_carrier_pressure;
    const Lanes spalding = factor * vapour_pressure - (1 - carrier);
    const Mask evaporates = And(wanted, And(spalding > 1e-12, conductance > 0));
    const Lanes spalding_slope = IfThenElseZero(
        vapour_pressure < most, factor * pressure * per_carrier_pressure * surface.pressure_slope.lanes());
    const Lanes by_film = conductance * logarithm(1 + spalding, evaporates), by_room = gas_mass * spalding;
    const Lanes film_share = by_room / (by_film + by_room), room_share = 1 - film_share;
    const Lanes value = by_film * film_share;
    const Lanes slope =
        spalding_slope * (film_share * film_share * conductance / (1 + spalding) + room_share * room_share * gas_mass);
    return {IfThenElseZero(evaporates, Min(value, mass)), IfThenElseZero(And(evaporates, value < mass), slope)};
}

/// Heat that reaches the drops per kelvin of the first difference [J/K], and its slope with the evaporated mass.
/// Blowing lowers it by z / (exp z - 1), z = evaporated cp / conductance, and the reservoir also warms the vapour.
class HeatPerKelvin {
public:
    explicit HWY_INLINE HeatPerKelvin(const Drops& drops)
        : vapour_heat_capacity_(drops.vapour_heat_capacity.lanes()),
          resistance_(1 / drops.heat_conductance.lanes()),
          per_capacity_(1 / (drops.gas_mass.lanes() * drops.gas_heat_capacity.lanes())) {}

    HWY_INLINE ValueAndSlope operator()(Lanes evaporated) const {
        const Lanes z = evaporated * vapour_heat_capacity_ * resistance_;
        const Lanes blowing = 1 + z * (1.0 / 2 + z * (1.0 / 6 + (1.0 / 24) * z));
        const Lanes blowing_slope = (1.0 / 2 + z * (1.0 / 3 + (1.0 / 8) * z)) * resistance_;
        const Lanes dilution = 1 + evaporated * vapour_heat_capacity_ * per_capacity_;
        const Lanes value = 1 / (per_capacity_ + dilution * blowing * resistance_);
        return {value, hn::Neg(value * value) * resistance_ * vapour_heat_capacity_ *
                           (blowing * per_capacity_ + dilution * blowing_slope)};
    }

private:
    Lanes vapour_heat_capacity_, resistance_, per_capacity_;
};

struct Results {
    LaneValues evaporated, temperature, wall_heat;
};

/// Newton's method on the drops' energy balance, which rises with their last temperature; bisection guards it.
/// A lane's result is kept as soon as it has settled, so it does not depend on the other lanes.
HWY_INLINE Results solve(const Drops& drops, Mask used) {
    const Lanes mass = drops.mass.lanes(), critical = drops.critical_temperature.lanes();
    const Lanes wall = drops.wall_conductance.lanes(), gas_temperature = drops.gas_temperature.lanes();
    const HeatPerKelvin heat_per_kelvin(drops);
    Surfaces surface{};
    surface.look_up(drops, drops.temperature.lanes(), used);
    const Lanes first_energy = surface.energy.lanes();
    Lanes lower = drops.lowest_temperature.lanes(), upper = critical + 1;
    Lanes temperature = Min(drops.temperature.lanes(), critical), evaporated = all(0);
    Mask unsettled = used, moved = And(used, temperature < drops.temperature.lanes());

    for (int iteration = 0; iteration < 60 && any(unsettled); ++iteration) {
        surface.look_up(drops, temperature, moved);
        const ValueAndSlope trial = evaporated_mass(drops, surface, unsettled);
        evaporated = IfThenElse(unsettled, trial.value, evaporated);
        const Lanes difference = gas_temperature - temperature, latent_heat = surface.latent_heat.lanes();
        const Lanes unmet =
            mass * (surface.energy.lanes() - first_energy) - wall * (drops.wall_temperature.lanes() - temperature);
        ValueAndSlope heat = heat_per_kelvin(evaporated);
        const auto imbalance = [&]() HWY_ATTR { return unmet + evaporated * latent_heat - heat.value * difference; };
        const auto heat_per_mass = [&]() HWY_ATTR { return latent_heat - heat.slope * Max(difference, all(0)); };

        const Mask supercritical = And(unsettled, And(temperature == critical, imbalance() < 0));
        for (int pass = 0; pass < 6 && any(supercritical); ++pass) {
            const Mask turning = And(supercritical, And(drops.mass_conductance.lanes() > 0, evaporated < mass));
            evaporated = IfThenElse(turning, Min(evaporated - imbalance() / heat_per_mass(), mass), evaporated);
            heat = heat_per_kelvin(evaporated);
        }
        unsettled = AndNot(supercritical, unsettled);

        const Lanes change = hn::Neg(imbalance()) /
                             (mass * surface.heat_capacity.lanes() + wall + heat.value + trial.slope * heat_per_mass());
        const Lanes next = Min(temperature + change, critical), size = hn::Abs(change);
        const Lanes to_boiling = hn::Abs(drops.pressure.lanes() - surface.vapour_pressure.lanes());
        const Mask close = And(unsettled, And(size < 5, size * surface.pressure_slope.lanes() < 0.03 * to_boiling));
        evaporated = IfThenElse(close, Min(Max(evaporated + change * trial.slope, all(0)), mass), evaporated);
        lower = IfThenElse(change > 0, temperature, lower);
        upper = IfThenElse(change > 0, upper, temperature);
        moved = unsettled = AndNot(Or(close, upper - lower < 1e-9), unsettled);
        const Lanes guarded = IfThenElse(And(next > lower, next < upper), next, Min(0.5 * (lower + upper), critical));
        temperature = IfThenElse(close, next, IfThenElse(unsettled, guarded, temperature));
    }

    Lanes wall_heat = all(0);
    if (const Mask on_wall = And(used, wall > 0); any(on_wall)) {
        // From the balance, since a thin film's conductance would magnify the error in its temperature.
        surface.look_up(drops, temperature, on_wall);
        wall_heat = IfThenElseZero(on_wall, mass * (surface.energy.lanes() - first_energy) +
                                                evaporated * surface.latent_heat.lanes() -
                                                heat_per_kelvin(evaporated).value * (gas_temperature - temperature));
    }
    return {LaneValues::of(evaporated), LaneValues::of(temperature), LaneValues::of(wall_heat)};
}

}  // namespace

void evaporate_in_lanes(std::span<ParcelExchange* const> exchanges) {
    Drops drops{};
    for (Index first = 0; first < count(exchanges); first += lane_count) {
        const int used = std::min(lane_count, count(exchanges) - first);
        for (int lane = 0; lane < used; ++lane) drops.set(lane, *exchanges[first + lane]);
        const Results results = solve(drops, hn::FirstN(Tag(), used));
        for (int lane = 0; lane < used; ++lane) {
            exchanges[first + lane]->result = {results.evaporated[lane], results.temperature[lane],
                                               results.wall_heat[lane]};
        }
    }
}

}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(evaporate_in_lanes);

void evaporate(std::span<ParcelExchange* const> exchanges) {
    if (!exchanges.empty()) HWY_DYNAMIC_DISPATCH(evaporate_in_lanes)(exchanges);
}

}  // namespace emberjet
#endif
