#include "flow/flow_solver.hpp"

#include <algorithm>

#include "core/constants.hpp"
#include "core/flush_subnormals.hpp"
#include "flow/flow_row.hpp"

namespace emberjet {
namespace {

bool is_open(const BoundaryConditions::Patch& patch) {
    return patch.settings.type == BoundaryType::inlet || patch.settings.type == BoundaryType::outlet;
}

bool has_temperature(const BoundaryConditions::Patch& patch) { return patch.settings.temperature.has_value(); }

/// Heat and species diffuse alike (unit Lewis number).
Diffusivity diffusivity_of(const KEpsilon& model, double schmidt_number, const GasMixture& mixture) {
    const double molecular = 1 / gas_prandtl_number, turbulent = 1 / schmidt_number;
    const auto with_species = [&](std::vector<double> factors, double of_species) {
        factors.resize(block_width + Rows(0, mixture.size()).stride(), of_species);
        return factors;
    };
    return {.internal = {with_species({1, 1, 1, molecular, 1, 1, molecular, 0}, molecular),
                         with_species({1, 1, 1, turbulent, 1 / model.sigma_k, 1 / model.sigma_epsilon, turbulent, 0},
                                      turbulent)},
            .boundary = {with_species({1, 1, 1, 0}, 0), with_species({0, 0, 0, 1}, 0)}};
}

}  // namespace

void FlowTotals::save(Ledger& ledger) const {
    ledger["flow.species_outflow"] = species_outflow;
    ledger["flow.energy_outflow"] = {energy_outflow};
    ledger["flow.wall_heat"] = {wall_heat};
    ledger["flow.work"] = {work};
    ledger["flow.patch_heat_rate"] = patch_heat_rate;
    ledger["flow.step_numbers"] = {courant_number, diffusion_number};
}

void FlowTotals::restore(const Ledger& ledger) {
    species_outflow = ledger.at("flow.species_outflow");
    energy_outflow = ledger.at("flow.energy_outflow").at(0);
    wall_heat = ledger.at("flow.wall_heat").at(0);
    work = ledger.at("flow.work").at(0);
    patch_heat_rate = ledger.at("flow.patch_heat_rate");
    courant_number = ledger.at("flow.step_numbers").at(0);
    diffusion_number = ledger.at("flow.step_numbers").at(1);
}

FlowSolver::FlowSolver(const SubMesh& mesh, const GasMixture& mixture, const FlowSettings& settings)
    : mesh_(mesh),
      mixture_(mixture),
      turbulence_(settings.turbulence, norm(mesh.bounds.upper - mesh.bounds.lower)),
      stencil_(mesh),
      boundaries_(mesh, mixture, settings),
      pressure_(mesh, stencil_, boundaries_, workspace_),
      transport_(mesh, stencil_, diffusivity_of(turbulence_, settings.turbulence.schmidt_number, mixture),
                 workspace_.next_phase()),
      flow_(workspace_.add<FlowRow>(rows_with_boundary(mesh))),
      slip_stress_(mesh, stencil_, boundaries_),
      gravity_(settings.gravity),
      reference_density_(UniformGas(mixture, settings.initial.composition, settings.initial.temperature)
                             .density_at(boundaries_.initial_pressure())),
      viscosity_(mesh.cells()),
      energy_before_(mesh.own_cells),
      totals_{.species_outflow = std::vector<double>(mixture.size()),
              .patch_heat_rate = std::vector<double>(mesh.patch_names.size())} {
    const bool open = std::ranges::any_of(boundaries_.patches(), is_open);
    step_sums_.resize(1 + mesh.patch_names.size() + (open ? mixture.size() : 0));
    sealed_ = !open && std::ranges::none_of(boundaries_.patches(), has_temperature);
}

void FlowSolver::advance(GasState& gas, const GasSources& sources, double dt) {
    [[maybe_unused]] const FlushSubnormals flush;
    std::ranges::fill(step_sums_, ExactSum());
    if (mesh_.moves()) stencil_.update(mesh_);
    for (const GasSource& source : sources) take_in(source, gas);
    prepare_cells(gas, dt);

    pressure_.advance(gas, dt);
    const Motion motion{pressure_.face_volume(), viscosity_, dt};
    transport_.set_motion(motion);

    fill_flow_rows(gas);
    carry(gas, motion);
    count_outflows();
    const CellArray velocities(flow_.get().data(), sizeof(FlowRow), sizeof(FlowRow) - sizeof(Vec3));
    if (!turbulence_.laminar) mesh_.halo.start({velocities});  // for the strain
    read_flow_rows(gas);
    if (!turbulence_.laminar) advance_turbulence(gas, motion);
    add_up_boundaries(dt);
}

void FlowSolver::take_in(const GasSource& source, GasState& gas) const {
    const Index cell = source.cell;
    const double mass = gas.mass[cell] + source.mass, share = source.mass / mass;
    const Vec3 before = gas.velocity[cell];
    gas.velocity[cell] += (source.momentum - source.mass * before) / mass;
    gas.internal_energy[cell] += source.energy / mass - share * (gas.internal_energy[cell] + kinetic_energy(before)) -
                                 (kinetic_energy(gas.velocity[cell]) - kinetic_energy(before));
    const std::span<double> fractions = gas.mass_fractions[cell];
    for (double& fraction : fractions) fraction -= share * fraction;
    fractions[source.species] += share;
    gas.mixture_fraction[cell] += share * (1 - gas.mixture_fraction[cell]);
    if (!turbulence_.laminar) {
        Eddies eddies = KEpsilon::damped({gas.k[cell], gas.epsilon[cell]}, source.turbulence / mass);
        if (source.stirring > 0) eddies = turbulence_.stirred(eddies, source.stirring / mass, source.mixing_length);
        gas.k[cell] = eddies.k;
        gas.epsilon[cell] = eddies.epsilon;
    }
    gas.mass[cell] = mass;
    gas.density[cell] = mass / volume_before_step(mesh_, cell);
    gas.update_properties(mixture_, cell);
}

void FlowSolver::prepare_cells(GasState& gas, double dt) {
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        const Eddies eddies{gas.k[cell], gas.epsilon[cell]};
        double eddy_viscosity = gas.density[cell] * turbulence_.eddy_viscosity(eddies);
        if (gas.heat_release_rate[cell] > 0) {
            const double enthalpy = gas.density[cell] * gas.heat_capacity[cell] * gas.temperature[cell];
            eddy_viscosity *= turbulence_.flame_brush_factor(eddies, gas.heat_release_rate[cell] / enthalpy);
        }
        viscosity_[cell] = {static_cast<float>(gas_viscosity(gas.temperature[cell])),
                            static_cast<float>(eddy_viscosity)};
        energy_before_[cell] = kinetic_energy(gas.velocity[cell]);
    }
    if (gravity_ != Vec3{}) {
        // The pressure is that above the weight of a column of the initial gas, which so stays exactly at rest.
        for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
            gas.velocity[cell] += dt * (1 - reference_density_ / gas.density[cell]) * gravity_;
        }
    }
    mesh_.halo.exchange({gas.density, gas.velocity, gas.pressure, viscosity_});
    rotate_periodic_images(mesh_, gas.velocity);
}

