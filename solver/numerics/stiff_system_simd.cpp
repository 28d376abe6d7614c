#include "numerics/stiff_system.hpp"

#include <algorithm>

#include "numerics/chebyshev.hpp"
#include "numerics/stencil.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/stiff_system_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/row_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {

/// One vector's worth of one cell's equation.
struct EquationPart {
    Index place;
    const StiffSystem::Cell& cell;
    const StiffSystem::Link* links;
    std::ptrdiff_t stride, lane;
    double* constants;
    Vector first_factors, second_factors;

    HWY_INLINE Vector read(const double* rows, Index row) const {
        return hn::Load(Doubles(), rows + row * stride + lane);
    }
    HWY_INLINE void write(Vector value, double* rows) const {
        hn::Store(value, Doubles(), rows + place * stride + lane);
    }
    HWY_INLINE Vector inverse_diagonal() const { return hn::Load(Doubles(), constants + stride); }

    static HWY_INLINE Vector coefficient(const StiffSystem::Link& link, Vector first, Vector second) {
        const Doubles d;
        return hn::MulAdd(hn::Set(d, link.first), first,
                          hn::MulAdd(hn::Set(d, link.second), second, hn::Set(d, link.inflow)));
    }
    /// The first residual plus what the neighbours' changes bring. A boundary's change is zero.
    HWY_INLINE Vector driven_by(const double* changes) const {
        Vector total = hn::Load(Doubles(), constants);
        for (Index i = cell.first_link; i < cell.end_link; ++i) {
            total =
                hn::MulAdd(coefficient(links[i], first_factors, second_factors), read(changes, links[i].other), total);
        }
        return total;
    }
};

template <class Visit>
HWY_INLINE void for_each_part(const StiffSystem::Matrix& matrix, Index first, Index end, Visit visit) {
    const Doubles d;
    const StiffSystem::Cell* cells = matrix.cells.data();
    const StiffSystem::Link* links = matrix.links.data();
    const std::ptrdiff_t stride = matrix.stride;
    const double *first_factors = matrix.diffusivity.internal.first.data(),
                 *second_factors = matrix.diffusivity.internal.second.data();
    double* constants = matrix.constants;
    for (Index place = first; place < end; ++place) {
        for (std::ptrdiff_t lane = 0; lane < stride; lane += hn::Lanes(d)) {
            visit(EquationPart{place, cells[place], links, stride, lane, constants + 2 * stride * place + lane,
                               hn::LoadU(d, first_factors + lane), hn::LoadU(d, second_factors + lane)});
        }
    }
}

/// Sets the constants, and the first iterate after zero, which is a Jacobi step.
void start_iteration(const StiffSystem::Matrix& matrix, const double* values, double* iterate) {
    const Doubles d;
    const Diffusivity::Factors& boundary = matrix.diffusivity.boundary;
    for_each_part(matrix, 0, count(matrix.cells), [&](const EquationPart& part) HWY_ATTR {
        const Vector here = part.read(values, part.place);
        Vector residual = hn::Zero(d), diagonal = hn::Set(d, part.cell.mass);
        for (Index i = part.cell.first_link; i < part.cell.end_link; ++i) {
            const StiffSystem::Link& link = part.links[i];
            const Vector coefficient = link.at_boundary
                                           ? part.coefficient(link, hn::LoadU(d, &boundary.first[part.lane]),
                                                              hn::LoadU(d, &boundary.second[part.lane]))
                                           : part.coefficient(link, part.first_factors, part.second_factors);
            residual = hn::MulAdd(coefficient, part.read(values, link.other) - here, residual);
            diagonal = diagonal + coefficient;
        }
        const Vector inverse = hn::Set(d, 1) / diagonal;
        hn::Store(residual, d, part.constants);
        hn::Store(inverse, d, part.constants + part.stride);
        part.write(residual * inverse, iterate);
    });
}

