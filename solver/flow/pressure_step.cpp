#include "flow/pressure_step.hpp"

#include <algorithm>

#include "core/prefetch.hpp"

namespace emberjet {

namespace {

double mean_cell_size(const SubMesh& mesh) {
    const Vec3 size = mesh.bounds.upper - mesh.bounds.lower;
    return size.x * size.y * size.z / mesh.total_cells;
}

}  // namespace

PressureStep::PressureStep(const SubMesh& mesh, const Stencil& stencil, const BoundaryConditions& boundaries,
                           Workspace& workspace)
    : mesh_(mesh),
      stencil_(stencil),
      boundaries_(boundaries),
      reference_pressure_(boundaries.initial_pressure()),
      solver_(mesh, mean_cell_size(mesh) / reference_pressure_, workspace),
      storage_(workspace.add<double>(mesh.own_cells)),
      source_(workspace.add<double>(mesh.cells())),
      coupling_(workspace.add<float>(mesh.internal_faces())),
      owner_weight_(workspace.add<float>(mesh.internal_faces())),
      gradients_(workspace.add<Vec3>(stencil.orthogonal && !mesh.moves() ? 0 : mesh.cells())),
      face_volume_(mesh.faces()) {}

void PressureStep::predict_faces(const GasState& gas, double dt) {
    const std::span<float> coupling = coupling_.get(), owner_weight = owner_weight_.get();
    for (Index face = 0; face < mesh_.internal_faces(); ++face) {
        const Index owner = mesh_.owner[face], neighbour = mesh_.neighbour[face];
        prefetch_beyond(&mesh_.face_area[face], &face_volume_[face], &gas.velocity[neighbour]);
        const double share = stencil_.owner_share(face), owner_part = share * gas.density[owner];
        const double specific_volume = 1 / (owner_part + (1 - share) * gas.density[neighbour]);
        const double weight = owner_part * specific_volume;
        owner_weight[face] = static_cast<float>(weight);
        const Vec3 velocity = gas.velocity[neighbour] + weight * (gas.velocity[owner] - gas.velocity[neighbour]);
        face_volume_[face] = dt * dot(velocity, mesh_.face_area[face]);
        coupling[face] = static_cast<float>(dt * dt * stencil_.conductance[face] * specific_volume);
    }
    outlets_.clear();
    for (Index face = mesh_.internal_faces(); face < mesh_.faces(); ++face) {
        const Index cell = mesh_.owner[face];
        switch (boundaries_.patch_of(face).settings.type) {
            case BoundaryType::inlet:
                face_volume_[face] = dt * boundaries_.inlet_outflow(face, gas.pressure[cell]);
                break;
            case BoundaryType::outlet:
                face_volume_[face] = dt * dot(gas.velocity[cell], mesh_.face_area[face]);
                outlets_.push_back({face, dt * dt * stencil_.conductance[face] / gas.density[cell],
                                    boundaries_.outlet_pressure(face, gas)});
                break;
            default:
                face_volume_[face] = mesh_.moves() ? mesh_.swept_volume[face] : 0;
        }
    }
}

template <class Visit>
void PressureStep::for_each_driven_volume(const GasState& gas, Visit visit) const {
    const std::span<const float> coupling = coupling_.get();
    const std::span<const Vec3> gradients = gradients_.get();
    const bool slanted = !stencil_.orthogonal;
    for (Index face = 0, end = mesh_.internal_faces(); face < end; ++face) {
        const Index owner = mesh_.owner[face], neighbour = mesh_.neighbour[face];
        double rise = gas.pressure[neighbour] - gas.pressure[owner];
        if (slanted) {
            const double share = stencil_.owner_share(face);
            rise +=
                dot(stencil_.non_orthogonality[face], (1 - share) * gradients[owner] + share * gradients[neighbour]);
        }
        visit(face, owner, neighbour, -coupling[face] * rise);
    }
}

/// The equation for the change of pressure: its source is the volume that the present pressure leaves unexplained.
void PressureStep::set_equation(const GasState& gas) {
    const std::span<double> storage = storage_.get(), source = source_.get();
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) {
        const double gas_constant = gas.specific_gas_constant[cell], heat_capacity = gas.heat_capacity[cell];
        const double state_pressure = gas.state_pressure(cell);
        // The greater pressure keeps the volume positive however suddenly a cell has been cooled.
        const double bulk_modulus_times_cv = heat_capacity * std::max(state_pressure, gas.pressure[cell]);
        storage[cell] = volume_before_step(mesh_, cell) * (heat_capacity - gas_constant) / bulk_modulus_times_cv;
        source[cell] = storage[cell] * (state_pressure - gas.pressure[cell]);
    }
    std::fill(source.begin() + mesh_.own_cells, source.end(), 0.0);
    for_each_driven_volume(gas, [&](Index face, Index owner, Index neighbour, double driven) {
        const double volume = face_volume_[face] + driven;
        source[owner] -= volume;
        source[neighbour] += volume;
    });
    for (Index face = mesh_.internal_faces(); face < mesh_.faces(); ++face)
        source[mesh_.owner[face]] -= face_volume_[face];
    for (const Outlet& outlet : outlets_) {
        const Index cell = mesh_.owner[outlet.face];
        storage[cell] += outlet.coupling;
        source[cell] -= outlet.coupling * (gas.pressure[cell] - outlet.pressure);
    }
}

