#include "script_guard.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

#include "collective.hpp"

namespace emberjet {
namespace {

constexpr const char* log_callback_name = "emberjet";
constexpr int most_errors_reported = 3;
constexpr std::size_t most_warnings_shown = 10;

}  // namespace

ScriptGuard::ScriptGuard(const Communicator& communicator, double patience,
                         std::function<void(const std::string&)> before_abort)
    : communicator_(communicator), patience_(patience), before_abort_(std::move(before_abort)) {
    MPI_Comm_dup(MPI_Comm_f2c(communicator.fortran_handle()), &group_);
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkLogger::AddCallback(log_callback_name, on_message, this, vtkLogger::VERBOSITY_WARNING);
}

ScriptGuard::~ScriptGuard() {
    vtkLogger::RemoveCallback(log_callback_name);
    MPI_Comm_free(&group_);
}

void ScriptGuard::on_message(void* guard, const vtkLogger::Message& message) {
    auto& self = *static_cast<ScriptGuard*>(guard);
    if (std::this_thread::get_id() != self.main_thread_ || self.subject_ == nullptr) return;
    const std::string_view text = message.message;
    // A ParaView without Conduit logs this at every call, whether or not anything is steered.
    if (text.contains("cannot use steering")) return;
    if (message.verbosity <= vtkLogger::VERBOSITY_ERROR) {
        self.record(message.message);
    } else if (self.communicator_.is_root() && self.warnings_shown_.size() < most_warnings_shown &&
               self.warnings_shown_.emplace(text).second) {
        fmt::print(stderr, "warning from ParaView: {}\n", text);
    }
}

void ScriptGuard::record(const std::string& error) {
    if (++errors_ > most_errors_reported) return;
    if (errors_ == 1) {
        report_ = *subject_ + (communicator_.size() > 1 ? fmt::format(" on rank {}:", communicator_.rank()) : ":");
    }
    report_ += "\n" + error;
    if (errors_ > 1 || communicator_.size() == 1) return;
    // A thread, because this rank too may get stuck, in a message that no longer matches the others'.
    agreed_ = {};
    watchdog_ = std::thread([this, report = report_, agreed = agreed_.get_future()] {
        if (agreed.wait_for(std::chrono::duration<double>(patience_)) == std::future_status::ready) return;
        const std::string last_words = fmt::format(
            "{}\nOther ranks were still inside the script after {} s, so the job was aborted.", report, patience_);
        fmt::print(stderr, "error: {}\n", last_words);
        try {
            if (before_abort_) before_abort_(last_words);
        } catch (const std::exception& unrecorded) {
            fmt::print(stderr, "error: {}\n", unrecorded.what());
        }
        communicator_.abort(1);
    });
}

std::string ScriptGuard::run(const std::string& subject, const std::function<void()>& work) {
    report_.clear();
    errors_ = 0;
    subject_ = &subject;
    try {
        work();
    } catch (const std::exception& error) {
        record(error.what());
    }
    subject_ = nullptr;
    const int ranks = communicator_.size();
    const int first_failed = -agree_on_greatest(errors_ > 0 ? -communicator_.rank() : -ranks, group_);
    if (watchdog_.joinable()) {
        agreed_.set_value();
        watchdog_.join();
    }
    if (first_failed < ranks) communicator_.broadcast(report_, first_failed);
    return report_;
}

}  // namespace emberjet
