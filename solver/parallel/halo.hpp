#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "core/index.hpp"
#include "core/rows.hpp"
#include "parallel/communicator.hpp"
#include "parallel/node_mail.hpp"

namespace emberjet {

/// An array with one entry per cell, of any trivially copyable type.
struct CellArray {
    std::byte* data;
    std::size_t stride;       ///< bytes from one entry to the next
    std::size_t entry_bytes;  ///< that travel: padding stays behind, in steps that keep entries aligned
    /// If set, a flag for each cell: the owner sends only the flagged entries, and other ghosts keep what they had.
    const std::uint8_t* wanted = nullptr;

    CellArray(void* first, std::size_t bytes_per_cell, std::size_t padding_bytes = 0)
        : data(static_cast<std::byte*>(first)),
          stride(bytes_per_cell),
          entry_bytes(bytes_per_cell - padding_bytes / 32 * 32) {}
    template <class Entry>
    CellArray(std::vector<Entry>& values) : CellArray(values.data(), sizeof(Entry)) {}
    template <class Entry>
    CellArray(std::span<Entry> values) : CellArray(values.data(), sizeof(Entry)) {}
    CellArray(Rows& rows) : CellArray(rows.data(), rows.stride() * sizeof(double), rows.padding() * sizeof(double)) {}

    CellArray only_where(std::span<const std::uint8_t> flags) const {
        CellArray part = *this;
        part.wanted = flags.data();
        return part;
    }
};

/// The cells that this rank shares with one neighbour, in an order that both agree on.
/// Across a periodic boundary a rank may be its own neighbour.
struct HaloLink {
    int rank = 0;
    std::vector<Index> send;     ///< own cells that are ghosts there
    std::vector<Index> receive;  ///< ghosts here that it owns, ascending
};

/// Fills ghost cells from their owners, with one message per neighbour however many arrays there are. One exchange must
/// finish before the next starts, also among a halo's copies.
class Halo {
public:
    Halo() = default;
    Halo(const Communicator& communicator, std::vector<HaloLink> links);

    std::span<const HaloLink> links() const { return links_; }

    /// Collective. From now on this halo and its copies, and no others, use shared memory within a node.
    void take_shared_memory(const Communicator& communicator);

    /// Becomes `whole`, of which it is a copy, for arrays that have cell i at place[i], or lack it if that is no_index.
    void renumber(const Halo& whole, std::span<const Index> place);

    void exchange(std::initializer_list<CellArray> arrays) const {
        start(arrays);
        finish();
    }
    /// Sends the owners' values as they are now. Work that reads no ghost can run until finish().
    void start(std::initializer_list<CellArray> arrays) const;
    /// MPI moves a long message only while both ranks are in one of its calls. Work that is longer here than on a
    /// neighbour calls this now and then, or that neighbour's finish() would wait for all of it.
    void keep_moving() const;
    void finish() const;

private:
    /// One link's part of the exchange under way.
    struct Message {
        std::vector<std::byte> outbox, inbox;
        bool by_mail = false, unpacked = true;
    };

    void unpack(std::size_t link, std::byte* message) const;
    /// Unpacks what has come by mail, and returns whether that was the last of it.
    bool collect_mail() const;

    int communicator_handle_ = 0;
    int rank_ = 0;
    std::vector<HaloLink> links_;
    std::shared_ptr<NodeMail> mail_;
    mutable std::vector<CellArray> in_flight_;
    mutable std::vector<Message> messages_;
    mutable std::vector<std::max_align_t> requests_;  ///< room for MPI's requests, whose type stays out of headers
    mutable int request_count_ = 0;                   ///< of those not yet known to be complete
};

}  // namespace emberjet
