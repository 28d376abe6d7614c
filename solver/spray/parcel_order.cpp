#include "spray/parcel_order.hpp"

#include <algorithm>
#include <tuple>

namespace emberjet {

void ParcelOrder::sort(std::span<Parcel> parcels) {
    const auto before = [](const Parcel& a, const Parcel& b) {
        return std::tie(a.cell, a.id) < std::tie(b.cell, b.id);
    };
    auto unmerged = std::is_sorted_until(parcels.begin(), parcels.end(), before), free = parcels.end();
    unsorted_.assign(unmerged, parcels.end());
    keys_.clear();
    for (const Parcel& parcel : unsorted_) {
        const auto cell = static_cast<std::uint64_t>(parcel.cell);
        keys_.push_back({.lo = parcel.id << 32 | keys_.size(), .hi = cell << 32 | parcel.id >> 32});
    }
    sort_keys_(keys_.data(), keys_.size(), hwy::SortDescending());
    for (const hwy::uint128_t& key : keys_) {
        const Parcel& parcel = unsorted_[static_cast<std::uint32_t>(key.lo)];
        while (unmerged != parcels.begin() && before(parcel, unmerged[-1])) *--free = *--unmerged;
        *--free = parcel;
    }
}

}  // namespace emberjet
