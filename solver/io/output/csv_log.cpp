#include "io/output/csv_log.hpp"

#include <fcntl.h>
#include <fmt/compile.h>

#include <fstream>
#include <iterator>
#include <utility>

#include "core/error.hpp"
#include "io/durable_file.hpp"
#include "io/output/csv_rows.hpp"

namespace emberjet {

std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@ \t\r\n") == 0 ? "'" : "";
    for (const char letter : text) {
        if (letter == '"') cell += '"';
        cell += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    // Some locales split at semicolons, which would let the text start a cell of its own.
    return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

CsvLog::CsvLog(std::filesystem::path path, const Readings& row) : path_(std::move(path)) {
    for (const Reading& reading : row) header_ += (header_.empty() ? "" : ",") + csv_text(reading.name);
    waiting_ = header_ + '\n';
}

bool CsvLog::resume_after(std::int64_t step) {
    std::ifstream file(path_, std::ios::binary);
    CsvRows rows(file);
    if (!rows.next()) return false;
    if (rows.line() != header_) {
        throw InputError(path_.string() + ":1: these are not the columns that this case writes, so the file cannot " +
                         "be continued; move it away to restart with a new one");
    }
    waiting_.clear();
    bytes_kept_ = rows.line().size() + 1;
    std::optional<std::int64_t> last_kept;
    while (rows.next() && rows.step().value_or(step + 1) <= step) {
        bytes_kept_ += rows.line().size() + 1;
        last_kept = rows.step();
    }
    return last_kept == step;
}

void CsvLog::append(const Readings& row) {
    for (const Reading& reading : row) {
        if (reading.value) fmt::format_to(std::back_inserter(waiting_), FMT_COMPILE("{}"), *reading.value);
        waiting_ += ',';
    }
    waiting_.back() = '\n';
}

void CsvLog::flush() {
    if (ends_cleanly_ && waiting_.empty()) return;
    const OpenFile file(path_, O_WRONLY | O_CREAT | O_APPEND);
    // After a write that failed half way, too, the file is cut back to its last whole row.
    if (!std::exchange(ends_cleanly_, false)) std::filesystem::resize_file(path_, bytes_kept_);
    file.write(waiting_);
    bytes_kept_ += waiting_.size();
    waiting_.clear();
    ends_cleanly_ = true;
}

void CsvLog::sync() {
    flush();
    OpenFile(path_, O_WRONLY | O_CREAT).sync();
}

}  // namespace emberjet
