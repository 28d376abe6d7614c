#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberjet {

/// Reads back a table that CsvLog wrote, a row at a time. A last line without its end, as a running or killed job
/// leaves it, is left out.
class CsvRows {
public:
    explicit CsvRows(std::istream& file) : file_(file) {}

    /// Moves to the next row, the first of which is the header. False at the end.
    bool next();

    /// The row as it stands in the file, without its line feed.
    const std::string& line() const { return line_; }
    std::int64_t line_number() const { return line_number_; }
    const std::vector<std::string_view>& cells() const { return cells_; }
    /// NaN for an empty or missing cell, and nothing for one that is not a number.
    std::optional<double> number(std::size_t column) const;
    /// The first cell, if it is a step.
    std::optional<std::int64_t> step() const;

private:
    std::istream& file_;
    std::string line_;
    std::int64_t line_number_ = 0;
    std::vector<std::string_view> cells_;
};

}  // namespace emberjet
