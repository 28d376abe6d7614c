#include <fmt/format.h>

#include "io/case/case_keys.hpp"
#include "io/case/curve.hpp"
#include "io/case/quantity.hpp"

namespace emberjet {
namespace {

Type<std::vector<BowlPoint>> bowl_type(const CaseTarget& target) {
    return {"CSV file, or `[[radius, depth], ...]`", [&target](Value& value) {
                const Curve curve = read_curve(value, {"radius", {"r"}, {{"m", 0, 2}}, 0.5},
                                               {"depth", {"d", "z"}, {{"m", -2, 2}}, 0.5}, target.folder);
                std::vector<BowlPoint> bowl(curve.origins.size());
                for (std::size_t i = 0; i < bowl.size(); ++i) bowl[i] = {curve.x.numbers[i], curve.y.numbers[i]};
                return bowl;
            }};
}

Table engine_table(const CaseTarget& target) {
    EngineSettings& engine = target.settings.engine.emplace();
    const auto size = quantity_type({"m", 1e-3, 5});
    const auto patches = list_type(text_type(), 1, 1000);
    return {
        {
            key("bore", engine.bore, size, "Diameter of the cylinder.").required(),
            key("stroke", engine.stroke, size, "Travel of the piston.").required(),
            key("rod", engine.rod, size, "Length of the connecting rod, between its centres.").required(),
            key("compression_ratio", engine.compression_ratio, number_type(1.01, 100), "Greatest volume over least.")
                .instead_of("squish_height")
                .required(),
            key("squish_height", engine.squish_height, quantity_type({"m", 1e-5, 1}),
                "From the head to the piston's crown at top dead centre.")
                .instead_of("compression_ratio")
                .required(),
            key("speed", engine.speed, quantity_type({"rad/s", pi / 30 * 10, pi / 30 * 30'000}),
                "Of the crank, such as `\"1500 rpm\"`. It needs its unit.")
                .required(),
            key("swirl_ratio", engine.swirl_ratio, number_type(-20, 20),
                "The gas's rotation at the start over the crank's."),
            key("start_angle", engine.start_angle, quantity_type(crank_angles),
                "Crank angle at time 0, such as intake valve closing. Top dead centre is 0.")
                .required(),
            key("end_angle", engine.end_angle, quantity_type(crank_angles),
                "Crank angle at the end, such as exhaust valve opening.")
                .required(),
            key("bowl", engine.bowl, bowl_type(target),
                "The piston's surface from the axis to the rim, as depth below the crown.")
                .otherwise("a flat piston"),
            key("piston", engine.piston_patches, patches, "Patches of a mesh file that move with the piston."),
            key("liner", engine.liner_patches, patches, "Patches along which the piston slides."),
            key("head", engine.head_patches, patches, "Patches that stay put."),
        },
        [&engine](const Value& table) {
            const Value& speed = table.at_or_self("speed");
            if (split_quantity(speed.text).value().unit.empty()) {
                throw speed.error(fmt::format("write \"{0} rpm\" or \"{0} rad/s\", whichever is meant", speed.text));
            }
            if (engine.rod <= engine.stroke / 2)
                throw InputError("the connecting rod must be longer than half the stroke", "engine.rod");
        }};
}

}  // namespace

Key engine_key(const CaseTarget& target) {
    return optional_table_key("engine",
                              "A piston on a slider crank. With this table, any time may be given in crank degrees.",
                              [&target] { return engine_table(target); });
}

}  // namespace emberjet
