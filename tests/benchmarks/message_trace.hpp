#pragma once

// Stands between a program and MPI, through its profiling interface. Include it in one source file.
//
// While recording, calls go through and what arrives is kept. While replaying, nothing is sent and the kept data
// arrives again, so a rank repeats its work alone and at the speed of a core of its own, and notes when it
// communicates.

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace message_trace {

struct Event {
    enum Kind { none, send, receive, collective, end } kind = end;
    int partner = 0;
    bool ghosts = false;
    double bytes = 0;
    double work = 0;  ///< since the event before [s]
};

enum class Mode { pass, record, replay };

struct Tape {
    using Clock = std::chrono::steady_clock;

    void begin(Mode next) {
        mode = next;
        played = 0;
        events.clear();
        if (next == Mode::record) arrivals.clear();
        resumed = Clock::now();
    }
    /// In a replay, notes an event, and does `transfer` outside of the rank's work.
    template <class Transfer>
    int note(Event::Kind kind, int partner, std::size_t bytes, Transfer transfer) {
        const std::chrono::duration<double> work = Clock::now() - resumed;
        events.push_back({kind, partner, !awaited.empty(), static_cast<double>(bytes), work.count() - clock_seconds});
        transfer();
        resumed = Clock::now();
        return MPI_SUCCESS;
    }
    void keep(std::span<const std::byte> data) {
        if (mode == Mode::record) arrivals.emplace_back(data.begin(), data.end());
    }
    int play(Event::Kind kind, int partner, std::span<std::byte> room) {
        return note(kind, partner, room.size(), [&] { std::ranges::copy(arrivals.at(played++), room.begin()); });
    }

    /// What reading the clock adds to an interval, when that is the least of so many repeats. A tick of the clock is
    /// about as long, so it takes a mean.
    void calibrate(int repeats) {
        constexpr int samples = 1000;
        double total = 0;
        for (int sample = 0; sample < samples; ++sample) {
            begin(Mode::pass);
            for (int i = 0; i < repeats; ++i) note(Event::none, 0, 0, [] {});
            total += std::ranges::min(events, {}, &Event::work).work;
        }
        clock_seconds = total / samples;
    }

    Mode mode = Mode::pass;
    double clock_seconds = 0;
    std::vector<std::vector<std::byte>> arrivals;
    std::size_t played = 0;
    std::vector<std::pair<int, std::span<std::byte>>> awaited;
    std::vector<Event> events;
    Clock::time_point resumed;
};

inline Tape tape;

inline bool replaying() { return tape.mode == Mode::replay; }

inline std::span<std::byte> bytes_of(void* data, int count, MPI_Datatype type) {
    int size = 0;
    PMPI_Type_size(type, &size);
    return {static_cast<std::byte*>(data), std::size_t(count) * size};
}

/// A blocking call that fills `room`.
template <class Call>
int fill(Event::Kind kind, int partner, std::span<std::byte> room, Call call) {
    if (replaying()) return tape.play(kind, partner, room);
    const int result = call();
    tape.keep(room);
    return result;
}

}  // namespace message_trace

// NOLINTBEGIN(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
/// Each rank seems to have a node of its own, so that ghosts too travel as messages.
int MPI_Comm_split_type(MPI_Comm /*group*/, int /*type*/, int /*key*/, MPI_Info /*info*/, MPI_Comm* node) {
    return PMPI_Comm_dup(MPI_COMM_SELF, node);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm group, MPI_Request* request) {
    using namespace message_trace;
    return replaying() ? tape.note(Event::send, to, count, [] {})
                       : PMPI_Isend(data, count, type, to, tag, group, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm group, MPI_Request* request) {
    using namespace message_trace;
    tape.awaited.emplace_back(from, std::span(static_cast<std::byte*>(data), count));
    return replaying() ? MPI_SUCCESS : PMPI_Irecv(data, count, type, from, tag, group, request);
}

/// Never done, so that every arrival is kept and played in MPI_Waitall.
int MPI_Testall(int /*count*/, MPI_Request /*requests*/[], int* done, MPI_Status /*statuses*/[]) {
    *done = 0;
    return MPI_SUCCESS;
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
    using namespace message_trace;
    if (!replaying()) PMPI_Waitall(count, requests, statuses);
    for (const auto& [from, room] : tape.awaited) fill(Event::receive, from, room, [] { return MPI_SUCCESS; });
    tape.awaited.clear();
    return MPI_SUCCESS;
}

int MPI_Probe(int from, int tag, MPI_Comm group, MPI_Status* status) {
    using namespace message_trace;
    if (!replaying()) return PMPI_Probe(from, tag, group, status);
    return PMPI_Status_set_elements(status, MPI_BYTE, static_cast<int>(tape.arrivals.at(tape.played).size()));
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm group, MPI_Status* status) {
    using namespace message_trace;
    return fill(Event::receive, from, bytes_of(data, count, type),
                [&] { return PMPI_Recv(data, count, type, from, tag, group, status); });
}

int MPI_Allreduce(const void* mine, void* all, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm group) {
    using namespace message_trace;
    return fill(Event::collective, 0, bytes_of(all, count, type),
                [&] { return PMPI_Allreduce(mine, all, count, type, operation, group); });
}
// NOLINTEND(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
