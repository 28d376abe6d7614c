#include "combustion/combustion_constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/error.hpp"

namespace emberjet {
namespace {

// Fitted by tests/validation/fit_shell.py to the mechanism of Yao et al. (2017). The last three are calibrated on
// Sandia's sprays; docs/validation.md lists the conditions.
// clang-format off
constexpr ShellConstants dodecane_constants{
    .ap2 = 7.444e12, .ep2 = 2.285e4, .ap3 = 3.103e13, .ep3 = -2784,
    .aq = 1.747e13, .eq = 3.873e4, .ab = 2.089e17, .eb = 4.436e4, .at = 4.251e11, .et = 513.7,
    .af1 = 0.9846, .ef1 = -3915, .x1 = -0.2069, .y1 = 0.8198, .af2 = 5.91, .ef2 = -1.115e4,
    .af3 = 265.1, .ef3 = 1.686e4, .x3 = -0.3049, .y3 = 0.3785,
    .af4 = 2.755e7, .ef4 = 2.443e4, .x4 = -1.095, .y4 = 1.421,
    .speed = 0.45, .speed_energy = -1.25e4, .speed_order = 0.5};
// clang-format on

/// Dodecane's constants, restated so that the same concentration of fuel carbon gives the same rates. The speed and
/// its order in oxygen follow the carbon number through the values calibrated for heptane and dodecane, and stop there.
ShellConstants default_shell_constants(double carbon_atoms) {
    ShellConstants c = dodecane_constants;
    const double ratio = carbon_atoms / 12;
    c.speed *= std::pow(std::min(ratio, 1.0), 0.8);
    c.speed_order *= std::min(ratio, 1.0);
    c.ap3 *= ratio;
    c.aq *= ratio;
    c.af1 *= std::pow(ratio, c.y1);
    c.af3 *= std::pow(ratio, c.y3);
    c.af4 *= std::pow(ratio, c.y4);
    return c;
}

struct NamedConstant {
    std::string name;
    double* value = nullptr;
    double least = 0, greatest = 0;
};

void override_constants(const std::vector<NamedConstant>& constants, const ConstantOverrides& overrides,
                        std::string_view table) {
    for (const auto& [name, value] : overrides) {
        const std::string key = fmt::format("combustion.{}.{}", table, name);
        const auto constant = std::ranges::find(constants, name, &NamedConstant::name);
        if (constant == constants.end()) {
            std::vector<std::string> names(constants.size());
            std::ranges::transform(constants, names.begin(), &NamedConstant::name);
            throw InputError(
                fmt::format("'{}' is not a constant of combustion.{}; {}", name, table, offer_choices(name, names)),
                key);
        }
        if (!(value >= constant->least && value <= constant->greatest)) {
            throw InputError(fmt::format("{} is {:g}; give a value from {:g} to {:g}", key, value, constant->least,
                                         constant->greatest),
                             key);
        }
        *constant->value = value;
    }
}

std::vector<NamedConstant> named_shell_constants(ShellConstants& c) {
    std::vector<NamedConstant> named{{"speed", &c.speed, 0.01, 100},
                                     {"speed_energy", &c.speed_energy, -3e4, 3e4},
                                     {"speed_order", &c.speed_order, 0, 3}};
    const auto rate = [&](const std::string& symbol, double& factor, double& energy) {
        named.push_back({"a" + symbol, &factor, 1e-30, 1e30});
        named.push_back({"e" + symbol, &energy, -1e5, 1e5});
    };
    const auto orders = [&](const std::string& number, double& oxygen, double& fuel) {
        named.push_back({"x" + number, &oxygen, -3, 3});
        named.push_back({"y" + number, &fuel, -3, 3});
    };
    rate("p1", c.ap1, c.ep1);
    rate("p2", c.ap2, c.ep2);
    rate("p3", c.ap3, c.ep3);
    rate("q", c.aq, c.eq);
    rate("b", c.ab, c.eb);
    rate("t", c.at, c.et);
    rate("f1", c.af1, c.ef1);
    rate("f2", c.af2, c.ef2);
    rate("f3", c.af3, c.ef3);
    rate("f4", c.af4, c.ef4);
    orders("1", c.x1, c.y1);
    orders("3", c.x3, c.y3);
    orders("4", c.x4, c.y4);
    return named;
}

}  // namespace

ShellConstants shell_constants(const Formula& fuel, const ConstantOverrides& overrides) {
    ShellConstants constants = default_shell_constants(atom_count(fuel, "C"));
    override_constants(named_shell_constants(constants), overrides, "shell");
    return constants;
}

CtcConstants ctc_constants(const Formula& fuel, TurbulenceModel turbulence, const ConstantOverrides& overrides) {
    CtcConstants c;
    c.switch_burnt *= std::min(atom_count(fuel, "C") / 12, 1.0);
    if (turbulence == TurbulenceModel::rng_k_epsilon) c.c2 = 0.1;
    override_constants({{"a", &c.a, 1, 1e20},
                        {"e", &c.e, 0, 5e5},
                        {"c2", &c.c2, 0, 100},
                        {"switch_temperature", &c.switch_temperature, 700, 2000},
                        {"switch_burnt", &c.switch_burnt, 0, 1},
                        {"hot_temperature", &c.hot_temperature, 700, 2500}},
                       overrides, "ctc");
    return c;
}

SootConstants soot_constants(const ConstantOverrides& overrides) {
    SootConstants c;
    override_constants({{"a", &c.a, 0, 1e10},
                        {"e", &c.e, 0, 5e5},
                        {"diameter", &c.diameter, 1e-10, 1e-5},
                        {"density", &c.density, 100, 1e4}},
                       overrides, "soot");
    return c;
}

}  // namespace emberjet
