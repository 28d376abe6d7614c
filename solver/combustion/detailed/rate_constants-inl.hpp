// Rate constants and their logarithmic derivatives. Compiled per instruction set and precision.
#if defined(EMBERJET_RATE_CONSTANTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EMBERJET_RATE_CONSTANTS_INL
#undef EMBERJET_RATE_CONSTANTS_INL
#else
#define EMBERJET_RATE_CONSTANTS_INL
#endif

#include <limits>

#include "combustion/detailed/kinetics_tables.hpp"
#include "combustion/detailed/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE::EMBERJET_PRECISION {

struct Temperature {
    Lanes value, inverse, log;
};

struct LaneConstant {
    Lanes value;
    Lanes slope;  ///< d ln k / d ln T
};

struct LogConstant {
    Lanes log;
    Lanes slope;
};

HWY_INLINE LogConstant arrhenius(const KineticsTables::LogRate& rate, const Temperature& t) {
    const Lanes exponent = all(rate.exponent), barrier = all(rate.activation_temperature) * t.inverse;
    return {hn::MulAdd(exponent, t.log, all(rate.log_factor)) - barrier, exponent + barrier};
}

/// The broadening factor F of a fall-off curve.
struct Broadening {
    Lanes log;
    Lanes pressure_slope;     ///< d ln F / d ln Pr
    Lanes temperature_slope;  ///< d ln F / d ln T at constant Pr
};

/// A sum of terms a exp(-x), with x proportional to T or to 1/T, and its derivative by ln T.
struct DecayingSum {
    HWY_INLINE void add_falling(double weight, double scale, const Temperature& t) {
        if (scale != 0) add(weight, t.value * all(1 / scale), -1);
    }
    HWY_INLINE void add_rising(double weight, double scale, const Temperature& t) {
        add(weight, t.inverse * all(scale), 1);
    }
    HWY_INLINE void add(double weight, Lanes x, double direction) {
        x = hn::Min(x, all(largest_log));  // files switch a term off with a scale such as 1e-100
        const Lanes term = hn::IfThenElseZero(x < all(largest_log), all(weight) * exponential(hn::Neg(x)));
        value = value + term;
        derivative = hn::MulAdd(term, x * all(direction), derivative);
    }
    HWY_INLINE Lanes positive() const { return hn::Max(value, all(tiny)); }

    Lanes value, derivative;
};

/// log F = log Fc / (1 + (u / (n - 0.14 u))^2), with u = log Pr - 0.4 - 0.67 log Fc and n = 0.75 - 1.27 log Fc.
HWY_INLINE Broadening troe(const std::vector<double>& p, Lanes log10_pressure, const Temperature& t) {
    DecayingSum centre{all(0), all(0)};
    centre.add_falling(1 - p[0], p[1], t);
    centre.add_falling(p[0], p[2], t);
    if (p.size() > 3 && p[3] != 0) centre.add_rising(1, p[3], t);
    const Lanes log_centre = logarithm(centre.value), log10_centre = log_centre * all(std::numbers::log10e);
    const Lanes u = hn::NegMulAdd(all(0.67), log10_centre, log10_pressure - all(0.4));
    const Lanes n = hn::NegMulAdd(all(1.27), log10_centre, all(0.75)), width = hn::NegMulAdd(all(0.14), u, n);
    const Lanes inverse = all(1) / hn::MulAdd(u, u, width * width), share = width * width * inverse;
    const Lanes bend = all(-2) * log10_centre * u * width * inverse * inverse;
    const Lanes centre_slope = hn::MulAdd(bend, all(1.27) * u - all(0.67) * n, share);
    return {log_centre * share, bend * n, centre_slope * (centre.derivative / centre.positive())};
}

/// F = d T^e (a exp(-b / T) + exp(-T / c))^X, with X = 1 / (1 + (log Pr)^2).
inline Broadening sri(const std::vector<double>& p, const Lanes& log10_pressure, const Temperature& t) {
    DecayingSum base{all(0), all(0)};
    base.add_rising(p[0], p[1], t);
    base.add_falling(1, p[2], t);
    const Lanes log_base = logarithm(base.value), x = all(1) / hn::MulAdd(log10_pressure, log10_pressure, all(1));
    return {x * log_base + all(p[4]) * t.log + logarithm(all(p[3])),
            all(-2 * std::numbers::log10e) * log_base * log10_pressure * x * x,
            x * base.derivative / base.positive() + all(p[4])};
}