/// Replaces the older iterate by the next one.
void iterate(const StiffSystem::Matrix& matrix, Index first, Index end, double weight, double* older,
             const double* newer) {
    for_each_part(matrix, first, end, [&](const EquationPart& part) HWY_ATTR {
        const Vector before = part.read(older, part.place);
        const Vector step = hn::MulSub(part.driven_by(newer), part.inverse_diagonal(), before);
        part.write(hn::MulAdd(hn::Set(Doubles(), weight), step, before), older);
    });
}

/// The fluxes of the solution change a cell by y, plus the residual that is left over its new mass.
void apply_fluxes(const StiffSystem::Matrix& matrix, const double* solution, double* values) {
    for_each_part(matrix, 0, count(matrix.cells), [&](const EquationPart& part) HWY_ATTR {
        const Vector change = part.read(solution, part.place);
        const Vector left = part.driven_by(solution) - change / part.inverse_diagonal();
        const Vector per_mass = hn::Set(Doubles(), 1 / (part.cell.mass + part.cell.net_inflow));
        part.write(part.read(values, part.place) + hn::MulAdd(left, per_mass, change), values);
    });
}

}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(start_iteration);
HWY_EXPORT(iterate);
HWY_EXPORT(apply_fluxes);

void StiffSystem::gather(const Carried& carried, bool with_fractions) {
    const std::ptrdiff_t stride = matrix_.stride = block_width + (with_fractions ? carried.fractions.stride() : 0);
    const std::ptrdiff_t size = stride * count(rows_), own = stride * count(matrix_.cells);
    memory_.resize(std::max<std::size_t>(memory_.size(), (3 * size + 2 * own) / block_width + 1));
    values_ = memory_.data()->data();
    older_ = values_ + size;
    newer_ = older_ + size;
    matrix_.constants = newer_ + size;
    std::fill(older_, newer_, 0.0);
    std::fill(newer_ + own, newer_ + size, 0.0);
    for (Index place = 0; place < count(rows_); ++place) {
        std::ranges::copy(carried.flow[rows_[place]], values_ + place * stride);
        std::copy_n(carried.fractions[rows_[place]].data(), stride - block_width,
                    values_ + place * stride + block_width);
    }
}

void StiffSystem::solve(const Carried& carried, bool with_fractions) {
    gather(carried, with_fractions);
    const int padding = with_fractions ? carried.fractions.padding() : 0;
    const auto send = [&](double* rows) {
        halo_.start({CellArray(rows, matrix_.stride * sizeof(double), padding * sizeof(double))});
    };
    const auto receive = [&](double* rows) {
        halo_.finish();
        for (const Index image : images_)
            turn_in_place(image_transform(mesh_, image).rotation, rows + place_[image] * matrix_.stride);
    };
    send(values_);
    receive(values_);
    HWY_DYNAMIC_DISPATCH(start_iteration)(matrix_, values_, newer_);
    send(newer_);
    ChebyshevWeights weights(focus_squared_);
    for (int i = 1; i < iterations_; ++i) {
        const double weight = weights.next();
        HWY_DYNAMIC_DISPATCH(iterate)(matrix_, matrix_.shared_cells, count(matrix_.cells), weight, older_, newer_);
        receive(newer_);
        HWY_DYNAMIC_DISPATCH(iterate)(matrix_, 0, matrix_.shared_cells, weight, older_, newer_);
        std::swap(older_, newer_);
        send(newer_);
    }
    receive(newer_);
}

void StiffSystem::apply(const Carried& carried) {
    HWY_DYNAMIC_DISPATCH(apply_fluxes)(matrix_, newer_, values_);
    for (Index place = 0; place < count(matrix_.cells); ++place) {
        const double* row = values_ + place * matrix_.stride;
        std::copy_n(row, block_width, carried.flow[rows_[place]].data());
        std::copy(row + block_width, row + matrix_.stride, carried.fractions[rows_[place]].data());
    }
}

}  // namespace emberjet
#endif