// The energy equation is d(m E) = -sum(F H) - p dV, with H = E + p / rho. So H is carried, and p / rho is added before
// and taken off after, at the same pressure. The pressure's force leaves H alone: it trades heat for motion.
void FlowSolver::fill_flow_rows(GasState& gas) {
    const std::span<FlowRow> flow = flow_.get();
    const std::span<double> formation = std::span(gas.formation_enthalpy).first(mesh_.own_cells);
    weighted_row_sums(gas.mass_fractions, mixture_.formation_enthalpies(), formation);
    ExactSum& work = step_sums_[0];
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        FlowRow& row = flow[cell];
        const double added = energy_before_[cell] + gas.pressure[cell] / gas.density[cell] - formation[cell];
        set_velocity(row, gas.velocity[cell]);
        row[flow_row::enthalpy] = gas.internal_energy[cell] + added;
        row[flow_row::k] = gas.k[cell];
        row[flow_row::epsilon] = gas.epsilon[cell];
        row[flow_row::mixture_fraction] = gas.mixture_fraction[cell];
        row[flow_row::density] = gas.mass[cell] / transport_.gas_volume(cell);
        energy_before_[cell] = row[flow_row::enthalpy] - added;
        if (!mesh_.moves()) continue;
        // Work at the mean of the two pressures, which keeps a slow compression isentropic to second order.
        const double growth = mesh_.volume[cell] - mesh_.previous_volume[cell];
        const double half_rise = 0.5 * (gas.pressure[cell] - gas.state_pressure(cell));
        row[flow_row::enthalpy] += half_rise * growth / gas.mass[cell];
        work += (gas.pressure[cell] - half_rise) * growth;
    }
}

void FlowSolver::carry(GasState& gas, const Motion& motion) {
    const std::span<FlowRow> flow = flow_.get();
    mesh_.halo.start({flow, gas.mass_fractions});
    boundaries_.set_rows(stencil_, turbulence_, motion, gas, flow);
    receive_flow_rows();
    transport_.advance(boundaries_.faces(), gas.mass, {flow, gas.mass_fractions});
    slip_stress_.apply(motion, gas.mass, flow);
}

