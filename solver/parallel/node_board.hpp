#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "parallel/node_memory.hpp"

// When a few ranks on one node are all that there are, each can pin up a short notice and read all the others'. That is
// one round of waiting, where a reduction by messages has log2(ranks).
namespace emberjet::node_board {

inline constexpr int most_ranks = 16;
inline constexpr std::size_t most_bytes = NodeMemory::notice_slot_bytes - sizeof(std::uint64_t);

/// All ranks get the same answer.
inline bool serves(int ranks, std::size_t bytes) {
    const NodeMemory* memory = NodeMemory::if_open();
    return memory != nullptr && std::ssize(memory->notices()) == ranks && ranks <= most_ranks && bytes <= most_bytes;
}

inline std::uint64_t notices_pinned = 0;

/// Collective. Pins up a copy of this rank's notice, and then calls read(first byte) with each of the others'.
template <class Read>
void compare_notices(int own_rank, std::span<const std::byte> own, Read read) {
    const std::span<const SharedSlots> all = NodeMemory::if_open()->notices();
    const std::uint64_t number = ++notices_pinned;
    const auto text = [&](int rank) { return all[rank].of_message(number) + sizeof(number); };
    std::memcpy(text(own_rank), own.data(), own.size());
    all[own_rank].publish(number);
    spin_until([&] {
        bool complete = true;  // no early exit, so that the ranks' cache lines travel together
        for (const SharedSlots& slots : all) complete &= slots.holds(number);
        return complete;
    });
    for (int rank = 0; rank < std::ssize(all); ++rank) {
        if (rank != own_rank) read(text(rank));
    }
}

}  // namespace emberjet::node_board
