#pragma once

#include <functional>
#include <optional>

#include "combustion/combustion.hpp"
#include "combustion/species_choice.hpp"
#include "flow/flow_solver.hpp"
#include "mesh/motion.hpp"
#include "simulation/case.hpp"
#include "spray/spray.hpp"

namespace emberjet {

/// The gases that a case needs.
struct Gases {
    explicit Gases(const Case& settings);

    SpeciesChoice choice;
    GasMixture mixture;
};

/// All that belongs to one partition of the mesh: a rank's cells, their state, and the models that advance it.
/// The members refer to one another, so it cannot be moved.
struct Models {
    /// Collective.
    Models(SubMesh part, const Case& settings, const Gases& gases);
    Models(const Models&) = delete;
    Models& operator=(const Models&) = delete;

    SubMesh mesh;
    std::optional<PistonMotion> piston;
    const GasMixture& mixture;
    GasState gas;
    FlowSolver flow;
    Spray spray;
    Combustion combustion;
    GasSources sources;
};

}  // namespace emberjet
