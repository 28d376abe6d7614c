#include "cli/ignite_command.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "combustion/detailed/ignition.hpp"
#include "core/error.hpp"
#include "core/index.hpp"
#include "io/mechanism/read_mechanism.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

void check_ignite_option(const char* name, double value, double lowest, double highest, const char* unit) {
    if (value >= lowest && value <= highest) return;
    throw InputError(
        fmt::format("{0} is {1:g}{2}; it must be from {3:g} to {4:g}{2}", name, value, unit, lowest, highest));
}

}  // namespace

void ignite_command(const IgniteOptions& options) {
    check_ignite_option("--phi", options.equivalence_ratio, 0.01, 100, "");
    check_ignite_option("--temperature", options.temperature, 250, 4000, " K");
    check_ignite_option("--pressure", options.pressure, 100, 1e9, " Pa");
    const Mechanism mechanism = read_mechanism(options.mechanism, options.thermo);
    const int fuel = require_species(mechanism.species, options.fuel, options.mechanism.string());
    const double o2_per_fuel = oxygen_demand(mechanism.species[fuel].atoms) / 2;
    if (o2_per_fuel <= 0) throw InputError(fmt::format("--fuel {} does not burn in oxygen", options.fuel));

    std::vector<Species> gases = mechanism.species;
    const int nitrogen = find_species(gases, "N2").value_or(count(gases));
    if (nitrogen == count(gases)) gases.push_back(builtin_species("N2").value());
    std::vector<double> moles(gases.size());
    moles[fuel] = options.equivalence_ratio / o2_per_fuel;
    moles[require_species(mechanism.species, "O2", options.mechanism.string())] = 1;
    moles[nitrogen] = 3.76;
    const Ignition ignition = ignite(mechanism, gases, moles, options.temperature, options.pressure);

    if (options.json) {
        const nlohmann::ordered_json result{
            {"ignition_delay", ignition.delay ? nlohmann::ordered_json(*ignition.delay) : nlohmann::ordered_json()},
            {"final_temperature", ignition.final_temperature},
            {"final_pressure", ignition.final_pressure},
            {"species", mechanism.species.size()},
            {"reactions", mechanism.reactions.size()}};
        fmt::print("{}\n", result.dump(2));
        return;
    }
    fmt::print("Mechanism       {} species, {} reactions\n", mechanism.species.size(), mechanism.reactions.size());
    fmt::print("Mixture         {} in O2 + 3.76 N2 at phi {:g}, {:g} K and {:g} bar; constant volume\n",
               mechanism.species[fuel].name, options.equivalence_ratio, options.temperature, options.pressure / 1e5);
    fmt::print("Ignition delay  {}\n", ignition.delay ? fmt::format("{:.4g} ms", *ignition.delay * 1e3)
                                                      : fmt::format("none within {:g} s", longest_ignition_delay));
    fmt::print("Final state     {:.0f} K, {:.4g} bar\n", ignition.final_temperature, ignition.final_pressure / 1e5);
}

}  // namespace emberjet
