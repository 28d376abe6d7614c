#pragma once

#include <optional>
#include <vector>

#include "simulation/models.hpp"
#include "simulation/spray_distance.hpp"

namespace emberjet {

/// The state of the whole mesh at one moment, the same on every rank. Amounts are not scaled to the whole vessel.
struct Survey {
    /// A flame is this much hotter than the mean gas; a cool flame is not [K].
    static constexpr double flame_temperature_rise = 400;

    double volume = 0, gas_mass = 0;
    double pressure = 0;          ///< mean over the volume
    double temperature_mean = 0;  ///< mean over the mass
    double temperature_max = 0;
    double heat_release_rate = 0;  ///< [W]
    double vapour_mass = 0, no_mass = 0, soot_mass = 0;
    bool burning = false;
    SprayTotals spray;
    std::optional<double> liquid_penetration, vapour_penetration, lift_off_length;
};

/// Measures the state after each step, by the Engine Combustion Network's definitions where there are any.
class Surveyor {
public:
    Surveyor(const Case& settings, const Gases& gases);

    /// Collective. Throws RunError on every rank if the gas is no longer physical.
    Survey survey(Models& models);

private:
    /// How far along the spray a field first and last reaches a level; negated infinity if nowhere.
    struct Reach {
        double minus_nearest, farthest;
    };
    Reach reach_of(const SubMesh& mesh, const std::vector<double>& field, double level) const;
    std::vector<double>& flame_marker(GasState& gas) { return hydroxyl_.empty() ? gas.temperature : hydroxyl_; }
    /// The ghosts of the mixture fraction and of the flame's marker must be set.
    void measure_lengths(Models& models, double most_hydroxyl, Survey& survey);

    SprayDistance distance_;
    std::vector<int> vapours_;
    std::optional<int> no_, soot_;
    std::vector<ExactSum> sums_;
    std::vector<double> hydroxyl_;
};

}  // namespace emberjet
