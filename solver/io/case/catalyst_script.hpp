#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace emberjet {

/// Whether a script is given as a file, rather than by a shipped pipeline's name.
inline bool names_a_file(const std::string& script) { return script.ends_with(".py") || script.contains('/'); }

/// One [[catalyst]] table. Exactly one of `every` and `interval` is set.
struct CatalystScript {
    std::string script;                 ///< a shipped pipeline's name, or the absolute path of a .py file
    std::optional<std::int64_t> every;  ///< steps between calls
    std::optional<double> interval;     ///< simulated time between calls [s]
    std::vector<std::string> args;
};

}  // namespace emberjet
