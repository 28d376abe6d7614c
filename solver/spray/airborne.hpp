#pragma once

#include <span>
#include <vector>

#include "spray/context.hpp"
#include "spray/parcel_exchange.hpp"

namespace emberjet {

/// For parcels in flight: finds the gas that each meets, breaks its drops up, and sets its drag and its conductances.
/// Appends their children, in the order of the parents.
void prepare_airborne(std::span<ParcelExchange* const> exchanges, const SprayContext& context, const ExchangeStep& now,
                      std::vector<Parcel>& children);

}  // namespace emberjet
