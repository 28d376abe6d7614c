#include "io/output/checkpoint.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/output/hdf5_arrays.hpp"

namespace emberjet {
namespace {

constexpr const char* checkpoint_format = "emberjet-checkpoint";

ArrayLayout header_layout() { return {"header", NumberType::byte}; }
ArrayLayout ledger_layout() { return {"ledger"}; }
ArrayLayout cell_number_layout() { return {"cells/number", NumberType::int32}; }
ArrayLayout cell_values_layout(const Snapshot& snapshot) {
    return {"cells/values", NumberType::float64, snapshot.columns.size()};
}

ArrayLayout parcel_layout(const ParcelField& field) {
    const NumberType type = field.type == ParcelField::Type::uint64  ? NumberType::uint64
                            : field.type == ParcelField::Type::int32 ? NumberType::int32
                                                                     : NumberType::float64;
    return {"parcels/" + std::string(field.name), type, static_cast<std::size_t>(field.components), sizeof(Parcel),
            field.offset};
}

template <class Container>
ArraySource array_from(ArrayLayout layout, const Container& items) {
    return {std::move(layout), items.size(), [&items](std::size_t i) { return &items[i]; }};
}

template <class Container>
ArrayTarget array_into(const ArrayLayout& layout, Container& items) {
    return {layout, [&items, bytes = layout.record_bytes, name = layout.name](std::size_t records) {
                const std::size_t size = records * bytes / sizeof(items[0]);
                if (!items.empty() && items.size() != size)
                    throw RunError("its array \"" + name + "\" has the wrong length");
                items.resize(size);
                return std::as_writable_bytes(std::span(items));
            }};
}

/// The ledger's numbers are not in the JSON but lie end to end in an array of their own, which keeps their bits.
std::string header_text(const Checkpoint& checkpoint) {
    nlohmann::json header = {{"format", checkpoint_format},
                             {"version", checkpoint_version},
                             {"mesh_fingerprint", checkpoint.notes.mesh_fingerprint},
                             {"physics", checkpoint.notes.physics},
                             {"total_wall_seconds", checkpoint.notes.total_wall_seconds},
                             {"frames_pending", checkpoint.notes.frames_pending},
                             {"columns", checkpoint.snapshot.columns},
                             {"ledger", nlohmann::json::object()}};
    for (const auto& [name, entry] : checkpoint.snapshot.ledger) header["ledger"][name] = entry.size();
    return header.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The whole of a small array, on every rank.
template <class Container>
Container read_whole(const Communicator& communicator, const std::filesystem::path& file, const ArrayLayout& layout) {
    Container items;
    communicator.on_root([&] { read_arrays(Communicator::self(), file, std::array{array_into(layout, items)}); });
    communicator.broadcast(items);
    return items;
}

Checkpoint read_header_and_ledger(const Communicator& communicator, const std::filesystem::path& file) {
    const auto header = nlohmann::json::parse(read_whole<std::string>(communicator, file, header_layout()));
    if (header.at("format") != checkpoint_format) throw RunError("it is not Emberjet's");
    if (const int version = header.at("version"); version > checkpoint_version) {
        throw InputError(
            fmt::format("{}: the checkpoint has format version {}, and this Emberjet reads up to version "
                        "{}; use the newer Emberjet that wrote it",
                        file.string(), version, checkpoint_version));
    }
    Checkpoint checkpoint;
    header.at("mesh_fingerprint").get_to(checkpoint.notes.mesh_fingerprint);
    header.at("physics").get_to(checkpoint.notes.physics);
    header.at("total_wall_seconds").get_to(checkpoint.notes.total_wall_seconds);
    header.at("frames_pending").get_to(checkpoint.notes.frames_pending);
    header.at("columns").get_to(checkpoint.snapshot.columns);

    const auto numbers = read_whole<std::vector<double>>(communicator, file, ledger_layout());
    std::span<const double> left = numbers;
    for (const auto& [name, length] : header.at("ledger").get<std::map<std::string, std::size_t>>()) {
        if (length > left.size()) throw RunError("its ledger is shorter than its header says");
        checkpoint.snapshot.ledger[name].assign(left.begin(), left.begin() + static_cast<std::ptrdiff_t>(length));
        left = left.subspan(length);
    }
    return checkpoint;
}

void read_cells_and_parcels(const Communicator& communicator, const std::filesystem::path& file, Snapshot& snapshot) {
    std::vector arrays = {array_into(cell_number_layout(), snapshot.cells),
                          array_into(cell_values_layout(snapshot), snapshot.values)};
    for (const ParcelField& field : parcel_fields) arrays.push_back(array_into(parcel_layout(field), snapshot.parcels));
    read_arrays(communicator, file, arrays);
    if (communicator.any(snapshot.values.size() != snapshot.cells.size() * snapshot.columns.size())) {
        throw RunError("its arrays of cells differ in length");
    }
}

}  // namespace

void write_checkpoint(const Communicator& communicator, const std::filesystem::path& file,
                      const Checkpoint& checkpoint) {
    const Snapshot& snapshot = checkpoint.snapshot;
    std::string header;
    std::vector<double> ledger;
    if (communicator.is_root()) {
        header = header_text(checkpoint);
        for (const auto& [name, entry] : snapshot.ledger) ledger.insert(ledger.end(), entry.begin(), entry.end());
    }
    std::vector<double> row(snapshot.columns.size());
    const auto cell_row = [&](std::size_t i) {
        snapshot.read_row(i, row);
        return row.data();
    };
    std::vector arrays = {array_from(header_layout(), header), array_from(ledger_layout(), ledger),
                          array_from(cell_number_layout(), snapshot.cells),
                          ArraySource{cell_values_layout(snapshot), snapshot.cells.size(), cell_row}};
    for (const ParcelField& field : parcel_fields) arrays.push_back(array_from(parcel_layout(field), snapshot.parcels));
    write_arrays(communicator, file, arrays);
}

Checkpoint read_checkpoint(const Communicator& communicator, const std::filesystem::path& file) {
    const auto damaged = [&](const char* cause) {
        return InputError(
            fmt::format("{}: the checkpoint is damaged: {}. Put back a good copy, or start again with "
                        "--overwrite in place of --restart",
                        file.string(), cause));
    };
    try {
        Checkpoint checkpoint = read_header_and_ledger(communicator, file);
        read_cells_and_parcels(communicator, file, checkpoint.snapshot);
        return checkpoint;
    } catch (const RunError& error) {
        throw damaged(error.what());
    } catch (const nlohmann::json::exception&) {
        throw damaged("its header is not as Emberjet writes it");
    }
}

}  // namespace emberjet
