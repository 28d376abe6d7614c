#include "simulation/results.hpp"

#include <algorithm>
#include <numeric>

#include "core/constants.hpp"
#include "flow/boundaries.hpp"
#include "spray/schedule.hpp"

namespace emberjet {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

double total(const std::vector<double>& parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); }

double crank_degrees(const EngineSettings& engine, double time) { return engine.crank_angle(time) * 180 / pi; }

double wall_heat_loss(const Survey& survey, const Models& models) {
    return models.mesh.symmetry.copies * (models.flow.totals().wall_heat - total(survey.spray.wall_heat));
}

struct Interval {
    double begin = 0, end = 0;
};

/// From the first opening of any injector to the end of the longest pulse.
struct Injection {
    double start = std::numeric_limits<double>::infinity();
    Interval main;

    explicit Injection(const SpraySettings& spray) {
        for (const InjectorSettings& injector : spray.injectors) {
            for (const Pulse& pulse : injector.pulses) {
                const RateShape shape(pulse, "");
                start = std::min(start, shape.start());
                if (shape.end() - shape.start() > main.end - main.begin) main = {shape.start(), shape.end()};
            }
        }
        if (spray.injectors.empty()) start = 0;
    }
};

}  // namespace

template <class Self, class Visit>
void Results::for_each_series(Self& self, Visit visit) {
    visit("series.time", self.time_);
    visit("series.temperature_mean", self.temperature_mean_);
    visit("series.temperature_max", self.temperature_max_);
    visit("series.burning", self.burning_);
    visit("series.pressure", self.pressure_);
    visit("series.heat_released", self.heat_released_);
    visit("series.liquid_penetration", self.liquid_penetration_);
    visit("series.lift_off_length", self.lift_off_length_);
    visit("liquid_heat_before", self.liquid_heat_before_);
}

void Results::save(Ledger& ledger) const {
    for_each_series(*this, [&](const char* name, const Series& series) { ledger[name] = series; });
}

void Results::restore(const Ledger& ledger) {
    for_each_series(*this, [&](const char* name, Series& series) { series = ledger.at(name); });
}

void Results::record(double time, const Survey& survey, const Survey& before, double copies) {
    liquid_heat_before_ = (time_.empty() ? survey : before).spray.wall_heat;
    heat_released_.push_back(
        time_.empty() ? 0 : heat_released_.back() + copies * survey.heat_release_rate * (time - time_.back()));
    time_.push_back(time);
    temperature_mean_.push_back(survey.temperature_mean);
    temperature_max_.push_back(survey.temperature_max);
    // A charge that ignites all at once has no hot spot, so the heat that it has released counts too.
    constexpr double heat_capacity = 1000;  // [J/(kg K)], roughly
    const bool self_heated =
        heat_released_.back() > copies * survey.gas_mass * heat_capacity * Survey::flame_temperature_rise;
    burning_.push_back(survey.burning || self_heated ? 1 : 0);
    pressure_.push_back(survey.pressure);
    liquid_penetration_.push_back(survey.liquid_penetration.value_or(no_value));
    lift_off_length_.push_back(survey.lift_off_length.value_or(no_value));
}

void Results::fill_row(std::int64_t step, double dt, const Survey& survey, const Models& models, Readings& row) const {
    const double copies = models.mesh.symmetry.copies;
    const SprayTotals& spray = survey.spray;
    std::size_t column = 0;
    const auto put = [&](const char* name, std::optional<double> value) {
        if (column == row.size()) row.push_back({name});
        row[column++].value = value;
    };
    const auto provided = [](bool exists, double value) { return exists ? std::optional(value) : std::nullopt; };
    put("step", static_cast<double>(step));
    put("time", time_.back());
    put("time_step", provided(step > 0, dt));
    put("pressure", survey.pressure);
    put("temperature_mean", survey.temperature_mean);
    put("temperature_max", survey.temperature_max);
    put("heat_release_rate", copies * survey.heat_release_rate);
    put("injected_mass", copies * total(spray.injected_mass));
    put("liquid_mass", copies * total(spray.liquid_mass));
    put("vapour_mass", copies * survey.vapour_mass);
    put("parcels", spray.parcels);
    put("sauter_mean_diameter", provided(spray.diameter_squared > 0, spray.diameter_cubed / spray.diameter_squared));
    put("liquid_penetration", survey.liquid_penetration);
    put("vapour_penetration", survey.vapour_penetration);
    put("lift_off_length", survey.lift_off_length);
    put("cumulative_heat_release", heat_released_.back());
    put("wall_heat_loss", wall_heat_loss(survey, models));
    put("courant_number", provided(step > 0, models.flow.totals().courant_number));
    if (settings_.engine) {
        put("crank_angle", crank_degrees(*settings_.engine, time_.back()));
        put("volume", copies * survey.volume);
        put("indicated_work", copies * models.flow.totals().work);
    }
    if (settings_.engine || settings_.combustion.emissions) {
        put("no_mass", provided(settings_.combustion.emissions, copies * survey.no_mass));
        put("soot_mass", provided(settings_.combustion.emissions, copies * survey.soot_mass));
    }
}

