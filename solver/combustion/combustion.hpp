#pragma once

#include <memory>
#include <optional>

#include "combustion/combustion_settings.hpp"
#include "flow/flow_settings.hpp"
#include "flow/gas_state.hpp"

namespace emberjet {

class DetailedChemistry;
class Emissions;
class ShellCtc;

/// Chemistry in each cell at constant volume and internal energy. Keeps no state between steps.
class Combustion {
public:
    /// The mixture and fuel are those of choose_species(). The mesh and mixture must outlive this.
    Combustion(const SubMesh& mesh, const GasMixture& mixture, const CombustionSettings& settings, int fuel_species,
               TurbulenceModel turbulence);
    ~Combustion();

    /// Collective. Own cells' density and properties must be up to date, and are so afterwards.
    /// Changes their mass fractions and sets their heat release rate.
    void advance(GasState& gas, double dt);

    /// OH, if the model computes it.
    std::optional<int> hydroxyl_species() const { return hydroxyl_species_; }

private:
    std::unique_ptr<ShellCtc> shell_ctc_;
    std::unique_ptr<DetailedChemistry> detailed_;
    std::unique_ptr<Emissions> emissions_;
    std::optional<int> hydroxyl_species_;
};

}  // namespace emberjet
