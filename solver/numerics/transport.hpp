#pragma once

#include <span>
#include <vector>

#include "core/workspace.hpp"
#include "numerics/stiff_system.hpp"
#include "numerics/sweep.hpp"
#include "numerics/sweep_plan.hpp"

namespace emberjet {

/// What moves the gas over one step.
struct Motion {
    std::span<const double> face_volume;   ///< that crosses each face along its normal, relative to the mesh [m3]
    std::span<const Viscosity> viscosity;  ///< for cells and ghosts
    double dt = 0;
};

/// What holds at each boundary face.
struct BoundaryFace {
    Conductances rates;  ///< [kg/s]
    bool slips = false;  ///< it bears no shear
};

/// Conservative, bounded convection and diffusion, with the viscous stress.
///
/// Each face passes explicitly, and to second order, as much as keeps its cells bounded. The rest, if any, is implicit
/// (adaptively implicit transport, after Shchepetkin 2015), so any time step is stable and most cells need no solver.
class Transport {
public:
    /// Its part of the workspace is in use from set_motion() to the end of advance().
    Transport(const SubMesh& mesh, const Stencil& stencil, Diffusivity diffusivity, Workspace& workspace);

    /// The arrays must outlive advance().
    void set_motion(const Motion& motion);
    /// The volume that a cell's gas takes up before any of it crosses a face [m3].
    double gas_volume(Index cell) const { return mesh_.volume[cell] + sums_.get()[cell].net; }

    /// Advances the own cells, whose density must be `mass` over gas_volume(). The rows of ghosts and of boundary faces
    /// must be set. Collective.
    void advance(std::span<const BoundaryFace> boundary, std::span<double> mass, const Carried& carried);

    /// The greatest share of its gas that any cell passed on.
    double courant_number() const { return courant_number_; }
    double stiffness() const { return stiff_.stiffness(); }
    /// The own cells that needed the implicit part in the last step, and the time that it took.
    std::span<const Index> implicit_cells() const { return stiff_.cells(); }
    double implicit_seconds() const { return implicit_seconds_; }

    /// A boundary face that anything could cross in the last step.
    struct OpenFace {
        Index face = 0;
        Index implicit = no_index;   ///< its place among the implicit exchanges
        FlowRow outflow{};           ///< mass times each quantity
        Index fractions = no_index;  ///< where its species start among those that left
    };
    std::span<const OpenFace> open_faces() const { return open_faces_; }
    /// The mass of each species that left; empty if no gas crossed.
    std::span<const double> species_outflow(const OpenFace& open) const;

private:
    void sweep_all(std::span<const BoundaryFace> boundary, std::span<double> mass, const Carried& carried);
    void send_shared_slots();
    void complete_ghost_slots();
    void pass_boundary(const Sweep& sweep, Index face, const BoundaryFace& condition, const Carried& carried);
    /// Adds to `outflow` what leaves through a boundary face. The explicit part also adds to the cell's `gains`; the
    /// implicit part has none, but the stiff system's `change` of the cell.
    void exchange_at_boundary(const Exchange& exchange, int first_quantity, std::span<const double> inside,
                              std::span<const double> outside, const double* change, double* gains,
                              double* outflow) const;
    void solve_implicit(std::span<double> mass, const Carried& carried);
    void solve_implicit_mass(std::span<const double> mass, const Carried& carried);

    const SubMesh& mesh_;
    const Stencil& stencil_;
    Diffusivity diffusivity_;
    Conductances greatest_factors_;  ///< of diffusivity_.internal
    int species_stride_ = 0;
    SweepPlan plan_;
    StiffSystem stiff_;

    Motion motion_;
    Workspace::Array<FaceSums> sums_;
    double courant_number_ = 0;
    double implicit_seconds_ = 0;
    bool mixed_ = false;  ///< fractions vary somewhere on this rank

    // For each slot.
    std::vector<Budget> budgets_;
    std::vector<Slopes> flow_slopes_, fraction_slopes_;
    std::vector<Stress> stresses_;
    std::vector<FlowRow> flow_gains_;
    Rows fraction_gains_;
    std::vector<std::uint8_t> flow_slopes_wanted_, fraction_slopes_wanted_;  ///< by another rank

    std::vector<Exchange> implicit_;
    std::vector<OpenFace> open_faces_;
    std::vector<double> species_outflows_;
    // Work space of solve_implicit_mass(), which most runs never need.
    std::vector<double> implicit_volumes_;
    std::vector<Exchange> implicit_flows_;
};

}  // namespace emberjet