Readings Results::wall_heat(std::int64_t step, double dt, const Survey& survey, const Models& models) const {
    const SubMesh& mesh = models.mesh;
    const std::span<const BoundaryConditions::Patch> patches = models.flow.boundaries().patches();
    const std::vector<double> areas = mesh.moves() ? patch_areas(mesh) : std::vector<double>();
    Readings readings;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        if (patches[i].settings.type != BoundaryType::wall || patches[i].area == 0) continue;
        const double to_liquid = survey.spray.wall_heat[i] - liquid_heat_before_[i];
        const double rate =
            step == 0 ? 0 : mesh.symmetry.copies * (models.flow.totals().patch_heat_rate[i] - to_liquid / dt);
        readings.push_back({mesh.patch_names[i] + "_heat_rate", rate});
        readings.push_back({mesh.patch_names[i] + "_heat_flux", rate / (areas.empty() ? patches[i].area : areas[i])});
    }
    return readings;
}

/// The moment of the greatest dT/dt of the peak temperature, in a run that has had a flame. Steps that end below a
/// third of the flame's rise are left out, since the first pressure wave or a cool flame can be steeper than a slow
/// ignition.
std::optional<double> Results::ignition_time() const {
    const auto lit = std::ranges::find(burning_, 1.0);
    if (lit == burning_.end()) return {};
    const double charge = temperature_mean_[lit - burning_.begin()];
    const bool has_hot_spot = temperature_max_[lit - burning_.begin()] >= charge + 0.5 * Survey::flame_temperature_rise;
    const double warm = std::lerp(charge, std::ranges::max(temperature_max_), 1.0 / 3);
    double steepest = 0;
    std::optional<double> moment;
    for (std::size_t i = 1; i < time_.size(); ++i) {
        const double slope = (temperature_max_[i] - temperature_max_[i - 1]) / (time_[i] - time_[i - 1]);
        if (slope <= steepest || (has_hot_spot && temperature_max_[i] < warm)) continue;
        steepest = slope;
        moment = 0.5 * (time_[i - 1] + time_[i]);
    }
    return moment;
}

/// The steady period is the second half of the time from `begin` to the end of the main injection, or to now.
std::optional<double> Results::steady_mean(const Series& series, double begin) const {
    const Interval main = Injection(settings_.spray).main;
    const double end = std::min(main.end, time_.back()), middle = 0.5 * (std::max(begin, main.begin) + end);
    double sum = 0, span = 0;
    for (std::size_t i = 1; i < time_.size(); ++i) {
        const double overlap = std::min(time_[i], end) - std::max(time_[i - 1], middle);
        if (overlap <= 0 || std::isnan(series[i])) continue;
        sum += overlap * series[i];
        span += overlap;
    }
    return span > 0 ? std::optional(sum / span) : std::nullopt;
}

Readings Results::summary(const Survey& survey, const Models& models) const {
    const std::optional<double> ignition = ignition_time();
    Readings summary{
        {"ignition_delay", ignition ? std::optional(*ignition - Injection(settings_.spray).start) : std::nullopt},
        {"lift_off_length", ignition ? steady_mean(lift_off_length_, *ignition) : std::nullopt},
        {"liquid_length", steady_mean(liquid_penetration_, 0)},
        {"peak_temperature", std::ranges::max(temperature_max_)},
        {"parcels.injected", survey.spray.injected_parcels},
        {"parcels.alive", survey.spray.parcels},
        {"parcels.migrated", survey.spray.migrated_parcels},
        {"parcels.lost", survey.spray.lost_parcels}};
    if (settings_.engine) std::ranges::copy(engine_summary(survey, models), std::back_inserter(summary));
    return summary;
}

Readings Results::engine_summary(const Survey& survey, const Models& models) const {
    const EngineSettings& engine = settings_.engine.value();
    const PistonMotion& piston = models.piston.value();
    const auto angle_of_burnt = [&](double share) -> std::optional<double> {
        if (!ignition_time()) return {};
        const double heat = share * heat_released_.back();
        const auto i =
            std::ranges::find_if(heat_released_, [&](double sum) { return sum >= heat; }) - heat_released_.begin();
        if (i == 0) return {};
        const double part = (heat - heat_released_[i - 1]) / (heat_released_[i] - heat_released_[i - 1]);
        return crank_degrees(engine, std::lerp(time_[i - 1], time_[i], part));
    };
    const double copies = models.mesh.symmetry.copies, work = models.flow.totals().work;
    const auto peak = std::ranges::max_element(pressure_);
    const auto emitted = [&](double mass) {
        return settings_.combustion.emissions ? std::optional(copies * mass) : std::nullopt;
    };
    return {{"engine.indicated_work", copies * work},
            {"engine.imep", work / piston.displacement()},
            {"engine.peak_pressure", *peak},
            {"engine.peak_pressure_angle", crank_degrees(engine, time_[peak - pressure_.begin()])},
            {"engine.ca10", angle_of_burnt(0.1)},
            {"engine.ca50", angle_of_burnt(0.5)},
            {"engine.ca90", angle_of_burnt(0.9)},
            {"engine.heat_released", heat_released_.back()},
            {"engine.wall_heat_loss", wall_heat_loss(survey, models)},
            {"engine.no_mass", emitted(survey.no_mass)},
            {"engine.soot_mass", emitted(survey.soot_mass)},
            {"engine.compression_ratio", piston.compression_ratio()}};
}

}  // namespace emberjet
