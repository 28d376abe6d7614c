#include "io/mechanism/chemkin_reactions.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/constants.hpp"

namespace emberjet::mechanism_files {
namespace {

struct ChemkinUnits {
    double concentration = 1e6;                  ///< [mol/m3]
    double activation = calorie / gas_constant;  ///< [K]

    void set(const std::string& word, const Place& place) {
        const std::string upper = upper_case(word);
        const std::size_t slash = upper.find('/');
        const std::string unit = upper.substr(0, slash);
        const bool per_mole = slash == upper.npos || upper.ends_with("/MOL") || upper.ends_with("/MOLE");
        if (upper == "MOL" || abbreviates(upper, "MOLES")) {
            concentration = 1e6;
        } else if (abbreviates(upper, "MOLECULES")) {
            concentration = 1e6 / avogadro;
        } else if (upper == "K" || abbreviates(upper, "KELVINS")) {
            activation = 1;
        } else if (upper == "EV" || abbreviates(upper, "EVOLTS")) {
            activation = electron_volt * avogadro / gas_constant;
        } else if (per_mole && (unit == "CAL" || unit == "KCAL")) {
            activation = (unit == "CAL" ? 1 : 1000) * calorie / gas_constant;
        } else if (per_mole && (unit == "J" || abbreviates(unit, "JOULES"))) {
            activation = 1 / gas_constant;
        } else if (per_mole && (unit == "KJ" || abbreviates(unit, "KJOULES"))) {
            activation = 1000 / gas_constant;
        } else {
            place.refuse(
                "the unit '{}' is not supported; use MOLES, MOLECULES, CAL/MOLE, KCAL/MOLE, JOULES/MOLE, "
                "KJOULES/MOLE, KELVINS or EVOLTS",
                word);
        }
    }

    void convert(Arrhenius& rate, double order) const {
        rate.factor *= std::pow(concentration, 1 - order);
        rate.activation_temperature *= activation;
    }
};

/// One reaction, from its own line and the lines of keywords that follow it.
class ChemkinReaction {
public:
    ChemkinReaction(const Line& line, const SpeciesNames& names, const ChemkinUnits& units)
        : names_(names), place_(line.place), units_(units) {
        std::vector<std::string> words = words_and_numbers(line.text);
        if (words.size() < 4) place_.refuse("a reaction needs an equation and three numbers: A, b and E");
        double numbers[3];
        for (int i = 2; i >= 0; --i, words.pop_back()) {
            if (!to_number(words.back())) {
                place_.refuse("a reaction ends with three numbers, A, b and E, but '{}' is not one", words.back());
            }
            numbers[i] = required_number(words.back(), place_);
        }
        std::string equation;
        for (const std::string& word : words) equation += word + ' ';
        reaction_ = parse_equation(equation, names, place_);
        reaction_.rate = {numbers[0], numbers[1], numbers[2]};
    }

    void read_keywords(const Line& line) {
        for (const SlashedItem& item : slashed_items(line.text, line.place)) {
            read_item(item.word, words_and_numbers(item.values.value_or("")), line.place);
        }
    }

