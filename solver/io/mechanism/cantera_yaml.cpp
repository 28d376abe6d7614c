#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "io/mechanism/cantera_units.hpp"
#include "io/mechanism/formats.hpp"
#include "io/mechanism/mechanism_builder.hpp"
#include "io/mechanism/yaml_item.hpp"

namespace emberjet::mechanism_files {
namespace {

Species read_yaml_species(const YamlItem& item, const CanteraUnits& units) {
    Species species{item["name"].text()};
    for (const auto& [element, number] : item["composition"].entries()) species.atoms[element] = number.number();
    const YamlItem thermo = item["thermo"];
    const std::string model = thermo["model"].text();
    if (model != "NASA7" && model != "NASA9") {
        thermo["model"].place().refuse("the thermo model '{}' is not supported; use NASA7 or NASA9", model);
    }
    const std::size_t size = model == "NASA7" ? 7 : 9;
    const std::vector<YamlItem> limits = thermo["temperature-ranges"].list(), data = thermo["data"].list();
    if (limits.size() != data.size() + 1)
        thermo.place().refuse("{} needs one more temperature than polynomials", species.name);
    const std::optional<YamlItem> reference = thermo.find("reference-pressure");
    const double pressure = reference ? units.within(item).within(thermo).pressure(*reference) : standard_pressure;
    for (std::size_t i = 0; i < data.size(); ++i) {
        NasaRange range{limits[i].number(), limits[i + 1].number()};
        const std::vector<YamlItem> numbers = data[i].list();
        if (numbers.size() != size) data[i].place().refuse("a {} polynomial needs {} coefficients", model, size);
        std::ranges::transform(numbers, range.a.end() - size, &YamlItem::number);
        range.a[8] += std::log(pressure / standard_pressure);
        if (range.upper != range.lower) species.ranges.push_back(range);
    }
    return species;
}

Arrhenius read_yaml_rate(const YamlItem& item, const CanteraUnits& units, double order) {
    if (!item.is_list()) {
        return {units.rate_factor(item["A"], order), item["b"].number(), units.activation_temperature(item["Ea"])};
    }
    const std::vector<YamlItem> parts = item.list();
    if (parts.size() != 3) item.place().refuse("a rate needs A, b and Ea");
    return {units.rate_factor(parts[0], order), parts[1].number(), units.activation_temperature(parts[2])};
}

void read_yaml_broadening(const YamlItem& item, Falloff& falloff) {
    const std::optional<YamlItem> troe = item.find("Troe"), sri = item.find("SRI");
    const auto number_or = [](const YamlItem& group, const char* key, double standard) {
        const std::optional<YamlItem> value = group.find(key);
        return value ? value->number() : standard;
    };
    if (troe && sri) item.place().refuse("give either Troe or SRI");
    if (troe) {
        troe->allow_only({"A", "T3", "T1", "T2"});
        falloff.shape = Falloff::Shape::troe;
        falloff.parameters = {(*troe)["A"].number(), (*troe)["T3"].number(), (*troe)["T1"].number(),
                              number_or(*troe, "T2", 0)};
    } else if (sri) {
        sri->allow_only({"A", "B", "C", "D", "E"});
        falloff.shape = Falloff::Shape::sri;
        falloff.parameters = {(*sri)["A"].number(), (*sri)["B"].number(), (*sri)["C"].number(), number_or(*sri, "D", 1),
                              number_or(*sri, "E", 0)};
    }
}

class CanteraFile {
public:
    explicit CanteraFile(const std::filesystem::path& file)
        : folder_(file.parent_path()), root_(YamlItem::load(file)), phase_(first_ideal_gas(root_)) {}

