#include "spray/airborne.hpp"

#include "spray/breakup.hpp"
#include "spray/dispersion.hpp"
#include "spray/drag.hpp"

namespace emberjet {
namespace {

void meet_jet(ParcelExchange& exchange, const GasJet& jet) {
    const Parcel& parcel = *exchange.parcel;
    LocalGas& local = exchange.local;
    const double gas_speed = dot(exchange.gas_velocity, parcel.jet_axis), speed = dot(parcel.velocity, parcel.jet_axis);
    const double seen_speed = std::max(gas_speed, std::min(sheltered_speed(parcel, jet), speed));
    const Vec3 seen =
        exchange.gas_velocity + (seen_speed - gas_speed) * parcel.jet_axis + spreading_velocity(parcel, speed);
    const double fluctuation = jet_turbulence_intensity * jet_speed(parcel);
    local.slip = std::sqrt(norm_squared(parcel.velocity - seen) + square(fluctuation));
    local.finest_drop = std::max(local.finest_drop, finest_drop_in_jet(parcel, exchange.drop, fluctuation));
    local.density = jet.ambient.density;
    exchange.in_tube = jet.ambient.temperature > jet.fuel_temperature;
}

void meet_cell(ParcelExchange& exchange, bool dispersion, const ExchangeStep& now) {
    Parcel& parcel = *exchange.parcel;
    const Vec3 slip = parcel.velocity - exchange.gas_velocity;
    if (dispersion) {
        follow_eddies(parcel, now.gas.k[parcel.cell], now.gas.epsilon[parcel.cell], norm(slip - parcel.eddy_velocity),
                      now.step);
    }
    exchange.local.slip = norm(slip - parcel.eddy_velocity);
    exchange.local.density = now.gas.density[parcel.cell];
}

void set_drag(ParcelExchange& exchange, double rate, const Vec3& gravity, double dt) {
    const Parcel& parcel = *exchange.parcel;
    const double decay = rate * dt;
    const double relaxed = decay < 1e-4 ? decay * (1 - decay / 2) : 1 - std::exp(-std::min(decay, 50.0));
    exchange.drag_mass = parcel.mass * relaxed;
    exchange.driving = parcel.velocity - parcel.eddy_velocity;
    if (gravity == Vec3{}) return;
    // With this shift, the step is exact for a steady rate, and ends at the terminal velocity however long it is.
    const Vec3 less_buoyancy = (1 - exchange.local.density / exchange.drop.density) * gravity;
    exchange.driving += (dt / relaxed - 1 / rate) * less_buoyancy;
    exchange.weight_impulse = parcel.mass * dt * less_buoyancy;
}

}  // namespace

// Each model is a chain of divisions and roots. In a short loop of its own, the processor overlaps several parcels'.
void prepare_airborne(std::span<ParcelExchange* const> exchanges, const SprayContext& context, const ExchangeStep& now,
                      std::vector<Parcel>& children) {
    const SpraySettings& settings = context.settings;
    const auto for_each = [&](auto model) {
        for (ParcelExchange* exchange : exchanges) model(*exchange, *exchange->parcel);
    };
    for_each([&](ParcelExchange& e, const Parcel& parcel) {
        e.drop = drop_of(parcel, e.liquid->at(parcel.temperature));
        parcel.in_jet() ? meet_jet(e, now.jets[parcel.injector]) : meet_cell(e, settings.dispersion, now);
    });
    for_each([&](ParcelExchange& e, const Parcel& parcel) {
        if (e.in_tube && entrained_gas(parcel) > 0)
            e.reservoir = tube_gas(parcel, *e.liquid, now.jets[parcel.injector], e.reservoir.pressure);
    });
    for_each([&](ParcelExchange& e, const Parcel& parcel) {
        e.film = e.liquid->film(film_temperature(parcel.temperature, e.reservoir.temperature));
        e.local.viscosity = e.film.viscosity;
    });
    for_each([&](ParcelExchange& e, Parcel& parcel) {
        if (settings.breakup == BreakupModel::kh_rt)
            break_up_kh_rt(parcel, e.drop, e.local, settings.constants, now.step, children);
        if (settings.breakup == BreakupModel::tab) break_up_tab(parcel, e.drop, e.local, now.step, children);
        e.drop.radius = parcel.diameter / 2;
    });
    for_each([&](ParcelExchange& e, const Parcel& parcel) {
        const double distortion =
            settings.breakup == BreakupModel::tab ? parcel.distortion : steady_distortion(e.drop, e.local);
        e.drag_rate = drag_rate(e.drop, e.local, distortion);
    });
    for_each(
        [&](ParcelExchange& e, const Parcel& /*parcel*/) { set_drag(e, e.drag_rate, context.gravity, now.step.dt); });
    for_each([&](ParcelExchange& e, const Parcel& parcel) {
        e.conductances =
            drop_conductances(parcel, *e.liquid, e.film, e.reservoir, reynolds_number(e.drop, e.local), now.step.dt);
        if (!settings.evaporation) e.conductances.mass = 0;
    });
}

}  // namespace emberjet
