#include "io/case/curve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/case/quantity.hpp"
#include "io/case/spreadsheet.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

std::optional<std::size_t> range_of_unit(const CurveColumn& column, std::string_view unit) {
    const auto found =
        std::ranges::find_if(column.ranges, [&](const Range& range) { return convertible(unit, range.unit); });
    return found == column.ranges.end() ? std::nullopt : std::optional<std::size_t>(found - column.ranges.begin());
}

/// The unit in "time [ms]", "Time (ms)", "t/ms", "time in ms" or "mass_flow_g_per_s"; empty if there is none.
std::string heading_unit(std::string_view heading, const CurveColumn& x, const CurveColumn& y) {
    const auto spelt_as_known = [&](std::string_view text) {
        const std::string spaced = replaced(text, "_", " "), lower = lower_case(spaced);
        for (const std::string& unit : {replaced(lower, " per ", "/"), spaced, replaced(lower_case(text), "_", "/")}) {
            if (!unit.empty() && (range_of_unit(x, unit) || range_of_unit(y, unit))) return unit;
        }
        return std::string();
    };
    heading = trimmed(heading);
    if (const std::size_t open = heading.find_last_of("[("); open != std::string_view::npos) {
        const std::string_view inside = trimmed(split_at(heading.substr(open + 1), "])").front());
        const std::string known = spelt_as_known(inside);
        return !known.empty() || inside == "-" || inside == "1" ? known : std::string(inside);
    }
    constexpr std::size_t longest_unit = 40;
    for (std::size_t start = heading.size() - std::min(heading.size(), longest_unit); start < heading.size(); ++start) {
        if (lower_case(heading.substr(start, 2)) == "t/") continue;  // t/ms is not tonnes per millisecond
        if (start > 0 && !std::string_view(" _/,-.").contains(heading[start - 1])) continue;
        if (std::string known = spelt_as_known(heading.substr(start)); !known.empty()) return known;
    }
    return "";
}

/// How well a heading speaks for a column: by its unit first, then by its words.
int heading_match(const std::string& heading, const std::string& unit, const CurveColumn& column) {
    const std::string lower = lower_case(heading);
    const auto is_named = [&](std::string_view word) {
        return word == column.name || std::ranges::contains(column.synonyms, word);
    };
    return (!unit.empty() && range_of_unit(column, unit) ? 2 : 0) +
           (std::ranges::any_of(split_at(lower, " _/,-.[("), is_named) ? 1 : 0);
}

CurveValues file_values(const Spreadsheet::Column& source, const std::string& unit, const CurveColumn& column,
                        const Curve& curve) {
    CurveValues values{.range = unit.empty() ? 0 : range_of_unit(column, unit).value_or(0)};
    const Range& range = column.ranges[values.range];
    std::size_t point = 0;
    try {
        const UnitConversion convert(unit.empty() ? range.unit : unit, range.unit);
        for (; point < source.numbers.size(); ++point) {
            const double number = source.numbers[point];
            if (unit.empty() && std::abs(number) > column.largest_bare) {
                throw InputError(
                    fmt::format("{0} has no unit, and is unlikely to be in {1}; give the unit in a heading "
                                "above the numbers, like \"{2} [{1}]\"",
                                number, range.unit, column.name));
            }
            check_range(values.numbers.emplace_back(convert(number)), range, fmt::format("{} {}", number, unit));
        }
    } catch (const InputError& error) {
        throw curve.error(point, fmt::format("in the {} column, {}", column.name, error.what()));
    }
    return values;
}

