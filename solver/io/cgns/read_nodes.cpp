#include <cgnslib.h>
// ParaView's copy of the library renames its functions in the header above, which must come first.
#include <cgns_io.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <system_error>

#include "core/error.hpp"
#include "core/index.hpp"
#include "io/cgns/guarded_process.hpp"
#include "io/cgns/node.hpp"

namespace emberjet::cgns {
namespace {

/// What the child sends ahead of each node's data. Nodes come depth first.
struct NodeHeader {
    enum class Kind : int { node, error, end } kind = Kind::node;
    int depth = 0;
    int rank = 0;
    std::array<char, CGIO_MAX_NAME_LENGTH + 1> name{}, label{}, type{};
    std::array<cgsize_t, CGIO_MAX_DIMENSIONS> dimensions{};
    std::size_t values = 0;
};

constexpr std::size_t max_array_values = std::numeric_limits<Index>::max();
/// Deflate, which HDF5 files may use, packs no tighter than this.
constexpr std::size_t best_compression = 1032;
constexpr const char* damage_remedy = "The file is damaged or cut short; copy or export it again";

bool describes_mesh(std::string_view name, std::string_view label) {
    static constexpr auto labels = std::to_array<std::string_view>({"CGNSLibraryVersion_t",
                                                                    "CGNSBase_t",
                                                                    "Zone_t",
                                                                    "ZoneType_t",
                                                                    "DimensionalUnits_t",
                                                                    "Rind_t",
                                                                    "DataArray_t",
                                                                    "Elements_t",
                                                                    "IndexRange_t",
                                                                    "IndexArray_t",
                                                                    "GridLocation_t",
                                                                    "ZoneBC_t",
                                                                    "BC_t",
                                                                    "Family_t",
                                                                    "FamilyBC_t",
                                                                    "FamilyName_t",
                                                                    "ZoneGridConnectivity_t",
                                                                    "GridConnectivity_t",
                                                                    "GridConnectivity1to1_t",
                                                                    "GridConnectivityType_t",
                                                                    "GridConnectivityProperty_t",
                                                                    "Periodic_t"});
    return name == "GridCoordinates" || name == "FullName" || std::ranges::contains(labels, label);
}

/// 0 for a type that no mesh needs.
std::size_t bytes_per_value(std::string_view type) {
    if (type == "I8" || type == "R8") return 8;
    if (type == "I4" || type == "R4") return 4;
    return type == "C1" ? 1 : 0;
}

/// The child's work: walks the file with the library.
class NodeSource {
public:
    NodeSource(const GuardedProcess::Sender& sender, const std::filesystem::path& file, int max_depth)
        : sender_(sender), path_(file), max_depth_(max_depth), file_bytes_(std::filesystem::file_size(file)) {}

    void send_all() {
        try {
            cgio_path_add(std::filesystem::absolute(path_).parent_path().c_str());
            if (cgio_check_file(path_.c_str(), &format_) != CGIO_ERR_NONE ||
                cgio_open_file(path_.c_str(), CGIO_MODE_READ, format_, &file_) != CGIO_ERR_NONE) {
                throw InputError("this is not a CGNS file, or it is damaged or cut short. Export the mesh as CGNS");
            }
            double root = 0;
            check(cgio_get_root_id(file_, &root));
            send_children(root, 1);
            send({.kind = NodeHeader::Kind::end}, {});
        } catch (const InputError& error) {
            const std::string_view message = error.what();
            send({.kind = NodeHeader::Kind::error, .values = message.size()}, std::as_bytes(std::span(message)));
        }
    }

private:
    static void check(int status) {
        if (status == CGIO_ERR_NONE) return;
        std::array<char, 1024> message{};
        cgio_error_message(message.data());
        throw InputError(fmt::format("the CGNS library says \"{}\". {}", message.data(), damage_remedy));
    }

    void send(const NodeHeader& header, std::span<const std::byte> data) const {
        sender_.send(std::as_bytes(std::span(&header, 1)));
        sender_.send(data);
    }

    /// False for a link to a solution in a file that is not there, which the mesh can do without.
    bool can_follow(double id, std::string_view name) {
        int length = 0;
        check(cgio_is_link(file_, id, &length));
        if (length <= 0) return true;
        std::string target(length + CGIO_MAX_FILE_LENGTH + 1, '\0'), node(length + CGIO_MAX_LINK_LENGTH + 1, '\0');
        check(cgio_get_link(file_, id, target.data(), node.data()));
        if (target[0] == '\0') return true;
        std::array<char, CGIO_MAX_FILE_LENGTH + 1> found{};
        if (cgio_find_file(path_.c_str(), target.c_str(), format_, CGIO_MAX_FILE_LENGTH, found.data()) == 0) {
            file_bytes_ = std::max<std::size_t>(file_bytes_, std::filesystem::file_size(found.data()));
            return true;
        }
        if (name.contains("Sol")) return false;
        throw InputError(fmt::format("\"{}\" is a link to the file {}, which is missing. Put it beside this one", name,
                                     unpadded(target)));
    }

