#include <fmt/format.h>

#include <cmath>

#include "io/case/case_keys.hpp"
#include "io/case/quantity.hpp"

namespace emberjet {
namespace {

Table gas_table(const CaseTarget& target) {
    InitialGas& gas = target.settings.flow.initial;
    const auto& engine = target.settings.engine;
    return {
        {
            key("temperature", gas.temperature, quantity_type(gas_temperatures), "Of the gas.").required(),
            key("pressure", gas.pressure, quantity_type(gas_pressures), "Absolute.").instead_of("density").required(),
            key("density", gas.density, quantity_type({"kg/m3", 1e-3, 1e3}), "Of the gas.")
                .instead_of("pressure")
                .required(),
            key("mole_fractions", gas.composition, composition_type(true),
                "By species. A sum within 1 % of 1 or of 100 is normalised.")
                .instead_of("mass_fractions")
                .required(),
            key("mass_fractions", gas.composition, composition_type(false), "Likewise.")
                .instead_of("mole_fractions")
                .required(),
            key("velocity", gas.velocity, vector_type(gas_velocities), "Uniform."),
            key("swirl", gas.swirl, quantity_type({"rad/s", -pi / 30 * 1e6, pi / 30 * 1e6}),
                "Solid-body rotation about a sector's axis, or else about z.")
                .only("without an engine, which has `swirl_ratio`", [&engine] { return !engine; }),
            key("gravity", target.settings.flow.gravity, vector_type({"m/s2", -1e5, 1e5}),
                "Acts on the gas and on drops."),
        },
        [&gas, &engine](const Value&) {
            if (engine) gas.swirl = engine->swirl_ratio * engine->speed;
        }};
}

Table turbulence_table(TurbulenceSettings& turbulence) {
    using enum TurbulenceModel;
    return {{
        key("model", turbulence.model,
            choice_type<TurbulenceModel>({"k-epsilon", "rng-k-epsilon", "laminar", "none"},
                                         {k_epsilon, rng_k_epsilon, laminar, laminar}),
            "`none` is the same as `laminar`."),
        key("k", turbulence.k, quantity_type(turbulent_energies), "Turbulent kinetic energy at the start."),
        key("epsilon", turbulence.epsilon, quantity_type(dissipation_rates), "Its rate of dissipation at the start."),
        key("c1", turbulence.c1, number_type(1, 2), "Production constant of the epsilon equation.")
            .otherwise("the model's own"),
        key("schmidt_number", turbulence.schmidt_number, number_type(0.1, 10), "Turbulent Schmidt and Prandtl number."),
        key("flame_brush", turbulence.flame_brush, number_type(0, 100),
            "With detailed chemistry: how much a flame front raises the eddy viscosity; 0 for not at all."),
    }};
}

}  // namespace

Type<Composition> composition_type(bool by_mole) {
    return {"`{ O2 = 0.21, N2 = 0.79 }`", [by_mole](Value& value) {
                if (value.kind != Value::Kind::table)
                    throw value.error("expected a table like { O2 = 0.21, N2 = 0.79 }");
                Composition composition{.by_mole = by_mole};
                for (Value& item : value.items) composition.fractions[item.name] = number_type(0, 100).read(item);
                double sum = 0;
                for (const auto& [species, fraction] : composition.fractions) sum += fraction;
                // Published compositions are rounded, so their sums miss by a few tenths of a percent.
                constexpr double tolerance = 0.01 + 1e-12;
                const bool in_percent = std::abs(sum / 100 - 1) <= tolerance;
                if (!in_percent && std::abs(sum - 1) > tolerance) {
                    const auto latest = std::ranges::max_element(value.items, {}, &Value::precedence);
                    Value place = value;
                    if (latest != value.items.end() && latest->precedence > value.precedence)
                        place.origin = latest->origin;
                    throw place.error(
                        fmt::format("the fractions sum to {:.6g}; they must sum to 1, or to 100 as percent", sum));
                }
                const UnitConversion to_fraction(in_percent ? "%" : "", "");
                sum = 0;
                for (auto& [species, fraction] : composition.fractions) sum += fraction = to_fraction(fraction);
                for (auto& [species, fraction] : composition.fractions) fraction /= sum;
                return composition;
            }};
}

Key gas_key(const CaseTarget& target) {
    return table_key("gas", "The uniform gas at the start.", [&target] { return gas_table(target); }).required();
}

Key turbulence_key(const CaseTarget& target) {
    return table_key("turbulence", "The turbulence model and its state at the start.",
                     [&target] { return turbulence_table(target.settings.flow.turbulence); });
}

}  // namespace emberjet
