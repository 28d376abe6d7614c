#pragma once

#include <string>

namespace emberjet {

/// From now on SIGTERM, SIGUSR1 and a first SIGINT only ask the run to stop, and a write past the file-size limit or
/// into a closed pipe is an error and not the end of the process.
void catch_stop_signals();

/// The number of such a signal that this process has received, or 0.
int stop_signal();

/// "SIGTERM"
std::string stop_signal_name(int number);

}  // namespace emberjet
