#include "mesh/bowl_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "mesh/spacing.hpp"

namespace emberjet {
namespace {

enum class Side { inside, on_wall, outside };

/// Twice the area of a triangle in the section, positive in the order of a Quad's corners.
double turn(const Vec3& a, const Vec3& b, const Vec3& c) { return cross(c - a, b - a).y; }

bool segments_cross(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
    const double noise = square(1e-9 * norm(b - a) * norm(d - c));
    return turn(a, b, c) * turn(a, b, d) < -noise && turn(c, d, a) * turn(c, d, b) < -noise;
}

void refuse_crossings(const std::vector<Vec3>& outline) {
    for (std::size_t i = 1; i < outline.size(); ++i) {
        for (std::size_t j = i + 2; j < outline.size(); ++j) {
            if (segments_cross(outline[i - 1], outline[i], outline[j - 1], outline[j])) {
                throw InputError("the bowl's profile crosses itself; list its points in order along the wall",
                                 "engine.bowl");
            }
        }
    }
}

/// By the number of times that the wall passes outside the point.
Side side_of(const std::vector<Vec3>& outline, const Vec3& point) {
    bool inside = false;
    for (std::size_t i = 1; i < outline.size(); ++i) {
        const Vec3 from = outline[i - 1] - point, to = outline[i] - point, along = to - from;
        const Vec3 nearest = nearest_on_segment(from, along);
        if (norm_squared(nearest) < square(1e-9 * outline.back().x)) return Side::on_wall;
        if ((from.z > 0) != (to.z > 0) && from.x - from.z / along.z * along.x > 0) inside = !inside;
    }
    return inside ? Side::inside : Side::outside;
}

class BowlFitter {
public:
    BowlFitter(const std::vector<Vec3>& outline, const std::vector<double>& radii, Index layers)
        : outline_(outline),
          radii_(radii),
          layer_(std::ranges::max(outline, {}, &Vec3::z).z / layers),
          grid_(rectangular_section(radii, graded_nodes(layer_ * layers, layers, 1), {})) {
        for (const Vec3& point : grid_.points) sides_.push_back(side_of(outline, point));
    }

    Section fit() && {
        pin_corners();
        snap_to_crossings();
        for (auto& row : grid_.rows) {
            std::vector<Section::Quad> kept;
            for (Section::Quad quad : row) {
                if (trim(quad)) kept.push_back(quad);
            }
            row = std::move(kept);
        }
        grid_.boundary.clear();
        return std::move(grid_);
    }

private:
    Index row_length() const { return count(radii_); }

    void move_to_wall(Index node, const Vec3& place) {
        grid_.points[node] = place;
        sides_[node] = Side::on_wall;
    }

    /// Each sharp corner takes the nearest node, unless a neighbour of that has gone to a corner close by.
    void pin_corners() {
        constexpr double sharp_turn_cosine = 0.9;  // 26 degrees
        std::vector<Vec3> pinned;
        for (std::size_t i = 1; i + 1 < outline_.size(); ++i) {
            const Vec3& corner = outline_[i];
            if (corner.x > 0 && dot(unit(corner - outline_[i - 1]), unit(outline_[i + 1] - corner)) > sharp_turn_cosine)
                continue;
            const auto nearest =
                std::ranges::min_element(radii_, {}, [&](double radius) { return std::abs(radius - corner.x); });
            const Index column = corner.x == 0 ? 0 : std::max(1, static_cast<Index>(nearest - radii_.begin()));
            const double width = radii_[std::max(1, column)] - radii_[std::max(1, column) - 1];
            const auto is_close = [&](const Vec3& other) {
                return std::abs(other.x - corner.x) < width && std::abs(other.z - corner.z) < layer_;
            };
            if (std::ranges::any_of(pinned, is_close)) continue;
            pinned.push_back(corner);
            move_to_wall(std::max(1, static_cast<Index>(std::lround(corner.z / layer_))) * row_length() + column,
                         corner);
        }
    }

