#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/case/types.hpp"

namespace emberjet {

/// What one of a curve's two columns holds.
struct CurveColumn {
    std::string name;
    std::vector<std::string> synonyms;  ///< other words that mark the column in a heading
    std::vector<Range> ranges;          ///< one for each dimension that it may have; the first is that of a bare number
    double largest_bare = 0;            ///< a number without a unit is refused if it exceeds this
};

/// A column of numbers in the unit of one of its ranges.
struct CurveValues {
    std::vector<double> numbers;
    std::size_t range = 0;
    bool has_unit = false;
};

struct Curve {
    CurveValues x, y;
    std::vector<std::string> origins;  ///< of each point: "file:line", with the key if it is in the case

    InputError error(std::size_t point, const std::string& cause) const {
        return InputError(origins[point] + ": " + cause);
    }
};

/// Two points or more, from a CSV file's name, from [[x, y], ...], or from { x = [...], y = [...] }.
Curve read_curve(Value& value, const CurveColumn& x, const CurveColumn& y, const std::filesystem::path& folder);

}  // namespace emberjet
