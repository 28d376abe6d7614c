#include "thermo/gas_mixture.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "thermo/gas_mixture_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Newton's error after a step this small [K] is below round-off.
constexpr double last_newton_step = 2e-5;

/// Sums an interval's rows, weighted by mass fraction, into one aligned block.
HWY_INLINE void mix_rows(const double* rows, const double* fractions, int species, double* mixed) {
    const hn::CappedTag<double, block_width> d;
    for (std::size_t column = 0; column < block_width; column += hn::Lanes(d)) {
        const auto add = [&](int s, auto sum) HWY_ATTR {
            return hn::MulAdd(hn::Set(d, fractions[s]), hn::Load(d, rows + s * block_width + column), sum);
        };
        auto a = hn::Zero(d), b = a, c = a, e = a;
        int s = 0;
        for (; s + 4 <= species; s += 4) a = add(s, a), b = add(s + 1, b), c = add(s + 2, c), e = add(s + 3, e);
        for (; s < species; ++s) a = add(s, a);
        hn::Store((a + b) + (c + e), d, mixed + column);
    }
}

/// c0 + c1 T + ... + c5 T^5 in each lane.
template <class Tag>
struct Quintic {
    using Vector = hn::Vec<Tag>;
    Vector c0, c1, c2, c3, c4, c5;

    HWY_INLINE Vector value(Vector t) const {
        const Vector t2 = t * t;
        return hn::MulAdd(hn::MulAdd(hn::MulAdd(c5, t, c4), t2, hn::MulAdd(c3, t, c2)), t2, hn::MulAdd(c1, t, c0));
    }
    HWY_INLINE Vector slope(Vector t) const {
        const Tag d;
        const Vector t2 = t * t;
        const Vector high = hn::MulAdd(c5 * hn::Set(d, 5), t2, hn::MulAdd(c4 * hn::Set(d, 4), t, c3 * hn::Set(d, 3)));
        return hn::MulAdd(high, t2, hn::MulAdd(c2 + c2, t, c1));
    }
    /// Newton's method. A lane stops by itself, and is NaN if it has not settled after a few steps.
    HWY_INLINE Vector root(Vector t) const {
        const Tag d;
        auto moving = hn::FirstN(d, hn::Lanes(d));
        for (int iteration = 0; iteration < 6; ++iteration) {
            const Vector step = hn::IfThenElseZero(moving, value(t) / slope(t));
            t = t - step;
            moving = hn::Abs(step) > hn::Set(d, last_newton_step);
            if (hn::AllFalse(d, moving)) return t;
        }
        return hn::IfThenElse(moving, hn::NaN(d), t);
    }
};

/// One mixture over one interval, in full.
class MixedEnergy {
public:
    MixedEnergy(const EnergyTable& table, int interval, const double* fractions) {
        const Index first = table.row(interval, 0);
        mix_rows(table.polynomials[first].data(), fractions, table.species, c_);
        if (table.rational_terms.size() > 0) mix_rows(table.rational_terms[first].data(), fractions, table.species, r_);
    }

    double energy(double t) const { return EnergyFit(c_, r_).energy(t); }
    double slope(double t) const { return EnergyFit(c_, r_).cv(t); }
    GasProperties properties(double t) const {
        const double r = c_[EnergyTable::gas_constant_column];
        return {t, slope(t) + r, r, c_[EnergyTable::formation_enthalpy_column]};
    }

private:
    alignas(sizeof(double) * block_width) double c_[block_width];
    alignas(sizeof(double) * block_width) double r_[block_width] = {};
};

double mixed_energy(const EnergyTable& table, const double* fractions, double temperature) {
    return MixedEnergy(table, table.interval_at(temperature), fractions).energy(temperature);
}

/// For any guess: walks to the interval that holds the energy, then keeps Newton's method inside a bracket.
HWY_NOINLINE GasProperties search_properties(const EnergyTable& table, const double* fractions, double energy,
                                             double guess) {
    int interval = table.interval_at(guess);
    MixedEnergy mixed(table, interval, fractions);
    while (interval > 0 && energy < mixed.energy(table.edges[interval])) mixed = {table, --interval, fractions};
    while (interval + 1 < table.intervals() && energy > mixed.energy(table.edges[interval + 1])) {
        mixed = {table, ++interval, fractions};
    }
    double lower = table.edges[interval], upper = table.edges[interval + 1];
    if (std::isinf(lower) || std::isinf(upper)) return mixed.properties((energy - mixed.energy(0)) / mixed.slope(0));

    double t = std::isnan(guess) ? lower : std::clamp(guess, lower, upper);
    for (int iteration = 0; iteration < 100; ++iteration) {
        const double excess = mixed.energy(t) - energy, step = excess / mixed.slope(t);
        if (!(std::abs(step) > last_newton_step)) return mixed.properties(t - step);
        (excess > 0 ? upper : lower) = t;
        t = t - step > lower && t - step < upper ? t - step : (lower + upper) / 2;
    }
    return mixed.properties(t);
}

