#include "io/case/spreadsheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <span>

#include "core/error.hpp"
#include "io/case/quantity.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace emberjet {
namespace {

constexpr std::size_t max_table_bytes = 8 << 20, max_line_bytes = 4096, max_text_lines = 1000;

using Cells = std::vector<std::string>;

/// Words between spaces; a unit in brackets stays with the name before it.
Cells cells_between_spaces(std::string_view line) {
    Cells cells;
    for (const std::string_view word : split_at(line, " \t")) {
        if (word.empty()) continue;
        const bool is_unit = word.starts_with('[') || word.starts_with('(');
        if (is_unit && !cells.empty() && cells.back().find_first_of("[(") == std::string::npos) {
            cells.back().append(word);
        } else {
            cells.push_back(replaced(word, "\"", ""));
        }
    }
    return cells;
}

/// Makes one cell of a name of several words, as in "mass flow [g/s]".
Cells joined_up_to_units(const Cells& words) {
    Cells cells;
    for (const std::string& word : words) {
        if (cells.empty() || cells.back().ends_with(']') || cells.back().ends_with(')')) {
            cells.push_back(word);
        } else {
            cells.back() += ' ' + word;
        }
    }
    return cells;
}

Cells split_cells(std::string_view line, char separator) {
    if (separator == ' ') return cells_between_spaces(line);
    Cells cells(1);
    bool in_quotes = false;
    for (const char letter : line) {
        if (letter == '"') {
            in_quotes = !in_quotes;
        } else if (letter == separator && !in_quotes) {
            cells.emplace_back();
        } else {
            cells.back() += letter;
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

/// A number with a decimal point or comma, and perhaps a unit of one word.
std::optional<NumberAndUnit> cell_number(std::string_view cell) {
    if (cell.starts_with('\'')) cell.remove_prefix(1);  // a spreadsheet's mark for a number kept as text
    auto number = split_quantity(replaced(cell, ",", "."));
    if (!number || number->unit.empty()) return number;
    const auto first = static_cast<unsigned char>(number->unit.front());
    const bool is_unit = (std::isalpha(first) != 0 || first == '%' || first >= 128) &&
                         number->unit.find_first_of(" \t.;|") == std::string::npos;
    return is_unit ? number : std::nullopt;
}

std::size_t count_numbers(const Cells& cells) {
    return std::ranges::count_if(cells, [](const std::string& cell) { return cell_number(cell).has_value(); });
}

/// 1,500 is one and a half in Germany and fifteen hundred in England.
bool may_be_thousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0';
}

class SheetReader {
public:
    explicit SheetReader(const std::filesystem::path& file)
        : file_(file.string()),
          text_(replaced(read_text_file(file, max_table_bytes), "\r\n", "\n")),
          lines_(split_at(text_, "\r\n")) {
        if (lines_.size() > 2 * max_table_rows + max_text_lines) throw too_long();
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (lines_[i].size() > max_line_bytes)
                throw error(i, fmt::format("the line is longer than {} bytes", max_line_bytes));
        }
        choose_separator();
    }

    Spreadsheet read() {
        std::vector<std::size_t> rows;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (!is_blank(i)) rows.push_back(i);
        }
        const auto is_numbers = [&](std::size_t line) { return is_row_of_numbers(cells(line)); };
        const auto first = std::ranges::find_if(rows, is_numbers);
        if (first == rows.end()) {
            throw InputError(file_ +
                             ": no line has two numbers side by side; save the table as CSV with a row per point");
        }
        const auto last = std::find_if(rows.rbegin(), rows.rend(), is_numbers).base();
        if (static_cast<std::size_t>(last - first) > max_table_rows) throw too_long();

        find_columns(*first);
        const auto begin = first != rows.begin() && is_broken_row(first[-1]) ? first - 1 : first;
        const auto end = last != rows.end() && is_broken_row(*last) ? last + 1 : last;
        for (auto row = begin; row != end; ++row) read_row(*row);
        if (doubtful_comma_ && (saw_decimal_point_ || (separator_ != ';' && !saw_decimal_comma_))) {
            throw error(*doubtful_comma_,
                        "a comma here may be a decimal mark or a thousands separator; save the numbers "
                        "with a decimal point and no separator");
        }
        if (saw_decimal_point_ && saw_decimal_comma_) {
            throw error(*saw_decimal_point_,
                        "the table has both points and commas in its numbers; use one decimal mark "
                        "and no thousands separator");
        }
        return std::move(sheet_);
    }

private:
    InputError error(std::size_t line, const std::string& cause) const {
        return InputError(fmt::format("{}:{}: {}", file_, line + 1, cause));
    }
    InputError too_long() const {
        return InputError(fmt::format("{}: the table has more than {} rows; thin it out", file_, max_table_rows));
    }
    /// A spreadsheet's errors, such as #N/A and #DIV/0!, are not comments.
    bool is_comment(std::size_t line) const {
        const std::string_view text = trimmed(lines_[line]), first_cell = text.substr(0, text.find_first_of(" \t,;|"));
        return text.starts_with('#') && first_cell != "#N/A" && !first_cell.ends_with('!') &&
               !first_cell.ends_with('?');
    }
    bool is_blank(std::size_t line) const {
        return is_comment(line) || lines_[line].find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos;
    }
    Cells cells(std::size_t line) const {
        return split_cells(is_comment(line) ? trimmed(lines_[line]).substr(1) : lines_[line], separator_);
    }

    /// Two numbers or more, and no label in front of them.
    static bool is_row_of_numbers(const Cells& row) {
        const auto leading = std::ranges::find_if(row, [](const std::string& cell) { return !cell.empty(); });
        return count_numbers(row) >= 2 && cell_number(*leading);
    }

    /// Whether a line next to the block has a number in one of its columns, and is not labelled as a total.
    bool is_broken_row(std::size_t line) const {
        const Cells row = cells(line);
        const auto has_number = [&](std::size_t i) { return i < row.size() && cell_number(row[i]); };
        const std::string label = lower_case(lines_[line]);
        const auto is_in_label = [&](const char* word) { return label.contains(word); };
        constexpr std::array totals{"total", "sum", "gesamt", "mean", "average", "max", "peak", "integral", "mass"};
        return std::ranges::any_of(positions_, has_number) && std::ranges::none_of(totals, is_in_label);
    }

    /// The one that gives most rows of numbers. On a tie the comma loses, since it may be a decimal mark.
    void choose_separator() {
        const auto sample = std::span(lines_).first(std::min(lines_.size(), max_text_lines));
        std::ptrdiff_t most_rows = 0;
        for (const char separator : {';', '\t', '|', ' ', ','}) {
            const std::ptrdiff_t rows = std::ranges::count_if(sample, [&](std::string_view line) {
                return line.contains(separator) && is_row_of_numbers(split_cells(line, separator)) &&
                       (separator != ' ' || (!line.contains(", ") && !line.contains(" ,")));
            });
            if (rows > most_rows) separator_ = separator;
            most_rows = std::max(most_rows, rows);
        }
    }

    /// The headings are the one or two lines above the numbers that have a cell over each column.
    void find_columns(std::size_t first_line) {
        const Cells first = cells(first_line);
        for (std::size_t i = 0; i < first.size(); ++i) {
            const auto number = cell_number(first[i]);
            if (!number) continue;
            positions_.push_back(i);
            cell_units_.push_back(number->unit);
            sheet_.columns.push_back({number->unit.empty() ? "" : " [" + number->unit + "]"});
        }
        int headings = 0;
        for (std::size_t line = first_line; line-- > 0 && headings < 2;) {
            Cells row = cells(line);
            if (separator_ == ' ' && row.size() > first.size()) row = joined_up_to_units(row);
            const auto filled =
                std::ranges::count_if(positions_, [&](std::size_t i) { return i < row.size() && !row[i].empty(); });
            const bool is_rule = lines_[line].find_first_not_of("-=_:| \t") == std::string_view::npos;
            if (filled < 2 || is_rule || count_numbers(row) > 0 || (separator_ == ' ' && row.size() != first.size())) {
                if (headings > 0) break;
                continue;
            }
            for (std::size_t j = 0; j < positions_.size(); ++j) {
                if (positions_[j] < row.size()) sheet_.columns[j].heading.insert(0, row[positions_[j]] + " ");
            }
            ++headings;
        }
    }

    void read_row(std::size_t line) {
        const Cells row = cells(line);
        for (std::size_t j = 0; j < positions_.size(); ++j) {
            const std::string cell = positions_[j] < row.size() ? row[positions_[j]] : "";
            const auto number = cell_number(cell);
            if (!number || number->unit != cell_units_[j]) {
                throw error(line,
                            fmt::format("column {} has {} where the other rows have a number; mend or remove the row",
                                        positions_[j] + 1, cell.empty() ? "nothing" : excerpt(cell)));
            }
            if (may_be_thousands(cell)) {
                doubtful_comma_ = line;
            } else if (cell.contains(',')) {
                saw_decimal_comma_ = true;
            } else if (cell.contains('.')) {
                saw_decimal_point_ = line;
            }
            sheet_.columns[j].numbers.push_back(number->number);
        }
        if (count_numbers(row) > positions_.size()) {
            throw error(line,
                        "the row has more numbers than the first one; decimal commas need semicolons between cells");
        }
        sheet_.lines.push_back(static_cast<int>(line + 1));
    }

    std::string file_, text_;
    std::vector<std::string_view> lines_;
    char separator_ = ',';
    std::vector<std::size_t> positions_;  ///< of the sheet's columns among a row's cells
    std::vector<std::string> cell_units_;
    std::optional<std::size_t> doubtful_comma_, saw_decimal_point_;  ///< a line where that was so
    bool saw_decimal_comma_ = false;
    Spreadsheet sheet_;
};

}  // namespace

Spreadsheet read_spreadsheet(const std::filesystem::path& file) { return SheetReader(file).read(); }

}  // namespace emberjet
