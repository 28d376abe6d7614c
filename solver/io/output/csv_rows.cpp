#include "io/output/csv_rows.hpp"

#include <charconv>
#include <cmath>

#include "io/text.hpp"

namespace emberjet {

bool CsvRows::next() {
    if (!std::getline(file_, line_) || file_.eof()) return false;
    ++line_number_;
    cells_ = split_at(trimmed(line_), ",");
    return true;
}

std::optional<double> CsvRows::number(std::size_t column) const {
    const std::string_view cell = column < cells_.size() ? cells_[column] : "";
    double value = NAN;
    if (std::from_chars(cell.begin(), cell.end(), value).ptr != cell.end()) return std::nullopt;
    return value;
}

std::optional<std::int64_t> CsvRows::step() const {
    const double value = number(0).value_or(NAN);
    if (value >= 0 && value < 1e18) return static_cast<std::int64_t>(value);
    return std::nullopt;
}

}  // namespace emberjet
