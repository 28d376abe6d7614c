#include "io/mechanism/cantera_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/constants.hpp"

namespace emberjet::mechanism_files {
namespace {

/// Powers of kg, m, s, mol and K.
using UnitPowers = std::array<double, 5>;
constexpr UnitPowers of_length{0, 1}, of_time{0, 0, 1}, of_quantity{0, 0, 0, 1}, of_temperature{0, 0, 0, 0, 1};
constexpr UnitPowers of_energy{1, 2, -2}, of_molar_energy{1, 2, -2, -1}, of_pressure{1, -1, -2};

struct CanteraUnit {
    double size = 1;
    UnitPowers powers{};

    bool is(const UnitPowers& other) const {
        return std::ranges::equal(powers, other, [](double a, double b) { return std::abs(a - b) < 1e-6; });
    }
};

/// Cantera's names, which differ from UDUNITS': its calorie is the thermochemical one.
CanteraUnit named_unit(const std::string& name, const Place& place) {
    static const std::map<std::string, CanteraUnit> units{{"1", {}},
                                                          {"g", {1e-3, {1}}},
                                                          {"m", {1, of_length}},
                                                          {"l", {1e-3, {0, 3}}},
                                                          {"L", {1e-3, {0, 3}}},
                                                          {"cc", {1e-6, {0, 3}}},
                                                          {"s", {1, of_time}},
                                                          {"min", {60, of_time}},
                                                          {"hr", {3600, of_time}},
                                                          {"mol", {1, of_quantity}},
                                                          {"gmol", {1, of_quantity}},
                                                          {"molec", {1 / avogadro, of_quantity}},
                                                          {"K", {1, of_temperature}},
                                                          {"J", {1, of_energy}},
                                                          {"cal", {calorie, of_energy}},
                                                          {"erg", {1e-7, of_energy}},
                                                          {"eV", {electron_volt, of_energy}},
                                                          {"Pa", {1, of_pressure}},
                                                          {"bar", {1e5, of_pressure}},
                                                          {"atm", {standard_pressure, of_pressure}},
                                                          {"dyn", {1e-5, {1, 1, -2}}},
                                                          {"N", {1, {1, 1, -2}}}};
    static const std::map<char, double> prefixes{{'G', 1e9},  {'M', 1e6},  {'k', 1e3},  {'h', 1e2}, {'d', 1e-1},
                                                 {'c', 1e-2}, {'m', 1e-3}, {'u', 1e-6}, {'n', 1e-9}};
    if (units.contains(name)) return units.at(name);
    if (name.empty() || !prefixes.contains(name[0]) || !units.contains(name.substr(1))) {
        place.refuse("the unit '{}' is not supported", name);
    }
    const CanteraUnit& base = units.at(name.substr(1));
    return {prefixes.at(name[0]) * base.size, base.powers};
}

CanteraUnit parse_cantera_unit(std::string_view text, const Place& place) {
    CanteraUnit product;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("*/", start), text.size());
        const std::string_view term = text.substr(start, end - start);
        const std::size_t caret = term.find('^');
        const CanteraUnit unit = named_unit(std::string(trimmed(term.substr(0, caret))), place);
        double power = caret == term.npos ? 1 : required_number(term.substr(caret + 1), place);
        if (start > 0 && text[start - 1] == '/') power = -power;
        product.size *= std::pow(unit.size, power);
        for (std::size_t i = 0; i < unit.powers.size(); ++i) product.powers[i] += power * unit.powers[i];
        start = end + 1;
    }
    return product;
}

double size_of_unit(std::string_view text, const UnitPowers& powers, const Place& place) {
    const CanteraUnit unit = parse_cantera_unit(text, place);
    if (!unit.is(powers)) place.refuse("the unit '{}' has the wrong dimension here", text);
    return unit.size;
}

double kelvins_in(std::string_view text, const Place& place) {
    const CanteraUnit unit = parse_cantera_unit(text, place);
    if (unit.is(of_temperature)) return unit.size;
    return (unit.is(of_energy) ? unit.size * avogadro : size_of_unit(text, of_molar_energy, place)) / gas_constant;
}

/// The number, and the unit if there is one.
std::pair<double, std::string> split_quantity(const YamlItem& value) {
    const std::string text = value.text();
    const std::size_t blank = std::min(text.find(' '), text.size());
    return {required_number(text.substr(0, blank), value.place()), std::string(trimmed(text.substr(blank)))};
}

}  // namespace

CanteraUnits CanteraUnits::within(const YamlItem& item) const {
    CanteraUnits units = *this;
    const std::optional<YamlItem> declared = item.find("units");
    if (!declared) return units;
    declared->allow_only(
        {"length", "time", "quantity", "pressure", "energy", "activation-energy", "mass", "temperature"});
    for (const auto& [key, value] : declared->entries()) {
        const std::string text = value.text();
        if (key == "length") units.length_ = size_of_unit(text, of_length, value.place());
        if (key == "time") units.time_ = size_of_unit(text, of_time, value.place());
        if (key == "quantity") units.quantity_ = size_of_unit(text, of_quantity, value.place());
        if (key == "pressure") units.pressure_ = size_of_unit(text, of_pressure, value.place());
        if (key == "energy") units.energy_ = size_of_unit(text, of_energy, value.place());
        if (key == "activation-energy") units.activation_ = kelvins_in(text, value.place());
        if (key == "temperature" && text != "K") value.place().refuse("temperatures must be in K");
    }
    return units;
}

double CanteraUnits::rate_factor(const YamlItem& value, double order) const {
    const auto [number, unit] = split_quantity(value);
    if (unit.empty()) return number * std::pow(quantity_ / cube(length_), 1 - order) / time_;
    return number * size_of_unit(unit, {0, 3 * (order - 1), -1, 1 - order}, value.place());
}

double CanteraUnits::activation_temperature(const YamlItem& value) const {
    const auto [number, unit] = split_quantity(value);
    return number *
           (unit.empty() ? activation_.value_or(energy_ / quantity_ / gas_constant) : kelvins_in(unit, value.place()));
}

double CanteraUnits::pressure(const YamlItem& value) const {
    const auto [number, unit] = split_quantity(value);
    return number * (unit.empty() ? pressure_ : size_of_unit(unit, of_pressure, value.place()));
}

}  // namespace emberjet::mechanism_files