/// Turns the high-pressure limit `k` into the rate constant, and returns d ln k / d ln [M].
HWY_INLINE Lanes fall_off(const Falloff& falloff, const LogConstant& low, Lanes log_third_body, const Temperature& t,
                          LogConstant& k) {
    const Lanes log_pressure = low.log + log_third_body - k.log;
    const Lanes lesser = exponential(hn::Neg(hn::Abs(log_pressure)));  // of Pr and 1 / Pr
    Lanes log = k.log + hn::Min(log_pressure, all(0)) - logarithm(all(1) + lesser), slope = k.slope;
    Lanes pressure_slope = hn::IfThenElse(log_pressure > all(0), lesser, all(1)) / (all(1) + lesser);
    if (falloff.shape != Falloff::Shape::lindemann) {
        const Lanes log10_pressure = log_pressure * all(std::numbers::log10e);
        const Broadening f = falloff.shape == Falloff::Shape::troe ? troe(falloff.parameters, log10_pressure, t)
                                                                   : sri(falloff.parameters, log10_pressure, t);
        log = log + f.log;
        pressure_slope = pressure_slope + f.pressure_slope;
        slope = slope + f.temperature_slope;
    }
    k = {falloff.chemically_activated ? log - log_third_body : log,
         hn::MulAdd(pressure_slope, low.slope - k.slope, slope)};
    return falloff.chemically_activated ? pressure_slope - all(1) : pressure_slope;
}

/// The sum of the rates at one pressure of a table.
HWY_INLINE LogConstant level_constant(const KineticsTables::PressureLevel& level, const Temperature& t) {
    const LogConstant first = arrhenius(level.rates.front(), t);
    if (level.rates.size() == 1) return first;
    Lanes largest = first.log, sum = all(0), derivative = sum;
    for (const KineticsTables::LogRate& rate : level.rates) largest = hn::Max(largest, arrhenius(rate, t).log);
    for (const KineticsTables::LogRate& rate : level.rates) {
        const LogConstant k = arrhenius(rate, t);
        const Lanes term = all(rate.sign) * exponential(k.log - largest);
        sum = sum + term;
        derivative = hn::MulAdd(term, k.slope, derivative);
    }
    return {largest + logarithm(sum), hn::IfThenElseZero(sum > all(0), derivative / sum)};
}

/// Sets `k` from a pressure table, whose ends hold beyond it, and returns d ln k / d ln p.
HWY_INLINE Lanes interpolate(const std::vector<KineticsTables::PressureLevel>& levels, Lanes log_pressure,
                             const Temperature& t, LogConstant& k) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const int last = static_cast<int>(levels.size()) - 1;
    Lanes log = all(0), slope = log, pressure_slope = log;
    for (int i = -1; i <= last; ++i) {
        const auto &below = levels[std::max(i, 0)], &above = levels[std::min(i + 1, last)];
        const auto here = hn::And(log_pressure >= all(i < 0 ? -infinity : below.log_pressure),
                                  log_pressure < all(i == last ? infinity : above.log_pressure));
        if (hn::AllFalse(LaneTag(), here)) continue;
        const bool beyond = &below == &above;
        const LogConstant a = level_constant(below, t), b = beyond ? a : level_constant(above, t);
        const Lanes per_width = all(beyond ? 0 : 1 / (above.log_pressure - below.log_pressure));
        const Lanes weight = (log_pressure - all(below.log_pressure)) * per_width;
        log = hn::IfThenElse(here, hn::MulAdd(weight, b.log - a.log, a.log), log);
        slope = hn::IfThenElse(here, hn::MulAdd(weight, b.slope - a.slope, a.slope), slope);
        pressure_slope = hn::IfThenElse(here, (b.log - a.log) * per_width, pressure_slope);
    }
    // At constant concentration, pressure rises with temperature.
    k = {log, slope + pressure_slope};
    return pressure_slope;
}

}  // namespace emberjet::HWY_NAMESPACE::EMBERJET_PRECISION
HWY_AFTER_NAMESPACE();

#endif
