#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/case/catalyst_script.hpp"
#include "simulation/case.hpp"

namespace emberjet {

/// A measured cylinder pressure, for the report to draw over the computed one.
struct PressureTrace {
    std::vector<double> crank_angle;  ///< ascending [degrees after top dead centre]
    std::vector<double> pressure;     ///< [Pa]
};

struct OutputSettings {
    std::optional<double> checkpoint_interval, fields_interval;  ///< simulated time [s]
    std::optional<PressureTrace> measured_pressure;
};

/// A case file with its overrides applied and every value checked.
struct CaseFile {
    Case settings;
    OutputSettings output;
    std::vector<CatalystScript> catalyst;
    std::filesystem::path path;  ///< as the user gave it
    /// The case as TOML, with defaults and overrides filled in and paths absolute. It gives the same `settings`.
    std::string resolved_text;
    /// For each dotted key or table that was given: "file:line", or the --set argument.
    std::map<std::string, std::string> origins;

    /// `error` with the place where its key was given in front of the message; unchanged if it has no key.
    InputError locate(const InputError& error) const;
    /// Runs `work`, and locates any InputError from it.
    template <class Work>
    auto locating(Work work) const {
        try {
            return work();
        } catch (const InputError& error) {
            throw locate(error);
        }
    }
};

/// Reads a case (a file, or a folder with a case.toml) and the tables and mechanism that it names.
/// `overrides` are the KEY=VALUE arguments of --set.
/// Does not communicate. Throws InputError with file, line and cause.
CaseFile read_case(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

/// The tables of docs/case-reference.md: every key with its unit, range, default and meaning.
std::string case_reference();

}  // namespace emberjet
