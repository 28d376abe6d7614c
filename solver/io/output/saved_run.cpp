#include "io/output/saved_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "io/output/output_folder.hpp"
#include "io/text_file.hpp"

namespace emberjet {
namespace {

constexpr std::size_t largest_saved_text = std::size_t{8} << 30;

/// Takes the first cell off a line.
std::string_view take_cell(std::string_view& line) {
    const std::string_view cell = line.substr(0, line.find(','));
    line.remove_prefix(std::min(line.size(), cell.size() + 1));
    return cell;
}

/// A last line without its end, as a running or killed job leaves it, is left out.
NumberTable read_number_table(const std::filesystem::path& path, const char* needed_column) {
    std::istringstream file(read_text_file(path, largest_saved_text));
    NumberTable table;
    std::vector<std::vector<double>*> columns;
    std::string text;
    for (std::int64_t number = 1; std::getline(file, text) && !file.eof(); ++number) {
        std::string_view line = text;
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (number == 1) {
            while (!line.empty()) columns.push_back(&table[std::string(take_cell(line))]);
            if (!table.contains(needed_column) || table.size() != columns.size()) break;
            continue;
        }
        for (std::vector<double>* column : columns) {
            const std::string_view cell = take_cell(line);
            if (std::from_chars(cell.begin(), cell.end(), column->emplace_back(NAN)).ptr != cell.end()) {
                throw InputError(fmt::format("{}:{}: \"{:.40}\" is not a number", path.string(), number, cell));
            }
        }
    }
    if (table[needed_column].empty()) {
        throw InputError(
            fmt::format("{}: this is not as a run writes it, with commas between the cells and rows under "
                        "a column \"{}\"",
                        path.string(), needed_column));
    }
    return table;
}

void read_saved_summary(const std::filesystem::path& path, SavedRun& run) {
    const auto summary = nlohmann::json::parse(read_text_file(path, largest_saved_text), nullptr, false);
    if (!summary.is_object()) throw InputError(path.string() + ": this is not the JSON that a run writes");
    const auto add = [&](const std::string& name, const nlohmann::json& value) {
        if (value.is_number()) run.numbers[name] = value.get<double>();
        if (value.is_string()) run.texts[name] = value.get<std::string>();
    };
    for (const auto& [name, value] : summary.items()) {
        add(name, value);
        if (!value.is_object()) continue;
        for (const auto& inner : value.items()) add(name + '.' + inner.key(), inner.value());
    }
}

void find_frames(const std::filesystem::path& images, SavedRun& run) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(images)) {
        const std::filesystem::path& file = entry.path();
        const std::optional<std::int64_t> step = step_in_name(file);
        if (!step || (file.extension() != ".png" && file.extension() != ".jpg")) continue;
        // A script with several views writes a series for each: "RenderView1_000010.png".
        const std::string stem = file.stem().string();
        const std::size_t mark = stem.find_last_of("_.");
        const std::string view = mark == std::string::npos ? "" : ' ' + stem.substr(0, mark);
        run.frames[file.parent_path().lexically_relative(images).string() + view][*step] = file;
    }
}

}  // namespace

SavedRun read_saved_run(const std::filesystem::path& folder) {
    using std::filesystem::is_regular_file;
    if (!is_regular_file(folder / output_name::history)) {
        throw InputError(fmt::format("{}: there is no {} here; give the output folder of a run", folder.string(),
                                     output_name::history));
    }
    SavedRun run{.history = read_number_table(folder / output_name::history, "time")};
    if (const auto file = folder / output_name::measured_pressure; is_regular_file(file)) {
        run.measured_pressure = read_number_table(file, "pressure");
    }
    if (const auto file = folder / output_name::summary; is_regular_file(file)) read_saved_summary(file, run);
    if (const auto file = folder / output_name::resolved_case; is_regular_file(file)) {
        run.case_text = read_text_file(file, largest_saved_text);
        run.case_values = within(file.string(), [&] { return case_values(run.case_text); });
    }
    if (std::filesystem::is_directory(folder / output_name::images)) find_frames(folder / output_name::images, run);
    return run;
}

}  // namespace emberjet
