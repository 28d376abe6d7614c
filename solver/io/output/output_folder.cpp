#include "io/output/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "io/output/csv_rows.hpp"

namespace emberjet {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = ".emberjet/lock";
/// Lists the files that runs have written here, and with a slash at the end their folders of files named by step, so
/// that no other is ever removed.
constexpr const char* manifest_name = ".emberjet/files";

bool stays_inside(const fs::path& name) {
    return name.is_relative() && std::find(name.begin(), name.end(), "..") == name.end();
}

bool is_series(const std::string& name) { return name.ends_with('/'); }

/// The files under `folder`/`series` whose names have a step from `first` to `last`, relative to `folder`.
std::vector<fs::path> step_files(const fs::path& folder, const std::string& series, std::int64_t first = 0,
                                 std::int64_t last = std::numeric_limits<std::int64_t>::max()) {
    std::vector<fs::path> files;
    if (!fs::is_directory(folder / series)) return files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / series)) {
        const std::optional<std::int64_t> step = step_in_name(entry.path());
        if (entry.is_regular_file() && step && *step >= first && *step <= last) {
            files.push_back(entry.path().lexically_relative(folder));
        }
    }
    return files;
}

/// A step's row reaches the history before its frames and fields are written, so no run wrote any after this one.
std::int64_t last_step_of(const fs::path& history) {
    std::ifstream file(history);
    std::int64_t last = -1;
    for (CsvRows rows(file); rows.next();) last = rows.step().value_or(last);
    return last;
}

bool ended_with_a_checkpoint(const fs::path& folder) {
    auto summary = nlohmann::json::parse(std::ifstream(folder / output_name::summary), nullptr, false);
    return summary.is_object() && (summary["status"] == "finished" || summary["status"] == "stopped");
}

/// Removes a file, and each folder between it and `folder` that this leaves empty.
void remove_and_prune(const fs::path& folder, fs::path name) {
    fs::remove(folder / name);
    for (name = name.parent_path(); !name.empty() && rmdir((folder / name).c_str()) == 0;) name = name.parent_path();
}

}  // namespace

std::optional<std::int64_t> step_in_name(const fs::path& file) {
    // A name, the step, the rank of a piece, and extensions.
    static const std::regex pattern(R"((?:.*[_.])?(\d{6}|[1-9]\d{6,8})(?:_\d{1,5})?(?:\.[a-zA-Z]\w*)+)");
    const std::string name = file.filename().string();
    std::smatch match;
    if (!std::regex_match(name, match, pattern)) return std::nullopt;
    return std::stoll(match[1]);
}

OutputFolder::OutputFolder(fs::path path, fs::path case_file, EarlierResults policy)
    : path_(std::move(path)), case_file_(std::move(case_file)), policy_(policy) {
    try {
        if (fs::exists(path_ / lock_name)) lock();
        check();
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{}: cannot use it for output: {}", path_.string(), error.code().message()));
    }
}

bool OutputFolder::holds_case_file() const {
    std::error_code missing;
    return fs::equivalent(case_file_, path_ / output_name::resolved_case, missing);
}

std::vector<std::string> OutputFolder::wanted_files() const {
    std::vector<std::string> names = {output_name::checkpoint, output_name::resolved_case, output_name::summary,
                                      output_name::report, output_name::fields + std::string("/")};
    names.insert(names.end(), tables_.begin(), tables_.end());
    for (const std::string& script : scripts_) {
        for (const char* kind : {output_name::images, output_name::extracts})
            names.push_back(fmt::format("{}/{}/", kind, script));
    }
    return names;
}

std::vector<std::string> OutputFolder::owned_files() const {
    std::ifstream manifest(path_ / manifest_name);
    // A run's folder that was copied without its hidden files can still be resumed.
    if (!manifest && policy_ == EarlierResults::resume && fs::exists(path_ / output_name::checkpoint)) {
        return wanted_files();
    }
    std::vector<std::string> names;
    for (std::string name; std::getline(manifest, name);) {
        if (!name.empty() && stays_inside(name)) names.push_back(name);
    }
    return names;
}