    void send_children(double parent, int depth) {
        int children = 0;
        check(cgio_number_children(file_, parent, &children));
        if (children <= 0) return;
        if (static_cast<std::size_t>(children) > file_bytes_)
            throw InputError(fmt::format("a node claims {} children. {}", children, damage_remedy));
        sender_.allow(std::size_t{4096} * children);
        std::vector<double> ids(children);
        check(cgio_children_ids(file_, parent, 1, children, &children, ids.data()));
        for (const double id : ids) {
            send_node(id, depth);
            cgio_release_id(file_, id);
        }
    }

    void send_node(double id, int depth) {
        NodeHeader header{.depth = depth};
        sender_.allow(0);
        check(cgio_get_name(file_, id, header.name.data()));
        if (!can_follow(id, header.name.data())) return;
        check(cgio_get_label(file_, id, header.label.data()));
        if (!describes_mesh(header.name.data(), header.label.data())) return;
        if (++nodes_ > file_bytes_) throw InputError(fmt::format("its nodes form a loop. {}", damage_remedy));
        check(cgio_get_data_type(file_, id, header.type.data()));
        send_data(id, header);
        if (depth < max_depth_) send_children(id, depth + 1);
    }

    void send_data(double id, NodeHeader& header) const {
        const std::size_t width = bytes_per_value(header.type.data());
        if (width > 0) check(cgio_get_dimensions(file_, id, &header.rank, header.dimensions.data()));
        double values = header.rank > 0 ? 1 : 0;
        for (int i = 0; i < header.rank; ++i) values *= static_cast<double>(header.dimensions.at(i));
        const std::size_t room = file_bytes_ * (format_ == CGIO_FILE_HDF5 ? best_compression : 1);
        if (values < 0 || values * width > room) {
            throw InputError(fmt::format("\"{}\" claims {:.0f} values, more than the file can hold. {}",
                                         header.name.data(), values, damage_remedy));
        }
        if (values > max_array_values) {
            throw InputError(fmt::format("\"{}\" has {:.0f} values; the limit is {}. Use a coarser mesh",
                                         header.name.data(), values, max_array_values));
        }
        header.values = static_cast<std::size_t>(values);
        const std::size_t bytes = header.values * width;
        sender_.allow(bytes);
        std::vector<std::byte> data(bytes);
        if (bytes > 0) check(cgio_read_all_data_type(file_, id, header.type.data(), data.data()));
        send(header, data);
    }

    const GuardedProcess::Sender& sender_;
    std::filesystem::path path_;
    int max_depth_;
    std::size_t file_bytes_;
    std::size_t nodes_ = 0;
    int format_ = CGIO_FILE_NONE;
    int file_ = 0;
};

[[noreturn]] void report_lost_child() {
    throw InputError(fmt::format("the CGNS library crashed or stalled while reading it. {}", damage_remedy));
}

template <class Sent, class Container>
void receive_values(const GuardedProcess& child, std::size_t values, Container& into) {
    constexpr std::size_t batch_size = 1 << 16;
    std::vector<Sent> batch;
    into.reserve(values);
    while (into.size() < values) {
        batch.resize(std::min(batch_size, values - into.size()));
        if (!child.receive(std::as_writable_bytes(std::span(batch)))) report_lost_child();
        into.insert(into.end(), batch.begin(), batch.end());
    }
}

Node receive_node(const GuardedProcess& child, const NodeHeader& header) {
    const auto text = [](const auto& field) { return unpadded({field.data(), field.size()}); };
    Node node{.name = text(header.name), .label = text(header.label)};
    node.dimensions.assign(header.dimensions.begin(), header.dimensions.begin() + header.rank);
    const std::string type = text(header.type);
    node.single_precision = type == "R4";
    if (type == "C1") receive_values<char>(child, header.values, node.text);
    if (type == "I4") receive_values<std::int32_t>(child, header.values, node.integers);
    if (type == "I8") receive_values<std::int64_t>(child, header.values, node.integers);
    if (type == "R4") receive_values<float>(child, header.values, node.reals);
    if (type == "R8") receive_values<double>(child, header.values, node.reals);
    return node;
}

void check_readable(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (error) throw InputError(fmt::format("cannot read the mesh: {}", error.message()));
    if (!std::filesystem::is_regular_file(status)) throw InputError("cannot read the mesh: this is not a plain file");
    if (!std::ifstream(file)) {
        throw InputError(fmt::format("cannot read the mesh: {}", std::generic_category().message(errno)));
    }
}

}  // namespace

Node read_nodes(const std::filesystem::path& file, int depth) {
    check_readable(file);
    const GuardedProcess child([&](const GuardedProcess::Sender& out) { NodeSource(out, file, depth).send_all(); });
    Node root;
    std::vector<Node*> ancestors{&root};
    while (true) {
        NodeHeader header;
        if (!child.receive(std::as_writable_bytes(std::span(&header, 1)))) report_lost_child();
        if (header.kind == NodeHeader::Kind::end) return root;
        // The library may have written over the child's memory.
        if (header.values > max_array_values) report_lost_child();
        if (header.kind == NodeHeader::Kind::error) {
            std::string message;
            receive_values<char>(child, header.values, message);
            throw InputError(message);
        }
        if (header.depth < 1 || header.depth > count(ancestors)) report_lost_child();
        if (header.rank < 0 || header.rank > CGIO_MAX_DIMENSIONS) report_lost_child();
        ancestors.resize(header.depth);
        ancestors.push_back(&ancestors.back()->children.emplace_back(receive_node(child, header)));
    }
}

}  // namespace emberjet::cgns
