#include "simulation/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "mesh/point_text.hpp"

namespace emberjet {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double vapour_edge = 1e-3;                ///< mixture fraction
constexpr double hydroxyl_edge = 0.02;              ///< of the greatest mass fraction
constexpr double least_hydroxyl_of_a_flame = 1e-5;  ///< mass fraction; a cool flame has less

enum Sum { volume, gas_mass, pressure_volume, mass_temperature, heat_release, vapour, nitric_oxide, soot, gas_sums };

[[noreturn]] void report_unphysical_gas(const SubMesh& mesh, Index cell) {
    mesh.communicator.share_errors([&] {
        if (cell == no_index) return;
        throw RunError(
            fmt::format("the gas has no physical state in cell {} at {} m; shorten "
                        "time.step, or look at that cell with `emberjet mesh info`",
                        mesh.file_cell[cell] + 1, point_text(mesh.cell_centre[cell])));
    });
    throw RunError("the gas has no physical state");
}

}  // namespace

Surveyor::Surveyor(const Case& settings, const Gases& gases)
    : distance_(settings.spray.injectors),
      vapours_(gases.choice.vapours),
      no_(gases.mixture.find("NO")),
      soot_(gases.mixture.find("soot")) {
    std::ranges::sort(vapours_);
    vapours_.erase(std::unique(vapours_.begin(), vapours_.end()), vapours_.end());
}

Survey Surveyor::survey(Models& models) {
    const SubMesh& mesh = models.mesh;
    const GasState& gas = models.gas;
    double hottest = 0, most_hydroxyl = 0;
    Index unphysical = no_index;
    for (Index cell = 0; cell < mesh.own_cells; ++cell) {
        hottest = std::max(hottest, gas.temperature[cell]);
        if (!(gas.temperature[cell] > 0 && gas.temperature[cell] < 2e4 && gas.mass[cell] > 0)) unphysical = cell;
    }
    if (const std::optional<int> hydroxyl = models.combustion.hydroxyl_species()) {
        hydroxyl_.resize(mesh.cells());
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            hydroxyl_[cell] = gas.mass_fractions[cell][*hydroxyl];
            most_hydroxyl = std::max(most_hydroxyl, hydroxyl_[cell]);
        }
    }
    const bool has_spray = !distance_.empty();
    if (has_spray) mesh.halo.start({models.gas.mixture_fraction, flame_marker(models.gas)});

    sums_.assign(gas_sums, {});
    sums_[volume].add(std::span(mesh.volume).first(mesh.own_cells));
    sums_[gas_mass].add(std::span(gas.mass).first(mesh.own_cells));
    sums_[pressure_volume].add_each(mesh.own_cells,
                                    [&](auto cell) { return gas.state_pressure(cell) * mesh.volume[cell]; });
    sums_[mass_temperature].add_each(mesh.own_cells, [&](auto cell) { return gas.mass[cell] * gas.temperature[cell]; });
    sums_[heat_release].add_each(mesh.own_cells,
                                 [&](auto cell) { return gas.heat_release_rate[cell] * mesh.volume[cell]; });
    const auto sum_species = [&](Sum sum, int species) {
        sums_[sum].add_each(mesh.own_cells,
                            [&](auto cell) { return gas.mass[cell] * gas.mass_fractions[cell][species]; });
    };
    for (const int species : vapours_) sum_species(vapour, species);
    if (no_) sum_species(nitric_oxide, *no_);
    if (soot_) sum_species(soot, *soot_);
    models.spray.append_sums(sums_);

    if (has_spray) mesh.halo.finish();
    std::array maxima{hottest, most_hydroxyl, unphysical == no_index ? 0.0 : 1.0};
    mesh.communicator.reduce(sums_, maxima);
    if (maxima[2] > 0) report_unphysical_gas(mesh, unphysical);

    Survey survey{.volume = sums_[volume].value(),
                  .gas_mass = sums_[gas_mass].value(),
                  .pressure = sums_[pressure_volume].value() / sums_[volume].value(),
                  .temperature_mean = sums_[mass_temperature].value() / sums_[gas_mass].value(),
                  .temperature_max = maxima[0],
                  .heat_release_rate = sums_[heat_release].value(),
                  .vapour_mass = sums_[vapour].value(),
                  .no_mass = sums_[nitric_oxide].value(),
                  .soot_mass = sums_[soot].value(),
                  .spray = models.spray.totals(std::span(sums_).subspan(gas_sums))};
    survey.burning = survey.heat_release_rate > 0 &&
                     survey.temperature_max > survey.temperature_mean + Survey::flame_temperature_rise;
    if (has_spray) measure_lengths(models, maxima[1], survey);
    return survey;
}

/// The field is taken as linear between the centres of neighbouring cells.
Surveyor::Reach Surveyor::reach_of(const SubMesh& mesh, const std::vector<double>& field, double level) const {
    Reach reach{-infinity, -infinity};
    const auto include = [&](const Vec3& point) {
        const double along = distance_(point).along;
        reach = {std::max(reach.minus_nearest, -along), std::max(reach.farthest, along)};
    };
    for (Index face = 0; face < mesh.internal_faces(); ++face) {
        const Index owner = mesh.owner[face], neighbour = mesh.neighbour[face];
        if ((field[owner] >= level) == (field[neighbour] >= level)) continue;
        const double share = (level - field[owner]) / (field[neighbour] - field[owner]);
        include(mesh.cell_centre[owner] + share * (mesh.cell_centre[neighbour] - mesh.cell_centre[owner]));
    }
    for (Index face = mesh.internal_faces(); face < mesh.faces(); ++face) {
        if (field[mesh.owner[face]] >= level) include(mesh.face_centre[face]);
    }
    return reach;
}

void Surveyor::measure_lengths(Models& models, double most_hydroxyl, Survey& survey) {
    const SubMesh& mesh = models.mesh;
    // Without OH, the flame starts where the gas has made half of its greatest rise in temperature.
    const double level = hydroxyl_.empty() ? 0.5 * (survey.temperature_mean + survey.temperature_max)
                                           : std::max(hydroxyl_edge * most_hydroxyl, least_hydroxyl_of_a_flame);
    std::array lengths{reach_of(mesh, models.gas.mixture_fraction, vapour_edge).farthest,
                       survey.burning ? reach_of(mesh, flame_marker(models.gas), level).minus_nearest : -infinity};
    survey.liquid_penetration = models.spray.liquid_penetration(lengths);
    if (lengths[0] > -infinity) survey.vapour_penetration = std::max(0.0, lengths[0]);
    if (lengths[1] > -infinity) survey.lift_off_length = std::max(0.0, -lengths[1]);
}

}  // namespace emberjet
