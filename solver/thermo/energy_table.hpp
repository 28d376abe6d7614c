#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/rows.hpp"
#include "thermo/species.hpp"

namespace emberjet {

/// Every species' internal energy per kilogram, over the intervals that the breakpoints of all species make:
///   e = c0 + c1 T + ... + c5 T^5 + r0 / T + r1 ln T.
/// Within an interval a mixture has the same form, with coefficients that are sums weighted by mass fraction.
struct EnergyTable {
    /// A row of `polynomials` is c0 to c5 and these two, which fills one vector register.
    static constexpr int gas_constant_column = 6, formation_enthalpy_column = 7;
    static constexpr double bucket_width = 4;  ///< [K]

    explicit EnergyTable(std::span<const Species> all_species);

    /// The interval with edges[i] <= T < edges[i + 1].
    int interval_at(double temperature) const {
        if (!(temperature > 0)) return 0;
        const double bucket = temperature / bucket_width;
        int interval =
            bucket < count(bucket_intervals) ? bucket_intervals[static_cast<int>(bucket)] : bucket_intervals.back();
        while (interval + 1 < intervals() && temperature >= edges[interval + 1]) ++interval;
        return interval;
    }
    int intervals() const { return count(edges) - 1; }
    Index row(int interval, int species_index) const { return interval * species + species_index; }

    int species = 0;
    std::vector<double> edges;          ///< from -infinity to infinity [K]
    std::vector<int> bucket_intervals;  ///< the interval at each multiple of bucket_width
    Rows polynomials;
    Rows rational_terms;  ///< r0 and r1; empty unless a species has a nine-coefficient fit
};

/// A row of an EnergyTable, or a weighted sum of rows. Per kilogram, at a temperature t.
class EnergyFit {
public:
    /// `rational_terms` may be null.
    EnergyFit(const double* polynomial, const double* rational_terms) : c_(polynomial) {
        if (rational_terms != nullptr) r0_ = rational_terms[0], r1_ = rational_terms[1];
    }

    double energy(double t) const { return value(t, c_[1]); }
    double enthalpy(double t) const { return value(t, c_[1] + c_[EnergyTable::gas_constant_column]); }
    double cv(double t) const { return slope(t, c_[1]); }
    double cp(double t) const { return slope(t, c_[1] + c_[EnergyTable::gas_constant_column]); }

private:
    bool rational() const { return r0_ != 0 || r1_ != 0; }
    double value(double t, double linear) const {
        const double polynomial = c_[0] + t * (linear + t * (c_[2] + t * (c_[3] + t * (c_[4] + t * c_[5]))));
        return rational() ? polynomial + r0_ / t + r1_ * std::log(t) : polynomial;
    }
    double slope(double t, double linear) const {
        const double polynomial = linear + t * (2 * c_[2] + t * (3 * c_[3] + t * (4 * c_[4] + t * 5 * c_[5])));
        return rational() ? polynomial + (r1_ - r0_ / t) / t : polynomial;
    }

    const double* c_;
    double r0_ = 0, r1_ = 0;
};

}  // namespace emberjet
