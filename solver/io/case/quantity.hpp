#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace emberjet {

/// The value in `unit` of a number with a unit: parse_quantity("60 bar", "Pa") is 6e6. A bare number is taken to be
/// in `unit` already. Units are those of UDUNITS-2, with deg, CAD, psia and a few more spellings that engineers use.
/// Throws InputError, with no file or key, if the text is not a finite quantity of that dimension.
double parse_quantity(std::string_view text, std::string_view unit);

/// Converts numbers from one unit to another.
class UnitConversion {
public:
    /// Throws InputError if `from` is unknown or has another dimension than `to`. Angles have a dimension here.
    UnitConversion(std::string_view from, std::string_view to);

    /// Between decimal units the result keeps 15 digits, so that "90 um", "0.09 mm" and 9e-5 are the same number.
    double operator()(double value) const;

private:
    double scale_ = 1, offset_ = 0;
    bool decimal_ = false;
};

/// Whether `from` is a known unit with the dimension of `to`.
bool convertible(std::string_view from, std::string_view to);

/// A number and the text after it, without the spaces around either.
struct NumberAndUnit {
    double number = 0;
    std::string unit;
};

/// Nothing if the text does not start with a finite number.
std::optional<NumberAndUnit> split_quantity(std::string_view text);

}  // namespace emberjet
