#include "spray/injector.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "core/error.hpp"

namespace emberjet {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

void check_injector(const InjectorSettings& injector, const LiquidTable& liquid, const std::string& key) {
    const auto require = [&](bool holds, const char* name, const std::string& message) {
        if (!holds) throw InputError(message, key + "." + name);
    };
    require(liquid.physical(), "fuel",
            "the liquid's coefficients give a property that is not positive, or a vapour pressure that does not rise, "
            "between a quarter of its critical temperature and that temperature; check their order and units");
    require(injector.temperature >= liquid.lowest_temperature() && injector.temperature <= liquid.highest_temperature(),
            "temperature",
            fmt::format("{} must be injected between {:.0f} K and its critical temperature, {:g} K",
                        injector.liquid.name, liquid.lowest_temperature(), injector.liquid.critical_temperature));
    require(injector.inner_cone_angle <= injector.cone_angle.value_or(0), "inner_cone_angle",
            "a hollow cone needs a cone_angle that is at least its inner angle");
}

std::uint64_t first_id(Index injector, Index hole) { return std::uint64_t(injector) << 48 | std::uint64_t(hole) << 40; }

}  // namespace

Injector::Injector(const SprayContext& context, Index number)
    : context_(context),
      settings_(context.settings.injectors[number]),
      number_(number),
      key_(fmt::format("injector.{}", number)) {
    constexpr double usual_velocity_coefficient = 0.92, greatest_speed = 2000;
    check_injector(settings_, context.liquids[number], key_);
    fuel_ = context.liquids[number].at(settings_.temperature);
    flow_diameter_ = settings_.diameter * std::sqrt(settings_.area_coefficient.value_or(std::min(
                                              settings_.discharge_coefficient / usual_velocity_coefficient, 1.0)));
    for (const Pulse& pulse : settings_.pulses) {
        const RateShape shape(pulse, key_);
        if (!shots_.empty() && shape.start() < shots_.back().shape.end() * (1 - 1e-12)) {
            throw InputError("each pulse must start after the one before it has ended", key_ + ".start");
        }
        shots_.push_back({shape});
        const char* amount = pulse.mass ? ".mass" : pulse.pressure ? ".pressure" : ".rate";
        const double speed = peak_speed(shots_.size() - 1, 0);
        if (!(speed > 0)) {
            throw InputError("an injection needs a mass or a pressure above zero, or a rate table", key_ + amount);
        }
        if (!pulse.mass && pulse.pressure && *pulse.pressure <= context.initial_pressure) {
            throw InputError(fmt::format("the rail pressure must be above the gas's, which is {:.4g} MPa",
                                         context.initial_pressure / 1e6),
                             key_ + amount);
        }
        if (speed > greatest_speed) {
            throw InputError(fmt::format("the liquid would leave the nozzle at {:.0f} m/s, and the limit is {:g} m/s; "
                                         "check the units of the amount, the duration and the diameter",
                                         speed, greatest_speed),
                             key_ + amount);
        }
    }
    holes_ = holes_in_mesh(settings_, context.mesh, context.middle, key_);
    cell_length_ = place_holes(context.mesh, holes_, key_);
    around_ = CellsAround(context.mesh, holes_.front(), cell_length_);
    for (Index hole = 0; hole < count(holes_); ++hole) {
        KeyedRandom random = SprayStep{context.settings.seed}.random(first_id(number, hole), Draw::injection);
        offsets_.push_back({random.uniform(), random.uniform()});
    }
    count_parcels();
}

void Injector::count_parcels() {
    const auto mass = [&](std::size_t pulse) { return flow_scale(pulse, 0) * shots_[pulse].shape.integral(); };
    double total_mass = 0, mass_so_far = 0, counted = 0;
    for (std::size_t pulse = 0; pulse < shots_.size(); ++pulse) total_mass += mass(pulse);
    // Parcels that reach the thin cells around a polar axis one at a time stir the gas there, which changes how the jet
    // mixes. So they leave in rings, with one for each cell, unless the rings would be too far apart.
    constexpr double parcels_per_second = 2e7, rings_per_second = 5e6, fewest_rings_per_second = 1e6;
    const std::int64_t around = std::max(around_.size(), 1);
    const double per_second = std::max(parcels_per_second, rings_per_second * around);
    const double share = context_.mesh.symmetry.axisymmetric ? 1 : holes_.front().share / settings_.holes;
    for (std::size_t pulse = 0; pulse < shots_.size(); ++pulse) {
        const RateShape& shape = shots_[pulse].shape;
        double parcels = std::clamp(std::round(per_second * (shape.end() - shape.start())), 2e3, 1e9);
        if (settings_.parcels) {
            mass_so_far += mass(pulse);
            parcels = std::max(std::round(*settings_.parcels * share * mass_so_far / total_mass) - counted, 1.0);
            counted += parcels;
        }
        shots_[pulse].parcels = static_cast<std::int64_t>(parcels);
        if (parcels >= fewest_rings_per_second * around * (shape.end() - shape.start())) shots_[pulse].ring = around;
    }
}

