#include "cli/launch.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <string_view>
#include <thread>

#include "core/error.hpp"

namespace emberjet {
namespace {

void print_error(const std::string& message) {
    std::fflush(stdout);
    std::fprintf(stderr, "emberjet: error: %s\n", message.c_str());
}

int exit_code_of(const std::exception& error) {
    return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_run_failed;
}

std::string message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return "out of memory; use fewer cells or parcels, or more nodes";
    return error.what();
}

/// Ending MPI waits for every rank. If others never come, because they did not meet the error, this process leaves
/// without them, and the launcher ends the job.
void leave_if_others_do_not_follow(const Communicator& ranks, const std::exception& error) {
    const int code = exit_code_of(error);
    // After a failed run, the root may still be writing the report.
    const std::chrono::seconds patience(code == exit_bad_input ? 10 : 60);
    std::thread([=, message = message_of(error)] {
        std::this_thread::sleep_for(patience);
        if (!ranks.is_root()) print_error("on rank " + std::to_string(ranks.rank()) + ": " + message);
        std::_Exit(code);
    }).detach();
}

/// Whether this is the only process or the first that a launcher started. Needs no MPI.
bool is_first_process() {
    for (const char* variable : {"PMIX_RANK", "PMI_RANK"}) {
        if (const char* rank = std::getenv(variable)) return std::string_view(rank) == "0";
    }
    return true;
}

}  // namespace

int launch_serial(const std::function<int()>& command) {
    try {
        return is_first_process() ? command() : 0;
    } catch (const std::exception& error) {
        print_error(message_of(error));
        return exit_code_of(error);
    }
}

int launch_parallel(const std::function<int(const Communicator&)>& command) {
    const MpiSession session;
    const Communicator ranks = Communicator::world();
    try {
        return command(ranks);
    } catch (const std::exception& error) {
        const bool is_shared =
            exit_code_of(error) == exit_bad_input || dynamic_cast<const RunError*>(&error) != nullptr;
        if (!is_shared && ranks.size() > 1) {
            print_error("on rank " + std::to_string(ranks.rank()) + ": " + message_of(error));
            ranks.abort(exit_run_failed);
        }
        if (ranks.is_root()) print_error(message_of(error));
        if (ranks.size() > 1) leave_if_others_do_not_follow(ranks, error);
        return exit_code_of(error);
    }
}

}  // namespace emberjet