void FlowSolver::receive_flow_rows() {
    mesh_.halo.finish();
    const std::span<FlowRow> flow = flow_.get();
    for_each_periodic_image(
        mesh_, [&](Index image, const Transform& move) { turn_in_place(move.rotation, flow[image].data()); });
}

void FlowSolver::count_outflows() {
    const std::span<ExactSum> species_sums = std::span(step_sums_).subspan(1 + mesh_.patch_names.size());
    for (const Transport::OpenFace& open : transport_.open_faces()) {
        const double energy = open.outflow[flow_row::enthalpy];
        if (energy != 0) step_sums_[1 + mesh_.boundary_patch[open.face - mesh_.internal_faces()]] += energy;
        const std::span<const double> masses = transport_.species_outflow(open);
        for (std::size_t species = 0; species < species_sums.size() && !masses.empty(); ++species) {
            if (masses[species] != 0) species_sums[species] += masses[species];
        }
    }
}

void FlowSolver::read_flow_rows(GasState& gas) {
    const std::span<FlowRow> flow = flow_.get();
    const std::span<double> formation = std::span(gas.formation_enthalpy).first(mesh_.own_cells);
    weighted_row_sums(gas.mass_fractions, mixture_.formation_enthalpies(), formation);
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        const FlowRow& row = flow[cell];
        gas.density[cell] = gas.mass[cell] / mesh_.volume[cell];
        gas.velocity[cell] = velocity_in(row);
        gas.mixture_fraction[cell] = row[flow_row::mixture_fraction];
        // As a change, so that a gas at rest stays as it is to the last bit.
        const double added =
            kinetic_energy(gas.velocity[cell]) + gas.pressure[cell] / gas.density[cell] - formation[cell];
        gas.internal_energy[cell] += (row[flow_row::enthalpy] - added) - energy_before_[cell];
    }
    gas.update_properties(mixture_, 0, mesh_.own_cells);
}

/// The strain is that after diffusion. Before it, each parcel's push on a small cell would count as shear.
void FlowSolver::advance_turbulence(GasState& gas, const Motion& motion) {
    const std::span<FlowRow> flow = flow_.get();
    boundaries_.follow_velocity(motion, flow);
    receive_flow_rows();
    for (Index first = 0; first < mesh_.own_cells; first += EddyBatch::capacity) {
        std::array<Mat3, EddyBatch::capacity> gradients;
        EddyBatch batch{.size = std::min(EddyBatch::capacity, mesh_.own_cells - first)};
        velocity_gradients(mesh_, stencil_, flow, first, std::span(gradients).first(batch.size));
        for (Index i = 0; i < batch.size; ++i)
            batch.set(i, {flow[first + i][flow_row::k], flow[first + i][flow_row::epsilon]}, gradients[i]);
        turbulence_.advance(batch, motion.dt);
        for (Index i = 0, cell = first; i < batch.size; ++i, ++cell) {
            Eddies eddies{batch.k[i], batch.epsilon[i]};
            if (const BoundaryConditions::WallCell* wall = boundaries_.wall_cell(cell)) {
                eddies = turbulence_.advance_at_wall(flow[cell][flow_row::k], wall->production, wall->inverse_length,
                                                     batch.divergence[i], motion.dt);
            }
            gas.k[cell] = eddies.k;
            gas.epsilon[cell] = eddies.epsilon;
        }
    }
}

void FlowSolver::add_up_boundaries(double dt) {
    if (!sealed_ || mesh_.moves()) mesh_.communicator.reduce(step_sums_);
    totals_.courant_number = transport_.courant_number();
    totals_.diffusion_number = transport_.stiffness();
    totals_.work += step_sums_[0].value();
    const int patches = count(mesh_.patch_names);
    for (int patch = 0; patch < patches; ++patch) {
        const double energy = step_sums_[1 + patch].value();
        const bool open = is_open(boundaries_.patches()[patch]);
        (open ? totals_.energy_outflow : totals_.wall_heat) += energy;
        totals_.patch_heat_rate[patch] = open ? 0 : energy / dt;
    }
    for (int species = 0; 1 + patches + species < count(step_sums_); ++species) {
        const double mass = step_sums_[1 + patches + species].value();
        totals_.species_outflow[species] += mass;
        totals_.energy_outflow += mass * mixture_.formation_enthalpies()[0][species];
    }
}

}  // namespace emberjet
