#pragma once

#include <functional>

#include "parallel/communicator.hpp"

namespace emberjet {

inline constexpr int exit_run_failed = 1, exit_bad_input = 2;

/// Runs a command that needs no MPI, on the first process only. An error becomes one message and an exit code.
int launch_serial(const std::function<int()>& command);
/// Runs a command on all ranks. An error on all of them becomes one message; one on some ends all the others too.
int launch_parallel(const std::function<int(const Communicator&)>& command);

}  // namespace emberjet