    /// The fraction of the way from an inside point to an outside one at which the wall is.
    double wall_between(const Vec3& inside, const Vec3& outside) const {
        double low = 0, high = 1;
        for (int halving = 0; halving < 40; ++halving) {
            const double middle = (low + high) / 2;
            (side_of(outline_, inside + middle * (outside - inside)) == Side::inside ? low : high) = middle;
        }
        return high;
    }

    /// Of each edge that crosses the wall, the nearer end moves onto it; the shortest moves come first.
    void snap_to_crossings() {
        struct Snap {
            double distance;  ///< over the edge's length
            Index node, other;
            Vec3 place;
        };
        std::vector<Snap> snaps;
        const auto consider = [&](Index in, Index out) {
            if (sides_[in] == Side::outside) std::swap(in, out);
            if (sides_[in] != Side::inside || sides_[out] != Side::outside) return;
            const Vec3 &from = grid_.points[in], &to = grid_.points[out];
            const double fraction = wall_between(from, to);
            const Vec3 place = from + fraction * (to - from);
            const bool inside_moves = out < row_length() || (in >= row_length() && fraction < 0.5);
            snaps.push_back(inside_moves ? Snap{fraction, in, out, place} : Snap{1 - fraction, out, in, place});
        };
        for (Index node = row_length(); node < count(sides_); ++node) {
            consider(node, node - row_length());
            if (node % row_length() > 0) consider(node, node - 1);
        }
        std::ranges::stable_sort(snaps, {}, &Snap::distance);
        for (const Snap& snap : snaps) {
            if (sides_[snap.node] != Side::on_wall && sides_[snap.other] != Side::on_wall)
                move_to_wall(snap.node, snap.place);
        }
    }

    /// Collapses a corner that is outside. False if no cell is left.
    bool trim(Section::Quad& quad) const {
        const Index column = quad[0] % row_length();
        const double full_area = (radii_[column + 1] - radii_[column]) * layer_;
        const auto on_side = [&](Side side) {
            return std::ranges::count(quad, side, [&](Index node) { return sides_[node]; });
        };
        if (on_side(Side::outside) > 1) return false;
        for (int i = 0; i < 4; ++i) {
            if (sides_[quad[i]] == Side::outside) quad[i] = quad[(i + 1) % 4];
        }
        const Vec3 &a = grid_.points[quad[0]], &b = grid_.points[quad[1]], &c = grid_.points[quad[2]],
                   &d = grid_.points[quad[3]];
        const double area = (turn(a, b, c) + turn(a, c, d)) / 2;
        if (on_side(Side::inside) == 0) {
            constexpr double sliver = 0.1;
            return area > sliver * full_area && side_of(outline_, 0.25 * (a + b + c + d)) == Side::inside;
        }
        if (area > 0) return true;
        throw InputError(
            "the bowl cannot be meshed without inverting a cell: its profile has a feature finer than the cells, so "
            "give "
            "more of them",
            "engine.bowl");
    }

    const std::vector<Vec3>& outline_;
    const std::vector<double>& radii_;
    double layer_;
    Section grid_;
    std::vector<Side> sides_;
};

}  // namespace

Section mesh_bowl(const std::vector<Vec3>& outline, const std::vector<double>& radii, Index layers) {
    refuse_crossings(outline);
    return BowlFitter(outline, radii, layers).fit();
}

double revolved_volume(const Section& section) {
    double volume = 0;
    for (const auto& row : section.rows) {
        for (const Section::Quad& quad : row) {
            for (int i = 0; i < 4; ++i) {
                const Vec3 &a = section.points[quad[i]], &b = section.points[quad[(i + 1) % 4]];
                volume += pi * (b.z - a.z) * (a.x * a.x + a.x * b.x + b.x * b.x) / 3;
            }
        }
    }
    return volume;
}

}  // namespace emberjet
