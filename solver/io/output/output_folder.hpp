#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/durable_file.hpp"

namespace emberjet {

/// Names within a run's output folder.
namespace output_name {
inline constexpr const char* history = "history.csv";
inline constexpr const char* wall_heat = "wall_heat.csv";
inline constexpr const char* measured_pressure = "measured_pressure.csv";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* report = "report.html";
inline constexpr const char* resolved_case = "case.toml";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* images = "images";
inline constexpr const char* extracts = "extracts";
inline constexpr const char* fields = "fields";
inline constexpr const char* replay = "replay";
}  // namespace output_name

/// The step in the name of a frame or a field file: "000120.png", "gas_000120.cgns", "slice_000120_3.vtp".
std::optional<std::int64_t> step_in_name(const std::filesystem::path& file);

/// What a run does with the results that its folder already holds.
enum class EarlierResults : std::uint8_t { refuse, overwrite, resume };

/// A run's hold on its output folder. Only the root rank has one.
class OutputFolder {
public:
    /// Throws InputError if the run may not use the folder, or another run is using it. Changes nothing.
    OutputFolder(std::filesystem::path path, std::filesystem::path case_file, EarlierResults policy);

    /// Makes and locks the folder. Removes what runs wrote there: all of it, or if the run resumes, the summary,
    /// the report, and the frames and fields that come after `resumed_step`.
    /// `tables` are the run's CSV files, relative to the folder, and `scripts` name its folders of frames and extracts.
    /// Throws InputError, having removed nothing, if a file that no run wrote is in their way.
    void prepare(std::vector<std::string> tables, std::vector<std::string> scripts,
                 std::optional<std::int64_t> resumed_step);

    /// Whether the case being run is this folder's own case.toml.
    bool holds_case_file() const;

private:
    void check() const;
    void lock();
    std::vector<std::string> owned_files() const;
    std::vector<std::string> wanted_files() const;

    std::filesystem::path path_, case_file_;
    EarlierResults policy_;
    std::vector<std::string> tables_, scripts_;
    std::optional<OpenFile> lock_;
};

}  // namespace emberjet