    void add_to(MechanismBuilder& builder) {
        Reaction& r = reaction_;
        if (r.reverse_rate && (r.falloff || !r.pressure_rates.empty()) && r.reverse_rate->factor != 0) {
            place_.refuse("REV is not supported with fall-off or PLOG; write two irreversible reactions");
        }
        const double order = overall_order(r, r.forward_orders);
        if (r.falloff) {
            if (seen_.contains("LOW") == seen_.contains("HIGH"))
                place_.refuse("a reaction with (+M) needs either LOW or HIGH");
            if (r.falloff->chemically_activated) std::swap(r.rate, r.falloff->low_pressure_rate);
            units_.convert(r.falloff->low_pressure_rate, order + 1);
        }
        units_.convert(r.rate, order);
        for (PressureRate& level : r.pressure_rates) units_.convert(level.rate, order);
        if (r.reverse_rate) {
            units_.convert(*r.reverse_rate, overall_order(r, r.reverse_orders));
            r.reversible = r.reverse_rate->factor != 0;
            if (!r.reversible) r.reverse_rate.reset();
        }
        builder.add_reaction(std::move(r), duplicate_, place_);
    }

private:
    void read_item(const std::string& word, const std::vector<std::string>& values, const Place& place) {
        const std::string key = upper_case(word);
        const auto numbers = [&](std::size_t size, std::size_t other_size) {
            if (values.size() != size && values.size() != other_size) {
                place.refuse("{} needs {} between slashes, not {}", word,
                             size == 1            ? "a number"
                             : size == other_size ? fmt::format("{} numbers", size)
                                                  : fmt::format("{} or {} numbers", size, other_size),
                             values.size());
            }
            std::vector<double> parsed(values.size());
            std::ranges::transform(values, parsed.begin(), [&](auto& text) { return required_number(text, place); });
            return parsed;
        };
        const auto rate = [&] {
            const std::vector<double> n = numbers(3, 3);
            return Arrhenius{n[0], n[1], n[2]};
        };
        const auto once = [&](const std::string& what) {
            if (!seen_.insert(what).second) place.refuse("{} is given twice for this reaction", what);
        };
        const auto falloff = [&]() -> Falloff& {
            if (!reaction_.falloff) place.refuse("{} needs (+M) on both sides of the equation", word);
            return *reaction_.falloff;
        };
        if ((key == "REV" || key == "RORD") && !reaction_.reversible)
            place.refuse("{} needs a reversible reaction", word);

        if (key == "DUP" || abbreviates(key, "DUPLICATE")) {
            duplicate_ = true;
        } else if (key == "LOW" || key == "HIGH") {
            once(key);
            falloff().low_pressure_rate = rate();
            falloff().chemically_activated = key == "HIGH";
        } else if (key == "TROE" || key == "SRI") {
            once("TROE or SRI");
            falloff().shape = key == "TROE" ? Falloff::Shape::troe : Falloff::Shape::sri;
            std::vector<double>& parameters = falloff().parameters = numbers(3, key == "TROE" ? 4 : 5);
            if (key == "SRI" && parameters.size() == 3) parameters.insert(parameters.end(), {1, 0});
        } else if (key == "REV") {
            once(key);
            reaction_.reverse_rate = rate();
        } else if (key == "PLOG") {
            const std::vector<double> n = numbers(4, 4);
            reaction_.pressure_rates.push_back({n[0] * standard_pressure, {n[1], n[2], n[3]}});
        } else if (key == "FORD" || key == "RORD") {
            if (values.size() != 2) place.refuse("{} needs a species and its order between slashes", word);
            set_amount(key == "FORD" ? reaction_.forward_orders : reaction_.reverse_orders,
                       names_.require(values[0], place), required_number(values[1], place));
        } else if (key == "UNITS") {
            for (const std::string& unit : values) units_.set(unit, place);
        } else {
            read_efficiency(word, place, [&] { return numbers(1, 1)[0]; });
        }
    }

    template <class Value>
    void read_efficiency(const std::string& word, const Place& place, const Value& value) {
        static const std::set<std::string> unsupported{"CHEB", "PCHEB", "TCHEB",   "LT",    "RLT",
                                                       "JAN",  "FIT1",  "HV",      "TDEP",  "EXCI",
                                                       "MOME", "XSMI",  "USRPROG", "STICK", "COV"};
        if (!names_.find(word) && unsupported.contains(upper_case(word))) {
            place.refuse("the keyword {} is not supported; rewrite this rate in Arrhenius, fall-off or PLOG form",
                         word);
        }
        if (!names_.find(word) && !reaction_.third_body) {
            place.refuse("'{}' is not a supported keyword, and this line has no = to make it a reaction", word);
        }
        const int species = names_.require(word, place);
        if (!reaction_.third_body || reaction_.third_body->default_efficiency == 0) {
            place.refuse("an efficiency for {} needs +M or (+M) in the equation", word);
        }
        set_amount(reaction_.third_body->efficiencies, species, value());
    }

    const SpeciesNames& names_;
    Place place_;
    ChemkinUnits units_;
    Reaction reaction_;
    bool duplicate_ = false;
    std::set<std::string> seen_;
};

}  // namespace

std::vector<SlashedItem> slashed_items(std::string_view text, const Place& place) {
    std::vector<SlashedItem> items;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        SlashedItem& item = items.emplace_back();
        item.word = text.substr(0, text.find_first_of(" /"));
        if (item.word.empty()) place.refuse("expected a name before the slash");
        text = trimmed(text.substr(item.word.size()));
        if (!text.starts_with('/')) continue;
        const std::size_t close = text.find('/', 1);
        if (close == text.npos) place.refuse("the values of {} need a closing slash", item.word);
        item.values = text.substr(1, close - 1);
        text.remove_prefix(close + 1);
    }
    return items;
}

void read_chemkin_reactions(std::span<const Line> section, MechanismBuilder& builder) {
    ChemkinUnits units;
    const std::vector<std::string> heading = words_of(section.front().text);
    for (std::size_t i = 1; i < heading.size(); ++i) units.set(heading[i], section.front().place);

    std::optional<ChemkinReaction> reaction;
    for (const Line& line : section.subspan(1)) {
        // A species' name may hold an equals sign, but only a line of keywords ends with a slash.
        if (line.text.contains('=') && !trimmed(line.text).ends_with('/')) {
            if (reaction) reaction->add_to(builder);
            reaction.emplace(line, builder.names(), units);
        } else if (reaction) {
            reaction->read_keywords(line);
        } else {
            line.place.refuse("expected a reaction, such as H+O2<=>O+OH 1.0E14 0 15000");
        }
    }
    if (reaction) reaction->add_to(builder);
}

}  // namespace emberjet::mechanism_files
