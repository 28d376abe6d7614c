#include "io/cgns/node_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "io/durable_file.hpp"
#include "io/hdf5_handle.hpp"

namespace emberjet::cgns {
namespace {

/// A node's values, as HDF5 takes them.
struct Payload {
    std::string type;  ///< as CGNS names it
    hid_t in_memory = 0, in_file = 0;
    const void* data = nullptr;
    hsize_t values = 0;
};

Payload text_payload(const std::string& text) {
    return {"C1", H5T_NATIVE_INT8, H5T_STD_I8LE, text.data(), text.size()};
}

Payload payload_of(const Node& node) {
    if (!node.text.empty()) return text_payload(node.text);
    if (!node.reals.empty()) {
        return {node.single_precision ? "R4" : "R8", H5T_NATIVE_DOUBLE,
                node.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE, node.reals.data(), node.reals.size()};
    }
    if (node.integers.empty()) return {"MT"};
    const bool narrow = std::ranges::all_of(node.integers, [](auto n) { return std::in_range<std::int32_t>(n); });
    return {narrow ? "I4" : "I8", H5T_NATIVE_INT64, narrow ? H5T_STD_I32LE : H5T_STD_I64LE, node.integers.data(),
            node.integers.size()};
}

/// Properties of a file or group. The CGNS library lists children in the order of their making.
hid_t ordered_and_undated(hid_t kind) {
    const hid_t properties = H5Pcreate(kind);
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

hid_t create_file(const std::filesystem::path& path, const std::string& failure) {
    const Hdf5Handle creation(ordered_and_undated(H5P_FILE_CREATE), failure), access(file_access_properties(), failure);
    return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access);
}

class Hdf5Nodes {
public:
    Hdf5Nodes(const std::filesystem::path& path, Packing packing)
        : failure_("cannot write " + path.string()),
          packing_(packing),
          on_disk_(path, O_WRONLY | O_CREAT | O_TRUNC),
          file_(create_roomy_file(path), failure_) {
        make_room(0);
        describe(file_, "HDF5 MotherNode", "Root Node of HDF5 File", "MT");
        std::string version = fmt::format("HDF5 Version {}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
        version.resize(name_size);
        write_data(file_, " format", text_payload(std::string("IEEE_LITTLE_32") + '\0'), {});
        write_data(file_, " hdf5version", text_payload(version), {});
    }

    void add(const std::string& parent, const Node& node) const {
        add_below(Hdf5Handle(H5Gopen2(file_, parent.c_str(), H5P_DEFAULT), failure_), node);
    }

    /// Returns the size of the file, without the room that was set aside.
    hsize_t finish() const {
        hdf5_result(H5Fflush(file_, H5F_SCOPE_LOCAL), failure_);
        return used_bytes();
    }

private:
    static constexpr std::size_t name_size = 33;
    static constexpr hsize_t spare_bytes = 1 << 16;

    hid_t create_roomy_file(const std::filesystem::path& path) const {
        on_disk_.reserve(spare_bytes);
        return create_file(path, failure_);
    }

    hsize_t used_bytes() const {
        hsize_t bytes = 0;
        hdf5_result(H5Fget_filesize(file_, &bytes), failure_);
        return bytes;
    }

    /// HDF5 cannot close a file that has outgrown the disk, so the room is taken before each node.
    void make_room(hsize_t bytes) const { on_disk_.reserve(used_bytes() + bytes + spare_bytes); }

    void write_attribute(hid_t group, const char* name, hid_t type, hid_t shape, const void* value) const {
        const Hdf5Handle space(shape, failure_);
        const Hdf5Handle attribute(H5Acreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT), failure_);
        hdf5_result(H5Awrite(attribute, type, value), failure_);
    }

    void describe(hid_t group, const std::string& name, const std::string& label, const std::string& type) const {
        const auto write_text = [&](const char* attribute, std::string text, std::size_t size) {
            const Hdf5Handle fixed_text(H5Tcopy(H5T_C_S1), failure_);
            H5Tset_size(fixed_text, size);
            text.resize(size);
            write_attribute(group, attribute, fixed_text, H5Screate(H5S_SCALAR), text.data());
        };
        write_text("name", name, name_size);
        write_text("label", label, name_size);
        write_text("type", type, 3);
    }

    void write_data(hid_t group, const char* name, const Payload& payload,
                    const std::vector<std::int64_t>& dimensions) const {
        constexpr hsize_t least_packed_values = 256, chunk_values = 1 << 17;
        std::vector<hsize_t> shape(dimensions.rbegin(), dimensions.rend());
        if (shape.empty()) shape = {payload.values};
        const Hdf5Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr), failure_);
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE), failure_);
        H5Pset_obj_track_times(creation, false);
        if (packing_ == Packing::small && shape.size() == 1 && payload.values >= least_packed_values) {
            const hsize_t chunk = std::min(payload.values, chunk_values);
            H5Pset_chunk(creation, 1, &chunk);
            H5Pset_shuffle(creation);
            H5Pset_deflate(creation, 4);
        }
        const Hdf5Handle dataset(H5Dcreate2(group, name, payload.in_file, space, H5P_DEFAULT, creation, H5P_DEFAULT),
                                 failure_);
        hdf5_result(H5Dwrite(dataset, payload.in_memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, payload.data), failure_);
    }

    void add_below(hid_t parent, const Node& node) const {
        const Payload payload = payload_of(node);
        make_room(payload.values * sizeof(double));
        const Hdf5Handle creation(ordered_and_undated(H5P_GROUP_CREATE), failure_);
        const Hdf5Handle group(H5Gcreate2(parent, node.name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT), failure_);
        describe(group, node.name, node.label, payload.type);
        constexpr std::int32_t children_are_ordered = 1;
        constexpr hsize_t one = 1;
        write_attribute(group, "flags", H5T_NATIVE_INT32, H5Screate_simple(1, &one, nullptr), &children_are_ordered);
        if (payload.values > 0) write_data(group, " data", payload, node.dimensions);
        for (const Node& child : node.children) add_below(group, child);
    }

    std::string failure_;
    Packing packing_;
    OpenFile on_disk_;
    Hdf5Handle file_;
};

hsize_t write_partial_nodes(const std::filesystem::path& path, Packing packing,
                            const std::function<void(const AddNode&)>& fill) {
    const Hdf5Nodes nodes(path, packing);
    fill([&](const std::string& parent, const Node& node) { nodes.add(parent, node); });
    return nodes.finish();
}

}  // namespace

void write_nodes(const std::filesystem::path& file, Packing packing, const std::function<void(const AddNode&)>& fill) {
    replace_file_by(file, [&](const std::filesystem::path& partial) {
        std::filesystem::resize_file(partial, write_partial_nodes(partial, packing, fill));
    });
}

}  // namespace emberjet::cgns
