#include <memory>

#include "io/case/case_keys.hpp"
#include "io/mechanism/read_mechanism.hpp"

namespace emberjet {
namespace {

Type<ConstantOverrides> constants_type() {
    return {"`{ name = number }`", [](Value& value) {
                if (value.kind != Value::Kind::table) throw value.error("expected a table of constants by name");
                ConstantOverrides constants;
                for (Value& item : value.items) constants[item.name] = number_type(-1e100, 1e100).read(item);
                return constants;
            }};
}

struct MechanismFiles {
    std::optional<std::filesystem::path> reactions, thermo;
};

Table combustion_table(const CaseTarget& target) {
    CombustionSettings& combustion = target.settings.combustion;
    const auto files = std::make_shared<MechanismFiles>();
    return {
        {
            key("model", combustion.model,
                choice_type<CombustionModel>(
                    {"none", "shell-ctc", "detailed"},
                    {CombustionModel::none, CombustionModel::shell_ctc, CombustionModel::detailed}),
                "No reaction, Shell ignition with characteristic-time combustion, or a kinetic mechanism."),
            key("emissions", combustion.emissions, boolean_type(), "Thermal NO and soot. Off if the model is `none`."),
            key("shell", combustion.shell, constants_type(), "Replaces constants of [Shell ignition](shell-ctc.md)."),
            key("ctc", combustion.ctc, constants_type(),
                "Replaces constants of [characteristic-time combustion](shell-ctc.md)."),
            key("soot", combustion.soot, constants_type(), "Replaces constants of the [soot model](emissions.md)."),
            key("mechanism", files->reactions, file_type(target.folder, "CHEMKIN or Cantera YAML file"),
                "The `detailed` model needs it. The other models ignore the keys from here on, but files must exist."),
            key("thermo", files->thermo, file_type(target.folder, "CHEMKIN file"),
                "Thermodynamic data that the mechanism does not hold."),
            key("fuel_species", combustion.fuel_species, text_type(), "The fuel's name in the mechanism.")
                .otherwise("the only species with the liquid's formula"),
            key("closure", combustion.closure,
                choice_type<Closure>({"mixing-limited", "well-mixed", "partially-stirred"},
                                     {Closure::mixing_limited, Closure::well_mixed, Closure::partially_stirred}),
                "How a cell's mean rate follows from the kinetics."),
            key("greatest_damkoehler", combustion.greatest_damkoehler, number_type(0.01, 1e6),
                "Of the mixing-limited closure: how often in a turbulent time a cell may burn all that it can."),
            key("mixing_constant", combustion.mixing_constant, number_type(1e-6, 100),
                "Of the partially stirred reactor's mixing time."),
            key("relative_tolerance", combustion.relative_tolerance, number_type(1e-12, 0.1),
                "Of the stiff integrator."),
            key("absolute_tolerance", combustion.absolute_tolerance, number_type(1e-25, 1e-3),
                "Of the stiff integrator, on mass fractions."),
        },
        [&combustion, files](const Value& table) {
            if (combustion.model == CombustionModel::none) combustion.emissions = false;
            if (combustion.model != CombustionModel::detailed) return;
            if (!files->reactions) {
                throw table.at_or_self("model").error(
                    "the detailed model needs combustion.mechanism, a CHEMKIN or Cantera YAML file");
            }
            combustion.mechanism = std::make_shared<const Mechanism>(read_mechanism(*files->reactions, files->thermo));
        }};
}

}  // namespace

Key combustion_key(const CaseTarget& target) {
    return table_key("combustion", "How the fuel burns.", [&target] { return combustion_table(target); });
}

}  // namespace emberjet
