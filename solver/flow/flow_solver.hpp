#pragma once

#include <vector>

#include "core/ledger.hpp"
#include "flow/boundary_conditions.hpp"
#include "flow/gas_state.hpp"
#include "flow/pressure_step.hpp"
#include "flow/slip_stress.hpp"
#include "numerics/transport.hpp"

namespace emberjet {

/// What has crossed the boundaries of the whole mesh, and how hard the last step was. The same on every rank.
struct FlowTotals {
    std::vector<double> species_outflow;              ///< through inlets and outlets [kg]
    double energy_outflow = 0;                        ///< with it, flow work included [J]
    double wall_heat = 0;                             ///< from the gas to walls [J]
    double work = 0;                                  ///< of the gas on moving walls [J]
    std::vector<double> patch_heat_rate;              ///< into each patch over the last step [W]
    double courant_number = 0, diffusion_number = 0;  ///< the greatest of any cell; the second counts the implicit part

    void save(Ledger& ledger) const;
    void restore(const Ledger& ledger);
};

/// Compressible, multi-species, turbulent flow. A step takes in the spray's sources, solves for the pressure with each
/// cell's gas followed as it moves, and then carries and diffuses everything back onto the mesh.
class FlowSolver {
public:
    /// The mesh and mixture must outlive this. Collective, as is advance().
    FlowSolver(const SubMesh& mesh, const GasMixture& mixture, const FlowSettings& settings);

    /// If the mesh moves, it is already where the step ends.
    void advance(GasState& gas, const GasSources& sources, double dt);

    FlowTotals& totals() { return totals_; }
    const FlowTotals& totals() const { return totals_; }
    const BoundaryConditions& boundaries() const { return boundaries_; }
    const Transport& transport() const { return transport_; }

private:
    void take_in(const GasSource& source, GasState& gas) const;
    void prepare_cells(GasState& gas, double dt);
    void fill_flow_rows(GasState& gas);
    void carry(GasState& gas, const Motion& motion);
    void receive_flow_rows();
    void count_outflows();
    void read_flow_rows(GasState& gas);
    void advance_turbulence(GasState& gas, const Motion& motion);
    void add_up_boundaries(double dt);

    const SubMesh& mesh_;
    const GasMixture& mixture_;
    KEpsilon turbulence_;
    Stencil stencil_;
    BoundaryConditions boundaries_;
    Workspace workspace_;
    PressureStep pressure_;
    Transport transport_;
    Workspace::Array<FlowRow> flow_;
    SlipStress slip_stress_;
    Vec3 gravity_;
    double reference_density_ = 0;

    std::vector<Viscosity> viscosity_;
    /// Until the rows are filled, the kinetic energy; then the internal energy, as it would be read back from the
    /// unchanged row [J/kg].
    std::vector<double> energy_before_;
    std::vector<ExactSum> step_sums_;  ///< work, then energy through each patch, then mass of each species
    bool sealed_ = false;              ///< neither gas nor heat crosses a boundary
    FlowTotals totals_;
};

}  // namespace emberjet
