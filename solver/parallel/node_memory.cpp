#include "parallel/node_memory.hpp"

#include <mpi.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

namespace emberjet {
namespace {

std::optional<NodeMemory> node_memory;

}  // namespace

NodeMemory& NodeMemory::open() { return node_memory ? *node_memory : node_memory.emplace(NodeMemory()); }

NodeMemory* NodeMemory::if_open() { return node_memory ? &*node_memory : nullptr; }

NodeMemory::NodeMemory() {
    // A container's shared memory is often only 64 MB. Pages that no message reaches cost nothing.
    constexpr std::size_t most_for_node = 32 << 20, most_for_rank = 8 << 20;
    int rank = 0, size = 0;
    MPI_Comm node{};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    node_handle_ = MPI_Comm_c2f(node);
    // Open MPI hangs if the window's file does not fit.
    std::error_code unknown;
    const std::size_t free = std::filesystem::space("/dev/shm", unknown).available;
    room_bytes_ = std::min(std::min(most_for_node, free / 4) / size, most_for_rank);

    // Some clusters' MPI settings rule out shared windows. Every rank then counts as on another node.
    MPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
    MPI_Win window{};
    void* start = nullptr;
    auto bytes = static_cast<MPI_Aint>(cache_line + 2 * notice_slot_bytes + room_bytes_);
    if (MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, node, static_cast<void*>(&start), &window) != MPI_SUCCESS)
        return;
    window_handle_ = MPI_Win_c2f(window);
    for (int place = 0, unit = 0; place < size; ++place) {
        MPI_Win_shared_query(window, place, &bytes, &unit, static_cast<void*>(&start));
        auto space = static_cast<std::size_t>(bytes);
        notices_.push_back({static_cast<std::byte*>(std::align(cache_line, 1, start, space)), notice_slot_bytes});
    }
    int own_place = 0;
    MPI_Comm_rank(node, &own_place);
    notices_[own_place].clear();  // before the next call lets any other rank go on
    ranks_.resize(size);
    MPI_Allgather(&rank, 1, MPI_INT, ranks_.data(), 1, MPI_INT, node);
}

void NodeMemory::close() {
    if (!node_memory) return;
    if (!node_memory->ranks_.empty()) {
        MPI_Win window = MPI_Win_f2c(node_memory->window_handle_);
        MPI_Win_free(&window);
    }
    MPI_Comm node = MPI_Comm_f2c(node_memory->node_handle_);
    MPI_Comm_free(&node);
    node_memory.reset();
}

std::byte* NodeMemory::room_of(int rank) const {
    const auto found = std::ranges::lower_bound(ranks_, rank);
    if (found == ranks_.end() || *found != rank) return nullptr;
    return notices_[found - ranks_.begin()].first + 2 * notice_slot_bytes;
}

void let_mpi_progress() {
    constexpr int unused_tag = 0;
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, unused_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

}  // namespace emberjet
