#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cli/catalyst_adaptor.hpp"
#include "io/case/catalyst_script.hpp"

// Finds the adaptor and the scripts, and loads nothing.
namespace emberjet {

std::filesystem::path adaptor_file();
/// Throws InputError if this build has no ParaView.
void require_adaptor(const std::string& remedy, const std::string& key);
/// Throws InputError if a script is missing, or if there are scripts and no adaptor.
std::vector<LoadedScript> locate_scripts(std::span<const CatalystScript> scripts);

}  // namespace emberjet
