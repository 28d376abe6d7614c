#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mesh/sub_mesh.hpp"
#include "spray/path.hpp"

namespace emberjet {

/// Of up to block_width faces of one cell, by coordinate. Areas point out of the cell, and are zero after the last
/// face.
struct alignas(block_width * sizeof(double)) PlaneBlock {
    std::array<std::array<double, block_width>, 3> centre{}, area{};
};

/// Tests points and paths against all faces of a convex cell at once. The faces' planes are copied side by side when a
/// parcel first needs them, into at most 13 MB.
class FacePlanes {
public:
    explicit FacePlanes(const SubMesh& mesh) : mesh_(mesh), first_block_(mesh.own_cells, no_index) {}

    /// Call after the mesh has moved.
    void forget();
    /// False for a point on a face.
    bool enclose(Index cell, const Vec3& point);
    std::optional<Crossing> exit(Index cell, const Path& path);

private:
    const PlaneBlock* blocks_of(Index cell) {
        if (first_block_[cell] == no_index) copy_planes(cell);
        return &blocks_[first_block_[cell]];
    }
    void copy_planes(Index cell);

    const SubMesh& mesh_;
    std::vector<Index> first_block_;
    std::vector<PlaneBlock> blocks_;
};

}  // namespace emberjet
