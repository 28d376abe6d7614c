#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/exact_sum.hpp"

namespace emberjet {

/// Starts MPI, and ends it on leaving scope.
class MpiSession {
public:
    MpiSession();
    ~MpiSession();
    MpiSession(const MpiSession&) = delete;
    MpiSession& operator=(const MpiSession&) = delete;
};

/// A group of ranks; a handle that is cheap to copy. All calls but send, receive and abort are collective.
/// Records travel as bytes, so their types must be trivially copyable.
class Communicator {
public:
    static Communicator world();
    /// This rank alone. Tests compare a run on world() with the same run on self().
    static Communicator self();

    int rank() const { return rank_; }
    int size() const { return size_; }
    bool is_root() const { return rank_ == 0; }
    /// For libraries that take a communicator: MPI_Comm_f2c turns it into one.
    int fortran_handle() const { return handle_; }

    /// Replaces each sum by its total and each maximum by its greatest value over all ranks, in one reduction.
    /// NaN counts as the greatest value. For a minimum, reduce the negative.
    void reduce(std::span<ExactSum> sums, std::span<double> maxima = {}) const;
    double sum(ExactSum local) const;
    std::int64_t sum(std::int64_t local) const;
    double max(double local) const;
    bool any(bool local) const { return max(local ? 1 : 0) > 0; }
    void barrier() const;

    /// Runs work that may throw on some ranks only and does not communicate, then throws the lowest such rank's
    /// error on all ranks: an InputError as it is, anything else as a RunError.
    void share_errors(const std::function<void()>& work) const;
    /// The same for work that only the root does.
    void on_root(const std::function<void()>& work) const {
        share_errors([&] {
            if (is_root()) work();
        });
    }
    [[noreturn]] void abort(int exit_code) const;

    /// Copies a vector or string from `root` to all ranks.
    template <class Container>
    void broadcast(Container& items, int root = 0) const {
        std::size_t size = items.size();
        broadcast_bytes(std::as_writable_bytes(std::span(&size, 1)), root);
        items.resize(size);
        broadcast_bytes(std::as_writable_bytes(std::span(items)), root);
    }
    /// One record from each rank, in rank order.
    template <class Record>
    std::vector<Record> all_gather(const Record& mine) const {
        std::vector<Record> all(size_);
        all_gather_bytes(std::as_bytes(std::span(&mine, 1)), std::as_writable_bytes(std::span(all)));
        return all;
    }
    template <class Container>
    void send(const Container& items, int to) const {
        send_bytes(std::as_bytes(std::span(items)), to);
    }
    template <class Container>
    void receive(Container& items, int from) const {
        receive_bytes(from, [&](std::size_t bytes) {
            items.resize(bytes / sizeof(items[0]));
            return std::as_writable_bytes(std::span(items));
        });
    }

    /// Sends outboxes[i] to partners[i] and fills inboxes[i] from it. Only partners talk: each must list the other,
    /// once. A rank may be its own partner. The inboxes keep their capacity, so a step need not allocate.
    template <class Record>
    void swap_records(std::span<const int> partners, const std::vector<std::vector<Record>>& outboxes,
                      std::vector<std::vector<Record>>& inboxes) const {
        static_assert(std::is_trivially_copyable_v<Record>);
        inboxes.resize(partners.size());
        swap_bytes(
            partners, [&](std::size_t i) { return std::as_bytes(std::span(outboxes[i])); },
            [&](std::size_t i, std::size_t bytes) {
                inboxes[i].resize(bytes / sizeof(Record));
                return std::as_writable_bytes(std::span(inboxes[i]));
            });
    }
    /// Sends outboxes[r] to rank r and returns what each rank sent here. All ranks talk: for set-up and output.
    template <class Record>
    std::vector<std::vector<Record>> route(const std::vector<std::vector<Record>>& outboxes) const {
        std::vector<std::vector<Record>> inboxes;
        swap_records(all_ranks(), outboxes, inboxes);
        return inboxes;
    }

private:
    using Bytes = std::span<std::byte>;
    using ConstBytes = std::span<const std::byte>;

    explicit Communicator(int fortran_handle);
    std::vector<int> all_ranks() const;
    void broadcast_bytes(Bytes bytes, int root) const;
    void all_gather_bytes(ConstBytes mine, Bytes all) const;
    void send_bytes(ConstBytes bytes, int to) const;
    void receive_bytes(int from, const std::function<Bytes(std::size_t)>& make_room) const;
    void swap_bytes(std::span<const int> partners, const std::function<ConstBytes(std::size_t)>& outbox,
                    const std::function<Bytes(std::size_t, std::size_t)>& make_room) const;

    int handle_;
    int rank_ = 0;
    int size_ = 1;
};

}  // namespace emberjet
