#include <fmt/format.h>

#include <memory>

#include "io/case/case_keys.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

/// What a case may call a boundary. The flow knows fewer types: symmetry is slip, and the mesh joins periodic pairs.
enum class PatchKind : std::uint8_t { wall, slip, inlet, outlet, periodic };

struct PatchEntry {
    PatchKind kind = PatchKind::wall;
    BoundarySettings boundary;
    PeriodicSettings pair;
};

void store_periodic(const CaseTarget& target, PeriodicSettings pair, const Value& table) {
    const Value& partner = table.at_or_self("partner");
    if (pair.first == "default" || pair.first == pair.second)
        throw partner.error("a periodic pair is two named patches");
    if (pair.translation && (pair.axis || pair.origin)) throw table.error("give a translation or an axis, not both");
    std::vector<PeriodicSettings>& pairs = target.settings.mesh.periodic;
    for (PeriodicSettings& earlier : pairs) {
        if (earlier.first == pair.second && earlier.second == pair.first) {
            if (!earlier.translation && !earlier.states_rotation()) earlier = pair;
            return;
        }
        if (earlier.first == pair.second || earlier.second == pair.first || earlier.second == pair.second) {
            throw partner.error(
                fmt::format("{} and {} are a pair already", excerpt(earlier.first), excerpt(earlier.second)));
        }
    }
    // The mesh knows a pair only by its number.
    target.file.origins[fmt::format("mesh.periodic.{}", pairs.size())] = partner.origin;
    pairs.push_back(std::move(pair));
}

Table patch_table(const CaseTarget& target, const std::string& patch) {
    using enum PatchKind;
    const auto entry = std::make_shared<PatchEntry>(PatchEntry{.pair = {.first = patch}});
    BoundarySettings& boundary = entry->boundary;
    PeriodicSettings& pair = entry->pair;
    const auto is = [entry](PatchKind kind, std::optional<PatchKind> other = {}) {
        return [=] { return entry->kind == kind || entry->kind == other; };
    };
    const std::string when_open = "for an inlet or outlet", when_periodic = "for a periodic patch";
    return {{
                key("type", entry->kind,
                    choice_type<PatchKind>({"wall", "slip", "symmetry", "inlet", "outlet", "periodic"},
                                           {wall, slip, slip, inlet, outlet, periodic}),
                    "`symmetry` is the same as `slip`.")
                    .selector(),
                key("temperature", boundary.temperature, quantity_type(gas_temperatures),
                    "Of a wall, or of gas that enters.")
                    .otherwise("an adiabatic wall; the initial gas's")
                    .only("for a wall, inlet or outlet",
                          [entry] { return entry->kind != slip && entry->kind != periodic; }),
                key("velocity", boundary.velocity, vector_type(gas_velocities), "Of gas that enters.")
                    .instead_of("mass_flow")
                    .required()
                    .only("for an inlet", is(inlet)),
                key("mass_flow", boundary.mass_flow, quantity_type({"kg/s", 0, 1e6}), "Into the whole vessel.")
                    .instead_of("velocity")
                    .required()
                    .only("for an inlet", is(inlet)),
                key("pressure", boundary.pressure, quantity_type(gas_pressures), "Absolute.")
                    .otherwise("the initial gas's")
                    .only("for an outlet", is(outlet)),
                key("mole_fractions", boundary.composition, composition_type(true), "Of gas that enters.")
                    .otherwise("the initial gas's")
                    .instead_of("mass_fractions")
                    .only(when_open, is(inlet, outlet)),
                key("mass_fractions", boundary.composition, composition_type(false), "Of gas that enters.")
                    .otherwise("the initial gas's")
                    .instead_of("mole_fractions")
                    .only(when_open, is(inlet, outlet)),
                key("k", boundary.k, quantity_type(turbulent_energies), "Of gas that enters.")
                    .otherwise("`turbulence.k`")
                    .only(when_open, is(inlet, outlet)),
                key("epsilon", boundary.epsilon, quantity_type(dissipation_rates), "Of gas that enters.")
                    .otherwise("`turbulence.epsilon`")
                    .only(when_open, is(inlet, outlet)),
                key("partner", pair.second, text_type(), "The patch that this one joins; it needs no table of its own.")
                    .required()
                    .only(when_periodic, is(periodic)),
                key("translation", pair.translation, vector_type(coordinates), "From this patch to its partner.")
                    .otherwise("found from the faces")
                    .instead_of("angle")
                    .only(when_periodic, is(periodic)),
                key("angle", pair.angle, quantity_type({"rad", -pi, pi}),
                    "From this patch to its partner, right-handed about the axis.")
                    .otherwise("found from the faces")
                    .instead_of("translation")
                    .only(when_periodic, is(periodic)),
                key("axis", pair.axis, direction_type(), "Of that rotation.")
                    .otherwise("found from the faces")
                    .only(when_periodic, is(periodic)),
                key("origin", pair.origin, vector_type(coordinates), "A point on that axis.")
                    .otherwise("found from the faces")
                    .only(when_periodic, is(periodic)),
            },
            [&target, entry, patch](const Value& table) {
                if (entry->kind == periodic) return store_periodic(target, entry->pair, table);
                entry->boundary.type = entry->kind == slip     ? BoundaryType::slip
                                       : entry->kind == inlet  ? BoundaryType::inlet
                                       : entry->kind == outlet ? BoundaryType::outlet
                                                               : BoundaryType::wall;
                FlowSettings& flow = target.settings.flow;
                (patch == "default" ? flow.default_boundary : flow.boundaries[patch]) = entry->boundary;
            }};
}

}  // namespace

Key boundary_key(const CaseTarget& target) {
    Key result = named_tables_key(
        "boundary",
        "One table for each patch. `[boundary.default]` covers those that have none; without it they are adiabatic "
        "walls. A name with a space or a dot goes in quotes: `[boundary.\"inlet 1\"]`.",
        [&target](const std::string& patch) { return patch_table(target, patch); });
    result.read = [&target, read = result.read](Value& value) {
        read(value);
        for (const PeriodicSettings& pair : target.settings.mesh.periodic) {
            if (!target.settings.flow.boundaries.contains(pair.second)) continue;
            throw value.at_or_self(pair.second)
                .error(fmt::format("this patch is the periodic partner of {}; remove its table", excerpt(pair.first)));
        }
    };
    return result;
}

}  // namespace emberjet
