#include "io/output/hdf5_arrays.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hdf5.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/error.hpp"
#include "core/index.hpp"
#include "io/durable_file.hpp"
#include "io/hdf5_handle.hpp"

namespace emberjet {
namespace {

constexpr const char* checksum_attribute = "checksum";

hid_t hdf5_type(NumberType type) {
    const std::array types = {H5T_NATIVE_UINT8, H5T_NATIVE_INT32, H5T_NATIVE_UINT64, H5T_NATIVE_DOUBLE};
    return types.at(static_cast<std::size_t>(type));
}

template <class Number>
Number sum_up_to_rank(const std::vector<Number>& of_each_rank, int rank) {
    return std::reduce(of_each_rank.begin(), of_each_rank.begin() + rank);
}

/// Some consecutive rows of an array, packed as in the file.
class RowBuffer {
public:
    /// Goes through the rows [first, end) of the file's array, one bufferful at each call of next().
    RowBuffer(const ArrayLayout& layout, hsize_t first, hsize_t end)
        : layout_(layout), own_first_(first), first_(first), end_(end) {}

    bool next() {
        constexpr hsize_t buffer_bytes = 4 << 20;
        first_ += rows_;
        rows_ = std::min(end_ - first_, buffer_bytes / size_ + 1);
        bytes_.resize(rows_ * size_);
        return rows_ > 0;
    }

    void pack(const ArraySource& array) {
        for (hsize_t row = 0; row < rows_; ++row) {
            const auto* record = static_cast<const std::byte*>(array.record(first_ - own_first_ + row));
            std::memcpy(&bytes_[row * size_], record + layout_.offset, size_);
        }
    }

    void unpack(std::span<std::byte> records) const {
        for (hsize_t row = 0; row < rows_; ++row) std::memcpy(&records[place(row)], &bytes_[row * size_], size_);
    }

    /// The sum, modulo 2^64, of each row's XXH3 hash seeded with its number: the same however rows are shared out.
    std::uint64_t checksum() const {
        std::uint64_t sum = 0;
        for (hsize_t row = 0; row < rows_; ++row)
            sum += XXH3_64bits_withSeed(&bytes_[row * size_], size_, first_ + row);
        return sum;
    }

    /// `call` is H5Dread or H5Dwrite.
    template <class Call>
    void transfer(Call call, hid_t dataset, const std::string& failure) {
        const std::array<hsize_t, 2> start = {first_, 0}, shape = {rows_, layout_.width};
        const Hdf5Handle in_memory(H5Screate_simple(2, shape.data(), nullptr), failure);
        const Hdf5Handle in_file(H5Dget_space(dataset), failure);
        hdf5_result(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr),
                    failure);
        hdf5_result(call(dataset, hdf5_type(layout_.type), in_memory, in_file, H5P_DEFAULT, bytes_.data()), failure);
    }

private:
    std::size_t place(hsize_t row) const { return (first_ - own_first_ + row) * layout_.record_bytes + layout_.offset; }

    const ArrayLayout& layout_;
    std::size_t size_ = layout_.row_bytes();
    hsize_t own_first_, first_, end_, rows_ = 0;
    std::vector<std::byte> bytes_;
};

void write_array(const Communicator& communicator, hid_t file, const ArraySource& array, const std::string& failure) {
    const ArrayLayout& layout = array.layout;
    const std::vector<hsize_t> rows = communicator.all_gather(hsize_t{array.rows});
    const std::array<hsize_t, 2> shape = {sum_up_to_rank(rows, communicator.size()), layout.width};
    const Hdf5Handle space(H5Screate_simple(2, shape.data(), nullptr), failure);
    const Hdf5Handle links(H5Pcreate(H5P_LINK_CREATE), failure);
    H5Pset_create_intermediate_group(links, 1);
    const Hdf5Handle dataset(
        H5Dcreate2(file, layout.name.c_str(), hdf5_type(layout.type), space, links, H5P_DEFAULT, H5P_DEFAULT), failure);

    std::uint64_t checksum = 0;
    communicator.share_errors([&] {
        const hsize_t first = sum_up_to_rank(rows, communicator.rank());
        for (RowBuffer buffer(layout, first, first + array.rows); buffer.next();) {
            buffer.pack(array);
            buffer.transfer(H5Dwrite, dataset, failure);
            checksum += buffer.checksum();
        }
    });
    checksum = sum_up_to_rank(communicator.all_gather(checksum), communicator.size());
    const Hdf5Handle scalar(H5Screate(H5S_SCALAR), failure);
    const Hdf5Handle attribute(
        H5Acreate2(dataset, checksum_attribute, H5T_NATIVE_UINT64, scalar, H5P_DEFAULT, H5P_DEFAULT), failure);
    hdf5_result(H5Awrite(attribute, H5T_NATIVE_UINT64, &checksum), failure);
}

void write_partial(const Communicator& communicator, const std::filesystem::path& file,
                   std::span<const ArraySource> arrays) {
    // HDF5 cannot close a file that has outgrown the disk, so the room is tried for first.
    constexpr std::int64_t structure_bytes_per_array = 4096;
    std::int64_t bytes = 0;
    for (const ArraySource& array : arrays) {
        bytes += static_cast<std::int64_t>(array.rows * array.layout.row_bytes());
    }
    bytes = communicator.sum(bytes) + structure_bytes_per_array * count(arrays);
    communicator.on_root([&] { OpenFile(file, O_WRONLY | O_CREAT | O_TRUNC).reserve(bytes); });

    const std::string failure = "cannot write " + file.string();
    const Hdf5Handle access(file_access_properties(), failure);
    if (communicator.size() > 1) {
        // Open MPI's shared file pointers, which HDF5 never uses, take a machine-wide semaphore named after the file.
        // Two runs would share it, and a killed one could leave it locked.
        setenv("OMPI_MCA_sharedfp", "^sm,lockedfile", 0);
        H5Pset_fapl_mpio(access, MPI_Comm_f2c(communicator.fortran_handle()), MPI_INFO_NULL);
    }
    const Hdf5Handle handle(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), failure);
    for (const ArraySource& array : arrays) write_array(communicator, handle, array, failure);
    const herr_t flushed = H5Fflush(handle, H5F_SCOPE_GLOBAL);
    communicator.share_errors([&] { hdf5_result(flushed, failure); });
}

