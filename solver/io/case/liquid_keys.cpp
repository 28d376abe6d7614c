#include <fmt/format.h>

#include "io/case/case_keys.hpp"

namespace emberjet {
namespace {

Type<std::vector<double>> coefficient_list_type(std::size_t fewest, std::size_t most) {
    Type<std::vector<double>> type = list_type(number_type(-1e30, 1e30), fewest, most);
    type.takes = fewest == most ? fmt::format("{} numbers", most) : fmt::format("up to {} numbers", most);
    return type;
}

template <std::size_t size>
Key coefficients_key(std::string name, std::array<double, size>& setting, std::string meaning) {
    using Coefficients = std::array<double, size>;
    const auto list = coefficient_list_type(size, size);
    const Type<Coefficients> type{
        list.takes,
        [list](Value& value) {
            Coefficients coefficients{};
            std::ranges::copy(list.read(value), coefficients.begin());
            return coefficients;
        },
        [list](const Coefficients& given) { return list.write({given.begin(), given.end()}); }};
    return key(std::move(name), setting, type, std::move(meaning));
}

Table liquid_table(Liquid& liquid) {
    return {{
        key("name", liquid.name, text_type(), "For messages and the report.").required(),
        key("vapour", liquid.vapour, text_type(), "The gas species that it becomes.").required(),
        key("carbon", liquid.carbon, number_type(0, 100), "Atoms in a molecule."),
        key("hydrogen", liquid.hydrogen, number_type(0, 200), "Atoms in a molecule.").required(),
        key("oxygen", liquid.oxygen, number_type(0, 50), "Atoms in a molecule."),
        key("critical_temperature", liquid.critical_temperature, quantity_type({"K", 200, 1500}),
            "Tc; below, Tr = T / Tc.")
            .required(),
        coefficients_key("density", liquid.density, "`A / B^(1 + (1 - T/C)^D)` in mol/m3.").required(),
        coefficients_key("vapour_pressure", liquid.vapour_pressure, "`exp(A + B/T + C ln T + D T^E)` in Pa.")
            .required(),
        coefficients_key("latent_heat", liquid.latent_heat, "`A (1 - Tr)^B` in J/mol.").required(),
        coefficients_key("surface_tension", liquid.surface_tension, "`A (1 - Tr)^B` in N/m.").required(),
        coefficients_key("viscosity", liquid.viscosity, "`exp(A + B/T + C ln T + D T^E)` in Pa s.").required(),
        coefficients_key("conductivity", liquid.conductivity, "`A + B T` in W/(m K)."),
        key("heat_capacity", liquid.heat_capacity, coefficient_list_type(0, 7),
            "`A + B T + C T^2 + ...` in J/(kmol K).")
            .otherwise("estimated from the vapour's"),
        key("vapour_formation_enthalpy", liquid.vapour_formation_enthalpy, quantity_type({"J/mol", -5e6, 5e6}),
            "At 298.15 K, for a vapour that is neither built in nor in the mechanism."),
        key("vapour_heat_capacity", liquid.vapour_heat_capacity, quantity_type({"J/(mol K)", 20, 5000}), "Likewise."),
    }};
}

}  // namespace

Key fuel_key(Liquid& liquid) {
    const std::vector<std::string> names = built_in_liquid_names();
    const Type<Liquid> type{choice_list(names), [names](Value& value) {
                                return built_in_liquid(names[read_choice(value, names)]).value();
                            }};
    return key("fuel", liquid, type, "A built-in liquid.").instead_of("liquid").required();
}

Key liquid_key(Liquid& liquid) {
    return optional_table_key(
               "liquid",
               "A liquid of your own, instead of `fuel`, as coefficients A, B, C... of the DIPPR equations "
               "with T in kelvin.",
               [&liquid] { return liquid_table(liquid); })
        .instead_of("fuel");
}

}  // namespace emberjet
