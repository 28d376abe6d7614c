#include "spray/face_planes.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spray/face_planes_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE {
namespace {

/// A vector of faces, from this place among the cell's on.
class PlaneLanes {
public:
    HWY_INLINE PlaneLanes(const PlaneBlock* blocks, std::size_t place)
        : block_(blocks[place / block_width]), lane_(place % block_width) {}

    /// Above each face, out of the cell, times its area [m3].
    HWY_INLINE Lanes heights(const Vec3& point) const {
        return dot_area(point.x - load(block_.centre[0]), point.y - load(block_.centre[1]),
                        point.z - load(block_.centre[2]));
    }
    HWY_INLINE Lanes rises(const Vec3& along) const { return dot_area(all(along.x), all(along.y), all(along.z)); }
    HWY_INLINE Vec3 first_area() const { return {block_.area[0][lane_], block_.area[1][lane_], block_.area[2][lane_]}; }

private:
    HWY_INLINE Lanes load(const std::array<double, block_width>& row) const { return hn::Load(Tag(), &row[lane_]); }
    HWY_INLINE Lanes dot_area(Lanes x, Lanes y, Lanes z) const {
        return x * load(block_.area[0]) + y * load(block_.area[1]) + z * load(block_.area[2]);
    }

    const PlaneBlock& block_;
    std::size_t lane_;
};

}  // namespace

bool below_planes(const PlaneBlock* blocks, std::size_t faces, const Vec3& point) {
    std::size_t below = 0;
    for (std::size_t place = 0; place < faces; place += lane_count)
        below += hn::CountTrue(Tag(), PlaneLanes(blocks, place).heights(point) < 0);
    return below == faces;
}

std::optional<Crossing> first_plane_crossed(const PlaneBlock* blocks, std::size_t faces, const Path& path) {
    Index first = no_index;
    double most_left = 0;  // of the path, beyond a plane
    for (std::size_t place = 0; place < faces; place += lane_count) {
        const PlaneLanes planes(blocks, place);
        const Lanes heights = planes.heights(path.to), rises = planes.rises(path.to - path.from);
        const LaneValues beyond = LaneValues::of(heights), rise = LaneValues::of(rises);
        for_each_lane(hn::And(heights > 0, rises > 0), [&](int lane) HWY_ATTR {
            if (beyond[lane] <= most_left * rise[lane]) return;
            first = static_cast<Index>(place) + lane;
            most_left = beyond[lane] / rise[lane];
        });
    }
    if (first == no_index) return std::nullopt;
    return Crossing{first, 1 - most_left, PlaneLanes(blocks, first).first_area()};
}

}  // namespace emberjet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberjet {
HWY_EXPORT(below_planes);
HWY_EXPORT(first_plane_crossed);

void FacePlanes::forget() {
    std::ranges::fill(first_block_, no_index);
    blocks_.clear();
}

void FacePlanes::copy_planes(Index cell) {
    constexpr std::size_t most_blocks = 1 << 15;
    const std::span<const Index> faces = mesh_.cell_faces[cell];
    if (blocks_.size() + faces.size() > most_blocks) forget();
    first_block_[cell] = count(blocks_);
    for (std::size_t place = 0; place < faces.size(); ++place) {
        const Index face = faces[place];
        PlaneBlock& block = place % block_width == 0 ? blocks_.emplace_back() : blocks_.back();
        const Vec3 area = outward_sign(mesh_, cell, face) * mesh_.face_area[face];
        for (int axis = 0; axis < 3; ++axis) {
            block.centre[axis][place % block_width] = mesh_.face_centre[face][axis];
            block.area[axis][place % block_width] = area[axis];
        }
    }
}

bool FacePlanes::enclose(Index cell, const Vec3& point) {
    return HWY_DYNAMIC_DISPATCH(below_planes)(blocks_of(cell), mesh_.cell_faces[cell].size(), point);
}

std::optional<Crossing> FacePlanes::exit(Index cell, const Path& path) {
    return HWY_DYNAMIC_DISPATCH(first_plane_crossed)(blocks_of(cell), mesh_.cell_faces[cell].size(), path);
}

}  // namespace emberjet
#endif
