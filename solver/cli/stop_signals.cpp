#include "cli/stop_signals.hpp"

#include <atomic>
#include <csignal>

namespace emberjet {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

void catch_stop_signals() {
    for (const int number : {SIGTERM, SIGUSR1, SIGINT}) {
        struct sigaction action{};
        action.sa_handler = [](int received) { received_signal = received; };
        action.sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0);
        sigaction(number, &action, nullptr);
    }
    for (const int number : {SIGXFSZ, SIGPIPE}) std::signal(number, SIG_IGN);
}

int stop_signal() { return received_signal; }

std::string stop_signal_name(int number) {
    return number == SIGTERM ? "SIGTERM" : number == SIGUSR1 ? "SIGUSR1" : "SIGINT";
}

}  // namespace emberjet
