#pragma once

#include <cstdint>
#include <vector>

#include "simulation/state_view.hpp"
#include "simulation/survey.hpp"

namespace emberjet {

/// Turns the surveys of a run into the rows of its history and into its summary, for the whole vessel.
class Results {
public:
    explicit Results(const Case& settings) : settings_(settings) {}

    /// Call once for each step, from step 0, with the surveys after and before it.
    void record(double time, const Survey& survey, const Survey& before, double copies);

    void fill_row(std::int64_t step, double dt, const Survey& survey, const Models& models, Readings& row) const;
    /// The heat that gas and liquid gave to each wall over the last step.
    Readings wall_heat(std::int64_t step, double dt, const Survey& survey, const Models& models) const;
    Readings summary(const Survey& survey, const Models& models) const;

    void save(Ledger& ledger) const;
    void restore(const Ledger& ledger);

private:
    using Series = std::vector<double>;  ///< a value for each step; NaN where there is none

    template <class Self, class Visit>
    static void for_each_series(Self& self, Visit visit);
    std::optional<double> ignition_time() const;
    std::optional<double> steady_mean(const Series& series, double begin) const;
    Readings engine_summary(const Survey& survey, const Models& models) const;

    const Case& settings_;
    Series time_, temperature_mean_, temperature_max_, burning_, pressure_, heat_released_, liquid_penetration_,
        lift_off_length_;
    std::vector<double> liquid_heat_before_;  ///< from each patch, before the last step
};

}  // namespace emberjet
