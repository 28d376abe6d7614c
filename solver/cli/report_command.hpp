#pragma once

#include <filesystem>
#include <vector>

namespace emberjet {

struct ReportOptions {
    std::vector<std::filesystem::path> folders;  ///< runs' outputs
    /// The page to write. If empty: report.html in the folder of a single run, or ./comparison.html for several.
    std::filesystem::path output;
};

/// `emberjet report`. Needs no MPI. Throws InputError or, if the write fails, RunError.
int report_command(const ReportOptions& options);

}  // namespace emberjet