void PressureStep::correct(GasState& gas, double dt) {
    // For the length of this function, the velocity's array holds the momentum.
    std::vector<Vec3>& momentum = gas.velocity;
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) momentum[cell] *= gas.mass[cell];
    const std::span<const float> owner_weight = owner_weight_.get();
    for_each_driven_volume(gas, [&](Index face, Index owner, Index neighbour, double driven) {
        prefetch_beyond(&mesh_.face_area[face], &face_volume_[face], &momentum[neighbour]);
        const double fall = dt * (gas.pressure[owner] - gas.pressure[neighbour]),
                     owner_fall = owner_weight[face] * fall;
        const Vec3 area = mesh_.face_area[face];
        face_volume_[face] += driven;
        momentum[owner] += owner_fall * area;
        momentum[neighbour] += (fall - owner_fall) * area;
    });
    for (const Outlet& outlet : outlets_) {
        const Index cell = mesh_.owner[outlet.face];
        const double fall = gas.pressure[cell] - outlet.pressure;
        face_volume_[outlet.face] += outlet.coupling * fall;
        momentum[cell] += dt * fall * mesh_.face_area[outlet.face];
    }
    for (Index cell = 0; cell < mesh_.own_cells; ++cell) gas.velocity[cell] = momentum[cell] / gas.mass[cell];
    for (Index face = 0; face < count(mesh_.swept_volume); ++face) face_volume_[face] -= mesh_.swept_volume[face];
}

void PressureStep::advance(GasState& gas, double dt) {
    // Mass and energy are conserved at any tolerance. What is left shows as a pressure that differs from the equation
    // of state, and the next step's source takes it up.
    const HelmholtzTolerance tolerance{stencil_.orthogonal ? 0.01 : 0.05, 1e-3 * reference_pressure_,
                                       1e-13 * reference_pressure_};
    predict_faces(gas, dt);
    for (int pass = 0; pass < (stencil_.orthogonal ? 1 : 2); ++pass) {
        if (!stencil_.orthogonal) scalar_gradients(mesh_, stencil_, gas.pressure, gradients_.get());
        set_equation(gas);
        solver_.add_solution({storage_.get(), source_.get().first(mesh_.own_cells), coupling_.get()}, tolerance,
                             gas.pressure);
        mesh_.halo.exchange({gas.pressure});
    }
    correct(gas, dt);
}

}  // namespace emberjet
