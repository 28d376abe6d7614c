#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace emberjet {
namespace {

/// Levenshtein distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string nearest_name(std::string_view misspelt, std::span<const std::string> candidates) {
    constexpr std::size_t longest_compared = 100;
    const auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
        return edit_distance(misspelt.substr(0, longest_compared), candidate);
    });
    return nearest == candidates.end() ? std::string() : *nearest;
}

std::string offer_choices(std::string_view misspelt, std::span<const std::string> choices) {
    return fmt::format("did you mean \"{}\"? The choices are: {}", nearest_name(misspelt, choices),
                       fmt::join(choices, ", "));
}

}  // namespace emberjet
