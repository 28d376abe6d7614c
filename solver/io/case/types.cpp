#include "io/case/types.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "core/constants.hpp"
#include "io/case/quantity.hpp"
#include "io/case/toml_text.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

/// Angles and speeds of rotation are shown as people think of them.
std::string range_text(const Range& range) {
    const std::string_view unit = range.unit;
    const double factor = unit == "rad" ? 180 / pi : unit == "rad/s" ? 30 / pi : 1;
    const std::string_view shown_unit = unit == "rad" ? "deg" : unit == "rad/s" ? "rpm" : unit;
    return std::string(
        trimmed(fmt::format("{:g} to {:g} {}", range.lowest * factor, range.highest * factor, shown_unit)));
}

const std::string& scalar_text(const Value& value, std::string_view expected) {
    if (!value.is_scalar()) throw value.error(fmt::format("expected {}, not a list or table", expected));
    return value.text;
}

double read_quantity(const Value& value, const Range& range) {
    const std::string& text = scalar_text(value, "one number");
    return value.blame([&] {
        const double number = parse_quantity(text, range.unit);
        const bool is_bare = *range.unit != '\0' && split_quantity(text)->unit.empty();
        check_range(number, range,
                    excerpt(text) + (is_bare ? fmt::format(", which with no unit is in {},", range.unit) : ""));
        return number;
    });
}

Value quantity_value(double number, const Range& range) {
    if (*range.unit == '\0') return number_value(number);
    if (std::string_view(range.unit) == "rad") {
        const std::string degrees = fmt::format("{:.12g} deg", number * 180 / pi);
        if (parse_quantity(degrees, "rad") == number) return text_value(degrees);
    }
    return text_value(fmt::format("{} {}", number, range.unit));
}

std::string choice_spelling(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return letters;
}

}  // namespace

void check_range(double number, const Range& range, const std::string& shown) {
    // The allowance is for limits that are met exactly in another unit.
    constexpr double allowance = 1e-14;
    if (number >= range.lowest - allowance * std::abs(range.lowest) &&
        number <= range.highest + allowance * std::abs(range.highest)) {
        return;
    }
    throw InputError(fmt::format("{} is outside the range {}", shown, range_text(range)));
}

Type<double> quantity_type(const Range& range) {
    return {range_text(range), [range](Value& value) { return read_quantity(value, range); },
            [range](const double& number) { return quantity_value(number, range); }};
}

Type<double> number_type(double lowest, double highest) { return quantity_type({"", lowest, highest}); }

Type<Vec3> vector_type(const Range& range) {
    return {
        "three of " + range_text(range),
        [range](Value& value) {
            const auto items = array_items(value, 3, 3);
            return Vec3{read_quantity(items[0], range), read_quantity(items[1], range), read_quantity(items[2], range)};
        },
        [range](const Vec3& vector) {
            return array_value(
                {quantity_value(vector.x, range), quantity_value(vector.y, range), quantity_value(vector.z, range)});
        }};
}

Type<Vec3> direction_type() {
    const Type<Vec3> numbers = vector_type({"", -1e9, 1e9});
    return {"three numbers",
            [numbers](Value& value) {
                const Vec3 vector = numbers.read(value);
                if (norm(vector) < 1e-100) throw value.error("a direction cannot be zero; [0, 0, 1] is along z");
                return unit(vector);
            },
            numbers.write};
}

Type<bool> boolean_type() {
    return {"`true`, `false`",
            [](Value& value) { return read_choice(value, {"true", "false", "yes", "no", "on", "off"}) % 2 == 0; },
            [](const bool& truth) { return Value{.kind = Value::Kind::boolean, .text = truth ? "true" : "false"}; }};
}

Type<std::string> text_type() {
    return {"text", [](Value& value) { return scalar_text(value, "text in quotes"); },
            [](const std::string& text) { return text_value(text); }};
}

Type<std::filesystem::path> file_type(const std::filesystem::path& folder, std::string takes) {
    return {std::move(takes), [folder](Value& value) {
                namespace fs = std::filesystem;
                const std::string& name = scalar_text(value, "a file's name in quotes");
                std::error_code error;
                const bool from_current_folder = value.precedence > 0 && !fs::exists(folder / name, error);
                fs::path file = fs::canonical(from_current_folder ? fs::path(name) : folder / name, error);
                if (error || !fs::is_regular_file(file, error)) {
                    throw value.error(
                        fmt::format("there is no file {}; paths are relative to {}", excerpt(name),
                                    folder.string() + (value.precedence > 0 ? " or the current folder" : "")));
                }
                value.kind = Value::Kind::text;
                value.text = file.string();
                return file;
            }};
}

std::int64_t read_whole_number(Value& value, std::int64_t lowest, std::int64_t highest) {
    const double number = read_quantity(value, {"", static_cast<double>(lowest), static_cast<double>(highest)});
    if (number != std::floor(number)) throw value.error(excerpt(value.text) + " is not a whole number");
    return std::clamp(static_cast<std::int64_t>(number), lowest, highest);
}

std::size_t read_choice(Value& value, const std::vector<std::string>& names) {
    const std::string& given = scalar_text(value, "one name");
    const auto found = std::ranges::find(names, choice_spelling(given), choice_spelling);
    if (found == names.end()) {
        throw value.error(fmt::format("{} is not known; {}", excerpt(given), offer_choices(given, names)));
    }
    value.text = *found;
    if (value.kind == Value::Kind::number) value.kind = Value::Kind::text;
    return found - names.begin();
}

std::string choice_list(const std::vector<std::string>& names) { return fmt::format("`{}`", fmt::join(names, "`, `")); }

std::span<Value> array_items(Value& value, std::size_t fewest, std::size_t most) {
    if (value.kind != Value::Kind::array || value.items.size() < fewest || value.items.size() > most) {
        throw value.error(fmt::format(
            "expected a list of {} values in [ ], not {}",
            fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most),
            value.kind == Value::Kind::array ? std::to_string(value.items.size()) : excerpt(toml_inline(value))));
    }
    return value.items;
}

}  // namespace emberjet
