// Arithmetic with a cell or a parcel in each lane of a vector. Highway includes this once per instruction set, which
// toggles the guard.
#if defined(EMBERJET_CORE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef EMBERJET_CORE_LANES
#undef EMBERJET_CORE_LANES
#else
#define EMBERJET_CORE_LANES
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#include "core/rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
inline namespace double_lanes {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, block_width>;
using Lanes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr int lane_count = hn::MaxLanes(Tag());

HWY_INLINE Lanes all(double x) { return hn::Set(Tag(), x); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }

HWY_INLINE Lanes operator+(Lanes a, double b) { return a + all(b); }
HWY_INLINE Lanes operator+(double a, Lanes b) { return all(a) + b; }
HWY_INLINE Lanes operator-(double a, Lanes b) { return all(a) - b; }
HWY_INLINE Lanes operator*(double a, Lanes b) { return all(a) * b; }
HWY_INLINE Lanes operator/(double a, Lanes b) { return all(a) / b; }
HWY_INLINE Mask operator>(Lanes a, double b) { return a > all(b); }
HWY_INLINE Mask operator<(Lanes a, double b) { return a < all(b); }

/// A value for each lane, where scalar code can reach it.
struct alignas(sizeof(double) * lane_count) LaneValues : std::array<double, lane_count> {
    static HWY_INLINE LaneValues of(Lanes x) {
        LaneValues values;
        hn::Store(x, Tag(), values.data());
        return values;
    }
    HWY_INLINE Lanes lanes() const { return hn::Load(Tag(), data()); }
};

template <class Visit>
HWY_INLINE void for_each_lane(Mask mask, Visit visit) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag(), mask, bytes.data());
    for (unsigned bits = bytes[0]; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace double_lanes
}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