/// Whether a root of one interval's polynomial is the mixture's temperature. The margin keeps gas that rests at a
/// breakpoint, such as 1000 K, off the slow path.
HWY_INLINE bool root_holds(const EnergyTable& table, int interval, double t) {
    constexpr double margin = 1e-9;
    return t >= table.edges[interval] - margin && t <= table.edges[interval + 1] + margin &&
           table.rational_terms.size() == 0;
}

GasProperties cell_properties(const EnergyTable& table, const double* fractions, double energy, double guess) {
    const hn::CappedTag<double, 1> d;
    const int interval = table.interval_at(guess);
    alignas(sizeof(double) * block_width) double c[block_width];
    mix_rows(table.polynomials[table.row(interval, 0)].data(), fractions, table.species, c);
    const Quintic<decltype(d)> excess{hn::Set(d, c[0] - energy), hn::Set(d, c[1]), hn::Set(d, c[2]),
                                      hn::Set(d, c[3]),          hn::Set(d, c[4]), hn::Set(d, c[5])};
    const auto t = excess.root(hn::Set(d, guess));
    if (!root_holds(table, interval, hn::GetLane(t))) return search_properties(table, fractions, energy, guess);
    const double r = c[EnergyTable::gas_constant_column];
    return {hn::GetLane(t), hn::GetLane(excess.slope(t)) + r, r, c[EnergyTable::formation_enthalpy_column]};
}

void store_properties(const GasBatch& cells, Index i, const GasProperties& found) {
    cells.temperature[i] = found.temperature;
    cells.heat_capacity[i] = found.heat_capacity;
    cells.specific_gas_constant[i] = found.specific_gas_constant;
    cells.formation_enthalpy[i] = found.formation_enthalpy;
}

/// Mixes a cell at a time, with the coefficients across the lanes; then solves with the cells across the lanes.
void batch_properties(const EnergyTable& table, const GasBatch& cells) {
    constexpr int chunk = 32;
    const hn::CappedTag<double, block_width> d;
    const auto fractions = [&](Index i) { return cells.mass_fractions[cells.first_row + i].data(); };
    Index first = 0;
    for (; first + chunk <= count(cells.temperature); first += chunk) {
        alignas(sizeof(double) * block_width) double columns[block_width][chunk], roots[chunk];
        int intervals[chunk];
        for (int i = 0; i < chunk; ++i) {
            alignas(sizeof(double) * block_width) double c[block_width];
            intervals[i] = table.interval_at(cells.temperature[first + i]);
            mix_rows(table.polynomials[table.row(intervals[i], 0)].data(), fractions(first + i), table.species, c);
#pragma GCC unroll 8
            for (int column = 0; column < block_width; ++column) columns[column][i] = c[column];
        }
        for (int i = 0; i < chunk; i += hn::Lanes(d)) {
            const auto c = [&](int column) HWY_ATTR { return hn::Load(d, &columns[column][i]); };
            const Index at = first + i;
            const Quintic<decltype(d)> excess{
                c(0) - hn::LoadU(d, &cells.internal_energy[at]), c(1), c(2), c(3), c(4), c(5)};
            const auto t = excess.root(hn::LoadU(d, &cells.temperature[at]));
            hn::Store(t, d, &roots[i]);
            hn::StoreU(excess.slope(t) + c(EnergyTable::gas_constant_column), d, &cells.heat_capacity[at]);
            hn::StoreU(c(EnergyTable::gas_constant_column), d, &cells.specific_gas_constant[at]);
            hn::StoreU(c(EnergyTable::formation_enthalpy_column), d, &cells.formation_enthalpy[at]);
        }
        for (int i = 0; i < chunk; ++i) {
            const Index at = first + i;
            if (HWY_LIKELY(root_holds(table, intervals[i], roots[i]))) {
                cells.temperature[at] = roots[i];
            } else {
                store_properties(
                    cells, at,
                    search_properties(table, fractions(at), cells.internal_energy[at], cells.temperature[at]));
            }
        }
    }
    for (Index i = first; i < count(cells.temperature); ++i) {
        store_properties(cells, i,
                         cell_properties(table, fractions(i), cells.internal_energy[i], cells.temperature[i]));
    }
}

}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(mixed_energy);
HWY_EXPORT(cell_properties);
HWY_EXPORT(batch_properties);

double GasMixture::internal_energy(std::span<const double> mass_fractions, double temperature) const {
    return HWY_DYNAMIC_DISPATCH(mixed_energy)(table_, mass_fractions.data(), temperature);
}

GasProperties GasMixture::properties(std::span<const double> mass_fractions, double internal_energy,
                                     double guess) const {
    return HWY_DYNAMIC_DISPATCH(cell_properties)(table_, mass_fractions.data(), internal_energy, guess);
}

void GasMixture::properties(const GasBatch& cells) const { HWY_DYNAMIC_DISPATCH(batch_properties)(table_, cells); }

}  // namespace emberjet
#endif
