#include "numerics/stiff_system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "core/error.hpp"

namespace emberjet {

StiffSystem::StiffSystem(const SubMesh& mesh, const Diffusivity& diffusivity, Conductances greatest_factors)
    : mesh_(mesh),
      greatest_factors_(greatest_factors),
      matrix_{.diffusivity = diffusivity},
      place_(mesh.cells(), no_index),
      shared_place_(mesh.cells(), no_index),
      halo_(mesh.halo) {
    for (Index face = 0; face < mesh.internal_faces(); ++face) {
        if (mesh.neighbour[face] >= mesh.display_cells) periodic_cells_.push_back(mesh.owner[face]);
    }
}

Index StiffSystem::add_place(Index row) {
    if (row < mesh_.cells()) place_[row] = count(rows_);
    rows_.push_back(row);
    return count(rows_) - 1;
}

void StiffSystem::place_cells(std::span<const Exchange> exchanges) {
    for (const Index row : rows_) {
        if (row < mesh_.cells()) place_[row] = shared_place_[row] = no_index;
    }
    rows_.clear();
    // Shared are the cells that exchange with a ghost. The halves of a periodic face may differ on that, so its cells
    // always are.
    constexpr Index to_be_shared = 0;
    const auto enter = [&](Index cell, Index other) {
        if (cell >= mesh_.own_cells) return;
        if (place_[cell] == no_index) add_place(cell);
        if (other >= mesh_.own_cells && other < mesh_.cells()) shared_place_[cell] = to_be_shared;
    };
    for (const Exchange& exchange : exchanges) {
        enter(exchange.upwind, exchange.downwind);
        enter(exchange.downwind, exchange.upwind);
    }
    for (const Index cell : periodic_cells_) shared_place_[cell] = place_[cell];
    const auto is_shared = [&](Index cell) { return shared_place_[cell] != no_index; };
    matrix_.shared_cells = static_cast<Index>(std::partition(rows_.begin(), rows_.end(), is_shared) - rows_.begin());
    for (Index place = 0; place < count(rows_); ++place) place_[rows_[place]] = place;
    for (Index place = 0; place < matrix_.shared_cells; ++place) shared_place_[rows_[place]] = place;
    matrix_.cells.assign(rows_.size(), {});

    mesh_.halo.exchange({shared_place_});
    images_.clear();
    for (const HaloLink& link : mesh_.halo.links()) {
        for (const Index ghost : link.receive) {
            if (shared_place_[ghost] == no_index) continue;
            shared_place_[ghost] = add_place(ghost);
            if (ghost >= mesh_.display_cells) images_.push_back(ghost);
        }
    }
    halo_.renumber(mesh_.halo, shared_place_);
}

void StiffSystem::link_cells(std::span<const Exchange> exchanges, std::span<const double> mass) {
    std::vector<Cell>& cells = matrix_.cells;
    for (const Exchange& exchange : exchanges) {
        for (const Index cell : {exchange.upwind, exchange.downwind}) {
            if (cell < mesh_.own_cells) ++cells[place_[cell]].end_link;
        }
    }
    Index links = 0;
    for (Index place = 0; place < count(cells); ++place) {
        cells[place].mass = mass[rows_[place]];
        cells[place].first_link = links;
        links += std::exchange(cells[place].end_link, links);
    }
    matrix_.links.resize(links);
    const auto link = [&](Index from, Index to, double inflow, const Exchange& exchange) {
        if (from >= mesh_.own_cells) return;
        // Rounding can give a periodic face a flow on one side only, and its image then has no place yet.
        const bool at_boundary = to >= mesh_.cells();
        const Index other = at_boundary || place_[to] == no_index ? add_place(to) : place_[to];
        Cell& cell = cells[place_[from]];
        matrix_.links[cell.end_link++] = {other, at_boundary, exchange.first, exchange.second, std::max(inflow, 0.0)};
        cell.net_inflow += inflow;
    };
    for (const Exchange& exchange : exchanges) {
        link(exchange.upwind, exchange.downwind, -exchange.mass, exchange);
        link(exchange.downwind, exchange.upwind, exchange.mass, exchange);
    }
}

void StiffSystem::assemble(std::span<const Exchange> exchanges, std::span<const double> mass,
                           std::span<double> maxima) {
    place_cells(exchanges);
    link_cells(exchanges, mass);

    // Gershgorin's bounds: the whole of a row reaches along the real axis, and its convection along the imaginary one.
    double stiffness = 0, real_reach = 0, imaginary_reach = 0;
    for (const Cell& cell : matrix_.cells) {
        double convection = 0, diffusion = 0, boundary = 0;
        for (const Link& link : std::span(matrix_.links).subspan(cell.first_link, cell.end_link - cell.first_link)) {
            if (link.at_boundary) {
                boundary += link.inflow + std::max(link.first, link.second);
            } else {
                convection += link.inflow;
                diffusion += greatest_factors_.first * link.first + greatest_factors_.second * link.second;
            }
        }
        const double least_mass = std::min(cell.mass, cell.mass + cell.net_inflow);
        stiffness = std::max(stiffness, (convection + diffusion + boundary) / least_mass);
        real_reach = std::max(real_reach, (convection + diffusion) / (cell.mass + convection + diffusion));
        imaginary_reach = std::max(imaginary_reach, convection / (cell.mass + convection + 0.5 * diffusion));
    }
    maxima_ = {stiffness, real_reach, imaginary_reach};
    maxima_.insert(maxima_.end(), maxima.begin(), maxima.end());
    mesh_.communicator.reduce({}, maxima_);
    std::ranges::copy(std::span(maxima_).subspan(3), maxima.begin());
    stiffness_ = maxima_[0];
    iterations_ = 0;
    if (stiffness_ != 0) plan_iterations(maxima_[1], std::min(maxima_[1], maxima_[2]));
}

void StiffSystem::plan_iterations(double real_reach, double imaginary_reach) {
    // apply() magnifies the error by the stiffness, after which this part of the change is to be left.
    constexpr double tolerance = 0.01, most_iterations = 1e5;
    focus_squared_ = square(real_reach) - square(imaginary_reach);
    const double rate = (real_reach + imaginary_reach) / (1 + std::sqrt(1 - focus_squared_));
    const double needed = std::log(tolerance / (1 + stiffness_)) / std::log(rate);
    if (!(needed < most_iterations) || !(rate < 1)) {
        throw RunError(
            fmt::format("a cell exchanges {:.3g} times its mass in one step; shorten time.step", stiffness_));
    }
    iterations_ = std::max(1, static_cast<int>(std::ceil(needed)));
}

}  // namespace emberjet