double Injector::flow_scale(std::size_t pulse, double back_pressure) const {
    const Pulse& given = settings_.pulses[pulse];
    const RateShape& shape = shots_[pulse].shape;
    if (given.mass) return *given.mass / (shape.integral() * settings_.holes);
    if (!given.pressure) return 1.0 / settings_.holes;
    return settings_.discharge_coefficient * pi / 4 * square(settings_.diameter) *
           std::sqrt(2 * fuel_.density * (*given.pressure - back_pressure)) / shape.peak();
}

double Injector::peak_speed(std::size_t pulse, double back_pressure) const {
    return flow_scale(pulse, back_pressure) * shots_[pulse].shape.peak() /
           (fuel_.density * pi / 4 * square(flow_diameter_));
}

double Injector::core_length() const {
    const double density_ratio = ambient_.density / fuel_.density;
    return context_.settings.constants.jet_core * flow_diameter_ /
           (std::sqrt(density_ratio) * spreading_tangent(density_ratio));
}

std::size_t Injector::pulse_at(double time) const {
    return std::ranges::upper_bound(shots_, time, {}, [](const Shot& shot) { return shot.shape.end(); }) -
           shots_.begin();
}

double Injector::wait(double time) const {
    const std::size_t pulse = pulse_at(time);
    return pulse < shots_.size() ? std::max(shots_[pulse].shape.start() - time, 0.0) : never;
}

double Injector::crossing_time(double time) const {
    const std::size_t pulse = pulse_at(time);
    return pulse < shots_.size() ? cell_length_ / peak_speed(pulse, 0) : never;
}

GasJet Injector::jet(double time) const {
    if (sent_ == 0) return {};
    // A jet's tip moves half as fast as the gas on its axis.
    const std::size_t pulse = sent_in_pulse_ > 0 ? pulse_ : pulse_ - 1;
    const double age = std::max(time - shots_[pulse].shape.start(), 0.0);
    return {ambient_, settings_.temperature, std::sqrt(peak_speed(pulse, 0) * core_length() * age)};
}

void Injector::prepare(const GasState& gas, double time, double dt) {
    if (pulse_ == shots_.size() || shots_[pulse_].shape.start() > time + dt) return;
    const SubMesh& mesh = context_.mesh;
    if (mesh.moves()) {
        try {
            cell_length_ = place_holes(mesh, holes_, key_);
        } catch (const InputError&) {
            throw RunError(key_ + ": a moving wall has passed the nozzle; move the nozzle clear of it");
        }
    }
    constexpr double ambient_interval = 1e-5;  // [s]; the gas around a nozzle changes slowly
    if (time < next_measurement_) return;
    next_measurement_ = time + ambient_interval;
    if (mesh.moves() || !std::exchange(knows_nearby_cells_, true)) {
        const double reach = 100 * settings_.diameter + settings_.tip_radius;
        nearby_cells_.clear();
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            if (norm_squared(mesh.cell_centre[cell] - settings_.position) < square(reach) ||
                cell == holes_.front().start.cell) {
                nearby_cells_.push_back(cell);
            }
        }
    }
    measure_ambient(gas);
}

void Injector::measure_ambient(const GasState& gas) {
    constexpr double jet_edge = 0.01;  // gas with a greater mixture fraction counts for little
    const std::size_t cells = nearby_cells_.size();
    const auto weight = [&](std::size_t i) {
        return gas.mass[nearby_cells_[i]] / (1 + square(gas.mixture_fraction[nearby_cells_[i]] / jet_edge));
    };
    const std::array fields{&gas.density, &gas.temperature, &gas.pressure, &gas.heat_capacity};
    std::array<ExactSum, fields.size() + 1> sums;
    sums.back().add_each(cells, weight);
    for (std::size_t field = 0; field < fields.size(); ++field)
        sums[field].add_each(cells, [&](auto i) { return weight(i) * (*fields[field])[nearby_cells_[i]]; });
    context_.mesh.communicator.reduce(sums);
    const auto mean = [&](int field) { return sums[field].value() / sums.back().value(); };
    ambient_ = {mean(0), mean(1), mean(2), mean(3)};
}

Injector::Cone Injector::cone() const {
    const double angle =
        settings_.cone_angle.value_or(2 * std::atan(spreading_tangent(ambient_.density / fuel_.density)));
    const bool forms_jet =
        context_.settings.near_nozzle == NearNozzleModel::gas_jet && settings_.inner_cone_angle == 0 && angle < pi / 3;
    return {std::cos(settings_.inner_cone_angle / 2), std::cos(angle / 2), forms_jet ? core_length() : 0};
}

