#include "io/output/run_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"
#include "io/durable_file.hpp"
#include "io/output/csv_rows.hpp"
#include "io/output/output_folder.hpp"

namespace emberjet {
namespace {

/// The columns, after the step and time, that say where a point of a probe or line is.
Readings sample_place(const SampleSettings& sample, std::size_t point) {
    const Vec3& at = sample.points[point];
    Readings place = {{"x", at.x}, {"y", at.y}, {"z", at.z}};
    if (sample.points.size() > 1) place.insert(place.begin(), {"distance", norm(at - sample.points.front())});
    return place;
}

/// Throws InputError if the rows of the file's first step were sampled at other points.
void refuse_moved_sample(const std::filesystem::path& file, const SampleSettings& sample) {
    std::ifstream text(file);
    CsvRows rows(text);
    rows.next();
    std::optional<std::int64_t> first_step;
    for (std::size_t point = 0; rows.next(); ++point) {
        if (point == 0) first_step = rows.step();
        const bool in_first_step = rows.step() == first_step;
        if (!in_first_step && point == sample.points.size()) return;
        std::size_t column = 2;
        const auto is_next_cell = [&](const Reading& place) { return rows.number(column++) == place.value; };
        if (in_first_step && point < sample.points.size() &&
            std::ranges::all_of(sample_place(sample, point), is_next_cell))
            continue;
        throw InputError(
            fmt::format("{}: \"{}\" has moved since these rows were written; give it a new name, or move the file away "
                        "to restart with a new one",
                        file.string(), sample.name));
    }
}

}  // namespace

RunTables::RunTables(const Simulation& simulation, const OutputSettings& settings, std::filesystem::path folder)
    : simulation_(simulation), settings_(settings), folder_(std::move(folder)) {
    add_log(output_name::history, simulation.history_row());
    const Readings wall_heat = simulation.wall_heat();
    has_walls_ = !wall_heat.empty();
    if (has_walls_) add_log(output_name::wall_heat, stamped(wall_heat));
    // The case reader lets through only names that are safe for files.
    const std::vector<SampleSettings>&probes = simulation.settings().probes, &lines = simulation.settings().lines;
    for (int i = 0; i < count(probes); ++i) {
        add_log("probes/" + probes[i].name + ".csv", sample_row(probes[i], 0, simulation.probe(i).front()));
    }
    for (int i = 0; i < count(lines); ++i) {
        add_log("lines/" + lines[i].name + ".csv", sample_row(lines[i], 0, simulation.line(i).front()));
    }
    if (settings.measured_pressure) files_.emplace_back(output_name::measured_pressure);
}

void RunTables::add_log(const std::string& name, const Readings& row) {
    files_.push_back(name);
    logs_.emplace_back(folder_ / name, row);
}

Readings RunTables::stamped(const Readings& values) const {
    Readings row = {{"step", static_cast<double>(simulation_.step())}, {"time", simulation_.time()}};
    row.insert(row.end(), values.begin(), values.end());
    return row;
}

Readings RunTables::sample_row(const SampleSettings& sample, std::size_t point, const Readings& gas) const {
    Readings row = stamped(sample_place(sample, point));
    row.insert(row.end(), gas.begin(), gas.end());
    return row;
}

bool RunTables::resume() {
    for (std::size_t i = 1; i < logs_.size(); ++i) logs_[i].resume_after(simulation_.step());
    std::size_t file = has_walls_ ? 2 : 1;
    for (const auto* samples : {&simulation_.settings().probes, &simulation_.settings().lines}) {
        for (const SampleSettings& sample : *samples) refuse_moved_sample(folder_ / files_[file++], sample);
    }
    return logs_.front().resume_after(simulation_.step());
}

void RunTables::record(bool with_lines) {
    const bool is_root = simulation_.mesh().communicator.is_root();
    auto log = logs_.begin();
    const auto append_and_move_on = [&](const Readings& row) {
        if (is_root) log->append(row);
        ++log;
    };
    append_and_move_on(simulation_.history_row());
    if (has_walls_) append_and_move_on(stamped(simulation_.wall_heat()));
    for (int probe = 0; probe < count(simulation_.settings().probes); ++probe) {
        append_and_move_on(sample_row(simulation_.settings().probes[probe], 0, simulation_.probe(probe).front()));
    }
    for (int line = 0; with_lines && log != logs_.end(); ++line, ++log) {
        const std::vector<Readings> samples = simulation_.line(line);
        for (std::size_t i = 0; is_root && i < samples.size(); ++i)
            log->append(sample_row(simulation_.settings().lines[line], i, samples[i]));
    }
}

void RunTables::write_measured_pressure() const {
    if (!settings_.measured_pressure) return;
    const PressureTrace& trace = *settings_.measured_pressure;
    std::string text = "crank_angle,pressure\n";
    for (std::size_t i = 0; i < trace.pressure.size(); ++i) {
        text += fmt::format("{},{}\n", trace.crank_angle[i], trace.pressure[i]);
    }
    replace_file(folder_ / output_name::measured_pressure, text);
}

void RunTables::flush() {
    for (CsvLog& log : logs_) log.flush();
}

void RunTables::sync() {
    for (CsvLog& log : logs_) log.sync();
}

}  // namespace emberjet
