#include "parallel/halo.hpp"

#include <mpi.h>

#include <cstring>
#include <ranges>
#include <utility>

#include "parallel/traffic.hpp"

namespace emberjet {
namespace {

constexpr int halo_tag = 1;

enum class Way { pack, unpack };

std::size_t flag_bytes(std::size_t cells) { return (cells + cache_line - 1) / cache_line * cache_line; }

/// Copies a cell's entry to or from a message, and returns the place after it.
template <Way way>
std::byte* copy_entry(const CellArray& array, std::size_t bytes, Index cell, std::byte* place) {
    std::byte* entry = array.data + cell * array.stride;
    std::memcpy(way == Way::pack ? place : entry, way == Way::pack ? entry : place, bytes);
    return place + bytes;
}

/// Calls use(size), with a compile-time constant if the size is one of those listed.
template <std::size_t first, std::size_t... others, class Use>
auto with_constant(std::size_t size, Use use) {
    if (size == first) return use(std::integral_constant<std::size_t, first>());
    if constexpr (sizeof...(others) > 0) return with_constant<others...>(size, use);
    return use(size);
}

/// Copies the listed cells' entries. With a constant size, a short entry takes a few instructions and no call.
template <Way way>
std::byte* copy_entries(const CellArray& array, std::span<const Index> cells, std::byte* const message) {
    const auto with_size = [&](auto bytes) {
        const CellArray copy = array;  // which no store can alias
        std::byte* next = message;
#pragma GCC unroll 4
        for (const Index cell : cells) next = copy_entry<way>(copy, bytes, cell, next);
        return next;
    };
    return with_constant<4, 8, 24, 32, 64, 96, 160>(array.entry_bytes, with_size);
}

/// The same for an array of which only some entries are wanted. Their flags go first, and fill whole cache lines.
template <Way way>
std::byte* copy_wanted_entries(const CellArray array, std::span<const Index> cells, std::byte* const message) {
    std::byte* next = message + flag_bytes(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (way == Way::pack) message[i] = std::byte{array.wanted[cells[i]]};
        if (message[i] != std::byte{0}) next = copy_entry<way>(array, array.entry_bytes, cells[i], next);
    }
    return next;
}

}  // namespace

Halo::Halo(const Communicator& communicator, std::vector<HaloLink> links)
    : communicator_handle_(communicator.fortran_handle()),
      rank_(communicator.rank()),
      links_(std::move(links)),
      messages_(links_.size()),
      requests_(2 * links_.size()) {}

void Halo::take_shared_memory(const Communicator& communicator) {
    if (communicator.size() == 1) return;
    const auto partner_of = [](const HaloLink& link) { return NodeMail::Partner{link.rank, link.receive.size()}; };
    const std::vector partners(std::from_range, links_ | std::views::transform(partner_of));
    mail_ = std::make_shared<NodeMail>(communicator, partners);
}

void Halo::renumber(const Halo& whole, std::span<const Index> place) {
    const auto keep = [&](const std::vector<Index>& all, std::vector<Index>& kept) {
        kept.resize(all.size());
        std::size_t size = 0;
        for (const Index cell : all) {
            kept[size] = place[cell];
            size += place[cell] != no_index ? 1 : 0;
        }
        kept.resize(size);
    };
    for (std::size_t i = 0; i < links_.size(); ++i) {
        keep(whole.links_[i].send, links_[i].send);
        keep(whole.links_[i].receive, links_[i].receive);
    }
}

void Halo::start(std::initializer_list<CellArray> arrays) const {
    if (links_.empty()) return;
    in_flight_.assign(arrays.begin(), arrays.end());
    std::size_t cell_bytes = 0, flagged_arrays = 0;
    for (const CellArray& array : arrays) {
        cell_bytes += array.entry_bytes;
        flagged_arrays += array.wanted ? 1 : 0;
    }
    const auto room_for = [&](std::size_t cells) { return cells * cell_bytes + flagged_arrays * flag_bytes(cells); };

    MPI_Comm group = MPI_Comm_f2c(communicator_handle_);
    auto* requests = reinterpret_cast<MPI_Request*>(requests_.data());
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const HaloLink& link = links_[i];
        const std::size_t sent = room_for(link.send.size()), received = room_for(link.receive.size());
        Message& message = messages_[i];
        message.unpacked = sent + received == 0;
        if (message.unpacked) continue;
        message.by_mail = mail_ && mail_->fits(i, sent, received);
        if (!message.by_mail && message.outbox.size() < sent) message.outbox.resize(sent);
        std::byte *const first = message.by_mail ? mail_->outbox(i) : message.outbox.data(), *next = first;
        for (const CellArray& array : arrays) {
            next = array.wanted ? copy_wanted_entries<Way::pack>(array, link.send, next)
                                : copy_entries<Way::pack>(array, link.send, next);
        }
        if (link.rank == rank_) continue;
        if (message.by_mail) {
            mail_->post(i);
        } else {
            if (message.inbox.size() < received) message.inbox.resize(received);
            MPI_Irecv(message.inbox.data(), static_cast<int>(received), MPI_BYTE, link.rank, halo_tag, group,
                      &requests[request_count_++]);
            MPI_Isend(first, static_cast<int>(next - first), MPI_BYTE, link.rank, halo_tag, group,
                      &requests[request_count_++]);
        }
        traffic().messages += 1;
        traffic().bytes += next - first;
    }
}

void Halo::keep_moving() const {
    if (request_count_ == 0) return;
    int done = 0;
    MPI_Testall(request_count_, reinterpret_cast<MPI_Request*>(requests_.data()), &done, MPI_STATUSES_IGNORE);
    if (done != 0) request_count_ = 0;
}

void Halo::unpack(std::size_t link, std::byte* message) const {
    const std::span<const Index> ghosts = links_[link].receive;
    const bool adjoining = !ghosts.empty() && ghosts.back() - ghosts.front() + 1 == count(ghosts);
    for (const CellArray& array : in_flight_) {
        if (array.wanted) {
            message = copy_wanted_entries<Way::unpack>(array, ghosts, message);
        } else if (adjoining && array.stride == array.entry_bytes) {
            std::memcpy(array.data + ghosts.front() * array.entry_bytes, message, ghosts.size() * array.entry_bytes);
            message += ghosts.size() * array.entry_bytes;
        } else {
            message = copy_entries<Way::unpack>(array, ghosts, message);
        }
    }
    messages_[link].unpacked = true;
}

bool Halo::collect_mail() const {
    bool complete = true;
    for (std::size_t i = 0; i < links_.size(); ++i) {
        if (messages_[i].unpacked || !messages_[i].by_mail) continue;
        if (std::byte* message = mail_->arrived(i)) {
            unpack(i, message);
        } else {
            complete = false;
        }
    }
    return complete;
}

void Halo::finish() const {
    if (!collect_mail() || request_count_ > 0) {
        const ScopedTimer waiting(traffic().waiting_seconds);
        spin_until([&] { return collect_mail(); });
        MPI_Waitall(std::exchange(request_count_, 0), reinterpret_cast<MPI_Request*>(requests_.data()),
                    MPI_STATUSES_IGNORE);
    }
    for (std::size_t i = 0; i < links_.size(); ++i) {
        Message& message = messages_[i];
        if (!message.unpacked) unpack(i, (links_[i].rank == rank_ ? message.outbox : message.inbox).data());
    }
}

}  // namespace emberjet
