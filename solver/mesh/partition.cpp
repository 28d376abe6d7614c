#include "mesh/partition.hpp"

#include <fmt/format.h>
#include <metis.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "mesh/cell_shapes.hpp"
#include "mesh/geometry.hpp"
#include "mesh/grouping.hpp"

namespace emberjet {
namespace {

/// Cuts a sequence of cells where the running weight reaches equal shares, leaving no rank empty.
std::vector<int> cut_in_order(std::span<const Index> order, std::span<const double> weights, int ranks) {
    const double share = std::accumulate(weights.begin(), weights.end(), 0.0) / ranks;
    std::vector<int> rank_of(order.size());
    double running = 0;
    int rank = -1;
    Index left = count(order);
    for (const Index cell : order) {
        const bool share_is_full = running + weights[cell] / 2 >= (rank + 1) * share;
        if (rank + 1 < ranks && (share_is_full || left < ranks - rank)) ++rank;
        rank_of[cell] = rank;
        running += weights[cell];
        --left;
    }
    return rank_of;
}

std::vector<double> angles_about_axis(const NumberedMesh& whole, std::span<const Vec3> centres,
                                      const PartitionSettings& settings) {
    const Symmetry& symmetry = whole.periodicity.symmetry;
    const Bounds bounds = bounds_of(whole.mesh.points);
    const Vec3 origin =
        settings.origin.value_or(symmetry.copies > 1 ? symmetry.origin : 0.5 * (bounds.lower + bounds.upper));
    const Vec3 axis = unit(settings.axis);
    // Angles are measured from a cell, so that their jump of a full turn falls outside a sector.
    const Vec3 side = cross(axis, std::ranges::max(centres, {}, [&](const Vec3& centre) {
                                      return norm_squared(cross(axis, centre - origin));
                                  }) - origin);
    const Vec3 ahead = cross(side, axis);
    std::vector<double> angles(centres.size());
    std::ranges::transform(centres, angles.begin(), [&](const Vec3& centre) {
        return std::atan2(dot(centre - origin, side), dot(centre - origin, ahead));
    });
    return angles;
}

std::vector<Index> geometric_order(const NumberedMesh& whole, std::span<const Vec3> centres,
                                   const PartitionSettings& settings) {
    std::vector<double> places(centres.size());
    if (settings.method == PartitionMethod::cylindrical) {
        places = angles_about_axis(whole, centres, settings);
    } else {
        const int axis = static_cast<int>(settings.method) - static_cast<int>(PartitionMethod::x);
        std::ranges::transform(centres, places.begin(), [&](const Vec3& centre) { return centre[axis]; });
    }
    // Cells of one layer differ by round-off, which would scatter them between two ranks.
    const auto [least, greatest] = std::ranges::minmax(places);
    if (greatest > least) {
        for (double& place : places) place = std::round((place - least) / (greatest - least) * 1e9);
    }
    std::vector<Index> order = whole.numbering.file_cell;
    std::ranges::stable_sort(order, {}, [&](Index cell) { return places[cell]; });
    return order;
}

/// Each cell's neighbours, once each and without itself, by global number.
IndexLists cell_graph(const NumberedMesh& whole) {
    const auto& global = whole.numbering.global_cell;
    IndexLists graph = group_indices(whole.mesh.cells(), [&](auto put) {
        for (Index face = 0; face < whole.mesh.faces(); ++face) {
            const Index cell = whole.mesh.owner[face], other = whole.across(face);
            if (other == no_index || other == cell) continue;
            put(global[cell], global[other]);
            if (face < whole.mesh.internal_faces()) put(global[other], global[cell]);
        }
    });
    Index kept = 0;
    for (Index cell = 0; cell < count(graph); ++cell) {
        const auto others = writable(graph, cell);
        std::ranges::sort(others);
        graph.offsets[cell] = kept;
        for (const Index other : others.first(std::unique(others.begin(), others.end()) - others.begin()))
            graph.items[kept++] = other;
    }
    graph.offsets.back() = kept;
    return graph;
}

/// Whether no cell has over a quarter of a rank's share. METIS cannot balance coarser weights, and says so on the
/// terminal.
bool is_finely_spread(std::span<const double> weights, int ranks) {
    return 4 * ranks * std::ranges::max(weights) <= std::accumulate(weights.begin(), weights.end(), 0.0);
}

/// What METIS is to balance, cell by cell in global order. A kind of extra work is balanced by itself, unless it is too
/// little to be worth a longer cut or lies in too few cells; then vapour, which is part of the flow's loops, joins the
/// cell count. The others do not: ranks meet after them, so fewer cells could not make up for them.
std::vector<idx_t> metis_weights(std::span<const Index> file_cell, std::span<const ExtraWork> extra, int ranks) {
    constexpr double least_extra_share = 0.1;
    const double cells = count(extra);
    std::vector<std::vector<double>> loads{std::vector<double>(extra.size(), 1)};
    for (const auto kind : {&ExtraWork::parcels, &ExtraWork::vapour, &ExtraWork::implicit}) {
        std::vector<double> load(extra.size());
        std::ranges::transform(extra, load.begin(), kind);
        if (std::accumulate(load.begin(), load.end(), 0.0) > least_extra_share * cells &&
            is_finely_spread(load, ranks)) {
            loads.push_back(std::move(load));
        } else if (kind == &ExtraWork::vapour) {
            std::ranges::transform(loads[0], load, loads[0].begin(), std::plus());
        }
    }
    std::vector<idx_t> whole_numbers(loads.size() * extra.size());
    for (std::size_t kind = 0; kind < loads.size(); ++kind) {
        const std::vector<double>& load = loads[kind];
        const double units = std::min(100 * cells, 5e8) / std::accumulate(load.begin(), load.end(), 0.0);
        for (std::size_t i = 0; i < extra.size(); ++i) {
            whole_numbers[i * loads.size() + kind] =
                static_cast<idx_t>(std::max(kind == 0 ? 1L : 0L, std::lround(units * load[file_cell[i]])));
        }
    }
    return whole_numbers;
}

std::vector<int> cut_with_metis(const NumberedMesh& whole, std::span<const ExtraWork> extra,
                                std::span<const double> weights, int ranks) {
    static_assert(std::is_same_v<idx_t, Index>, "METIS must be built with 32-bit indices");
    const auto& file_cell = whole.numbering.file_cell;
    if (!is_finely_spread(weights, ranks)) return cut_in_order(file_cell, weights, ranks);

    std::vector<idx_t> whole_weights = metis_weights(file_cell, extra, ranks), part_of(file_cell.size());
    idx_t cells = count(file_cell), constraints = count(whole_weights) / cells, parts = ranks, cut_faces = 0;
    real_t imbalances[] = {1.005F, 1.01F, 1.01F, 1.01F};
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = 1;
    // With few cells on each rank, the k-way method's own refinement leaves several loads poorly balanced.
    constexpr idx_t few_cells = 100'000;
    const auto method = constraints > 1 && cells < few_cells ? METIS_PartGraphRecursive : METIS_PartGraphKway;
    // A small mesh is quick to cut, and its ranks feel every ghost, so it gets the best of several tries.
    if (ranks > 2) options[METIS_OPTION_NCUTS] = std::clamp(few_cells / cells, 1, 8);
    IndexLists graph = cell_graph(whole);
    if (method(&cells, &constraints, graph.offsets.data(), graph.items.data(), whole_weights.data(), nullptr, nullptr,
               &parts, nullptr, imbalances, options, &cut_faces, part_of.data()) != METIS_OK) {
        throw RunError("METIS could not partition the mesh; try another partition.method");
    }
    std::vector<int> rank_of(cells);
    std::vector<bool> has_cells(ranks);
    for (Index cell = 0; cell < cells; ++cell) {
        rank_of[file_cell[cell]] = part_of[cell];
        has_cells[part_of[cell]] = true;
    }
    if (!std::ranges::contains(has_cells, false)) return rank_of;
    std::vector<Index> by_part = file_cell;
    std::ranges::stable_sort(by_part, {}, [&](Index cell) { return rank_of[cell]; });
    return cut_in_order(by_part, weights, ranks);
}

}  // namespace

std::vector<int> partition_cells(const NumberedMesh& whole, int ranks, const PartitionSettings& settings,
                                 const CellWeights& cell_weights) {
    const Index cells = whole.mesh.cells();
    if (ranks > cells) {
        throw InputError(
            fmt::format("there are more ranks ({}) than cells ({}); run on at most {}", ranks, cells, cells));
    }
    if (ranks == 1) return std::vector<int>(cells, 0);

    const bool geometric = settings.method != PartitionMethod::metis && settings.method != PartitionMethod::simple;
    CellGeometry geometry = geometric || cell_weights ? cell_geometry(whole.mesh) : CellGeometry();
    std::vector<ExtraWork> extra = cell_weights ? cell_weights(whole.mesh, geometry) : std::vector<ExtraWork>();
    if (extra.empty()) extra.resize(cells);
    const auto is_valid = [](const ExtraWork& work) {
        return work.parcels >= 0 && work.vapour >= 0 && work.implicit >= 0 && std::isfinite(work.total());
    };
    if (count(extra) != cells || !std::ranges::all_of(extra, is_valid)) {
        throw RunError("the partition needs a finite weight for each cell, none negative");
    }
    std::vector<double> weights(cells);
    std::ranges::transform(extra, weights.begin(), [](const ExtraWork& work) { return 1 + work.total(); });
    if (geometric) return cut_in_order(geometric_order(whole, geometry.centre, settings), weights, ranks);
    geometry = CellGeometry();
    if (settings.method == PartitionMethod::simple) return cut_in_order(first_indices(cells), weights, ranks);
    return cut_with_metis(whole, extra, weights, ranks);
}

}  // namespace emberjet
