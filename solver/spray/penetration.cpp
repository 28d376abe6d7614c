#include "spray/penetration.hpp"

#include <numeric>
#include <utility>

namespace emberjet {

/// The last step's length is a guess at this one's, so one reduction mostly serves.
Index PenetrationGauge::add_up(const Communicator& communicator, Index holes, Index own_slices,
                               std::span<double> maxima) {
    constexpr Index margin = 30;
    maxima_.assign(maxima.begin(), maxima.end());
    maxima_.push_back(own_slices);
    for (;;) {
        sums_.assign(holes * room_, {});
        for (const Sample& sample : samples_) {
            if (sample.slice < room_) sums_[sample.slice * holes + sample.hole] += sample.volume;
        }
        communicator.reduce(sums_, maxima_);
        std::ranges::copy(std::span(maxima_).first(maxima.size()), maxima.begin());
        const auto slices = static_cast<Index>(maxima_.back());
        if (slices <= std::exchange(room_, slices + margin)) return slices;
    }
}

std::optional<double> PenetrationGauge::measure(const SprayContext& context, std::span<const Injector> injectors,
                                                std::span<const Parcel> parcels, std::span<double> maxima) {
    constexpr double radius = 5e-4, slice_length = 1e-4, farthest = 1;
    constexpr int window = 10;
    constexpr double threshold = 1e-3 * pi * square(radius) * window * slice_length;

    samples_.clear();
    Index holes = 0, slices = 0;
    for (Index injector = 0; injector < count(injectors); ++injector) {
        for (const Hole& hole : injectors[injector].holes()) {
            for (const Parcel& parcel : parcels) {
                const Vec3 offset = parcel.position - hole.position;
                const double distance = dot(offset, hole.axis);
                if (parcel.injector != injector || !(distance >= 0 && distance < farthest) ||
                    norm_squared(offset) - square(distance) > square(radius)) {
                    continue;
                }
                const Index slice = static_cast<Index>(distance / slice_length);
                samples_.push_back({holes, slice, pi / 6 * cube(parcel.diameter) * parcel.droplets / hole.share});
                slices = std::max(slices, slice + 1);
            }
            ++holes;
        }
    }
    slices = add_up(context.mesh.communicator, holes, slices, maxima);

    std::optional<double> penetration;
    for (Index hole = 0; hole < holes; ++hole) {
        volumes_.assign(slices + window, 0);
        double beyond = 0, liquid_end = 0;
        for (Index first = slices - 1; first >= 0; --first) {
            volumes_[first] = sums_[first * holes + hole].value();
            const double volume = std::accumulate(&volumes_[first], &volumes_[first + window], 0.0);
            if (beyond == 0) liquid_end = first + 1;
            if (volume >= threshold) {
                const double centre = first + window / 2.0 + (volume - threshold) / (volume - beyond);
                penetration = std::max(penetration.value_or(0), std::min(centre, liquid_end) * slice_length);
                break;
            }
            beyond = volume;
        }
    }
    return penetration;
}

}  // namespace emberjet
