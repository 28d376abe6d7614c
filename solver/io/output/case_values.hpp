#pragma once

#include <map>
#include <string>
#include <vector>

namespace emberjet {

/// A case's values as text, by dotted key such as "injector.0.diameter".
using CaseValues = std::map<std::string, std::string>;

/// Throws InputError, naming `file`, if the text is not TOML.
CaseValues case_values(const std::string& resolved_case, const std::string& file = "the resolved case");

/// The values that shape the solution. A file stands as a hash of its content, so that it may move but not change.
/// Left out are the end time, the partition, what is only written or drawn, and the mesh file (see fingerprint).
CaseValues physics_values(CaseValues values);

/// The keys that are not the same in all of the cases.
std::vector<std::string> differing_keys(const std::vector<CaseValues>& cases);

/// The key's value, or "not set".
std::string value_text(const CaseValues& values, const std::string& key);

}  // namespace emberjet
