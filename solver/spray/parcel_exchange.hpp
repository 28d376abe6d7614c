#pragma once

#include <span>

#include "flow/gas_state.hpp"
#include "spray/gas_jet.hpp"

namespace emberjet {

/// What is known of one parcel on the way through its exchange with the gas.
struct ParcelExchange {
    ParcelExchange(Parcel& its_parcel, const LiquidTable& its_liquid, const Vec3& cell_velocity, const Reservoir& gas)
        : parcel(&its_parcel), liquid(&its_liquid), gas_velocity(cell_velocity), reservoir(gas) {}

    Parcel* parcel;
    const LiquidTable* liquid;
    Vec3 gas_velocity;     ///< of its cell, before the exchange [m/s]
    bool in_tube = false;  ///< exchanges heat and vapour with its stream tube, not with the cell
    Reservoir reservoir;
    Drop drop;
    LocalGas local;
    FilmState film;
    DropConductances conductances;
    double drag_rate = 0;  ///< [1/s]
    double drag_mass = 0;  ///< the mass that drag would bring to a steady gas's velocity in this step [kg]
    Vec3 driving;          ///< the gas velocity at which there would be no such exchange [m/s]
    Vec3 weight_impulse;   ///< over this step, less buoyancy [kg m/s]
    double claim = 0;      ///< on the cell's gas, relative to other parcels
    Evaporation result;
};

/// What one sub-step's exchanges start from.
struct ExchangeStep {
    const GasState& gas;
    std::span<const GasJet> jets;  ///< by injector
    const SprayStep& step;
};

}  // namespace emberjet
