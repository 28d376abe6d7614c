#include <algorithm>

#include "core/prefetch.hpp"
#include "numerics/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/sweep_cells_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/row_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
namespace {

/// A cell and the rows beyond its faces.
struct Neighbourhood {
    Index cell;
    const Index *first, *last;
    const Vec3f* weights;

    HWY_INLINE Neighbourhood(const SubMesh& mesh, const Stencil& stencil, Index of)
        : cell(of),
          first(stencil.beyond.data() + mesh.cell_faces.offsets[of]),
          last(stencil.beyond.data() + mesh.cell_faces.offsets[of + 1]),
          weights(stencil.gradient_weight.data() + mesh.cell_faces.offsets[of]) {
        prefetch_beyond(first, weights, weights + 5);
    }

    /// The cells that come next will be the first to read the rows after this one's highest neighbour.
    HWY_INLINE void prefetch_next(const double* values, std::ptrdiff_t stride) const {
        const double* row = values + (last > first ? last[-1] : cell) * stride;
        for (std::ptrdiff_t j = 0; j < stride; j += block_width) prefetch_beyond(row + j);
    }

    /// Of the block that starts at `values` in row 0. Returns the greatest difference in each lane.
    HWY_INLINE FloatVector reconstruct(const double* values, std::ptrdiff_t stride, Slopes& slopes) const {
        const Doubles d;
        const Floats f;
        constexpr float short_of_one = 1 - 0x1p-20F;  // so that rounding never lends room
        FloatVector greatest = hn::Zero(f);
        for (std::size_t j = 0; j < block_width; j += hn::Lanes(d)) {
            const Vector here = hn::Load(d, values + cell * stride + j);
            FloatVector x = hn::Zero(f), y = x, z = x, highest = x, lowest = x;
            const Vec3f* weight = weights;
            for (const Index* other = first; other < last; ++other, ++weight) {
                const FloatVector difference = hn::DemoteTo(f, hn::Load(d, values + *other * stride + j) - here);
                x = hn::MulAdd(hn::Set(f, weight->x), difference, x);
                y = hn::MulAdd(hn::Set(f, weight->y), difference, y);
                z = hn::MulAdd(hn::Set(f, weight->z), difference, z);
                highest = hn::Max(highest, difference);
                lowest = hn::Min(lowest, difference);
            }
            hn::Store(x, f, slopes.along[0] + j);
            hn::Store(y, f, slopes.along[1] + j);
            hn::Store(z, f, slopes.along[2] + j);
            hn::Store(highest * hn::Set(f, short_of_one), f, slopes.above + j);
            hn::Store(lowest * hn::Set(f, -short_of_one), f, slopes.below + j);
            greatest = hn::Max(greatest, highest - lowest);
        }
        return greatest;
    }
};

/// The gas that stays in a cell over the gas that leaves, as shares of the cell. More than 2 would steepen profiles.
HWY_INLINE float headroom_for(float staying, float leaving) { return staying < 2 * leaving ? staying / leaving : 2; }

HWY_INLINE void set_budget(const Sweep& sweep, Index cell, const Slopes& slopes, Budget& budget) {
    // The most conductance over mass that is explicit; beyond it the shortest waves would change sign.
    constexpr float explicit_diffusion_limit = 0.5;
    constexpr float courant_limit = 0.75;  // the most of its gas that a cell passes on explicitly
    const FaceSums& sums = sweep.sums[cell];
    const float per_mass = 1 / static_cast<float>(sweep.mass[cell]);
    const auto density = static_cast<float>(sweep.flow[cell][density_column]);
    const float per_volume = density * per_mass, whole = sums.leaving * per_volume;
    budget.flow_share = whole > courant_limit ? courant_limit / whole : 1;
    const float by_volume = budget.flow_share * whole, reach = 0.5F * budget.flow_share * per_volume;
    budget.shift.x = reach * sums.moment.x;
    budget.shift.y = reach * sums.moment.y;
    budget.shift.z = reach * sums.moment.z;
    budget.density_headroom = headroom_for(1 - by_volume, by_volume);

    // The mass that leaves is bounded by the densest gas that the limiter allows.
    const float densest =
        density + lesser(slopes.above[density_column], budget.density_headroom * slopes.below[density_column]);
    const float by_mass = budget.flow_share * sums.leaving * densest * per_mass, wanted = sums.conductance * per_mass;
    // This leaves the limiter twice the headroom that a linear profile needs.
    const float allowed = lesser(explicit_diffusion_limit, (1 - by_mass) * (1 - by_mass));
    budget.diffusion_share = wanted > allowed ? allowed / wanted : 1;
    budget.headroom = headroom_for(1 - by_mass - lesser(wanted, allowed), by_mass);
}

bool enter(const Sweep& shared, std::span<const Index> cells) {
    constexpr float least_difference = 1e-20F;  // of fractions; diffusion spreads smaller ones through the whole mesh
    const Sweep sweep = shared;                 // a copy, which no store can alias
    const Index first_boundary_row = sweep.mesh.cells();
    bool any_mixed = false;
    for (const Index cell : cells) {
        const Index slot = sweep.slot[cell];
        __builtin_prefetch(&sweep.mesh.cell_centre[cell]);  // for its faces
        Neighbourhood around(sweep.mesh, sweep.stencil, cell);
        around.reconstruct(sweep.flow->data(), block_width, sweep.flow_slopes[slot]);
        while (around.last > around.first && around.last[-1] >= first_boundary_row) --around.last;
        around.prefetch_next(sweep.flow->data(), block_width);
        around.prefetch_next(sweep.fractions, sweep.blocks * block_width);
        prefetch_beyond(sweep.sums + cell);
        FloatVector greatest = hn::Zero(Floats());
        for (std::ptrdiff_t block = 0; block < sweep.blocks; ++block) {
            greatest =
                hn::Max(greatest, around.reconstruct(sweep.fractions + block * block_width, sweep.blocks * block_width,
                                                     sweep.fraction_slopes[slot * sweep.blocks + block]));
        }
        any_mixed |= sweep.budgets[slot].mixed =
            !hn::AllFalse(Floats(), greatest > hn::Set(Floats(), least_difference));
    }
    for (const Index cell : cells) {
        const Index slot = sweep.slot[cell];
        set_budget(sweep, cell, sweep.flow_slopes[slot], sweep.budgets[slot]);
        sweep.stresses[slot].set(sweep.flow_slopes[slot].velocity_gradient(), sweep.dt * sweep.viscosity[cell].total());
    }
    return any_mixed;
}

void finish(const Sweep& shared, Index first, Index end) {
    const Doubles d;
    const Sweep sweep = shared;
    const std::ptrdiff_t stride = sweep.blocks * block_width;
    for (Index cell = first; cell < end; ++cell) {
        const Index slot = sweep.slot[cell];
        const Vector per_mass = hn::Set(d, 1 / (sweep.mass[cell] += sweep.flow_gains[slot][density_column]));
        const auto move = [&](double* gains, double* values, std::ptrdiff_t width) HWY_ATTR {
            for (std::ptrdiff_t j = 0; j < width; j += hn::Lanes(d)) {
                hn::Store(hn::MulAdd(hn::Load(d, gains + j), per_mass, hn::Load(d, values + j)), d, values + j);
                hn::Store(hn::Zero(d), d, gains + j);
            }
        };
        move(sweep.flow_gains[slot].data(), sweep.flow[cell].data(), block_width);
        if (sweep.budgets[slot].mixed)
            move(sweep.fraction_gains + slot * stride, sweep.fractions + cell * stride, stride);
    }
}

void differentiate(const SubMesh& mesh, const Stencil& stencil, const FlowRow* flow, Index cell,
                   std::span<Mat3> gradients) {
    for (Mat3& gradient : gradients) {
        Slopes slopes;
        const Neighbourhood around(mesh, stencil, cell++);
        around.prefetch_next(flow->data(), block_width);
        around.reconstruct(flow->data(), block_width, slopes);
        gradient = slopes.velocity_gradient();
    }
}

void weigh_rows(const Rows& values, const Rows& weights, std::span<double> sums) {
    const Doubles d;
    const std::ptrdiff_t stride = values.stride();
    const double *row = values.data(), *weight = weights.data();
    for (double& sum : sums) {
        Vector total = hn::Zero(d);
        for (std::ptrdiff_t j = 0; j < stride; j += hn::Lanes(d)) {
            total = hn::MulAdd(hn::Load(d, row + j), hn::Load(d, weight + j), total);
        }
        sum = hn::GetLane(hn::SumOfLanes(d, total));
        row += stride;
    }
}

}  // namespace
}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(enter);
HWY_EXPORT(finish);
HWY_EXPORT(differentiate);
HWY_EXPORT(weigh_rows);

bool enter_cells(const Sweep& sweep, std::span<const Index> cells) { return HWY_DYNAMIC_DISPATCH(enter)(sweep, cells); }

void finish_cells(const Sweep& sweep, Index first, Index end) { HWY_DYNAMIC_DISPATCH(finish)(sweep, first, end); }

void velocity_gradients(const SubMesh& mesh, const Stencil& stencil, std::span<const FlowRow> flow, Index first,
                        std::span<Mat3> gradients) {
    HWY_DYNAMIC_DISPATCH(differentiate)(mesh, stencil, flow.data(), first, gradients);
}

void weighted_row_sums(const Rows& values, const Rows& weights, std::span<double> sums) {
    HWY_DYNAMIC_DISPATCH(weigh_rows)(values, weights, sums);
}

}  // namespace emberjet
#endif