struct ChecksumShare {
    std::uint64_t stored = 0;
    std::uint64_t of_own_rows = 0;
};

ChecksumShare read_share(const Communicator& communicator, hid_t file, const ArrayTarget& array) {
    const ArrayLayout& layout = array.layout;
    const std::string failure = fmt::format("its array \"{}\" is missing or unreadable", layout.name);
    const Hdf5Handle dataset(H5Dopen2(file, layout.name.c_str(), H5P_DEFAULT), failure);
    const Hdf5Handle space(H5Dget_space(dataset), failure);
    const Hdf5Handle attribute(H5Aopen(dataset, checksum_attribute, H5P_DEFAULT), failure);
    const Hdf5Handle attribute_space(H5Aget_space(attribute), failure);
    if (H5Sget_simple_extent_ndims(space) != 2 || H5Sget_simple_extent_npoints(attribute_space) != 1) {
        throw RunError(failure);
    }
    ChecksumShare checksum;
    hdf5_result(H5Aread(attribute, H5T_NATIVE_UINT64, &checksum.stored), failure);
    std::array<hsize_t, 2> shape{};
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    if (shape[1] != layout.width || shape[1] == 0 || H5Dget_storage_size(dataset) / layout.row_bytes() != shape[0]) {
        throw RunError(failure);
    }

    const auto start_of = [&](int rank) { return shape[0] * rank / communicator.size(); };
    const hsize_t first = start_of(communicator.rank()), end = start_of(communicator.rank() + 1);
    const std::span<std::byte> records = array.make_room ? array.make_room(end - first) : std::span<std::byte>();
    for (RowBuffer buffer(layout, first, end); buffer.next();) {
        buffer.transfer(H5Dread, dataset, failure);
        checksum.of_own_rows += buffer.checksum();
        if (array.make_room) buffer.unpack(records);
    }
    return checksum;
}

}  // namespace

std::size_t ArrayLayout::row_bytes() const {
    constexpr std::array<std::size_t, 4> sizes = {1, 4, 8, 8};
    return width * sizes.at(static_cast<std::size_t>(type));
}

void write_arrays(const Communicator& communicator, const std::filesystem::path& file,
                  std::span<const ArraySource> arrays) {
    const std::filesystem::path partial = partial_path(file);
    try {
        write_partial(communicator, partial, arrays);
        // MPI-IO does not report every failed write.
        std::vector<ArrayTarget> read_back;
        for (const ArraySource& array : arrays) read_back.push_back({array.layout});
        try {
            communicator.barrier();
            read_arrays(communicator, partial, read_back);
        } catch (const RunError& error) {
            throw RunError(fmt::format("{} does not read back: {}; is the disk full?", partial.string(), error.what()));
        }
        communicator.on_root([&] { commit_partial(file); });
    } catch (const RunError&) {
        if (communicator.is_root()) std::remove(partial.c_str());
        throw;
    }
}

void read_arrays(const Communicator& communicator, const std::filesystem::path& file,
                 std::span<const ArrayTarget> arrays) {
    std::vector<ChecksumShare> checksums;
    // Each rank opens the file for itself, so that an error on one cannot leave others waiting inside HDF5.
    communicator.share_errors([&] {
        const std::string failure = "it is cut short, or is not an HDF5 file";
        const Hdf5Handle access(file_access_properties(), failure);
        const Hdf5Handle handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access), failure);
        for (const ArrayTarget& array : arrays) checksums.push_back(read_share(communicator, handle, array));
    });
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const std::uint64_t found =
            sum_up_to_rank(communicator.all_gather(checksums[i].of_own_rows), communicator.size());
        if (communicator.any(found != checksums[i].stored)) {
            throw RunError(fmt::format("its array \"{}\" fails its checksum", arrays[i].layout.name));
        }
    }
}

}  // namespace emberjet
