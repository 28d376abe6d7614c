// Loops that run at one core's limits, in its widest vectors. Highway includes this once per instruction set.
#include <array>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "benchmarks/core_limits-inl.hpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace core_limits::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;

/// `size` is a multiple of the vectors' length.
inline void add_arrays(float* to, const float* from, std::size_t size) {
    for (std::size_t i = 0; i < size; i += hn::Lanes(Floats()))
        hn::StoreU(hn::LoadU(Floats(), to + i) + hn::LoadU(Floats(), from + i), Floats(), to + i);
}

/// As many independent chains of multiplications and of additions as the registers hold. Returns the operations done.
inline double multiply_and_add(volatile float& one, int repeats) {
    constexpr int chains = HWY_TARGET <= HWY_AVX3 ? 12 : 7;
    const auto factor = hn::Set(Floats(), one);
    std::array<hn::Vec<Floats>, chains> products, sums;
#pragma GCC unroll 12
    for (int i = 0; i < chains; ++i) sums[i] = products[i] = hn::Set(Floats(), one);
    for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma GCC unroll 12
        for (int i = 0; i < chains; ++i) {
            products[i] *= factor;
            sums[i] += factor;
        }
    }
    auto total = factor;
#pragma GCC unroll 12
    for (int i = 0; i < chains; ++i) total += products[i] + sums[i];
    one = hn::GetLane(hn::SumOfLanes(Floats(), total)) > 0 ? 1 : 0;  // so that no lane is optimised away
    return 2.0 * chains * hn::Lanes(Floats()) * repeats;
}

}  // namespace core_limits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace core_limits {
HWY_EXPORT(add_arrays);
HWY_EXPORT(multiply_and_add);

inline void add(float* to, const float* from, std::size_t size) { HWY_DYNAMIC_DISPATCH(add_arrays)(to, from, size); }

inline double do_arithmetic() {
    volatile float one = 1;
    return HWY_DYNAMIC_DISPATCH(multiply_and_add)(one, 10'000'000);
}

}  // namespace core_limits
#endif
