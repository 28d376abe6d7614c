#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace emberjet {

inline constexpr std::size_t cache_line = 64;

/// Two slots of `size` bytes that one rank writes in turn, each starting with the number of the message that it holds.
/// Writers and readers go in step, so a slot has been read by the time that it is written again.
struct SharedSlots {
    std::byte* first = nullptr;
    std::size_t size = 0;

    std::byte* of_message(std::uint64_t number) const { return first + number % 2 * size; }
    void clear() const {
        for (int number = 0; number < 2 && size > 0; ++number) number_in(of_message(number)).store(0);
    }
    void publish(std::uint64_t number) const { number_in(of_message(number)).store(number, std::memory_order_release); }
    bool holds(std::uint64_t number) const {
        return number_in(of_message(number)).load(std::memory_order_acquire) == number;
    }

private:
    static std::atomic_ref<std::uint64_t> number_in(std::byte* slot) {
        return std::atomic_ref(*reinterpret_cast<std::uint64_t*>(slot));
    }
};

/// The memory that the ranks of this node share. Each has a room for its mail, and slots for its notices.
class NodeMemory {
public:
    static constexpr std::size_t notice_slot_bytes = 6 * cache_line;

    /// Collective over all ranks the first time.
    static NodeMemory& open();
    /// Null before open() and after close().
    static NodeMemory* if_open();
    /// Collective, before MPI ends.
    static void close();

    /// Null for a rank on another node.
    std::byte* room_of(int rank) const;
    std::size_t room_bytes() const { return room_bytes_; }
    /// Of each rank on this node.
    const std::vector<SharedSlots>& notices() const { return notices_; }

private:
    NodeMemory();

    int node_handle_ = 0, window_handle_ = 0;
    std::size_t room_bytes_ = 0;
    std::vector<int> ranks_;  ///< in the world, ascending
    std::vector<SharedSlots> notices_;
};

/// Lets MPI move its own messages, and yield the core if ranks outnumber cores.
void let_mpi_progress();

template <class Condition>
void spin_until(Condition condition) {
    for (unsigned tries = 1; !condition(); ++tries) {
        if (tries % 64 == 0) let_mpi_progress();
    }
}

}  // namespace emberjet