void OutputFolder::check() const {
    const auto refuse = [&](const std::string& cause) { throw InputError(path_.string() + ": " + cause); };
    if (!fs::exists(path_)) return;
    if (!fs::is_directory(path_)) refuse("this is a file; give a folder to --output");

    const std::vector<std::string> owned = owned_files();
    const bool resumes = policy_ == EarlierResults::resume && fs::exists(path_ / output_name::checkpoint);
    if (policy_ == EarlierResults::resume && !resumes && ended_with_a_checkpoint(path_)) {
        refuse(
            "the checkpoint of the run in this folder is missing; put it back, or give --overwrite instead of "
            "--restart to replace the run");
    }
    if (holds_case_file() && !resumes) {
        refuse("the run would write over its own case file; give another folder to --output");
    }
    for (const std::string& name : wanted_files()) {
        if (!fs::exists(path_ / name) || std::ranges::contains(owned, name)) continue;
        const std::vector<fs::path> files = is_series(name) ? step_files(path_, name) : std::vector(1, fs::path(name));
        if (files.empty()) continue;
        refuse(files.front().string() +
               " is in the way, and no run wrote it here; move it, or give another folder to --output");
    }
    const auto is_content = [](const fs::directory_entry& entry) { return entry.path().filename() != ".emberjet"; };
    if (policy_ == EarlierResults::refuse && std::ranges::any_of(fs::directory_iterator(path_), is_content)) {
        refuse(owned.empty() ? "the folder is not empty; add --overwrite to write beside its files, or give another "
                               "folder to --output"
                             : "the folder holds an earlier run; add --restart to continue it or --overwrite to "
                               "replace it, or give another folder to --output");
    }
}

void OutputFolder::lock() {
    using namespace std::chrono_literals;
    try {
        lock_.emplace(path_ / lock_name, O_RDWR | O_CREAT);
    } catch (const RunError& error) {
        throw InputError(error.what());
    }
    // The kernel drops the lock however the process ends, but the ranks of a killed mpirun live on for a moment.
    const auto deadline = std::chrono::steady_clock::now() + 2s;
    while (lockf(lock_->descriptor(), F_TLOCK, 0) != 0) {
        if (errno != EACCES && errno != EAGAIN) return;  // a file system without locks
        if (std::chrono::steady_clock::now() > deadline) {
            throw InputError(path_.string() + ": another run is using this folder; give another to --output");
        }
        std::this_thread::sleep_for(50ms);
    }
}

void OutputFolder::prepare(std::vector<std::string> tables, std::vector<std::string> scripts,
                           std::optional<std::int64_t> resumed_step) {
    tables_ = std::move(tables);
    scripts_ = std::move(scripts);
    check();
    if (!lock_) {
        std::error_code error;
        fs::create_directories((path_ / lock_name).parent_path(), error);
        if (error) throw InputError(fmt::format("{}: cannot make the folder: {}", path_.string(), error.message()));
        lock();
        check();  // another run may have come and gone during set-up
    }

    const std::vector<std::string> owned = owned_files();
    if (resumed_step) {
        for (const char* name : {output_name::summary, output_name::report}) fs::remove(path_ / name);
    } else if (!owned.empty()) {
        // The checkpoint goes first, so that a kill cannot leave one without the history that belongs to it.
        fs::remove(path_ / output_name::checkpoint);
    }
    // Frames and fields go before the history, which tells them from users' files.
    std::set<std::string> listed;
    const std::int64_t last_step = last_step_of(path_ / output_name::history);
    for (const std::string& series : owned) {
        if (!is_series(series)) continue;
        for (const fs::path& file : step_files(path_, series, resumed_step.value_or(-1) + 1, last_step)) {
            remove_and_prune(path_, file);
        }
        if (fs::exists(path_ / series)) listed.insert(series);
    }
    for (const std::string& name : owned) {
        if (is_series(name)) continue;
        fs::remove(partial_path(path_ / name));
        if (resumed_step) {
            listed.insert(name);
        } else {
            remove_and_prune(path_, name);
        }
    }

    for (const std::string& name : wanted_files()) listed.insert(name);
    replace_file(path_ / manifest_name, fmt::format("{}\n", fmt::join(listed, "\n")));
    for (const std::string& name : tables_) fs::create_directories((path_ / name).parent_path());
}

}  // namespace emberjet
