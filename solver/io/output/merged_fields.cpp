#include "io/output/merged_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <set>

#include "io/cgns/write_cgns.hpp"
#include "io/output/parcel_file.hpp"
#include "mesh/cell_shapes.hpp"
#include "mesh/grouping.hpp"

namespace emberjet {
namespace {

/// On the root, every rank's items end to end; elsewhere nothing.
template <class Item>
std::vector<Item> gather_on_root(const Communicator& communicator, std::vector<Item> mine) {
    if (!communicator.is_root()) {
        communicator.send(mine, 0);
        return {};
    }
    std::vector<Item> theirs;
    for (int rank = 1; rank < communicator.size(); ++rank) {
        communicator.receive(theirs, rank);
        mine.insert(mine.end(), theirs.begin(), theirs.end());
    }
    return mine;
}

/// Lists [first, last) of every rank, end to end, after `translate(list, nodes)` has had each.
template <class Translate>
IndexLists gather_lists(const Communicator& communicator, const IndexLists& lists, Index first, Index last,
                        Translate translate) {
    IndexLists mine;
    std::vector<Index> sizes;
    for (Index list = first; list < last; ++list) {
        mine.push_back(lists[list]);
        translate(list, writable(mine, list - first));
        sizes.push_back(count(lists[list]));
    }
    IndexLists all{.items = gather_on_root(communicator, std::move(mine.items))};
    for (const Index size : gather_on_root(communicator, std::move(sizes)))
        all.offsets.push_back(all.offsets.back() + size);
    return all;
}

std::vector<Vec3> gather_points(const SubMesh& mesh) {
    const std::vector<Index> numbers = gather_on_root(mesh.communicator, mesh.file_point);
    const std::vector<Vec3> gathered = gather_on_root(mesh.communicator, mesh.points);
    std::vector<Vec3> points(numbers.empty() ? 0 : std::ranges::max(numbers) + 1);
    for (std::size_t i = 0; i < numbers.size(); ++i) points[numbers[i]] = gathered[i];
    return points;
}

/// `place` says where each cell of the input mesh is among the gathered ones.
void gather_cells(const SubMesh& mesh, std::span<const Index> place, CellList& cells) {
    const std::vector<CellShape> shapes =
        gather_on_root(mesh.communicator, std::vector(mesh.shapes.begin(), mesh.shapes.begin() + mesh.own_cells));
    const IndexLists nodes =
        gather_lists(mesh.communicator, mesh.cell_nodes, 0, mesh.own_cells, [&](Index cell, auto entry) {
            for_each_cell_node(mesh.shapes[cell], entry, [&](Index& node) { node = mesh.file_point[node]; });
        });
    for (const Index i : place) {
        cells.shapes.push_back(shapes[i]);
        cells.cell_nodes.push_back(nodes[i]);
    }
}

void gather_patches(const SubMesh& mesh, CellList& cells) {
    struct Place {
        Index patch, cell;
    };
    std::vector<Place> places;
    places.reserve(mesh.boundary_faces());
    for (Index i = 0; i < mesh.boundary_faces(); ++i) {
        places.push_back({mesh.boundary_patch[i], mesh.file_cell[mesh.owner[mesh.internal_faces() + i]]});
    }
    places = gather_on_root(mesh.communicator, std::move(places));
    const IndexLists nodes =
        gather_lists(mesh.communicator, mesh.face_nodes, mesh.internal_faces(), mesh.faces(), [&](Index, auto face) {
            for (Index& node : face) node = mesh.file_point[node];
        });
    // One cell's faces are on one rank, in an order that no partition changes.
    std::vector<Index> order = first_indices(count(places));
    std::ranges::stable_sort(order, {}, [&](Index face) { return std::pair(places[face].patch, places[face].cell); });
    cells.patch_names = mesh.patch_names;
    for (const Index face : order) {
        cells.patch_faces.push_back(nodes[face]);
        cells.patch_of_face.push_back(places[face].patch);
    }
}

/// One array of the file.
struct Column {
    std::string name;
    const double* data;
    int stride;
};

/// ParaView joins arrays whose names end in X, Y and Z into a vector.
std::vector<Column> columns_of(std::span<const CellField> fields) {
    std::vector<Column> columns;
    std::set<std::string> taken{"GridLocation"};
    for (const CellField& field : fields) {
        for (int i = 0; i < field.components; ++i) {
            const std::string name = field.components == 1 ? field.name : field.name + "XYZ"[i];
            columns.push_back({cgns::legal_name(name, taken), field.data + i, field.stride});
        }
    }
    return columns;
}

std::vector<double> gather_column(const SubMesh& mesh, const Column& column) {
    std::vector<double> mine(mesh.own_cells);
    for (Index cell = 0; cell < mesh.own_cells; ++cell) mine[cell] = column.data[std::ptrdiff_t{cell} * column.stride];
    return gather_on_root(mesh.communicator, std::move(mine));
}

void add_time_nodes(const cgns::AddNode& add, const StateView& state) {
    add(cgns::base_path,
        {.name = "Time",
         .label = "BaseIterativeData_t",
         .integers = {1},
         .children = {{.name = "TimeValues", .label = "DataArray_t", .reals = {state.time()}},
                      {.name = "IterationValues", .label = "DataArray_t", .integers = {state.step()}}}});
    add(cgns::base_path, {.name = "SimulationType", .label = "SimulationType_t", .text = "TimeAccurate"});
    add(cgns::zone_path, {.name = "ZoneIterativeData",
                          .label = "ZoneIterativeData_t",
                          .children = {{.name = "FlowSolutionPointers",
                                        .label = "DataArray_t",
                                        .text = fmt::format("{:32}", "Gas"),
                                        .dimensions = {32, 1}}}});
}

void write_gas(const StateView& state, const std::filesystem::path& file) {
    const SubMesh& mesh = state.mesh();
    const std::vector<Column> columns = columns_of(state.cell_fields());
    const std::vector<Index> numbers =
        gather_on_root(mesh.communicator, std::vector(mesh.file_cell.begin(), mesh.file_cell.begin() + mesh.own_cells));
    std::vector<Index> place(numbers.size());
    for (Index i = 0; i < count(numbers); ++i) place[numbers[i]] = i;
    CellList cells{.points = gather_points(mesh)};
    gather_cells(mesh, place, cells);
    gather_patches(mesh, cells);

    std::size_t gathered = 0;
    const auto fill = [&](const cgns::AddNode& add) {
        cgns::add_mesh_nodes(add, cells);
        cells = {};
        add_time_nodes(add, state);
        add(cgns::zone_path, {.name = "Gas",
                              .label = "FlowSolution_t",
                              .children = {{.name = "GridLocation", .label = "GridLocation_t", .text = "CellCenter"}}});
        for (const Column& column : columns) {
            const std::vector<double> values = gather_column(mesh, columns[gathered++]);
            cgns::Node array{.name = column.name, .label = "DataArray_t"};
            array.reals.reserve(place.size());
            for (const Index i : place) array.reals.push_back(values[i]);
            add(fmt::format("{}/Gas", cgns::zone_path), array);
        }
    };
    std::exception_ptr failure;
    try {
        if (mesh.communicator.is_root()) cgns::write_nodes(file, cgns::Packing::fast, fill);
    } catch (...) {
        failure = std::current_exception();
    }
    // The other ranks send their columns here, and a root that has failed takes the rest so that none is left waiting.
    while (gathered < columns.size()) gather_column(mesh, columns[gathered++]);
    mesh.communicator.share_errors([&] {
        if (failure) std::rethrow_exception(failure);
    });
}

void write_parcels(const StateView& state, const std::filesystem::path& file) {
    const SubMesh& mesh = state.mesh();
    std::vector<Parcel> parcels(state.parcels().begin(), state.parcels().end());
    for (Parcel& parcel : parcels) parcel.cell = mesh.file_cell[parcel.cell];
    parcels = gather_on_root(mesh.communicator, std::move(parcels));
    mesh.communicator.share_errors([&] {
        std::ranges::sort(parcels, {}, &Parcel::id);
        if (mesh.communicator.is_root()) write_parcel_file(file, parcels, state.time());
    });
}

}  // namespace

void write_merged_fields(const StateView& state, const std::filesystem::path& folder) {
    const Communicator& communicator = state.mesh().communicator;
    communicator.on_root([&] { std::filesystem::create_directories(folder); });
    write_gas(state, folder / fmt::format("gas_{:06}.cgns", state.step()));
    write_parcels(state, folder / fmt::format("parcels_{:06}.vtp", state.step()));
}

}  // namespace emberjet
