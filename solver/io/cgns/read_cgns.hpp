#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace emberjet {

struct CgnsMesh {
    Mesh mesh;
    /// For the user: the unit that was taken, and whatever in the file was left out.
    std::vector<std::string> notes;
};

/// Reads the first three-dimensional base of a CGNS file, with its zones joined and its cells in file order.
/// `scale` is the length of the file's unit [m]; without it the file's own unit counts, or else the metre.
/// Throws InputError with the file's name and the cause.
CgnsMesh read_cgns(const std::filesystem::path& file, std::optional<double> scale = {});

}  // namespace emberjet
