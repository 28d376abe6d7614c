#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "io/case/case_keys.hpp"
#include "io/case/curve.hpp"

namespace emberjet {
namespace {

constexpr std::size_t most_injectors = 1000, most_pulses = 100;
constexpr Range rail_pressures{"Pa", 1e4, 1e9};

/// The dimensions that a rate table's second column may have.
enum RateKind : std::uint8_t { mass_per_time, volume_per_time, shape_only, mass_per_angle, volume_per_angle };

std::vector<RatePoint> read_rate(Value& value, const CaseTarget& target, const InjectorSettings& injector,
                                 bool is_scaled, bool is_stretched) {
    CurveColumn time{"time", {"t", "zeit", "temps", "angle", "crank"}, {{"s", -1e5, 1e5}}, is_stretched ? 1e5 : 0.1};
    CurveColumn rate{
        "rate", {"flow", "mdot", "roi", "massflow"}, {{"kg/s", -1e9, 1e9}, {"m3/s", -1, 1}, {"", -1e9, 1e9}}, 1e9};
    const auto& engine = target.settings.engine;
    if (engine) {
        time.ranges.push_back(crank_angles);
        rate.ranges.insert(rate.ranges.end(), {{"kg/rad", -1e3, 1e3}, {"m3/rad", -1, 1}});
    }
    const Curve curve = read_curve(value, time, rate, target.folder);
    const std::size_t kind = curve.y.range;
    if (kind == shape_only && !is_scaled)
        throw value.error("the table gives only a shape, so give a mass or a pressure too");
    const double speed = engine ? engine->speed : 1;
    const double to_mass =
        kind == volume_per_time || kind == volume_per_angle ? liquid_density(injector.liquid, injector.temperature) : 1;
    const double to_rate = kind == mass_per_angle || kind == volume_per_angle ? to_mass * speed : to_mass;

    const double peak = std::ranges::max(curve.y.numbers);
    if (peak <= 0) throw curve.error(0, "the rate is never above 0");
    std::vector<RatePoint> points;
    for (std::size_t i = 0; i < curve.origins.size(); ++i) {
        const double at = curve.x.numbers[i] / (curve.x.range == 0 ? 1 : speed);
        if (at < 0) throw curve.error(i, "the time is negative; times count from the injection's start");
        if (i > 0 && at < points.back().time) throw curve.error(i, "the time goes back here; sort the rows by time");
        // A rate meter rings about zero after the needle closes.
        constexpr double noise = 0.1;
        if (curve.y.numbers[i] < -noise * peak)
            throw curve.error(i, "the rate is negative, by more than a tenth of its peak");
        points.push_back({at, std::max(0.0, curve.y.numbers[i] * to_rate)});
    }
    if (points.back().time == points.front().time) throw curve.error(0, "all rows have the same time");
    return points;
}

/// The same keys describe an injector's only pulse, and each of several.
std::vector<Key> pulse_keys(const CaseTarget& target, const InjectorSettings& injector, Pulse& pulse,
                            const Pulse& common) {
    const Type<std::vector<RatePoint>> rate{"CSV file, or `[[time, rate], ...]`", [&](Value& value) {
                                                return read_rate(value, target, injector,
                                                                 pulse.mass || pulse.pressure || common.pressure,
                                                                 pulse.duration.has_value());
                                            }};
    Key start = key("start", pulse.start, instant_type(target), "Of injection. Required with an engine.");
    return {
        target.settings.engine && target.settings.engine->speed > 0 ? std::move(start).required() : std::move(start),
        key("duration", pulse.duration, duration_type(target, 1e-9), "A rate table is stretched to last this long.")
            .otherwise("the rate table's; required without one"),
        key("mass", pulse.mass, quantity_type({"kg", 1e-18, 1e3}), "Through all holes, for the whole vessel.")
            .instead_of("pressure"),
        key("pressure", pulse.pressure, quantity_type(rail_pressures), "In the rail, absolute; it sets the peak rate.")
            .instead_of("mass"),
        key("rate", pulse.rate, rate,
            "A [rate table](#tables) for all holes, in time since `start`. With `mass` or `pressure` only its shape "
            "counts.")
            .otherwise("constant"),
    };
}

void check_pulse(const Pulse& pulse, const Value& table) {
    if (!pulse.rate.empty()) return;
    if (!pulse.mass && !pulse.pressure) throw table.error("give mass, pressure or rate, to say how much is injected");
    if (!pulse.duration) throw table.error("duration is missing; give it, or a rate table");
}

Table pulse_table(const CaseTarget& target, InjectorSettings& injector, const Pulse& common) {
    Pulse& pulse = injector.pulses.emplace_back();
    return {pulse_keys(target, injector, pulse, common), [&pulse, &common](const Value& table) {
                if (!pulse.mass && !pulse.pressure) pulse.pressure = common.pressure;
                check_pulse(pulse, table);
            }};
}

std::vector<Key> nozzle_keys(InjectorSettings& injector) {
    const auto is_rosin_rammler = [&injector] { return injector.sizes == SizeDistribution::rosin_rammler; };
    const auto cone = quantity_type({"rad", 0, pi});
    return {
        fuel_key(injector.liquid),
        liquid_key(injector.liquid),
        key("temperature", injector.temperature, quantity_type({"K", 150, 1500}),
            "Of the liquid; below its critical temperature.")
            .required(),
        key("position", injector.position, vector_type(coordinates), "Inside the mesh or on its wall.").required(),
        key("direction", injector.direction, direction_type(), "Of the hole, or of the axis of a nozzle with several."),
        key("diameter", injector.diameter, quantity_type({"m", 1e-7, 0.05}), "Of each hole.").required(),
        key("discharge_coefficient", injector.discharge_coefficient, number_type(0.01, 1),
            "Mass flow over Bernoulli's."),
        key("area_coefficient", injector.area_coefficient, number_type(0.01, 1),
            "Share of the hole that the flow fills.")
            .otherwise("from the discharge coefficient"),
        key("holes", injector.holes, whole_type<int>(1, 256), "Evenly spaced about `direction`."),
        key("included_angle", injector.included_angle, quantity_type({"rad", 0, 2 * pi}),
            "Full angle of the cone on which the holes' axes lie."),
        key("azimuth", injector.azimuth, quantity_type({"rad", -2 * pi, 2 * pi}),
            "Turns the holes about `direction`; at 0 they are centred in a sector."),
        key("tip_radius", injector.tip_radius, quantity_type({"m", 0, 1}), "From `position` to each hole's exit."),
        key("cone_angle", injector.cone_angle, cone, "Full angle of each hole's spray.")
            .otherwise("from the density ratio"),
        key("inner_cone_angle", injector.inner_cone_angle, cone,
            "Full angle; above 0 for a hollow cone, which needs `cone_angle`."),
        key("sizes", injector.sizes,
            choice_type<SizeDistribution>({"blob", "rosin-rammler"},
                                          {SizeDistribution::blob, SizeDistribution::rosin_rammler}),
            "Blobs are as wide as the flow in the hole.")
            .selector(),
        key("mean_diameter", injector.mean_diameter, quantity_type({"m", 1e-7, 0.05}),
            "63.2 % of the mass is in smaller drops.")
            .required()
            .only("for `rosin-rammler`", is_rosin_rammler),
        key("spread", injector.spread, number_type(1.01, 100), "The distribution's exponent.")
            .only("for `rosin-rammler`", is_rosin_rammler),
        key("parcels", injector.parcels, whole_type<std::int64_t>(1, 1'000'000'000),
            "Over all pulses and holes, for the whole vessel.")
            .otherwise("in proportion to the duration"),
    };
}

Table injector_table(const CaseTarget& target) {
    InjectorSettings& injector = target.settings.spray.injectors.emplace_back();
    const auto own = std::make_shared<Pulse>();
    Table table{nozzle_keys(injector)};
    // The rail pressure comes first, because split pulses inherit it; the other keys of a pulse give way to them.
    std::vector<Key> single = pulse_keys(target, injector, *own, *own);
    const auto pressure = std::ranges::find(single, "pressure", &Key::name);
    table.keys.push_back(*pressure);
    single.erase(pressure);
    table.keys.push_back(table_list_key("pulse",
                                        "One opening of a split injection, in order. A pulse with neither `mass` nor "
                                        "`pressure` takes the injector's `pressure`.",
                                        most_pulses,
                                        [&target, &injector, own] { return pulse_table(target, injector, *own); })
                             .selector());
    for (Key& each : single) {
        table.keys.push_back(
            std::move(each).only("without `[[injector.pulse]]`", [&injector] { return injector.pulses.empty(); }));
    }
    table.finish = [&injector, own](const Value& given) {
        if (injector.pulses.empty()) {
            check_pulse(*own, given);
            injector.pulses.push_back(*own);
        } else if (own->pressure && !std::ranges::contains(injector.pulses, own->pressure, &Pulse::pressure)) {
            throw given.at_or_self("pressure").error("no pulse uses this, since each has its own mass or pressure");
        }
    };
    return table;
}

}  // namespace

Key injector_key(const CaseTarget& target) {
    return table_list_key("injector",
                          "A nozzle and what it injects. The amount comes from `mass`, `pressure` or `rate`.",
                          most_injectors, [&target] { return injector_table(target); });
}

}  // namespace emberjet
