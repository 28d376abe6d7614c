#pragma once

#include <span>
#include <vector>

#include "mesh/sub_mesh.hpp"
#include "numerics/exchange.hpp"

namespace emberjet {

/// Backward-Euler upwind transport through the few faces that pass too much for an explicit step:
///   mass_P y_P = sum over faces of (inflow + conductance) (phi_N + y_N - phi_P - y_P),
/// for the change y of values phi. Only the cells at those faces take part, with rows of their own.
///
/// It is solved by Chebyshev iteration, as many times as bounds on the matrix's spectrum ask for. So the iterations
/// need no reduction, and every quantity passes through the same linear map, which keeps sums of fractions.
class StiffSystem {
public:
    /// `greatest_factors` bound those of diffusivity.internal.
    StiffSystem(const SubMesh& mesh, const Diffusivity& diffusivity, Conductances greatest_factors);

    /// Each cell must meet its `exchanges` in face order. The caller's `maxima` join its reduction. Collective.
    void assemble(std::span<const Exchange> exchanges, std::span<const double> mass, std::span<double> maxima = {});
    /// The greatest sum of a cell's inflows and conductances over its mass; 0 if there is nothing to solve.
    double stiffness() const { return stiffness_; }

    /// The own cells that take part.
    std::span<const Index> cells() const { return std::span(rows_).first(matrix_.cells.size()); }

    /// Collective.
    void solve(const Carried& carried, bool with_fractions);
    /// The rows phi and y of a cell or ghost that takes part.
    const double* value(Index cell) const { return values_ + place_[cell] * matrix_.stride; }
    const double* change(Index cell) const { return newer_ + place_[cell] * matrix_.stride; }
    /// Moves the fluxes of the solution between the cells, which conserves whatever error it has.
    void apply(const Carried& carried);

    struct Cell {
        Index first_link = 0, end_link = 0;
        double mass = 0, net_inflow = 0;
    };
    /// One side of an exchange.
    struct Link {
        Index other = 0;  ///< a place
        bool at_boundary = false;
        double first = 0, second = 0, inflow = 0;
    };
    /// Places run through own cells, those that other ranks read first, and then through ghosts and boundary faces.
    struct Matrix {
        const Diffusivity& diffusivity;
        std::vector<Cell> cells;
        std::vector<Link> links;
        Index shared_cells = 0;
        std::ptrdiff_t stride = 0;
        double* constants = nullptr;  ///< for each own cell: a row of first residuals, and one of inverse diagonals
    };

private:
    Index add_place(Index row);
    void place_cells(std::span<const Exchange> exchanges);
    void link_cells(std::span<const Exchange> exchanges, std::span<const double> mass);
    void plan_iterations(double real_reach, double imaginary_reach);
    void gather(const Carried& carried, bool with_fractions);

    const SubMesh& mesh_;
    Conductances greatest_factors_;
    Matrix matrix_;
    std::vector<Index> place_;         ///< of each cell and ghost, if it takes part
    std::vector<Index> shared_place_;  ///< the same place, for those whose rows travel between ranks
    std::vector<Index> rows_;          ///< the mesh's row at each place
    std::vector<Index> periodic_cells_;
    std::vector<Index> images_;  ///< the periodic ones among the ghosts that take part
    Halo halo_;                  ///< between places
    std::vector<double> maxima_;
    double stiffness_ = 0;
    double focus_squared_ = 0;  ///< of the ellipse that holds the spectrum of the Jacobi iteration
    int iterations_ = 0;

    std::vector<FlowRow> memory_;
    double *values_ = nullptr, *older_ = nullptr, *newer_ = nullptr;
};

}  // namespace emberjet
