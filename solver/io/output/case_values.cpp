#include "io/output/case_values.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "io/case/toml_text.hpp"

namespace emberjet {
namespace {

void add_case_values(const Value& value, CaseValues& values) {
    if (value.is_scalar()) values[value.key] = value.text;
    for (const Value& item : value.items) add_case_values(item, values);
}

}  // namespace

CaseValues case_values(const std::string& resolved_case, const std::string& file) {
    Value document = parse_toml(resolved_case, file);
    assign_keys(document);
    CaseValues values;
    add_case_values(document, values);
    return values;
}

CaseValues physics_values(CaseValues values) {
    constexpr std::array left_out = {"time.end",  "engine.end_angle", "partition.", "output.",
                                     "catalyst.", "probe.",           "line.",      "mesh.file"};
    std::erase_if(values, [&](const auto& entry) {
        return std::ranges::any_of(left_out, [&](const char* start) { return entry.first.starts_with(start); });
    });
    for (auto& [key, value] : values) {
        std::error_code not_a_path;
        if (!value.starts_with('/') || !std::filesystem::is_regular_file(value, not_a_path)) continue;
        std::ostringstream content;
        content << std::ifstream(value, std::ios::binary).rdbuf();
        value = fmt::format("a file with hash {:016x}", XXH3_64bits(content.view().data(), content.view().size()));
    }
    return values;
}

std::vector<std::string> differing_keys(const std::vector<CaseValues>& cases) {
    std::set<std::string> keys;
    for (const CaseValues& one : cases) {
        for (const auto& [key, value] : one) {
            for (const CaseValues& other : cases) {
                if (value_text(other, key) != value) keys.insert(key);
            }
        }
    }
    return {keys.begin(), keys.end()};
}

std::string value_text(const CaseValues& values, const std::string& key) {
    const auto found = values.find(key);
    return found == values.end() ? "not set" : found->second;
}

}  // namespace emberjet
