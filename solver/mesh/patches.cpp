#include "mesh/patches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace emberjet {

Index find_patch(std::span<const std::string> patch_names, const std::string& name, const std::string& key) {
    const auto found = std::ranges::find(patch_names, name);
    if (found != patch_names.end()) return static_cast<Index>(found - patch_names.begin());
    throw InputError(fmt::format("the mesh has no patch \"{}\"; {}", name, offer_choices(name, patch_names)), key);
}

}  // namespace emberjet
