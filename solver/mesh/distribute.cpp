#include "mesh/distribute.hpp"

#include <malloc.h>
#include <xxhash.h>

#include <optional>

#include "mesh/geometry.hpp"
#include "mesh/grouping.hpp"
#include "mesh/mesh_cutter.hpp"

namespace emberjet {
namespace {

struct WholeMeshFacts {
    Index cells = 0;
    Bounds bounds;
    Symmetry symmetry;
    std::uint64_t fingerprint = 0;
};

std::uint64_t fingerprint_of(const Mesh& mesh) {
    std::uint64_t hash = 0;
    for (const auto bytes :
         {std::as_bytes(std::span(mesh.points)), std::as_bytes(std::span(mesh.shapes)),
          std::as_bytes(std::span(mesh.cell_nodes.items)), std::as_bytes(std::span(mesh.boundary_patch)),
          std::as_bytes(std::span(mesh.owner).subspan(mesh.internal_faces()))}) {
        hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
    }
    for (const std::string& name : mesh.patch_names) hash = XXH3_64bits_withSeed(name.data(), name.size(), hash);
    return hash;
}

/// Calls carry(array) for all that MeshCutter fills in.
template <class Carry>
void carry_part(SubMesh& part, Carry carry) {
    std::apply([&](auto&... arrays) { (carry(arrays), ...); },
               std::tie(part.ghost_sources, part.global_cell, part.file_cell, part.points, part.file_point, part.shapes,
                        part.cell_nodes.offsets, part.cell_nodes.items, part.face_nodes.offsets, part.face_nodes.items,
                        part.owner, part.neighbour, part.boundary_patch));
}

SubMesh hand_out_parts(const Communicator& communicator, std::optional<MeshCutter>& cutter) {
    if (!cutter) {
        SubMesh part;
        carry_part(part, [&](auto& array) { communicator.receive(array, 0); });
        part.own_cells = part.cells() - count(part.ghost_sources);
        part.display_cells = count(part.shapes);
        return part;
    }
    for (int rank = 1; rank < communicator.size(); ++rank) {
        SubMesh part = cutter->cut(rank);
        carry_part(part, [&](const auto& array) { communicator.send(array, rank); });
    }
    return cutter->cut(0);
}

void share_names(const Communicator& communicator, std::vector<std::string>& names) {
    std::vector<Index> size{count(names)};
    communicator.broadcast(size);
    names.resize(size.front());
    for (std::string& name : names) communicator.broadcast(name);
}

/// Asks the owners of the chosen ghosts to send them.
Halo halo_of(const SubMesh& mesh, const std::function<bool(Index)>& is_chosen) {
    const int ranks = mesh.communicator.size();
    std::vector<std::vector<Index>> wanted(ranks), ghosts(ranks);
    for (Index ghost = mesh.own_cells; ghost < mesh.cells(); ++ghost) {
        if (!is_chosen(ghost)) continue;
        const GhostSource& source = mesh.ghost_sources[ghost - mesh.own_cells];
        wanted[source.rank].push_back(source.cell);
        ghosts[source.rank].push_back(ghost);
    }
    std::vector<std::vector<Index>> asked = mesh.communicator.route(wanted);
    std::vector<HaloLink> links;
    for (int rank = 0; rank < ranks; ++rank) {
        if (!ghosts[rank].empty()) links.push_back({rank, std::move(asked[rank]), std::move(ghosts[rank])});
    }
    return {mesh.communicator, std::move(links)};
}

void connect_part(SubMesh& part) {
    std::vector<bool> has_face(part.cells());
    part.cell_faces = group_indices(part.own_cells, [&](auto put) {
        const auto reach = [&](Index cell, Index face) {
            if (cell < part.own_cells) {
                put(cell, face);
            } else {
                has_face[cell] = true;
            }
        };
        for (Index face = 0; face < part.faces(); ++face) {
            reach(part.owner[face], face);
            if (face < part.internal_faces()) reach(part.neighbour[face], face);
        }
    });
    part.halo = halo_of(part, [&](Index ghost) -> bool { return has_face[ghost]; });
    part.halo.take_shared_memory(part.communicator);
    part.display_halo = halo_of(part, [&](Index ghost) { return ghost < part.display_cells; });
}

/// The part's topology. The whole mesh lives only in here.
SubMesh cut_and_share(const Communicator& communicator, const std::function<Mesh()>& load_mesh,
                      const MeshSettings& settings, const PartitionSettings& partition,
                      const CellWeights& cell_weights) {
    NumberedMesh whole;
    std::optional<MeshCutter> cutter;
    std::vector<WholeMeshFacts> facts;
    communicator.on_root([&] {
        whole.mesh = load_mesh();
        const std::uint64_t fingerprint = fingerprint_of(whole.mesh);
        whole.periodicity = join_periodic_pairs(whole.mesh, settings);
        whole.numbering = number_mesh(whole.mesh, whole.periodicity);
        facts.push_back({whole.mesh.cells(), bounds_of(whole.mesh.points), whole.periodicity.symmetry, fingerprint});
        cutter.emplace(whole, partition_cells(whole, communicator.size(), partition, cell_weights),
                       communicator.size());
        malloc_trim(0);
    });
    SubMesh part = hand_out_parts(communicator, cutter);
    part.communicator = communicator;
    part.transforms = whole.periodicity.transforms;
    part.patch_names = whole.mesh.patch_names;
    communicator.broadcast(part.transforms);
    share_names(communicator, part.patch_names);
    communicator.broadcast(facts);
    part.total_cells = facts[0].cells;
    part.bounds = facts[0].bounds;
    part.symmetry = facts[0].symmetry;
    part.fingerprint = facts[0].fingerprint;
    return part;
}

}  // namespace

SubMesh distribute(const Communicator& communicator, const std::function<Mesh()>& load_mesh,
                   const MeshSettings& settings, const PartitionSettings& partition, const CellWeights& cell_weights) {
    SubMesh part = cut_and_share(communicator, load_mesh, settings, partition, cell_weights);
    malloc_trim(0);
    connect_part(part);
    update_geometry(part);
    return part;
}

}  // namespace emberjet
