#include "numerics/transport.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/prefetch.hpp"
#include "parallel/traffic.hpp"

namespace emberjet {
namespace {

/// Turns the velocity's components in a periodic image. The room of each is that of the components it is made of.
void turn_velocity(const Mat3& rotation, Slopes& slopes) {
    for (float* slope : slopes.along) turn_in_place(rotation, slope);
    const Vec3 up{slopes.above[0], slopes.above[1], slopes.above[2]},
        down{slopes.below[0], slopes.below[1], slopes.below[2]};
    int component = 0;
    for (const Vec3& mix : {rotation.x, rotation.y, rotation.z}) {
        const Vec3 with{std::max(mix.x, 0.0), std::max(mix.y, 0.0), std::max(mix.z, 0.0)}, against = with - mix;
        slopes.above[component] = static_cast<float>(dot(with, up) + dot(against, down));
        slopes.below[component++] = static_cast<float>(dot(with, down) + dot(against, up));
    }
}

}  // namespace

Transport::Transport(const SubMesh& mesh, const Stencil& stencil, Diffusivity diffusivity, Workspace& workspace)
    : mesh_(mesh),
      stencil_(stencil),
      diffusivity_(std::move(diffusivity)),
      greatest_factors_{static_cast<float>(std::ranges::max(diffusivity_.internal.first)),
                        static_cast<float>(std::ranges::max(diffusivity_.internal.second))},
      species_stride_(count(diffusivity_.internal.first) - block_width),
      plan_(mesh),
      stiff_(mesh, diffusivity_, greatest_factors_),
      sums_(workspace.add<FaceSums>(mesh.cells())),
      budgets_(plan_.slots),
      flow_slopes_(plan_.slots),
      fraction_slopes_(std::size_t(plan_.slots) * species_stride_ / block_width),
      stresses_(plan_.slots),
      flow_gains_(plan_.slots),
      fraction_gains_(plan_.slots, species_stride_),
      flow_slopes_wanted_(plan_.slots),
      fraction_slopes_wanted_(plan_.slots) {}

void Transport::set_motion(const Motion& motion) {
    motion_ = motion;
    const std::span<FaceSums> sums = sums_.get();
    std::ranges::fill(sums, FaceSums{});
    const auto leave = [&](Index cell, Index face, double volume, float conductance) {
        FaceSums& sum = sums[cell];
        const Vec3f moment = volume * (mesh_.face_centre[face] - mesh_.cell_centre[cell]);
        sum.net += volume;
        sum.leaving += static_cast<float>(0.5 * (volume + std::abs(volume)));
        sum.conductance += conductance;
        sum.moment.x += moment.x;
        sum.moment.y += moment.y;
        sum.moment.z += moment.z;
    };
    const auto dt = static_cast<float>(motion.dt);
    const Conductances factors = greatest_factors_;
    for (Index face = 0, end = mesh_.internal_faces(); face < end; ++face) {
        const Index owner = mesh_.owner[face], neighbour = mesh_.neighbour[face];
        prefetch_beyond(&mesh_.face_centre[face], &motion.face_volume[face], &mesh_.cell_centre[neighbour],
                        &sums[neighbour]);
        const auto [first, second] =
            stencil_.conductances(face, motion.viscosity[owner], motion.viscosity[neighbour], dt);
        const float conductance = factors.first * first + factors.second * second;
        const double volume = motion.face_volume[face];
        leave(owner, face, volume, conductance);
        leave(neighbour, face, -volume, conductance);
    }
    for (Index face = mesh_.internal_faces(); face < mesh_.faces(); ++face) {
        if (motion.face_volume[face] != 0) leave(mesh_.owner[face], face, motion.face_volume[face], 0);
    }
    courant_number_ = 0;
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        courant_number_ = std::max(courant_number_, sums[cell].leaving / (mesh_.volume[cell] + sums[cell].net));
    }
}

void Transport::advance(std::span<const BoundaryFace> boundary, std::span<double> mass, const Carried& carried) {
    const std::span<FaceSums> sums = sums_.get();
    for (Index i = 0; i < count(boundary); ++i) {
        const Conductances& rates = boundary[i].rates;
        sums[mesh_.owner[mesh_.internal_faces() + i]].conductance +=
            static_cast<float>(motion_.dt * std::max(rates.first, rates.second));
    }
    sweep_all(boundary, mass, carried);
    implicit_seconds_ = 0;
    const WorkTimer timer(implicit_seconds_);
    solve_implicit(mass, carried);
}

