#include "cli/catalyst_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/installation.hpp"
#include "core/error.hpp"

namespace emberjet {
namespace {

std::filesystem::path script_file(const std::string& script, const std::string& key) {
    if (names_a_file(script)) {
        if (!std::filesystem::is_regular_file(script)) {
            throw InputError(fmt::format("the Catalyst script {} does not exist", script), key);
        }
        if (!script.ends_with(".py")) {
            throw InputError(fmt::format("the Catalyst script {} must have a name that ends in .py", script), key);
        }
        return std::filesystem::absolute(script);
    }
    std::vector<std::string> shipped;
    for (const auto& entry : std::filesystem::directory_iterator(pipelines_folder())) {
        if (entry.path().extension() == ".py") shipped.push_back(entry.path().stem());
    }
    std::ranges::sort(shipped);
    if (!std::ranges::binary_search(shipped, script)) {
        throw InputError(
            fmt::format("there is no pipeline \"{}\"; {}, or a .py file", script, offer_choices(script, shipped)), key);
    }
    return pipelines_folder() / (script + ".py");
}

}  // namespace

std::filesystem::path adaptor_file() { return module_folder() / "catalyst_adaptor.so"; }

void require_adaptor(const std::string& remedy, const std::string& key) {
    if (exists(adaptor_file())) return;
    throw InputError(fmt::format("this Emberjet was built without ParaView, so it cannot use Catalyst. {}, or install "
                                 "ParaView 5.11 with its development files and build again",
                                 remedy),
                     key);
}

std::vector<LoadedScript> locate_scripts(std::span<const CatalystScript> scripts) {
    std::vector<LoadedScript> located;
    for (const CatalystScript& script : scripts) {
        const std::string key = fmt::format("catalyst.{}.script", located.size());
        require_adaptor("Run with --no-catalyst", key);
        const std::filesystem::path file = script_file(script.script, key);
        std::string name = file.stem();
        for (int use = 2; std::ranges::contains(located, name, &LoadedScript::name); ++use) {
            name = fmt::format("{}-{}", file.stem().string(), use);
        }
        located.push_back({name, file, script.args, key});
    }
    return located;
}

}  // namespace emberjet