void Injector::inject(double until, std::vector<Launch>& launches) {
    const Cone cone = this->cone();
    while (pulse_ < shots_.size()) {
        const Shot& shot = shots_[pulse_];
        const RatePoint due = shot.shape.at_share((sent_in_pulse_ + 0.5) / shot.parcels);
        if (due.time > until) return;
        if (sent_in_pulse_ == 0) back_pressure_ = ambient_.pressure;
        const double scale = flow_scale(pulse_, back_pressure_);
        if (!(scale > 0)) {
            throw RunError(fmt::format("{}.pressure is not above the gas's {:g} MPa, so nothing flows", key_,
                                       back_pressure_ / 1e6));
        }
        const double speed = peak_speed(pulse_, back_pressure_) * due.rate / shot.shape.peak();
        for (Index hole = 0; hole < count(holes_); ++hole) {
            if (holes_[hole].start.cell == no_index && !around_.any_is_own()) continue;
            const Aim aim = this->aim(hole);
            if (aim.start.cell == no_index) continue;
            const double mass = scale * shot.shape.integral() * holes_[hole].share / shot.parcels;
            launches.push_back({make_parcel(hole, aim, cone, speed, mass), until - due.time});
        }
        ++sent_;
        if (++sent_in_pulse_ == shot.parcels) {
            ++pulse_;
            sent_in_pulse_ = 0;
        }
    }
}

/// Evenly over the cone's solid angle, by a sequence with low discrepancy: any few parcels in a row cover it.
Injector::Aim Injector::aim(Index hole) const {
    constexpr double golden = std::numbers::phi - 1, silver = std::numbers::sqrt2 - 1;
    const auto fraction = [](double x) { return x - static_cast<double>(static_cast<std::int64_t>(x)); };
    const std::int64_t ring = shots_[pulse_].ring, place = sent_in_pulse_ % ring, rings_sent = (sent_ - place) / ring;
    const double turn = (place + fraction(offsets_[hole].turn + silver * rings_sent)) / ring;
    // A parcel that starts in the cell that it heads for need not be tracked through all the others.
    const bool has_choice =
        around_.size() > 1 && holes_.size() == 1 && holes_[hole].share == 1 && !context_.mesh.moves();
    return {fraction(offsets_[hole].fuel_share + golden * rings_sent), turn,
            has_choice ? around_.start_towards(turn) : holes_[hole].start};
}

Parcel Injector::make_parcel(Index hole_number, const Aim& aim, const Cone& cone, double speed, double mass) const {
    const Hole& hole = holes_[hole_number];
    const SprayStep any_step{context_.settings.seed};
    Parcel parcel{.id = first_id(number_, hole_number) | sent_,
                  .cell = aim.start.cell,
                  .injector = number_,
                  .position = aim.start.position,
                  .mass = mass,
                  .diameter = flow_diameter_,
                  .temperature = settings_.temperature,
                  .children_left = context_.settings.constants.children};
    if (settings_.sizes == SizeDistribution::rosin_rammler) {
        const double mass_share = std::max(any_step.random(parcel.id, Draw::size).uniform(), 1e-3);
        parcel.diameter = settings_.mean_diameter * std::pow(-std::log1p(-mass_share), 1 / settings_.spread);
    }
    parcel.droplets = mass / (fuel_.density * pi / 6 * cube(parcel.diameter));

    const double cosine = std::lerp(cone.inner_cosine, cone.outer_cosine, aim.fuel_share);
    const Vec3 sideways = hole.share == 1
                              ? normal_at(hole.axis, aim.turn)
                              : rotation_about(hole.axis, 2 * pi * hole.share * (aim.turn - 0.5)) * context_.middle;
    parcel.velocity = speed * (cosine * hole.axis + std::sqrt(1 - square(cosine)) * sideways);

    constexpr double atomising_weber_number = 40;
    if (cone.core_length > 0 &&
        ambient_.density * square(speed) * flow_diameter_ > atomising_weber_number * fuel_.surface_tension) {
        parcel.jet_core = cone.core_length * core_share(aim.fuel_share);
        parcel.jet_axis = hole.axis;
        parcel.launch_velocity = parcel.velocity;
    }
    return parcel;
}

void Injector::save(Ledger& ledger) const {
    ledger["spray." + key_] = {static_cast<double>(pulse_),
                               static_cast<double>(sent_in_pulse_),
                               static_cast<double>(sent_),
                               back_pressure_,
                               cell_length_,
                               ambient_.density,
                               ambient_.temperature,
                               ambient_.pressure,
                               ambient_.heat_capacity,
                               next_measurement_};
}

void Injector::restore(const Ledger& ledger) {
    const std::span<const double> saved = ledger_entry(ledger, "spray." + key_, 10);
    pulse_ = static_cast<std::size_t>(saved[0]);
    sent_in_pulse_ = static_cast<std::int64_t>(saved[1]);
    sent_ = static_cast<std::int64_t>(saved[2]);
    back_pressure_ = saved[3];
    cell_length_ = saved[4];
    ambient_ = {saved[5], saved[6], saved[7], saved[8]};
    next_measurement_ = saved[9];
    if (pulse_ > shots_.size() || sent_in_pulse_ >= (pulse_ < shots_.size() ? shots_[pulse_].parcels : 1)) {
        throw InputError("the checkpoint has injected more than this case does; restart with the case that wrote it",
                         key_);
    }
}

}  // namespace emberjet
