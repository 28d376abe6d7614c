#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <span>
#include <vector>

#include "spray/parcel.hpp"

namespace emberjet {

/// Sorts parcels by cell and then by id, which is an order that no partition changes.
class ParcelOrder {
public:
    /// Quick if they are in order but for some at the end.
    void sort(std::span<Parcel> parcels);

private:
    std::vector<Parcel> unsorted_;
    std::vector<hwy::uint128_t> keys_;  ///< cell, id and place in unsorted_, from the highest bits down
    hwy::Sorter sort_keys_;
};

}  // namespace emberjet