Curve file_curve(const std::filesystem::path& file, const CurveColumn& x, const CurveColumn& y) {
    const Spreadsheet sheet = read_spreadsheet(file);
    Curve curve;
    for (const int line : sheet.lines) curve.origins.push_back(fmt::format("{}:{}", file.string(), line));

    std::vector<std::string> units;
    std::vector<int> as_x, as_y;
    for (const Spreadsheet::Column& column : sheet.columns) {
        units.push_back(heading_unit(column.heading, x, y));
        as_x.push_back(heading_match(column.heading, units.back(), x));
        as_y.push_back(heading_match(column.heading, units.back(), y));
    }
    std::size_t x_at = as_x[1] + as_y[0] > as_x[0] + as_y[1] ? 1 : 0, y_at = 1 - x_at;
    if (sheet.columns.size() > 2) {
        x_at = std::ranges::max_element(as_x) - as_x.begin();
        y_at = std::ranges::max_element(as_y) - as_y.begin();
        if (x_at == y_at || std::ranges::count(as_x, as_x[x_at]) > 1 || std::ranges::count(as_y, as_y[y_at]) > 1) {
            throw curve.error(
                0, fmt::format("there are {} columns of numbers, and their headings do not single out {} and "
                               "{}; keep those two (decimal commas need semicolons between cells)",
                               sheet.columns.size(), x.name, y.name));
        }
    }
    curve.x = file_values(sheet.columns[x_at], units[x_at], x, curve);
    curve.y = file_values(sheet.columns[y_at], units[y_at], y, curve);
    return curve;
}

void append_inline(Value& cell, const CurveColumn& column, CurveValues& values) {
    const auto quantity = split_quantity(cell.text);
    const bool has_unit = quantity && !quantity->unit.empty();
    const std::size_t range = has_unit ? range_of_unit(column, quantity->unit).value_or(0) : 0;
    const double number = quantity_type(column.ranges[range]).read(cell);
    if (!has_unit && std::abs(number) > column.largest_bare) {
        throw cell.error(fmt::format("{0} has no unit, and is unlikely to be in {1}; give the unit, like \"{0} {1}\"",
                                     number, column.ranges[0].unit));
    }
    if (has_unit || number != 0) {
        const bool is_first =
            !values.has_unit && std::ranges::all_of(values.numbers, [](double each) { return each == 0; });
        if (!is_first && range != values.range)
            throw cell.error("give every " + column.name + " in the same kind of unit");
        values.range = range;
        values.has_unit = values.has_unit || has_unit;
    }
    values.numbers.push_back(number);
}

Curve inline_curve(Value& value, const CurveColumn& x, const CurveColumn& y) {
    constexpr std::size_t most_points = 2000;
    Curve curve;
    const auto append = [&](Value& x_cell, Value& y_cell) {
        append_inline(x_cell, x, curve.x);
        append_inline(y_cell, y, curve.y);
        curve.origins.push_back(x_cell.origin + ": " + value.key);
    };
    if (value.kind == Value::Kind::array) {
        for (Value& point : array_items(value, 2, most_points)) {
            const auto cells = array_items(point, 2, 2);
            append(cells[0], cells[1]);
        }
        return curve;
    }
    Value *x_list = value.find(x.name), *y_list = value.find(y.name);
    if (x_list == nullptr || y_list == nullptr || value.items.size() != 2) {
        throw value.error(
            fmt::format("expected {{ {0} = [...], {1} = [...] }}, [[{0}, {1}], ...] or a CSV file", x.name, y.name));
    }
    const auto x_cells = array_items(*x_list, 2, most_points),
               y_cells = array_items(*y_list, x_cells.size(), x_cells.size());
    for (std::size_t i = 0; i < x_cells.size(); ++i) append(x_cells[i], y_cells[i]);
    return curve;
}

}  // namespace

Curve read_curve(Value& value, const CurveColumn& x, const CurveColumn& y, const std::filesystem::path& folder) {
    Curve curve = value.is_scalar() ? file_curve(file_type(folder, "").read(value), x, y) : inline_curve(value, x, y);
    if (curve.origins.size() < 2) throw curve.error(0, "the table has one row; it needs two or more");
    return curve;
}

}  // namespace emberjet
