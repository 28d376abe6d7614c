#include <cmath>
#include <type_traits>

#include "core/prefetch.hpp"
#include "numerics/sweep.hpp"
#include "numerics/sweep_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/sweep_faces_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/row_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
namespace {

/// The explicit exchange through a face. Directions are in the frame of the cell whose slopes they multiply.
struct Passage {
    Index upwind, downwind, upwind_slot, downwind_slot;
    double mass, first, second;
    float offset[3];  ///< from the upwind cell's centre to the middle of the gas that leaves it [m]
    float headroom;
    float area[3];  ///< pointing downwind [m2]
    float downwind_weight;
    /// The face's non-orthogonality, pointing downwind and shared between its cells. It is scaled to act through the
    /// explicit conductance, so that its limit shrinks with that and a stiff cell stays bounded too.
    float upwind_slant[3], downwind_slant[3];
};

HWY_INLINE void put(const Vec3& vector, float (&floats)[3]) {
    floats[0] = static_cast<float>(vector.x);
    floats[1] = static_cast<float>(vector.y);
    floats[2] = static_cast<float>(vector.z);
}

template <bool slanted>
HWY_INLINE void set_passage(const Sweep& sweep, Index face, Passage& passage, std::vector<Exchange>& implicit) {
    const SubMesh& mesh = sweep.mesh;
    const Index owner = mesh.owner[face], neighbour = mesh.neighbour[face];
    const double volume = sweep.face_volume[face], sign = std::copysign(1.0, volume);
    const Index swap = (owner ^ neighbour) & -Index{std::signbit(volume)};  // no branch: the sign is erratic
    const Index upwind = passage.upwind = owner ^ swap, downwind = passage.downwind = neighbour ^ swap;
    const Budget& from = sweep.budgets[passage.upwind_slot = sweep.slot[upwind]];
    const Budget& to = sweep.budgets[passage.downwind_slot = sweep.slot[downwind]];

    const Vec3 way = in_frame_of(mesh, upwind, mesh.face_centre[face] - mesh.cell_centre[upwind]);
    const float x = passage.offset[0] = static_cast<float>(way.x) - from.shift.x;
    const float y = passage.offset[1] = static_cast<float>(way.y) - from.shift.y;
    const float z = passage.offset[2] = static_cast<float>(way.z) - from.shift.z;
    const Slopes& slopes = sweep.flow_slopes[passage.upwind_slot];
    constexpr int j = density_column;
    const float above = slopes.above[j], below = slopes.below[j];
    const float unlimited = x * slopes.along[0][j] + y * slopes.along[1][j] + z * slopes.along[2][j];
    const float change = lesser(-lesser(-unlimited, lesser(below, from.density_headroom * above)),
                                lesser(above, from.density_headroom * below));
    passage.mass = from.flow_share * std::abs(volume) * (sweep.flow[upwind][j] + change);
    passage.headroom = from.headroom;

    const auto [first, second] = sweep.stencil.conductances(face, sweep.viscosity[owner], sweep.viscosity[neighbour],
                                                            static_cast<float>(sweep.dt));
    const float share = lesser(from.diffusion_share, to.diffusion_share);
    passage.first = share * first;
    passage.second = share * second;
    // The same test from either side, so that both halves of a periodic face agree.
    if (lesser(share, lesser(from.flow_share, to.flow_share)) < 1) [[unlikely]] {
        implicit.push_back(
            {upwind, downwind, (1.0 - from.flow_share) * std::abs(volume), (1 - share) * first, (1 - share) * second});
    }

    put(sign * mesh.face_area[face], passage.area);
    const float weight = passage.downwind_weight = 0.5F + static_cast<float>(sign) * sweep.stencil.lean[face];
    if constexpr (slanted) {
        const Vec3 whole = sign / share * sweep.stencil.non_orthogonality[face];
        put(in_frame_of(mesh, upwind, (1.0 - weight) * whole), passage.upwind_slant);
        put(in_frame_of(mesh, downwind, weight * whole), passage.downwind_slant);
    }
}

/// Lanes j onwards of the sum of way[i] rows[i].
HWY_INLINE FloatVector combine(const float (&rows)[3][block_width], const float (&way)[3], std::size_t j) {
    const Floats f;
    return hn::MulAdd(
        hn::Set(f, way[0]), hn::Load(f, rows[0] + j),
        hn::MulAdd(hn::Set(f, way[1]), hn::Load(f, rows[1] + j), hn::Set(f, way[2]) * hn::Load(f, rows[2] + j)));
}

HWY_INLINE Vector within(FloatVector value, FloatVector below, FloatVector above) {
    return hn::PromoteTo(Doubles(), hn::Min(hn::Max(value, hn::Neg(below)), above));
}

/// What goes downwind beyond the first-order and orthogonal fluxes. The face's value is limited so that both the gas
/// that leaves the cell and the gas that stays are within the range of its neighbours (Thuburn 1996), and a slanted
/// face's diffusion so that it makes no new extreme in either cell.
template <bool slanted>
HWY_INLINE Vector correction_of(const Passage& face, const Slopes& upwind, const Slopes& downwind, std::size_t j,
                                Vector mass, Vector conductance) {
    const Floats f;
    const FloatVector headroom = hn::Set(f, face.headroom);
    const FloatVector above = hn::Load(f, upwind.above + j), below = hn::Load(f, upwind.below + j);
    const Vector carried = mass * within(combine(upwind.along, face.offset, j), hn::Min(below, headroom * above),
                                         hn::Min(above, headroom * below));
    if constexpr (!slanted) return carried;
    const Vector difference =
        within(combine(upwind.along, face.upwind_slant, j) + combine(downwind.along, face.downwind_slant, j),
               hn::Min(below, hn::Load(f, downwind.above + j)), hn::Min(above, hn::Load(f, downwind.below + j)));
    return hn::NegMulAdd(conductance, difference, carried);
}

HWY_INLINE Vector conductance_of(const Passage& face, const double* first_factors, const double* second_factors) {
    const Doubles d;
    return hn::MulAdd(hn::Set(d, face.first), hn::LoadU(d, first_factors),
                      hn::Set(d, face.second) * hn::LoadU(d, second_factors));
}

/// `values` and `gains` point at one vector's columns in row 0.
HWY_INLINE void pass(const Passage& face, Vector mass, Vector conductance, Vector correction, std::ptrdiff_t stride,
                     const double* values, double* gains) {
    const Doubles d;
    const Vector drop = hn::Load(d, values + face.upwind * stride) - hn::Load(d, values + face.downwind * stride);
    const Vector passed = hn::MulAdd(conductance, drop, correction);
    double *up = gains + face.upwind_slot * stride, *down = gains + face.downwind_slot * stride;
    hn::Store(hn::Load(d, up) - passed, d, up);
    hn::Store(hn::Load(d, down) + hn::MulAdd(mass, drop, passed), d, down);
}

template <bool slanted>
HWY_INLINE void pass_flow(const Sweep& sweep, std::span<const Passage> passages) {
    const Doubles d;
    const double *first_factors = sweep.factors.first.data(), *second_factors = sweep.factors.second.data();
    for (const Passage& face : passages) {
        for (std::size_t j = 0; j < block_width; j += hn::Lanes(d)) {
            const auto is_density = hn::Iota(d, j) == hn::Set(d, density_column);
            const Vector whole_mass = hn::Set(d, face.mass), mass = hn::IfThenZeroElse(is_density, whole_mass);
            const Vector conductance = conductance_of(face, first_factors + j, second_factors + j);
            const FloatVector upwind_force = combine(sweep.stresses[face.upwind_slot].rows, face.area, j);
            const FloatVector force =
                hn::MulAdd(hn::Set(Floats(), face.downwind_weight),
                           combine(sweep.stresses[face.downwind_slot].rows, face.area, j) - upwind_force, upwind_force);
            const Vector correction = correction_of<slanted>(
                face, sweep.flow_slopes[face.upwind_slot], sweep.flow_slopes[face.downwind_slot], j, mass, conductance);
            pass(face, mass, conductance, hn::IfThenElse(is_density, whole_mass, correction - hn::PromoteTo(d, force)),
                 block_width, sweep.flow->data() + j, sweep.flow_gains->data() + j);
        }
    }
}

/// Fractions keep their sum if the larger of the positive and negative corrections is scaled down to the other (Plewa
/// and Mueller 1999). That takes long to find, so all faces have their corrections before any needs its scale.
template <bool slanted, class Blocks>
HWY_INLINE void pass_fractions(const Sweep& sweep, Blocks blocks, std::span<const Passage* const> passages) {
    const Doubles d;
    const std::ptrdiff_t stride = blocks * block_width;
    static Rows corrections;
    if (corrections.stride() < stride) corrections = Rows(SweepPlan::faces_per_stage, stride);
    double rising_scale[SweepPlan::faces_per_stage], falling_scale[SweepPlan::faces_per_stage];
    const double *first_factors = sweep.factors.first.data() + block_width,
                 *second_factors = sweep.factors.second.data() + block_width;  // all species diffuse alike

    double* row = corrections.data();
    for (std::size_t i = 0; i < passages.size(); ++i) {
        const Passage& face = *passages[i];
        const Vector mass = hn::Set(d, face.mass), conductance = conductance_of(face, first_factors, second_factors);
        Vector rising = hn::Zero(d), falling = rising;
        for (std::ptrdiff_t block = 0; block < blocks; ++block) {
            for (std::size_t j = 0; j < block_width; j += hn::Lanes(d), row += hn::Lanes(d)) {
                const Vector correction = correction_of<slanted>(
                    face, sweep.fraction_slopes[face.upwind_slot * blocks + block],
                    sweep.fraction_slopes[face.downwind_slot * blocks + block], j, mass, conductance);
                hn::Store(correction, d, row);
                rising = rising + hn::Max(correction, hn::Zero(d));
                falling = falling - hn::Min(correction, hn::Zero(d));
            }
        }
        rising_scale[i] = hn::GetLane(hn::SumOfLanes(d, rising));
        falling_scale[i] = hn::GetLane(hn::SumOfLanes(d, falling));
    }
    for (std::size_t i = passages.size(); i % hn::Lanes(d) != 0; ++i) rising_scale[i] = falling_scale[i] = 0;
    for (std::size_t i = 0; i < passages.size(); i += hn::Lanes(d)) {
        const Vector rising = hn::LoadU(d, rising_scale + i), falling = hn::LoadU(d, falling_scale + i);
        const Vector ratio = hn::Min(rising, falling) / (hn::Max(rising, falling) + hn::Set(d, 1e-300));
        hn::StoreU(hn::IfThenElse(rising > falling, ratio, hn::Set(d, 1)), d, rising_scale + i);
        hn::StoreU(hn::IfThenElse(rising > falling, hn::Set(d, 1), ratio), d, falling_scale + i);
    }
    row = corrections.data();
    for (std::size_t i = 0; i < passages.size(); ++i) {
        const Passage& face = *passages[i];
        const Vector mass = hn::Set(d, face.mass), conductance = conductance_of(face, first_factors, second_factors);
        const Vector rising = hn::Set(d, rising_scale[i]), falling = hn::Set(d, falling_scale[i]);
        for (std::ptrdiff_t j = 0; j < stride; j += hn::Lanes(d), row += hn::Lanes(d)) {
            const Vector correction = hn::Load(d, row);
            pass(face, mass, conductance, correction * hn::IfThenElse(correction > hn::Zero(d), rising, falling),
                 stride, sweep.fractions + j, sweep.fraction_gains + j);
        }
    }
}

template <bool slanted>
void pass_stage_as(const Sweep& shared, Index first, Index end, std::vector<Exchange>& implicit) {
    const Sweep sweep = shared;  // a copy, which no store can alias
    Passage passages[SweepPlan::faces_per_stage];
    const Passage* mixing[SweepPlan::faces_per_stage];
    std::size_t mixed = 0;
    for (Index face = first; face < end; ++face) {
        Passage& passage = passages[face - first];
        prefetch_beyond(&sweep.mesh.face_centre[face], &sweep.mesh.face_area[face], &sweep.face_volume[face]);
        set_passage<slanted>(sweep, face, passage, implicit);
        mixing[mixed] = &passage;
        mixed += sweep.budgets[passage.upwind_slot].mixed & sweep.budgets[passage.downwind_slot].mixed;
    }
    pass_flow<slanted>(sweep, std::span(passages, end - first));
    // Rows of one block are the commonest, and a constant size removes their inner loops.
    if (sweep.blocks == 1) {
        pass_fractions<slanted>(sweep, std::integral_constant<std::ptrdiff_t, 1>(), std::span(mixing, mixed));
    } else {
        pass_fractions<slanted>(sweep, sweep.blocks, std::span(mixing, mixed));
    }
}

void pass_stage(const Sweep& sweep, Index first, Index end, std::vector<Exchange>& implicit) {
    (sweep.stencil.orthogonal ? pass_stage_as<false> : pass_stage_as<true>)(sweep, first, end, implicit);
}

}  // namespace
}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(pass_stage);

void pass_faces(const Sweep& sweep, Index first, Index end, std::vector<Exchange>& implicit) {
    HWY_DYNAMIC_DISPATCH(pass_stage)(sweep, first, end, implicit);
}

}  // namespace emberjet
#endif
