#include "io/case/quantity.hpp"

#include <fmt/format.h>
#include <udunits2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

using UnitHandle = std::unique_ptr<ut_unit, decltype(&ut_free)>;

const ut_system* unit_system() {
    static ut_system* const system = [] {
        ut_set_error_message_handler(ut_ignore);
        ut_system* read = ut_read_xml(nullptr);
        if (read == nullptr)
            throw RunError("cannot read the UDUNITS-2 database; set UDUNITS2_XML_PATH to udunits2.xml");
        // No key takes a charge or a capacitance, so C and F can be temperatures.
        for (const char* symbol : {"C", "F"}) ut_unmap_symbol_to_unit(read, symbol, UT_ASCII);
        constexpr std::array<std::array<const char*, 2>, 10> aliases{{{"deg", "arc_degree"},
                                                                      {"CAD", "arc_degree"},
                                                                      {"rev", "revolution"},
                                                                      {"RPM", "rpm"},
                                                                      {"C", "degC"},
                                                                      {"F", "degF"},
                                                                      {"cP", "mPa s"},
                                                                      {"lbm", "lb"},
                                                                      {"psia", "psi"},
                                                                      {"bara", "bar"}}};
        for (const auto& [alias, meaning] : aliases) {
            ut_map_symbol_to_unit(alias, UT_ASCII, UnitHandle(ut_parse(read, meaning, UT_ASCII), ut_free).get());
        }
        return read;
    }();
    return system;
}

/// UDUNITS would read "1 500 bar" as 1 x 500 bar, and knows time stamps and logarithmic units. Only products of
/// powers of units get through to it.
bool is_plain_unit(std::string_view unit) {
    constexpr std::size_t longest = 40;
    if (unit.starts_with("1/")) unit.remove_prefix(1);
    char before = ' ';
    for (const char letter : unit) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_exponent = std::isdigit(code) != 0 || letter == '-';
        if (is_exponent ? std::string_view(" /.(").contains(before)
                        : std::isalpha(code) == 0 && code < 128 && !std::string_view(" /.*^()_%").contains(letter)) {
            return false;
        }
        before = letter;
    }
    return unit.size() <= longest;
}

/// 1 for "CAD", "deg CA" or "deg aTDC", and -1 for "deg bTDC": degrees after or before top dead centre.
std::optional<double> crank_degree_sign(std::string_view unit) {
    const std::string spelt = replaced(replaced(lower_case(unit), " ", ""), "°", "deg");
    for (const std::string degrees : {"", "deg", "ca", "cad", "degca"}) {
        if (spelt == degrees + "btdc") return -1;
        if (spelt == degrees + "atdc" || (spelt == degrees && degrees.contains("ca"))) return 1;
    }
    return std::nullopt;
}

UnitHandle parse_unit(std::string_view text) {
    std::string spelt = replaced(replaced(text, "deg C", "degC"), "deg F", "degF");
    if (const auto sign = crank_degree_sign(text)) return {ut_scale(*sign, parse_unit("deg").get()), ut_free};
    if (spelt.starts_with('/')) spelt.insert(0, "1");
    return {is_plain_unit(spelt) ? ut_parse(unit_system(), spelt.c_str(), UT_UTF8) : nullptr, ut_free};
}

/// Stricter than ut_are_convertible, which takes Hz for rad/s, and for s too.
bool same_dimension(const UnitHandle& from, const UnitHandle& to) {
    if (!from || !to) return false;
    const UnitHandle ratio(ut_divide(from.get(), to.get()), ut_free);
    if (!ratio || ut_is_dimensionless(ratio.get()) == 0) return false;
    std::array<char, 200> definition{};
    ut_format(ratio.get(), definition.data(), definition.size() - 1, UT_ASCII | UT_DEFINITION);
    return !std::string_view(definition.data()).contains("rad");
}

double to_digits(double value, int digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

}  // namespace

bool convertible(std::string_view from, std::string_view to) {
    return same_dimension(parse_unit(from), parse_unit(to));
}

UnitConversion::UnitConversion(std::string_view from, std::string_view to) {
    if (from == to) return;
    const UnitHandle source = parse_unit(from), target = parse_unit(to);
    if (!same_dimension(source, target)) {
        const std::string wanted = to.empty() ? "a plain number" : std::string(to);
        throw InputError(
            source ? fmt::format("{} has the wrong dimension: it does not convert to {}", excerpt(from), wanted)
                   : fmt::format("{} is not a known unit (case matters, as in mm, MPa and K); it should "
                                 "convert to {}",
                                 excerpt(from), wanted));
    }
    const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(ut_get_converter(source.get(), target.get()),
                                                                      cv_free);
    offset_ = cv_convert_double(converter.get(), 0);
    // A power of two this large swamps the offset and divides out exactly.
    constexpr double large = 0x1p100;
    scale_ = cv_convert_double(converter.get(), large) / large;
    decimal_ = to_digits(scale_, 14) == to_digits(scale_, 9);
}

double UnitConversion::operator()(double value) const {
    const double converted = scale_ * value + offset_;
    return decimal_ ? to_digits(converted, 15) : converted;
}

std::optional<NumberAndUnit> split_quantity(std::string_view text) {
    // Word processors put in no-break spaces and a true minus sign.
    const std::string plain = replaced(replaced(replaced(text, "\u00a0", " "), "\u202f", " "), "\u2212", "-");
    text = trimmed(plain);
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || !std::isfinite(number)) return std::nullopt;
    return NumberAndUnit{number, std::string(trimmed(text.substr(end - text.data())))};
}

double parse_quantity(std::string_view text, std::string_view unit) {
    const auto quantity = split_quantity(text);
    if (!quantity) {
        throw InputError(fmt::format("{} does not start with a finite number; write it like \"{}\"", excerpt(text),
                                     trimmed("1.5 " + std::string(unit))));
    }
    if (quantity->unit.empty()) return quantity->number;
    const char first = quantity->unit.front();
    if (first == ',' || (std::isdigit(static_cast<unsigned char>(first)) != 0 && !quantity->unit.starts_with("1/"))) {
        throw InputError(excerpt(text) + " is not one number; use a decimal point and no thousands separator");
    }
    const double value = UnitConversion(quantity->unit, unit)(quantity->number);
    if (!std::isfinite(value)) throw InputError(excerpt(text) + " is too large");
    return value;
}

}  // namespace emberjet