void Transport::sweep_all(std::span<const BoundaryFace> boundary, std::span<double> mass, const Carried& carried) {
    const Sweep sweep{.mesh = mesh_,
                      .stencil = stencil_,
                      .factors = diffusivity_.internal,
                      .face_volume = motion_.face_volume.data(),
                      .viscosity = motion_.viscosity.data(),
                      .sums = sums_.get().data(),
                      .dt = motion_.dt,
                      .mass = mass.data(),
                      .flow = carried.flow.data(),
                      .fractions = carried.fractions.data(),
                      .blocks = species_stride_ / block_width,
                      .slot = plan_.slot.data(),
                      .budgets = budgets_.data(),
                      .flow_slopes = flow_slopes_.data(),
                      .fraction_slopes = fraction_slopes_.data(),
                      .stresses = stresses_.data(),
                      .flow_gains = flow_gains_.data(),
                      .fraction_gains = fraction_gains_.data()};
    implicit_.clear();
    open_faces_.clear();
    species_outflows_.clear();
    mixed_ = enter_cells(sweep, plan_.shared_cells());
    send_shared_slots();
    for (Index i = 0; i < count(plan_.stages); ++i) {
        plan_.halo.keep_moving();
        if (i == plan_.stages_without_ghosts) complete_ghost_slots();
        if (i + 1 == count(plan_.stages)) break;
        const SweepPlan::Stage &stage = plan_.stages[i], &next = plan_.stages[i + 1];
        mixed_ |= enter_cells(sweep, std::span(plan_.entering).subspan(stage.entering, next.entering - stage.entering));
        pass_faces(sweep, stage.face, next.face, implicit_);
        for (Index place = stage.boundary; place < next.boundary; ++place) {
            const Index face = plan_.boundary_faces[place];
            pass_boundary(sweep, face, boundary[face - mesh_.internal_faces()], carried);
        }
        finish_cells(sweep, stage.finished, next.finished);
    }
}

/// Slopes are most of a slot, but an orthogonal face reads only those of its upwind cell, and any face only a mixed
/// cell's fractions'. A periodic image always needs its flow's slopes, from which its stress is turned.
void Transport::send_shared_slots() {
    std::ranges::fill(flow_slopes_wanted_, 0);
    std::ranges::fill(fraction_slopes_wanted_, 0);
    for (const Index face : plan_.cut_faces) {
        const Index owner = mesh_.owner[face], neighbour = mesh_.neighbour[face];
        const bool owns = owner < mesh_.own_cells, is_upwind = owns != std::signbit(motion_.face_volume[face]);
        const bool is_read = is_upwind | !stencil_.orthogonal | (neighbour >= mesh_.display_cells);
        const Index slot = plan_.slot[owns ? owner : neighbour];
        flow_slopes_wanted_[slot] |= is_read;
        fraction_slopes_wanted_[slot] |= is_read & budgets_[slot].mixed;
    }
    const CellArray fraction_slopes(fraction_slopes_.data(), species_stride_ / block_width * sizeof(Slopes));
    plan_.halo.start({budgets_, stresses_, CellArray(flow_slopes_).only_where(flow_slopes_wanted_),
                      fraction_slopes.only_where(fraction_slopes_wanted_)});
}

void Transport::complete_ghost_slots() {
    plan_.halo.finish();
    for_each_periodic_image(mesh_, [&](Index image, const Transform& move) {
        const Index slot = plan_.slot[image];
        const Mat3& turn = move.rotation;
        turn_velocity(turn, flow_slopes_[slot]);
        const Mat3 gradient = flow_slopes_[slot].velocity_gradient();
        stresses_[slot].set({turn * gradient.x, turn * gradient.y, turn * gradient.z},
                            motion_.dt * motion_.viscosity[image].total());
    });
}

void Transport::pass_boundary(const Sweep& sweep, Index face, const BoundaryFace& condition, const Carried& carried) {
    const Index cell = mesh_.owner[face], slot = plan_.slot[cell], outside = boundary_row(mesh_, face);
    FlowRow& gains = flow_gains_[slot];
    const Mat3 stress = stresses_[slot].matrix();
    const Vec3& area = mesh_.face_area[face];
    // Only the dilatation acts on a slip face here; it is two thirds of the trace.
    const Vec3 impulse =
        condition.slips ? (2.0 / 3) * (stress.x.x + stress.y.y + stress.z.z) * area : transpose(stress) * area;
    gains[0] += impulse.x;
    gains[1] += impulse.y;
    gains[2] += impulse.z;

    const double volume = sweep.face_volume[face];
    if (volume == 0 && condition.rates.first == 0 && condition.rates.second == 0) return;
    Budget& budget = budgets_[slot];
    const bool enters = volume < 0;
    const double flow_share = volume > 0 ? budget.flow_share : 1;
    const auto part = [&](double amount, double diffusion_share) {
        const auto span = static_cast<float>(diffusion_share * sweep.dt);
        return Exchange{enters ? outside : cell, enters ? cell : outside, amount * std::abs(volume),
                        span * condition.rates.first, span * condition.rates.second};
    };
    OpenFace& open = open_faces_.emplace_back(OpenFace{face});
    if (flow_share < 1 || budget.diffusion_share < 1) {
        open.implicit = count(implicit_);
        implicit_.push_back(part(1 - flow_share, 1.0 - budget.diffusion_share));
    }
    const Exchange exchange =
        part(flow_share * carried.flow[enters ? outside : cell][density_column], budget.diffusion_share);
    exchange_at_boundary(exchange, 0, std::span(carried.flow[cell]).first(density_column), carried.flow[outside],
                         nullptr, gains.data(), open.outflow.data());
    if (volume == 0) return;  // fractions do not diffuse through boundaries
    gains[density_column] += enters ? exchange.mass : -exchange.mass;
    open.fractions = count(species_outflows_);
    species_outflows_.resize(open.fractions + species_stride_);
    exchange_at_boundary(exchange, block_width, carried.fractions[cell], carried.fractions[outside], nullptr,
                         fraction_gains_[slot].data(), &species_outflows_[open.fractions]);
    mixed_ = budget.mixed = true;
}

