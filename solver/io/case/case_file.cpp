#include "io/case/case_file.hpp"

#include "io/case/case_keys.hpp"
#include "io/case/overrides.hpp"
#include "io/case/toml_text.hpp"
#include "io/text_file.hpp"

namespace emberjet {
namespace {

constexpr std::size_t max_case_bytes = 256 << 10;

Table case_table(const CaseTarget& target) {
    return {{engine_key(target), mesh_key(target), partition_key(target), gas_key(target), turbulence_key(target),
             boundary_key(target), injector_key(target), spray_key(target), combustion_key(target), time_key(target),
             probe_key(target), line_key(target), catalyst_key(target), output_key(target)}};
}

void record_origins(const Value& value, std::map<std::string, std::string>& origins) {
    if (!value.origin.empty()) origins[value.key] = value.origin;
    for (const Value& item : value.items) record_origins(item, origins);
}

}  // namespace

InputError CaseFile::locate(const InputError& error) const {
    if (error.key().empty()) return error;
    std::string key = error.key();
    while (!key.empty() && !origins.contains(key)) key.erase(key.rfind('.') == std::string::npos ? 0 : key.rfind('.'));
    return Value{.key = error.key(), .origin = key.empty() ? path.string() : origins.at(key)}.error(error.what());
}

CaseFile read_case(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
    std::error_code unreadable;
    CaseFile file{.path = is_directory(path, unreadable) ? path / "case.toml" : path};
    Value document = parse_toml(read_text_file(file.path, max_case_bytes), file.path.string());
    apply_overrides(document, overrides);
    assign_keys(document);
    record_origins(document, file.origins);
    file.locating([&] {
        const CaseTarget target{file, file.settings, absolute(file.path).parent_path()};
        read_table(document, case_table(target));
    });

    file.resolved_text = "# The case as it ran, with defaults and overrides filled in.\n" + toml_document(document);
    return file;
}

std::string case_reference() {
    CaseFile sample;
    const CaseTarget target{sample, sample.settings};
    return table_reference(case_table(target));
}

}  // namespace emberjet
