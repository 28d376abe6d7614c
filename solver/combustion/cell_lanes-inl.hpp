// Functions of a vector of cells. Highway includes this once per instruction set, which toggles the guard.
#if defined(EMBERJET_CELL_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef EMBERJET_CELL_LANES
#undef EMBERJET_CELL_LANES
#else
#define EMBERJET_CELL_LANES
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "combustion/cell_batch.hpp"
#include "combustion/equilibrium_constant.hpp"
#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
inline namespace cell_lanes {

/// Keeps a division or a logarithm finite where an amount is zero.
inline constexpr double tiny = 1e-100;

HWY_INLINE Lanes load(const BatchColumn& column, int first) { return hn::Load(Tag(), &column[first]); }
HWY_INLINE void store(Lanes x, BatchColumn& column, int first) { hn::Store(x, Tag(), &column[first]); }

HWY_INLINE Lanes exp(Lanes x) { return hn::CallExp(Tag(), x); }
HWY_INLINE Lanes expm1(Lanes x) { return hn::CallExpm1(Tag(), x); }
HWY_INLINE Lanes log(Lanes x) { return hn::CallLog(Tag(), x); }

/// x while it is small, to third order, but always less than a limit in size.
HWY_INLINE Lanes saturate(Lanes x, Lanes limit) { return x * limit / hn::Sqrt(x * x + limit * limit + tiny); }

HWY_INLINE Lanes evaluate(const EquilibriumConstant& k, Lanes inverse_temperature, Lanes log_temperature) {
    return exp(k.constant + k.inverse * inverse_temperature + k.logarithmic * log_temperature);
}

}  // namespace cell_lanes
}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