void Transport::exchange_at_boundary(const Exchange& exchange, int first_quantity, std::span<const double> inside,
                                     std::span<const double> outside, const double* change, double* gains,
                                     double* outflow) const {
    const bool leaves = exchange.upwind < exchange.downwind;
    const Diffusivity::Factors& factors = diffusivity_.boundary;
    for (int i = 0, quantity = first_quantity; i < count(inside); ++i, ++quantity) {
        const double value = inside[i] + (gains == nullptr ? change[quantity] : 0);
        const double conductance =
            exchange.first * factors.first[quantity] + exchange.second * factors.second[quantity];
        const double gain = (conductance + (leaves ? 0 : exchange.mass)) * (outside[i] - value);
        outflow[i] += (leaves ? exchange.mass : -exchange.mass) * value - gain;
        if (gains != nullptr) gains[i] += gain;
    }
}

std::span<const double> Transport::species_outflow(const OpenFace& open) const {
    if (open.fractions == no_index) return {};
    return std::span(species_outflows_).subspan(open.fractions, species_stride_);
}

void Transport::solve_implicit(std::span<double> mass, const Carried& carried) {
    // One reduction serves unless gas flows implicitly.
    const bool flows = std::ranges::any_of(implicit_, [](const Exchange& exchange) { return exchange.mass > 0; });
    std::array<double, 3> maxima{courant_number_, flows ? 1.0 : 0.0, mixed_ ? 1.0 : 0.0};
    stiff_.assemble(flows ? std::span<const Exchange>() : implicit_, mass, maxima);
    courant_number_ = maxima[0];
    if (maxima[1] > 0) {
        solve_implicit_mass(mass, carried);
        stiff_.assemble(implicit_, mass);
        for (const Exchange& exchange : implicit_) {
            if (exchange.upwind < mesh_.own_cells) mass[exchange.upwind] -= exchange.mass;
            if (exchange.downwind < mesh_.own_cells) mass[exchange.downwind] += exchange.mass;
        }
    }
    if (stiff_.stiffness() == 0) return;

    stiff_.solve(carried, maxima[2] > 0);
    for (OpenFace& open : open_faces_) {
        if (open.implicit == no_index) continue;
        const Exchange& exchange = implicit_[open.implicit];
        const Index cell = mesh_.owner[open.face], outside = boundary_row(mesh_, open.face);
        exchange_at_boundary(exchange, 0, std::span(carried.flow[cell]).first(density_column), carried.flow[outside],
                             stiff_.change(cell), nullptr, open.outflow.data());
        if (open.fractions == no_index) continue;
        exchange_at_boundary(exchange, block_width, carried.fractions[cell], carried.fractions[outside],
                             stiff_.change(cell), nullptr, &species_outflows_[open.fractions]);
    }
    stiff_.apply(carried);
}

/// Turns the implicit volumes into masses, by solving for the densities at the end of the step.
void Transport::solve_implicit_mass(std::span<const double> mass, const Carried& carried) {
    implicit_volumes_.assign(mesh_.volume.begin(), mesh_.volume.end());
    implicit_flows_.clear();
    for (const Exchange& exchange : implicit_) {
        if (exchange.mass == 0) continue;
        implicit_flows_.push_back({exchange.upwind, exchange.downwind, exchange.mass});
        implicit_volumes_[exchange.upwind] += exchange.mass;
        if (exchange.downwind < mesh_.cells()) implicit_volumes_[exchange.downwind] -= exchange.mass;
    }
    for (Index cell = 0; cell < mesh_.own_cells; ++cell)
        carried.flow[cell][density_column] = mass[cell] / implicit_volumes_[cell];
    stiff_.assemble(implicit_flows_, implicit_volumes_);
    stiff_.solve(carried, false);
    for (Exchange& exchange : implicit_) {
        if (exchange.mass == 0) continue;
        exchange.mass *= stiff_.value(exchange.upwind)[density_column] + stiff_.change(exchange.upwind)[density_column];
    }
}

}  // namespace emberjet
