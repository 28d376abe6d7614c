#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "parallel/communicator.hpp"
#include "parallel/node_memory.hpp"

namespace emberjet {

/// Carries ghosts between ranks of one node through memory that they share. The sender packs straight into the
/// receiver's slot, which spares the two copies and the matching of an MPI message.
/// Both partners post once and receive once in every exchange.
class NodeMail {
public:
    struct Partner {
        int rank = 0;
        std::size_t share = 0;  ///< of this rank's room, relative to the other partners'
    };

    /// Collective over all ranks. There is one room, so mail that was opened earlier stops fitting anything.
    NodeMail(const Communicator& world, std::span<const Partner> partners);

    /// Whether messages of these sizes can go this way. The partner gets the same answer.
    bool fits(std::size_t partner, std::size_t sent, std::size_t received) const;
    /// Where to pack the next message, and then to post it.
    std::byte* outbox(std::size_t partner) const;
    void post(std::size_t partner);
    /// The partner's answer to the last post, or null if that has not come yet.
    std::byte* arrived(std::size_t partner) const;

private:
    struct Channel {
        SharedSlots in, out;  ///< whose messages start on their second cache line
        std::uint64_t posted = 0;
    };

    std::vector<Channel> channels_;
    int opening_ = 0;
};

}  // namespace emberjet
