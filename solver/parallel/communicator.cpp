#include "parallel/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "core/error.hpp"
#include "parallel/node_board.hpp"
#include "parallel/traffic.hpp"

namespace emberjet {
namespace {

constexpr int record_tag = 2;
/// MPI counts are 32-bit, so records go in pieces of this size. A shorter piece, possibly empty, ends them.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;

/// One element of a fused reduction.
struct SumAndMaximum {
    ExactSum sum;
    double maximum = 0;
};

void merge_elements(const void* others, std::span<SumAndMaximum> own) {
    const auto* other = static_cast<const SumAndMaximum*>(others);
    for (SumAndMaximum& element : own) {
        element.sum += other->sum;
        if (std::isnan(other->maximum) || other->maximum > element.maximum) element.maximum = other->maximum;
        ++other;
    }
}

void merge_for_mpi(void* in, void* in_out, int* length, MPI_Datatype* /*type*/) {
    merge_elements(in, {static_cast<SumAndMaximum*>(in_out), static_cast<std::size_t>(*length)});
}

struct FusedReduction {
    MPI_Datatype type{};
    MPI_Op operation{};

    FusedReduction() {
        MPI_Type_contiguous(sizeof(SumAndMaximum), MPI_BYTE, &type);
        MPI_Type_commit(&type);
        MPI_Op_create(merge_for_mpi, 1, &operation);
    }
};

void post_pieces(std::span<const std::byte> bytes, int to, MPI_Comm group, std::vector<MPI_Request>& requests) {
    for (std::size_t start = 0; start <= bytes.size(); start += piece_bytes) {
        MPI_Isend(bytes.data() + start, static_cast<int>(std::min(piece_bytes, bytes.size() - start)), MPI_BYTE, to,
                  record_tag, group, &requests.emplace_back());
    }
    traffic().messages += 1;
    traffic().bytes += static_cast<std::int64_t>(bytes.size());
}

}  // namespace

Traffic& traffic() {
    static Traffic of_this_process;
    return of_this_process;
}

MpiSession::MpiSession() {
    // Started without mpirun, Open MPI would otherwise launch a daemon that a single rank has no use for.
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    // Within a node, ghost messages are small enough that a handshake and a system call cost more than a second copy.
    setenv("OMPI_MCA_btl_vader_eager_limit", "32768", 0);
    setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", 0);
    MPI_Init(nullptr, nullptr);
}
MpiSession::~MpiSession() {
    NodeMemory::close();
    MPI_Finalize();
}

Communicator::Communicator(int fortran_handle) : handle_(fortran_handle) {
    MPI_Comm_rank(MPI_Comm_f2c(handle_), &rank_);
    MPI_Comm_size(MPI_Comm_f2c(handle_), &size_);
}
Communicator Communicator::world() { return Communicator(MPI_Comm_c2f(MPI_COMM_WORLD)); }
Communicator Communicator::self() { return Communicator(MPI_Comm_c2f(MPI_COMM_SELF)); }

void Communicator::reduce(std::span<ExactSum> sums, std::span<double> maxima) const {
    for (double& maximum : maxima) maximum += 0.0;  // -0 becomes +0, so that the order of ranks cannot show
    if (size_ == 1) return;
    static const FusedReduction fused;
    static std::vector<SumAndMaximum> elements;
    elements.assign(std::max(sums.size(), maxima.size()), {});
    for (std::size_t i = 0; i < sums.size(); ++i) elements[i].sum = sums[i];
    for (std::size_t i = 0; i < maxima.size(); ++i) elements[i].maximum = maxima[i];
    const ScopedTimer waiting(traffic().waiting_seconds);
    if (const ConstBytes bytes = std::as_bytes(std::span(elements)); node_board::serves(size_, bytes.size())) {
        node_board::compare_notices(rank_, bytes, [](const std::byte* others) { merge_elements(others, elements); });
    } else {
        MPI_Allreduce(MPI_IN_PLACE, elements.data(), static_cast<int>(elements.size()), fused.type, fused.operation,
                      MPI_Comm_f2c(handle_));
    }
    traffic().reductions += 1;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = elements[i].sum;
    for (std::size_t i = 0; i < maxima.size(); ++i) maxima[i] = elements[i].maximum;
}

double Communicator::sum(ExactSum local) const {
    reduce({&local, 1});
    return local.value();
}

std::int64_t Communicator::sum(std::int64_t local) const {
    if (size_ == 1) return local;
    const ScopedTimer waiting(traffic().waiting_seconds);
    MPI_Allreduce(MPI_IN_PLACE, &local, 1, MPI_INT64_T, MPI_SUM, MPI_Comm_f2c(handle_));
    traffic().reductions += 1;
    return local;
}

double Communicator::max(double local) const {
    reduce({}, {&local, 1});
    return local;
}

void Communicator::barrier() const { MPI_Barrier(MPI_Comm_f2c(handle_)); }

void Communicator::share_errors(const std::function<void()>& work) const {
    std::string kind, message, key;
    try {
        work();
    } catch (const InputError& error) {
        kind = "input";
        message = error.what();
        key = error.key();
    } catch (const std::exception& error) {
        kind = "run";
        message = error.what();
    }
    const int first_failed = static_cast<int>(-max(kind.empty() ? -size_ : -rank_));
    if (first_failed == size_) return;
    for (std::string* text : {&kind, &message, &key}) broadcast(*text, first_failed);
    if (kind == "input") throw InputError(message, key);
    throw RunError(message);
}

void Communicator::abort(int exit_code) const {
    MPI_Abort(MPI_Comm_f2c(handle_), exit_code);
    std::_Exit(exit_code);
}

std::vector<int> Communicator::all_ranks() const {
    std::vector<int> ranks(size_);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

void Communicator::broadcast_bytes(Bytes bytes, int root) const {
    for (std::size_t start = 0; start < bytes.size(); start += piece_bytes) {
        MPI_Bcast(bytes.data() + start, static_cast<int>(std::min(piece_bytes, bytes.size() - start)), MPI_BYTE, root,
                  MPI_Comm_f2c(handle_));
    }
}

void Communicator::all_gather_bytes(ConstBytes mine, Bytes all) const {
    const ScopedTimer waiting(traffic().waiting_seconds);
    const int size = static_cast<int>(mine.size());
    MPI_Allgather(mine.data(), size, MPI_BYTE, all.data(), size, MPI_BYTE, MPI_Comm_f2c(handle_));
    traffic().reductions += 1;
}

void Communicator::send_bytes(ConstBytes bytes, int to) const {
    std::vector<MPI_Request> requests;
    post_pieces(bytes, to, MPI_Comm_f2c(handle_), requests);
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

void Communicator::receive_bytes(int from, const std::function<Bytes(std::size_t)>& make_room) const {
    MPI_Comm group = MPI_Comm_f2c(handle_);
    for (std::size_t start = 0;; start += piece_bytes) {
        MPI_Status status;
        int size = 0;
        MPI_Probe(from, record_tag, group, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        // Room for a whole record, should the piece end within one.
        const bool last = static_cast<std::size_t>(size) < piece_bytes;
        const Bytes room = make_room(start + (last ? size : 2 * piece_bytes));
        MPI_Recv(room.data() + start, size, MPI_BYTE, from, record_tag, group, MPI_STATUS_IGNORE);
        if (last) return;
    }
}

void Communicator::swap_bytes(std::span<const int> partners, const std::function<ConstBytes(std::size_t)>& outbox,
                              const std::function<Bytes(std::size_t, std::size_t)>& make_room) const {
    const ScopedTimer waiting(traffic().waiting_seconds);
    static std::vector<MPI_Request> requests;
    requests.clear();
    for (std::size_t i = 0; i < partners.size(); ++i) {
        post_pieces(outbox(i), partners[i], MPI_Comm_f2c(handle_), requests);
    }
    for (std::size_t i = 0; i < partners.size(); ++i) {
        receive_bytes(partners[i], [&](std::size_t bytes) { return make_room(i, bytes); });
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace emberjet