    Mechanism build() {
        if (const std::optional<YamlItem> elements = root_.find("elements")) {
            for (const YamlItem& element : elements->list()) {
                builder_.define_element(element["symbol"].text(), element["atomic-weight"].number() / 1000,
                                        element.place());
            }
        }
        read_species();
        read_reactions();
        Mechanism mechanism = builder_.finish(phase_.place());
        mechanism.included_files = included_files_;
        return mechanism;
    }

private:
    struct Section {
        std::vector<YamlItem> items;
        CanteraUnits units;
    };

    static YamlItem first_ideal_gas(const YamlItem& root) {
        for (const YamlItem& phase : root["phases"].list()) {
            if (phase["thermo"].text() == "ideal-gas") return phase;
        }
        root["phases"].place().refuse("there is no phase with 'thermo: ideal-gas', and no other kind is supported");
    }

    /// "species", or "other.yaml/species" in the same folder.
    Section section(const std::string& name) {
        const std::size_t slash = name.rfind('/');
        const YamlItem file =
            slash == name.npos ? root_ : YamlItem::load(included_files_.emplace_back(folder_ / name.substr(0, slash)));
        Section found{{}, CanteraUnits().within(file)};
        for (const YamlItem& item : file[name.substr(slash + 1)].list()) {
            if (found.items.empty() && item.find("units") && item.entries().size() == 1) {
                found.units = found.units.within(item);
            } else {
                found.items.push_back(item);
            }
        }
        return found;
    }

    void add_species(const Section& from, const std::optional<YamlItem>& chosen) {
        const auto add = [&](const YamlItem& item) {
            builder_.add_species(read_yaml_species(item, from.units), item.place());
        };
        if (!chosen || (chosen->is_text() && chosen->text() == "all")) {
            std::ranges::for_each(from.items, add);
            return;
        }
        std::map<std::string, const YamlItem*> by_name;
        for (const YamlItem& item : from.items) by_name.emplace(item["name"].text(), &item);
        for (const YamlItem& name : chosen->list()) {
            if (!by_name.contains(name.text()))
                name.place().refuse("the species {} is listed but not defined", name.text());
            add(*by_name.at(name.text()));
        }
    }

    void read_species() {
        const std::optional<YamlItem> chosen = phase_.find("species");
        if (!chosen || !chosen->is_list() || chosen->list().empty() || chosen->list().front().is_text()) {
            add_species(section("species"), chosen);
            return;
        }
        for (const YamlItem& source : chosen->list()) {
            for (const auto& [name, names] : source.entries()) add_species(section(name), names);
        }
    }

    void read_reactions() {
        const std::string kinetics = phase_["kinetics"].text();
        if (kinetics != "gas" && kinetics != "bulk") {
            phase_["kinetics"].place().refuse("the kinetics model '{}' is not supported; use gas", kinetics);
        }
        const std::optional<YamlItem> chosen = phase_.find("reactions");
        if (!chosen || chosen->is_text()) {
            add_reactions("reactions", chosen);
            return;
        }
        for (const YamlItem& source : chosen->list()) {
            if (source.is_text()) {
                add_reactions(source.text(), std::nullopt);
            } else {
                for (const auto& [name, rule] : source.entries()) add_reactions(name, rule);
            }
        }
    }

    void add_reactions(const std::string& name, const std::optional<YamlItem>& rule) {
        const std::string which = rule ? rule->text() : "all";
        if (which == "none") return;
        if (rule && which != "all" && which != "declared-species") {
            rule->place().refuse("'{}' is not supported here; write all, declared-species or none", which);
        }
        const Section from = section(name);
        for (const YamlItem& item : from.items) {
            Reaction reaction;
            try {
                reaction = parse_equation(item["equation"].text(), builder_.names(), item.place());
            } catch (const UndeclaredSpecies&) {
                if (which == "declared-species") continue;
                throw;
            }
            read_rates(item, from.units.within(item), reaction);
            builder_.add_reaction(std::move(reaction), item.flag("duplicate"), item.place());
        }
    }

