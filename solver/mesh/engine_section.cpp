#include "mesh/engine_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "mesh/bowl_grid.hpp"
#include "mesh/spacing.hpp"

namespace emberjet {
namespace {

constexpr Index piston_patch = 1;

/// The bowl's outline as (radius, 0, depth), from the crown's plane back to it: down the axis, or down from a pip that
/// reaches the crown, then outwards and up to the rim. Empty for a flat piston.
std::vector<Vec3> bowl_outline(const EngineSettings& engine) {
    constexpr std::size_t most_points = 5000;
    if (engine.bowl.size() > most_points) {
        throw InputError(
            fmt::format("the bowl's profile has {} points; the limit is {}", engine.bowl.size(), most_points),
            "engine.bowl");
    }
    std::vector<Vec3> profile;
    for (const auto& [radius, depth] : engine.bowl) {
        if (!(radius >= 0 && radius <= engine.bore / 2 * (1 + 1e-9) && depth >= 0 && std::isfinite(depth))) {
            throw InputError(
                fmt::format(
                    "the bowl's point at radius {:.6g} m and depth {:.6g} m is outside the piston: a radius is from 0 "
                    "to half the bore, {:.6g} m, and a depth is measured down from the crown",
                    radius, depth, engine.bore / 2),
                "engine.bowl");
        }
        profile.push_back({radius > engine.bore / 2 * (1 - 1e-6) ? engine.bore / 2 : radius, 0, depth});
    }
    const auto is_deep = [](const Vec3& point) { return point.z > 0; };
    if (std::ranges::none_of(profile, is_deep)) return {};
    if (profile.front().x > profile.back().x) std::ranges::reverse(profile);
    if (is_deep(profile.back())) profile.push_back({profile.back().x, 0, 0});
    if (is_deep(profile.front())) profile.insert(profile.begin(), {Vec3{}, Vec3{0, 0, profile.front().z}});
    profile.erase(std::unique(profile.begin(), profile.end()), profile.end());

    const auto first = std::ranges::find_if(profile, is_deep);
    const auto rim = std::find_if_not(first, profile.end(), is_deep);
    if (std::any_of(rim, profile.end(), is_deep) || !(rim->x > first[-1].x)) {
        throw InputError(
            "the profile must describe one bowl, from the axis outwards, that stays below the crown up to its rim",
            "engine.bowl");
    }
    return {first - 1, rim + 1};
}

/// Moves the nearest node after `fixed` and up to `highest` to `radius`, and the others after `fixed` in proportion.
/// Returns that node.
Index pin_node(std::vector<double>& radii, double radius, Index fixed, Index highest) {
    const auto nearest =
        std::min_element(radii.begin() + fixed + 1, radii.begin() + highest + 1,
                         [&](double a, double b) { return std::abs(a - radius) < std::abs(b - radius); });
    const auto pinned = static_cast<Index>(nearest - radii.begin());
    const double from = *nearest;
    for (Index i = fixed + 1; i + 1 < count(radii); ++i) {
        const double anchor = i <= pinned ? radii[fixed] : radii.back();
        radii[i] = anchor + (radii[i] - anchor) * (radius - anchor) / (from - anchor);
    }
    return pinned;
}

/// Puts a radial node at the bowl's rim, and at its inner edge if a pip reaches the crown.
void fit_radii_to_bowl(std::vector<double>& radii, const std::vector<Vec3>& outline) {
    const Index last = count(radii) - 1;
    const bool has_pip = outline.front().x > 0, has_land = outline.back().x < radii.back();
    const Index highest = has_land ? last - 1 : last;
    if (highest < (has_pip ? 2 : 1))
        throw InputError("the bowl needs more radial cells, the first count", "mesh.cells");
    const Index inner = has_pip ? pin_node(radii, outline.front().x, 0, highest - 1) : 0;
    if (has_land) pin_node(radii, outline.back().x, inner, highest);
}

/// `bowl_height` is that of a disc with the bore's diameter and the bowl's volume.
double squish_height(const EngineSettings& engine, double bowl_height) {
    if (!engine.compression_ratio) return engine.squish_height.value_or(0);
    const double squish = engine.stroke / (*engine.compression_ratio - 1) - bowl_height;
    if (squish > 0) return squish;
    throw InputError(
        fmt::format(
            "the piston would hit the head: this bowl alone gives a compression ratio of {:.4g}; lower the ratio or "
            "make the bowl smaller",
            1 + engine.stroke / bowl_height),
        "engine.compression_ratio");
}

/// Hangs the bowl below the section; they share the `row` points in the crown's plane.
void attach_bowl(Section& section, const Section& bowl, Index row) {
    const Index first = count(section.points) - row;
    const Vec3 crown = section.points[first];
    for (const Vec3& point : std::span(bowl.points).subspan(row)) section.points.push_back(crown + point);
    for (auto quads : bowl.rows) {
        for (Section::Quad& quad : quads) {
            for (Index& node : quad) node += first;
            // All sides are named, as build_mesh ignores those that turn out to be internal.
            for (int i = 0; i < 4; ++i) section.boundary.push_back({quad[i], quad[(i + 1) % 4], piston_patch});
        }
        section.rows.push_back(std::move(quads));
    }
}

}  // namespace

Section engine_section(const MeshSettings& settings, const EngineSettings& engine, Index azimuthal_cells) {
    const std::vector<Vec3> outline = bowl_outline(engine);
    double squish_layers = settings.cells[2], bowl_layers = 0;
    if (settings.core) {
        // Squish cells have the core's size when the piston has gone a tenth of its stroke.
        squish_layers = std::ceil(engine.stroke / 10 / settings.core->cell_size);
        if (!outline.empty())
            bowl_layers = std::ceil(std::ranges::max(outline, {}, &Vec3::z).z / settings.core->cell_size);
    } else if (!outline.empty()) {
        if (squish_layers < 2) throw InputError("the bowl needs more axial cells, the third count", "mesh.cells");
        bowl_layers = std::floor(squish_layers / 2);
        squish_layers -= bowl_layers;
    }
    check_cell_total(cells_along(settings, 0, engine.bore / 2) * azimuthal_cells * (squish_layers + bowl_layers),
                     settings);

    std::vector<double> radii = nodes_along(settings, 0, engine.bore / 2);
    const auto cylinder_above = [&](double bowl_height) {
        const double length = squish_height(engine, bowl_height) + engine.stroke;
        return rectangular_section(
            radii, graded_nodes(length, static_cast<int>(squish_layers), settings.grading.z),
            {engine.head_patches.front(), engine.piston_patches.front(), engine.liner_patches.front()});
    };
    if (outline.empty()) return cylinder_above(0);

    fit_radii_to_bowl(radii, outline);
    const Section bowl = mesh_bowl(outline, radii, static_cast<Index>(bowl_layers));
    Section section = cylinder_above(revolved_volume(bowl) / (pi * square(engine.bore / 2)));
    attach_bowl(section, bowl, count(radii));
    return section;
}

}  // namespace emberjet
