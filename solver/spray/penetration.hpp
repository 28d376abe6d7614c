#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spray/injector.hpp"

namespace emberjet {

/// Measures liquid penetration as the Engine Combustion Network defines it: the farthest place on a hole's axis where
/// liquid fills 0.1 % of a cylinder 1 mm wide and 1 mm long. The cylinder slides in steps of 0.1 mm, and
/// its centre counts, or the end of the liquid if that comes first.
class PenetrationGauge {
public:
    /// Collective. The greatest over all holes, or nothing if no place has that much liquid [m]. The caller's `maxima`
    /// join its reduction.
    std::optional<double> measure(const SprayContext& context, std::span<const Injector> injectors,
                                  std::span<const Parcel> parcels, std::span<double> maxima);

private:
    struct Sample {
        Index hole, slice;
        double volume;
    };
    /// Sums the samples of all ranks by slice, and returns the number of slices up to the farthest liquid.
    Index add_up(const Communicator& communicator, Index holes, Index own_slices, std::span<double> maxima);

    std::vector<Sample> samples_;
    Index room_ = 0;  ///< slices of each hole in `sums_`
    std::vector<ExactSum> sums_;
    std::vector<double> maxima_, volumes_;
};

}  // namespace emberjet
