#include "io/output/saved_run.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "io/output/csv_rows.hpp"
#include "io/output/output_folder.hpp"
#include "io/text_file.hpp"

namespace emberjet {
namespace {

constexpr std::size_t largest_saved_text = std::size_t{8} << 30;

NumberTable read_number_table(const std::filesystem::path& path, const char* needed_column) {
    std::istringstream file(read_text_file(path, largest_saved_text));
    NumberTable table;
    std::vector<std::vector<double>*> columns;
    CsvRows rows(file);
    if (rows.next()) {
        for (const std::string_view name : rows.cells()) columns.push_back(&table[std::string(name)]);
    }
    while (table.contains(needed_column) && table.size() == columns.size() && rows.next()) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::optional<double> number = rows.number(i);
            if (!number) {
                throw InputError(fmt::format("{}:{}: \"{:.40}\" is not a number", path.string(), rows.line_number(),
                                             rows.cells()[i]));
            }
            columns[i]->push_back(*number);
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
        run.case_values = case_values(run.case_text, file.string());
    }
    if (std::filesystem::is_directory(folder / output_name::images)) find_frames(folder / output_name::images, run);
    return run;
}

}  // namespace emberjet
