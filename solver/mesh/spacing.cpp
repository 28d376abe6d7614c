#include "mesh/spacing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace emberjet {
namespace {

/// Sizes 1, ratio, ratio^2... or the same outwards from `middle`, scaled to fill the length.
std::vector<double> progression(double length, int cells, double ratio, double middle = 0) {
    std::vector<double> nodes(cells + 1, 0);
    for (int i = 0; i < cells; ++i) nodes[i + 1] = nodes[i] + std::pow(ratio, std::floor(std::abs(i - middle)));
    for (double& node : nodes) node = length * (node / nodes.back());
    return nodes;
}

/// first (ratio + ratio^2 + ... + ratio^cells)
double grown_length(double first, double ratio, double cells) {
    return ratio == 1 ? first * cells : first * ratio * std::expm1(cells * std::log(ratio)) / (ratio - 1);
}

struct CoreCounts {
    double uniform, growing;
};

CoreCounts core_counts(double length, double core_length, const CoreSettings& core) {
    constexpr double slack = 1e-9;
    const double size = core.cell_size, growth = core.growth;
    const double uniform = std::max(1.0, std::ceil(core_length / size - slack));
    const double rest = length / size - uniform;
    // A short remainder would make the last cells smaller than the core's.
    if (growth == 1 || rest < 4) return {std::max(1.0, std::round(length / size)), 0};
    return {uniform, std::ceil(std::log1p(rest * (growth - 1) / growth) / std::log(growth) - slack)};
}

std::vector<double> cored_nodes(double length, double core_length, const CoreSettings& core) {
    const auto [uniform, growing] = core_counts(length, core_length, core);
    if (growing == 0) return progression(length, static_cast<int>(uniform), 1.0);
    const double start = uniform * core.cell_size;
    double low = 0.5, high = core.growth;
    for (int halving = 0; halving < 60; ++halving) {
        const double ratio = (low + high) / 2;
        (grown_length(core.cell_size, ratio, growing) < length - start ? low : high) = ratio;
    }
    std::vector<double> nodes = progression(start, static_cast<int>(uniform), 1.0);
    nodes.pop_back();
    for (const double node : progression(length - start, static_cast<int>(growing), high))
        nodes.push_back(start + node);
    nodes.back() = length;
    return nodes;
}

double core_extent(const CoreSettings& core, int direction) { return direction == 2 ? core.length : core.radius; }

}  // namespace

std::vector<double> graded_nodes(double length, int cells, double grading) {
    return progression(length, cells, std::pow(grading, 1.0 / std::max(1, cells - 1)));
}

double cells_along(const MeshSettings& settings, int direction, double length) {
    if (!settings.core) return settings.cells[direction];
    const auto [uniform, growing] = core_counts(length, core_extent(*settings.core, direction), *settings.core);
    return uniform + growing;
}

std::vector<double> nodes_along(const MeshSettings& settings, int direction, double length) {
    if (settings.core) return cored_nodes(length, core_extent(*settings.core, direction), *settings.core);
    return graded_nodes(length, settings.cells[direction], settings.grading[direction]);
}

std::vector<double> centred_nodes_along(const MeshSettings& settings, int direction, double length) {
    std::vector<double> nodes;
    if (settings.core) {
        const std::vector<double> half = nodes_along(settings, direction, length / 2);
        for (std::size_t i = half.size() - 1; i > 0; --i) nodes.push_back(-half[i]);
        nodes.insert(nodes.end(), half.begin(), half.end());
        return nodes;
    }
    const int cells = settings.cells[direction];
    const double ratio = std::pow(settings.grading[direction], 1.0 / std::max(1, (cells - 1) / 2));
    const std::vector<double> from_edge = progression(length, cells, ratio, (cells - 1) / 2.0);
    for (int i = 0; i <= cells; ++i) nodes.push_back((from_edge[i] - from_edge[cells - i]) / 2);
    return nodes;
}

void check_cell_total(double cells, const MeshSettings& settings) {
    if (cells <= max_mesh_cells) return;
    throw InputError(
        fmt::format("the mesh would have {:.0f} cells; the limit is {} million", cells, max_mesh_cells / 1'000'000),
        settings.core ? "mesh.core.cell_size" : "mesh.cells");
}

}  // namespace emberjet
