#pragma once

#include <algorithm>
#include <vector>

#include "thermo/gas_mixture.hpp"
#include "thermo/liquid.hpp"

namespace emberjet {

/// A liquid at one temperature.
struct LiquidState {
    double energy = 0;           ///< with the heat of formation [J/kg]
    double heat_capacity = 0;    ///< [J/(kg K)]
    double latent_heat = 0;      ///< to the ideal vapour, so it stays above zero at the critical point [J/kg]
    double vapour_pressure = 0;  ///< [Pa]
    double pressure_slope = 0;   ///< of the vapour pressure [Pa/K]
    double density = 0;          ///< [kg/m3]
    double surface_tension = 0;  ///< [N/m]
    double viscosity = 0;        ///< [Pa s]
};

/// The gas film around a drop at one temperature. Its carrier is taken as air.
struct FilmState {
    double viscosity = 0;             ///< [Pa s]
    double conductivity = 0;          ///< [W/(m K)]
    double molar_diffusivity = 0;     ///< of the vapour, times the molar concentration [mol/(m s)]
    double schmidt_cube_root = 0;     ///< of dilute vapour
    double vapour_heat_capacity = 0;  ///< [J/(kg K)]
};

/// A liquid's properties, tabulated from a quarter of its critical temperature to just under it.
/// Its energy is the vapour's enthalpy less the latent heat at Tr = 0.55, where the vapour is ideal, plus the integral
/// of its heat capacity from there. The liquid displaces no gas, so its energy and enthalpy are the same.
class LiquidTable {
public:
    LiquidTable(const Liquid& liquid, const GasMixture& mixture, int vapour_species);

    /// False if the coefficients give a property that is not positive and finite.
    bool physical() const;
    const Liquid& liquid() const { return liquid_; }
    int vapour_species() const { return vapour_species_; }
    double molar_mass() const { return molar_mass_; }
    double lowest_temperature() const { return lowest_; }
    double highest_temperature() const { return highest_; }

    /// Beyond the table the energy goes on linearly and all else is constant.
    LiquidState at(double temperature) const {
        const double place = (temperature - lowest_) * rows_per_kelvin_;
        const int row = std::clamp(static_cast<int>(place), 0, intervals - 1);
        const double beyond = place - row, share = std::clamp(beyond, 0.0, 1.0);
        const Row &below = rows_[row], &above = rows_[row + 1];
        const auto blend = [&](double Row::* value) { return below.*value + share * (above.*value - below.*value); };
        return {below.energy + beyond * (above.energy - below.energy),
                (above.energy - below.energy) * rows_per_kelvin_,
                blend(&Row::latent_heat),
                blend(&Row::vapour_pressure),
                (above.vapour_pressure - below.vapour_pressure) * rows_per_kelvin_,
                blend(&Row::density),
                blend(&Row::surface_tension),
                blend(&Row::viscosity)};
    }
    /// The inverse of at().energy, to round-off.
    double temperature_at(double energy, double guess) const;

    FilmState film(double temperature) const {
        const double place = std::clamp(temperature * (1 / film_spacing), 1.0, film_intervals - 1.0);
        const int row = static_cast<int>(place);
        const FilmState &below = films_[row], &above = films_[row + 1];
        const auto blend = [&](double FilmState::* value) {
            return below.*value + (place - row) * (above.*value - below.*value);
        };
        return {blend(&FilmState::viscosity), blend(&FilmState::conductivity), blend(&FilmState::molar_diffusivity),
                blend(&FilmState::schmidt_cube_root), blend(&FilmState::vapour_heat_capacity)};
    }

private:
    struct Row {
        double energy, latent_heat, vapour_pressure, density, surface_tension, viscosity;
    };
    static constexpr int intervals = 768, film_intervals = 160;
    static constexpr double film_spacing = 25;  // [K]

    Liquid liquid_;
    int vapour_species_;
    double molar_mass_, lowest_, highest_, rows_per_kelvin_;
    std::vector<Row> rows_;
    std::vector<FilmState> films_;
};

}  // namespace emberjet
