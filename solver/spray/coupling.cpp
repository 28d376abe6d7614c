#include "spray/coupling.hpp"

#include "spray/airborne.hpp"
#include "spray/wall.hpp"

namespace emberjet {
namespace {

bool has_tube_gas(const ParcelExchange& exchange) { return exchange.in_tube && entrained_gas(*exchange.parcel) != 0; }

}  // namespace

Coupling::Coupling(SprayContext& context) : context_(context) {
    if (context.settings.collision == CollisionModel::o_rourke) {
        collisions_.emplace(context.mesh, context.liquids, context.settings.constants.collision_radius);
    }
}

void Coupling::begin_step() {
    for (const CellGas& gas : changed_) place_in_changed_[gas.cell] = no_index;
    changed_.clear();
}

void Coupling::exchange(std::vector<Parcel>& parcels, const ExchangeStep& now, bool more_follow, GasSources& sources) {
    // Enough to fill vectors where cells hold few parcels, and few enough to stay in the first cache.
    constexpr Index batch_parcels = 32;
    if (more_follow) place_in_changed_.resize(context_.mesh.own_cells, no_index);
    auto kept = parcels.begin();
    for (auto first = parcels.begin(), next = first; first != parcels.end();) {
        cells_.clear();
        exchanges_.clear();
        while (next != parcels.end() && next - first < batch_parcels) {
            const auto end = std::find_if(next, parcels.end(), [&](const Parcel& p) { return p.cell != next->cell; });
            open_cell({std::exchange(next, end), end}, now);
        }
        exchange_in_batch(now, more_follow, sources);
        for (; first != next; ++first) {
            if (first->mass == 0) continue;
            if (kept != first) *kept = *first;
            ++kept;
        }
    }
    parcels.erase(kept, parcels.end());
    parcels.insert(parcels.end(), children_.begin(), children_.end());
    children_.clear();
}

void Coupling::open_cell(std::span<Parcel> parcels, const ExchangeStep& now) {
    const CellGas gas = cell_gas(parcels, now.gas);
    Content before;
    add_content(parcels, before);
    if (collisions_ && parcels.size() > 1) collisions_->collide(parcels, now.step);
    const bool wets_wall = std::ranges::any_of(parcels, &Parcel::stuck);
    if (wets_wall) merge_stuck(parcels, context_.liquids);

    const Index first = count(exchanges_);
    const LiquidTable* liquid = nullptr;
    Reservoir reservoir;
    for (Parcel& parcel : parcels) {
        if (parcel.mass == 0) continue;
        if (liquid != &context_.liquids[parcel.injector]) {
            liquid = &context_.liquids[parcel.injector];
            reservoir = cell_reservoir(gas, *liquid, now.gas);
        }
        exchanges_.emplace_back(parcel, *liquid, gas.velocity, reservoir);
    }
    cells_.push_back({parcels, first, count(exchanges_), gas, gas, before});
    if (wets_wall) prepare_stuck(cells_.back(), now);
}

template <class Condition>
std::span<ParcelExchange* const> Coupling::exchanges_where(Condition condition) {
    chosen_.resize(exchanges_.size());
    std::size_t size = 0;
    for (ParcelExchange& exchange : exchanges_) {
        chosen_[size] = &exchange;
        size += condition(exchange) ? 1 : 0;
    }
    return std::span(chosen_).first(size);
}

void Coupling::exchange_in_batch(const ExchangeStep& now, bool more_follow, GasSources& sources) {
    const std::size_t first_child = children_.size();
    prepare_airborne(exchanges_where([](const ParcelExchange& e) { return !e.parcel->stuck(); }), context_, now,
                     children_);
    for (CellExchange& cell : cells_) exchange_momentum(cell, now);
    for (ParcelExchange& exchange : exchanges_) exchange.result.temperature = exchange.parcel->temperature;
    evaporate(exchanges_where(has_tube_gas));
    for (CellExchange& cell : cells_) {
        take_heat_for_tubes(cell, now);
        share_out_gas(cell);
    }
    evaporate(exchanges_where([](const ParcelExchange& e) { return !e.in_tube; }));

    auto child = children_.begin() + static_cast<std::ptrdiff_t>(first_child);
    for (const CellExchange& cell : cells_) {
        const std::size_t first_source = sources.size();
        const auto end = std::find_if(child, children_.end(), [&](const Parcel& p) { return p.cell != cell.gas.cell; });
        close_cell(cell, {std::exchange(child, end), end}, now, sources);
        if (more_follow) remember(cell.first_gas, std::span(sources).subspan(first_source));
    }
}

void Coupling::close_cell(const CellExchange& cell, std::span<const Parcel> children, const ExchangeStep& now,
                          GasSources& sources) {
    const std::size_t first_source = sources.size();
    const double wall_heat = finish_parcels(cell, sources);
    Content after;
    add_content(cell.parcels, after);
    add_content(children, after);
    const DragWork& work = cell.work;
    GasSource& source = sources[first_source];
    source.momentum = cell.before.momentum - after.momentum;
    source.energy = cell.before.energy - after.energy + work.gravity + wall_heat;
    if (context_.gravity != Vec3{}) {
        context_.accounts.worked(work.gravity);
        for (const ParcelExchange& item : exchanges_of(cell)) source.momentum += item.weight_impulse;
    }
    source.turbulence = std::clamp(work.turbulence, -now.gas.k[cell.gas.cell] * cell.gas.mass / 2, 0.0);
    if (work.stirring > 0) {
        source.stirring = work.stirring;
        source.mixing_length = context_.settings.constants.jet_mixing_length * work.stirring_distance / work.stirring;
    }
}

Coupling::CellGas Coupling::cell_gas(std::span<const Parcel> parcels, const GasState& gas) const {
    const Index cell = parcels.front().cell;
    if (!changed_.empty() && place_in_changed_[cell] != no_index) return changed_[place_in_changed_[cell]];
    CellGas result{cell, gas.mass[cell], gas.velocity[cell], gas.temperature[cell],
                   gas.heat_capacity[cell] - gas.specific_gas_constant[cell]};
    double liquid_mass = 0, coldest = result.temperature;
    for (const Parcel& parcel : parcels) {
        liquid_mass += parcel.mass;
        coldest = std::min(coldest, parcel.temperature);
    }
    // Enough liquid can cool the gas all the way, over which its heat capacity falls.
    if (liquid_mass > 0.05 * result.mass && coldest < result.temperature - 1) {
        const double cold_energy = context_.mixture.internal_energy(gas.mass_fractions[cell], coldest);
        result.heat_capacity = (gas.internal_energy[cell] - cold_energy) / (result.temperature - coldest);
    }
    return result;
}

Reservoir Coupling::cell_reservoir(const CellGas& cell, const LiquidTable& liquid, const GasState& gas) const {
    const double first_vapour = std::clamp(gas.mass_fractions[cell.cell][liquid.vapour_species()], 0.0, 0.999);
    const double carrier_moles =
        gas.specific_gas_constant[cell.cell] / gas_constant - first_vapour / liquid.molar_mass();
    return {
        .mass = cell.mass,
        .heat_capacity = cell.heat_capacity,
        .temperature = cell.temperature,
        .pressure = gas.pressure[cell.cell],
        .vapour = 1 - (1 - gas.mass_fractions[cell.cell][liquid.vapour_species()]) * gas.mass[cell.cell] / cell.mass,
        .carrier_molar_mass = (1 - first_vapour) / carrier_moles};
}

void Coupling::add_content(std::span<const Parcel> parcels, Content& content) const {
    for (const Parcel& parcel : parcels) {
        content.momentum += parcel.mass * parcel.velocity;
        content.energy += energy_of(parcel, context_.liquids[parcel.injector]);
    }
}

void Coupling::prepare_stuck(const CellExchange& exchange, const ExchangeStep& now) {
    const SubMesh& mesh = context_.mesh;
    const Index cell = exchange.gas.cell;
    wetted_areas_.assign(mesh.cell_faces[cell].size(), 0);
    for (const Parcel& parcel : exchange.parcels) {
        if (parcel.stuck()) wetted_areas_[parcel.wall_face] += wetted_area(parcel);
    }
    for (ParcelExchange& work : exchanges_of(exchange)) {
        const Parcel& parcel = *work.parcel;
        if (!parcel.stuck()) continue;
        const Index face = mesh.cell_faces[cell][parcel.wall_face];
        const double face_area = norm(mesh.face_area[face]);
        const WettedWall wall{
            .area = wetted_area(parcel) * std::min(face_area / wetted_areas_[parcel.wall_face], 1.0),
            .distance =
                std::abs(dot(mesh.face_centre[face] - mesh.cell_centre[cell], mesh.face_area[face])) / face_area,
            .density = now.gas.density[cell],
            .k = now.gas.k[cell],
            .temperature = context_.boundaries[mesh.boundary_patch[face - mesh.internal_faces()]].temperature};
        const FilmState film = work.liquid->film(film_temperature(parcel.temperature, work.reservoir.temperature));
        work.conductances = stuck_conductances(parcel, *work.liquid, film, work.reservoir, wall, now.step.dt);
        if (!context_.settings.evaporation) work.conductances.mass = 0;
    }
}

void Coupling::exchange_momentum(CellExchange& exchange, const ExchangeStep& now) {
    const std::span<const ParcelExchange> items = exchanges_of(exchange);
    CellGas& cell = exchange.gas;
    DragWork work;
    double friction = 0, all_drag_mass = 0, free_drag_mass = 0;
    for (const ParcelExchange& item : items) all_drag_mass += item.drag_mass;
    const Vec3 first_velocity = cell.velocity;
    const auto give = [&](const ParcelExchange& item, const Vec3& impulse) {
        Parcel& parcel = *item.parcel;
        const Vec3 change = (item.weight_impulse - impulse) / parcel.mass, mean = parcel.velocity + 0.5 * change;
        parcel.velocity += change;
        work.gravity += dot(item.weight_impulse, mean);
        friction += dot(impulse, mean);
    };

    // A parcel in the jet slows no faster than the jet does, nor than its share of the cell's gas allows.
    const double yielding = cell.mass / (cell.mass + all_drag_mass);
    Vec3 momentum;
    for (const ParcelExchange& item : items) {
        const Parcel& parcel = *item.parcel;
        if (!parcel.in_jet()) {
            free_drag_mass += item.drag_mass;
            momentum += item.drag_mass * (item.driving - first_velocity);
            continue;
        }
        const Vec3 slip = item.driving - first_velocity, &axis = parcel.jet_axis;
        const double speed = dot(item.driving, axis),
                     excess = speed - sheltered_speed(parcel, now.jets[parcel.injector]);
        const double axial = item.drag_mass * std::min(yielding * dot(slip, axis), std::max(excess, 0.0));
        const Vec3 sideways = normal_part(slip, axis) - spreading_velocity(parcel, speed - axial / parcel.mass);
        const Vec3 impulse = axial * axis + yielding * item.drag_mass * sideways;
        const double stirring = std::max(axial * (dot(slip, axis) - 0.5 * axial / parcel.mass), 0.0);
        work.stirring += stirring;
        work.stirring_distance += stirring * std::max(parcel.jet_distance, parcel.diameter);
        give(item, impulse);
        momentum += impulse;
    }
    // The others and the gas are solved together.
    cell.velocity += momentum / (cell.mass + free_drag_mass);
    for (const ParcelExchange& item : items) {
        if (!item.parcel->in_jet()) give(item, item.drag_mass * (item.driving - cell.velocity));
    }
    friction -= cell.mass * dot(cell.velocity - first_velocity, cell.velocity + first_velocity) / 2;
    cell.temperature += friction / (cell.mass * cell.heat_capacity);
    for (const ParcelExchange& item : items) {
        work.turbulence += item.drag_mass * dot(item.driving - cell.velocity, item.parcel->eddy_velocity);
    }
    exchange.work = work;
}

void Coupling::take_heat_for_tubes(CellExchange& exchange, const ExchangeStep& now) {
    const std::span<ParcelExchange> items = exchanges_of(exchange);
    CellGas& cell = exchange.gas;
    double heat = 0, floor = cell.temperature;
    for (const ParcelExchange& item : items) {
        if (!has_tube_gas(item)) continue;
        const Parcel& parcel = *item.parcel;
        const double coldest = std::min(item.result.temperature, now.jets[parcel.injector].fuel_temperature);
        const LiquidState last = item.liquid->at(item.result.temperature), cold = item.liquid->at(coldest);
        heat += parcel.mass * (last.energy - item.liquid->at(parcel.temperature).energy) +
                item.result.evaporated * (cold.energy + cold.latent_heat - last.energy);
        floor = std::min(floor, coldest);
    }
    if (heat == 0) return;
    const double capacity = cell.mass * cell.heat_capacity, available = capacity * (cell.temperature - floor);
    if (heat > available) {
        for (ParcelExchange& item : items) {
            item.result.evaporated *= available / heat;
            item.result.temperature = std::lerp(item.parcel->temperature, item.result.temperature, available / heat);
        }
    }
    cell.temperature -= std::clamp(heat, 0.0, available) / capacity;
}

void Coupling::share_out_gas(const CellExchange& exchange) {
    const std::span<ParcelExchange> items = exchanges_of(exchange);
    double claims = 0;
    for (ParcelExchange& item : items) {
        if (item.in_tube) continue;
        constexpr double with_latent_heat = 1e4;  // [J/(kg K)]
        const double capacity = with_latent_heat * item.parcel->mass;
        item.claim = item.conductances.heat * capacity / (item.conductances.heat + capacity);
        claims += item.claim;
    }
    for (ParcelExchange& item : items) {
        if (item.in_tube) continue;
        item.reservoir.mass *= item.claim / claims;
        item.reservoir.temperature = exchange.gas.temperature;
    }
}

double Coupling::finish_parcels(const CellExchange& exchange, GasSources& sources) {
    constexpr double vanished = 1e-8;  // a drop this small has evaporated [m]
    const SubMesh& mesh = context_.mesh;
    const auto first_source = std::ssize(sources);
    const Index cell = exchange.gas.cell;
    double wall_heat = 0;
    for (const ParcelExchange& item : exchanges_of(exchange)) {
        Parcel& parcel = *item.parcel;
        const double mass = parcel.mass;
        if (item.result.evaporated > 0 || item.result.temperature != parcel.temperature) {
            parcel.mass -= item.result.evaporated;
            parcel.temperature = item.result.temperature;
            update_diameter(parcel, item.liquid->at(parcel.temperature).density);
            if (parcel.diameter < vanished && item.result.evaporated > 0) parcel.mass = 0;
            if (parcel.in_jet()) parcel.liquid_share *= parcel.mass / mass;
        }
        const int species = item.liquid->vapour_species();
        auto source = std::ranges::find(sources.begin() + first_source, sources.end(), species, &GasSource::species);
        if (source == sources.end()) source = sources.insert(source, {.cell = cell, .species = species});
        source->mass += mass - parcel.mass;
        if (item.result.wall_heat != 0) {
            const Index face = mesh.cell_faces[cell][parcel.wall_face];
            context_.accounts.heated_by_wall(mesh.boundary_patch[face - mesh.internal_faces()], item.result.wall_heat);
            wall_heat += item.result.wall_heat;
        }
    }
    return wall_heat;
}

void Coupling::remember(CellGas gas, std::span<const GasSource> sources) {
    Vec3 momentum = gas.mass * gas.velocity;
    double capacity = gas.mass * gas.heat_capacity, heat = gas.mass * norm_squared(gas.velocity) / 2;
    for (const GasSource& source : sources) {
        const GasMixture& mixture = context_.mixture;
        const double gas_constant_of_vapour = gas_constant / mixture.species()[source.species].molar_mass;
        const double vapour_energy =
            mixture.species_enthalpy(source.species, gas.temperature) - gas_constant_of_vapour * gas.temperature;
        gas.mass += source.mass;
        momentum += source.momentum;
        heat += source.energy - source.mass * vapour_energy;
        capacity +=
            source.mass * (mixture.species_heat_capacity(source.species, gas.temperature) - gas_constant_of_vapour);
    }
    gas.velocity = momentum / gas.mass;
    gas.temperature += (heat - gas.mass * norm_squared(gas.velocity) / 2) / capacity;
    gas.heat_capacity = capacity / gas.mass;
    Index& place = place_in_changed_[gas.cell];
    if (place == no_index) place = count(changed_);
    changed_.resize(std::max(count(changed_), place + 1));
    changed_[place] = gas;
}

}  // namespace emberjet
