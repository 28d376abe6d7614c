#include "io/output/report_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/index.hpp"

namespace emberjet {
namespace {

struct PlotRecipe {
    const char* title;
    const char* unit;
    std::vector<ShownColumn> columns;
};

std::vector<double> scaled_column(const NumberTable& table, const ShownColumn& column) {
    const auto found = table.find(column.name);
    if (found == table.end()) return {};
    std::vector<double> values = found->second;
    for (double& value : values) value *= column.scale;
    return values;
}

bool has_something(const std::vector<double>& values) {
    return std::ranges::any_of(values, [](double value) { return std::abs(value) > 0; });
}

bool spans_decades(const PlotCurve& curve) {
    double lowest = NAN, highest = NAN;
    for (const double value : curve.y) {
        lowest = std::fmin(lowest, value);
        highest = std::fmax(highest, value);
    }
    return highest > 30 * lowest;
}

/// Engine speed is constant, so a rate per second times this is the rate per degree.
double seconds_per_degree(const NumberTable& history) {
    const std::vector<double>&time = history.at("time"), &angle = history.at("crank_angle");
    return (time.back() - time.front()) / (angle.back() - angle.front());
}

class PlotMaker {
public:
    PlotMaker(std::span<const SavedRun> runs, std::span<const std::string> names) : runs_(runs), names_(names) {}

    /// One run's columns differ by colour. Several runs do, and then their columns differ by dashes.
    Plot against(const ShownColumn& x, std::string x_label, const PlotRecipe& recipe) const {
        Plot plot{recipe.title, std::move(x_label), recipe.unit};
        for (int run = 0; run < count(runs_); ++run) {
            const NumberTable& history = runs_[run].history;
            for (int i = 0; i < count(recipe.columns); ++i) {
                ShownColumn column = recipe.columns[i];
                if (plot.y_label == "J/deg") column.scale *= seconds_per_degree(history);
                PlotCurve curve{column.label, scaled_column(history, x), scaled_column(history, column), i};
                if (curve.x.empty() || !has_something(curve.y)) continue;
                if (runs_.size() > 1) {
                    curve.label = recipe.columns.size() > 1 ? names_[run] + ": " + column.label : names_[run];
                    curve.colour = run;
                    curve.dashes = i;
                }
                plot.curves.push_back(std::move(curve));
            }
        }
        return plot;
    }

    Plot along_clock(const PlotRecipe& recipe) const {
        const ShownColumn clock = report_clock(runs_);
        Plot plot = against(clock, fmt::format("{} [{}]", engine() ? "Crank angle" : "Time", clock.label), recipe);
        plot.follows_frames = true;
        return plot;
    }

    /// Each distinct trace once, within the angles that its run covers.
    void add_measured_pressure(Plot& plot, const ShownColumn& pressure) const {
        for (int run = 0; run < count(runs_); ++run) {
            const NumberTable& trace = runs_[run].measured_pressure;
            const auto earlier = runs_.first(run);
            if (!trace.contains("crank_angle") || std::ranges::contains(earlier, trace, &SavedRun::measured_pressure)) {
                continue;
            }
            const std::vector<double>& covered = runs_[run].history.at("crank_angle");
            PlotCurve curve{runs_.size() > 1 ? "measured, for " + names_[run] : "measured", trace.at("crank_angle"),
                            scaled_column(trace, pressure), -1, 2};
            for (std::size_t i = 0; i < curve.x.size(); ++i) {
                if (curve.x[i] < covered.front() || curve.x[i] > covered.back()) curve.x[i] = curve.y[i] = NAN;
            }
            plot.curves.push_back(std::move(curve));
        }
    }

    bool engine() const { return std::string_view(report_clock(runs_).name) == "crank_angle"; }

private:
    std::span<const SavedRun> runs_;
    std::span<const std::string> names_;
};

}  // namespace

ShownColumn report_clock(std::span<const SavedRun> runs) {
    const bool engine =
        std::ranges::all_of(runs, [](const SavedRun& run) { return run.history.contains("crank_angle"); });
    return engine ? ShownColumn{"crank_angle", "deg"} : ShownColumn{"time", "ms", 1e3};
}

std::vector<Plot> report_plots(std::span<const SavedRun> runs, std::span<const std::string> names) {
    const PlotMaker maker(runs, names);
    const ShownColumn pressure{"pressure", "computed", 1e-5};
    std::vector<Plot> plots;
    const auto add = [&](const PlotRecipe& recipe) { plots.push_back(maker.along_clock(recipe)); };
    if (maker.engine()) {
        add({"Cylinder pressure", "bar", {pressure}});
        maker.add_measured_pressure(plots.back(), pressure);
        add({"Heat release rate", "J/deg", {{"heat_release_rate", "chemical"}}});
        for (const char* title : {"p-V diagram", "p-V diagram, logarithmic"}) {
            plots.push_back(maker.against({"volume", "", 1e6}, "Volume [cm³]", {title, "bar", {pressure}}));
        }
        plots.back().log_x = plots.back().log_y = true;
        add({"Energy",
             "J",
             {{"cumulative_heat_release", "heat released"},
              {"indicated_work", "work"},
              {"wall_heat_loss", "to walls"}}});
    }
    add({"Penetration and lift-off",
         "mm",
         {{"vapour_penetration", "vapour", 1e3},
          {"liquid_penetration", "liquid", 1e3},
          {"lift_off_length", "lift-off", 1e3}}});
    add({"Temperature", "K", {{"temperature_max", "peak"}, {"temperature_mean", "mean"}}});
    if (!maker.engine()) {
        add({"Heat release rate", "kW", {{"heat_release_rate", "chemical", 1e-3}}});
        add({"Pressure", "bar", {{"pressure", "mean", 1e-5}}});
    }
    add({"NO", "mg", {{"no_mass", "in the gas", 1e6}}});
    add({"Soot", "mg", {{"soot_mass", "in the gas", 1e6}}});
    add({"Fuel",
         "mg",
         {{"injected_mass", "injected", 1e6}, {"vapour_mass", "vapour", 1e6}, {"liquid_mass", "liquid", 1e6}}});
    add({"Sauter mean diameter", "µm", {{"sauter_mean_diameter", "all drops", 1e6}}});
    plots.back().log_y = std::ranges::any_of(plots.back().curves, spans_decades);
    add({"Parcels", "count", {{"parcels", "alive"}}});
    add({"Time step", "µs", {{"time_step", "step", 1e6}}});
    std::erase_if(plots, [](const Plot& plot) { return plot.curves.empty(); });
    return plots;
}

}  // namespace emberjet
