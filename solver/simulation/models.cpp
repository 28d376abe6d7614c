#include "simulation/models.hpp"

#include <ranges>
#include <utility>

#include "flow/uniform_gas.hpp"

namespace emberjet {
namespace {

SpeciesChoice species_of(const Case& settings) {
    const std::vector liquids(std::from_range,
                              settings.spray.injectors | std::views::transform(&InjectorSettings::liquid));

    std::vector<NamedSpecies> names;
    const auto add = [&](const Composition& composition, const std::string& table) {
        for (const auto& [name, fraction] : composition.fractions) {
            names.push_back({name, table + (composition.by_mole ? ".mole_fractions" : ".mass_fractions")});
        }
    };
    add(settings.flow.initial.composition, "gas");
    if (const auto& composition = settings.flow.default_boundary.composition) add(*composition, "boundary.default");
    for (const auto& [patch, boundary] : settings.flow.boundaries) {
        if (boundary.composition) add(*boundary.composition, "boundary." + patch);
    }
    return choose_species(settings.combustion, liquids, names);
}

/// CTC has its own closure for turbulent flames.
FlowSettings flow_of(const Case& settings) {
    FlowSettings flow = settings.flow;
    if (settings.combustion.model != CombustionModel::detailed) flow.turbulence.flame_brush = 0;
    return flow;
}

std::optional<PistonMotion> piston_of(SubMesh& mesh, const Case& settings) {
    if (!settings.engine) return {};
    return PistonMotion(mesh, *settings.engine);
}

}  // namespace

Gases::Gases(const Case& settings) : choice(species_of(settings)), mixture(choice.species) {}

Models::Models(SubMesh part, const Case& settings, const Gases& gases)
    : mesh(std::move(part)),
      piston(piston_of(mesh, settings)),
      mixture(gases.mixture),
      gas(initial_gas_state(mesh, mixture, settings.flow)),
      flow(mesh, mixture, flow_of(settings)),
      spray(mesh, mixture, settings.spray, settings.flow, gases.choice.vapours),
      combustion(mesh, mixture, settings.combustion, gases.choice.fuel, settings.flow.turbulence.model) {}

}  // namespace emberjet