    void read_rates(const YamlItem& item, const CanteraUnits& units, Reaction& reaction) const {
        const std::optional<YamlItem> declared = item.find("type");
        const std::string type = declared ? declared->text() : reaction.falloff ? "falloff" : "elementary";
        std::vector<std::string> keys{
            "equation",   "type",  "duplicate", "orders", "negative-orders", "nonreactant-orders",
            "negative-A", "units", "note",      "id",     "efficiencies",    "default-efficiency"};
        if (const std::optional<YamlItem> orders = item.find("orders")) {
            for (const auto& [name, order] : orders->entries()) {
                set_amount(reaction.forward_orders, builder_.names().require(name, order.place()), order.number());
            }
        }
        if (type == "falloff" || type == "chemically-activated") {
            if (!reaction.falloff) item.place().refuse("a {} reaction needs (+M) on both sides", type);
            keys.insert(keys.end(), {"low-P-rate-constant", "high-P-rate-constant", "Troe", "SRI"});
            item.allow_only(keys);
            reaction.falloff->chemically_activated = type != "falloff";
            const double order = overall_order(reaction, reaction.forward_orders);
            reaction.rate = read_yaml_rate(item["high-P-rate-constant"], units, order);
            reaction.falloff->low_pressure_rate = read_yaml_rate(item["low-P-rate-constant"], units, order + 1);
            read_yaml_broadening(item, *reaction.falloff);
        } else if (type == "pressure-dependent-Arrhenius") {
            keys.emplace_back("rate-constants");
            item.allow_only(keys);
            for (const YamlItem& level : item["rate-constants"].list()) {
                reaction.pressure_rates.push_back(
                    {units.pressure(level["P"]), read_yaml_rate(level, units, sum_of(reaction.forward_orders))});
            }
            if (reaction.pressure_rates.empty()) item.place().refuse("rate-constants is empty");
        } else if (type == "elementary" || type == "Arrhenius" || type == "three-body" ||
                   type == "three-body-Arrhenius") {
            if (reaction.falloff)
                item.place().refuse("a reaction with (+M) must have the type falloff or chemically-activated");
            keys.emplace_back("rate-constant");
            item.allow_only(keys);
            reaction.rate =
                read_yaml_rate(item["rate-constant"], units, overall_order(reaction, reaction.forward_orders));
        } else {
            item["type"].place().refuse(
                "the reaction type '{}' is not supported; rewrite this rate in Arrhenius, "
                "fall-off or pressure-dependent-Arrhenius form",
                type);
        }
        read_efficiencies(item, reaction);
    }

    void read_efficiencies(const YamlItem& item, Reaction& reaction) const {
        const bool any_collider = reaction.third_body && reaction.third_body->default_efficiency != 0;
        if (const std::optional<YamlItem> standard = item.find("default-efficiency")) {
            if (!any_collider && standard->number() != 0)
                standard->place().refuse("default-efficiency needs M in the equation");
            if (reaction.third_body) reaction.third_body->default_efficiency = standard->number();
        }
        const std::optional<YamlItem> efficiencies = item.find("efficiencies");
        if (!efficiencies) return;
        const auto entries = efficiencies->entries();
        for (const auto& [name, efficiency] : entries) {
            if (!builder_.names().find(name) && phase_.flag("skip-undeclared-third-bodies")) continue;
            const int species = builder_.names().require(name, efficiency.place());
            if (reaction.third_body) {
                set_amount(reaction.third_body->efficiencies, species, efficiency.number());
            } else if (entries.size() > 1 || efficiency.number() != 1) {
                // An efficiency of 1 only points out which species of the equation is the collider.
                efficiency.place().refuse("an efficiency for {} needs M in the equation", name);
            }
        }
    }

    std::filesystem::path folder_;
    YamlItem root_, phase_;
    MechanismBuilder builder_;
    std::vector<std::string> included_files_;
};

}  // namespace

Mechanism read_cantera_yaml(const std::filesystem::path& file) { return CanteraFile(file).build(); }

}  // namespace emberjet::mechanism_files
