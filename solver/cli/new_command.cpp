#include "cli/new_command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/installation.hpp"
#include "core/error.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

/// A word as a shell needs it.
std::string shell_word(const std::string& word) {
    const auto is_safe = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-./").contains(letter);
    };
    return std::ranges::all_of(word, is_safe) ? word : "'" + replaced(word, "'", R"('\'')") + "'";
}

}  // namespace

int new_command(const NewOptions& options) {
    namespace fs = std::filesystem;
    const std::vector<std::string> names = shipped_cases();
    if (!std::ranges::contains(names, options.from)) {
        throw InputError(
            fmt::format("there is no shipped case \"{}\"; {}", options.from, offer_choices(options.from, names)));
    }
    try {
        if (fs::exists(options.folder) && !(fs::is_directory(options.folder) && fs::is_empty(options.folder))) {
            throw InputError(options.folder.string() + " exists already; choose another name, or an empty folder");
        }
        fs::create_directories(options.folder);
        // A case's own files lie at its top; a folder in it is the output of a run in the source tree.
        for (const fs::directory_entry& entry : fs::directory_iterator(cases_folder() / options.from)) {
            if (!entry.is_regular_file()) continue;
            const fs::path copy = options.folder / entry.path().filename();
            fs::copy_file(entry, copy);
            fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{}: cannot write the case: {}", options.folder.string(), error.code().message()));
    }
    fmt::print("Copied the {0} case. Edit {1}, then:\n  emberjet check {1}\n  mpirun -n 2 emberjet run {1}\n",
               options.from, shell_word(options.folder / "case.toml"));
    return 0;
}

}  // namespace emberjet
