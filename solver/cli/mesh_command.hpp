#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace emberjet {

/// emberjet mesh info FILE [--json] [--scale LENGTH] [--set KEY=VALUE]...
struct MeshInfoOptions {
    std::filesystem::path file;          ///< a CGNS file, or a case (.toml)
    bool json = false;                   ///< print JSON instead of text
    std::string scale;                   ///< length of a CGNS file's unit, such as "1 mm"; empty if not given
    std::vector<std::string> overrides;  ///< KEY=VALUE, for a case
};

/// emberjet mesh export CASE.toml FILE.cgns [--overwrite] [--set KEY=VALUE]...
struct MeshExportOptions {
    std::filesystem::path case_file;
    std::filesystem::path output;
    bool overwrite = false;
    std::vector<std::string> overrides;  ///< KEY=VALUE
};

// Both are serial and need no MPI. They return the exit code, or throw InputError or, if a write fails, RunError.
int mesh_info_command(const MeshInfoOptions& options);
int mesh_export_command(const MeshExportOptions& options);

}  // namespace emberjet
