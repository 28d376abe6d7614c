#include "thermo/liquid.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "thermo/species.hpp"

namespace emberjet {
namespace {

/// From Perry's Handbook (DIPPR) and, for surface tension, the VDI Heat Atlas.
const std::vector<Liquid>& built_in_liquids() {
    static const std::vector<Liquid> liquids{
        {.name = "n-heptane",
         .vapour = "C7H16",
         .carbon = 7,
         .hydrogen = 16,
         .critical_temperature = 540.2,
         .density = {612.59, 0.26211, 540.2, 0.28141},
         .vapour_pressure = {87.829, -6996.4, -9.8802, 7.2099e-6, 2},
         .latent_heat = {50014, 0.38795},
         .surface_tension = {0.05422, 1.25287},
         .viscosity = {-9.4622, 877.07, -0.23445, 1.4022e22, -10},
         .conductivity = {0.215, -3.03e-4}},
        {.name = "n-dodecane",
         .vapour = "C12H26",
         .carbon = 12,
         .hydrogen = 26,
         .critical_temperature = 658,
         .density = {332.67, 0.24664, 658, 0.28571},
         .vapour_pressure = {137.47, -11976, -16.698, 8.0906e-6, 2},
         .latent_heat = {77337, 0.40681},
         .surface_tension = {0.0513, 1.205},  // one term fitted to the two of Mulero et al. (2012)
         .viscosity = {-7.8244, 1191.9, -0.49963, 3.9572e23, -10},
         .conductivity = {0.2047, -2.326e-4}},
        {.name = "n-tetradecane",
         .vapour = "C14H30",
         .carbon = 14,
         .hydrogen = 30,
         .critical_temperature = 693,
         .density = {272.48, 0.24007, 693, 0.28571},
         .vapour_pressure = {140.47, -13231, -16.859, 6.5877e-6, 2},
         .latent_heat = {90539, 0.44467},
         .surface_tension = {0.05634, 1.36445},
         .viscosity = {-14.493, 1710.8, 0.4417, 3.0895e28, -12},
         .conductivity = {0.20293, -2.1798e-4}}};
    return liquids;
}

double dippr_101(const std::array<double, 5>& c, double temperature) {
    return std::exp(c[0] + c[1] / temperature + c[2] * std::log(temperature) + c[3] * std::pow(temperature, c[4]));
}

double dippr_106(const std::array<double, 2>& c, double reduced_temperature) {
    return c[0] * std::pow(std::max(1 - reduced_temperature, 0.0), c[1]);
}

/// Pitzer's definition.
double acentric_factor(const Liquid& liquid) {
    const double critical = liquid.critical_temperature;
    return -1 - std::log10(liquid_vapour_pressure(liquid, 0.7 * critical) / liquid_vapour_pressure(liquid, critical));
}

}  // namespace

std::vector<std::string> built_in_liquid_names() {
    std::vector<std::string> names;
    for (const Liquid& liquid : built_in_liquids()) names.push_back(liquid.name);
    return names;
}

std::optional<Liquid> built_in_liquid(std::string_view name) {
    const auto found = std::ranges::find(built_in_liquids(), name, &Liquid::name);
    if (found == built_in_liquids().end()) return std::nullopt;
    return *found;
}

Formula liquid_formula(const Liquid& liquid) {
    Formula atoms{{"C", liquid.carbon}, {"H", liquid.hydrogen}, {"O", liquid.oxygen}};
    std::erase_if(atoms, [](const auto& entry) { return entry.second == 0; });
    return atoms;
}

double liquid_molar_mass(const Liquid& liquid) { return molar_mass(liquid_formula(liquid)); }

double liquid_density(const Liquid& liquid, double temperature) {
    const auto& [a, b, c, d] = liquid.density;
    return liquid_molar_mass(liquid) * a / std::pow(b, 1 + std::pow(std::max(1 - temperature / c, 0.0), d));
}

double liquid_vapour_pressure(const Liquid& liquid, double temperature) {
    return dippr_101(liquid.vapour_pressure, temperature);
}

double liquid_latent_heat(const Liquid& liquid, double temperature) {
    return dippr_106(liquid.latent_heat, temperature / liquid.critical_temperature) / liquid_molar_mass(liquid);
}

double liquid_surface_tension(const Liquid& liquid, double temperature) {
    return dippr_106(liquid.surface_tension, temperature / liquid.critical_temperature);
}

double liquid_viscosity(const Liquid& liquid, double temperature) {
    constexpr double end_of_fit = 0.7;
    const double reduced = std::min(temperature / liquid.critical_temperature, 1.0);
    if (reduced <= end_of_fit) return dippr_101(liquid.viscosity, temperature);
    const auto letsou_stiel = [omega = acentric_factor(liquid)](double tr) {
        return 1.5174 - 2.135 * tr + 0.75 * tr * tr + omega * (4.2552 - 7.674 * tr + 3.4 * tr * tr);
    };
    return dippr_101(liquid.viscosity, end_of_fit * liquid.critical_temperature) * letsou_stiel(reduced) /
           letsou_stiel(end_of_fit);
}

double liquid_conductivity(const Liquid& liquid, double temperature) {
    return liquid.conductivity[0] + liquid.conductivity[1] * temperature;
}

double liquid_heat_capacity(const Liquid& liquid, double temperature, double vapour_heat_capacity) {
    const double reduced = std::min(temperature / liquid.critical_temperature, 0.95);
    if (!liquid.heat_capacity.empty()) {
        double per_kilomole = 0;
        for (auto c = liquid.heat_capacity.rbegin(); c != liquid.heat_capacity.rend(); ++c) {
            per_kilomole = per_kilomole * reduced * liquid.critical_temperature + *c;
        }
        return per_kilomole / (1000 * liquid_molar_mass(liquid));
    }
    const double rest = 1 - reduced;
    const double departure =
        1.586 + 0.49 / rest + acentric_factor(liquid) * (4.2775 + 6.3 * std::cbrt(rest) / reduced + 0.4355 / rest);
    return vapour_heat_capacity + departure * gas_constant / liquid_molar_mass(liquid);
}

}  // namespace emberjet
