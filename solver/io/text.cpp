#include "io/text.hpp"

#include <algorithm>
#include <cctype>

namespace emberjet {

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return result;
}

std::string upper_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return result;
}

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part) {
    std::string result;
    for (std::size_t at = text.find(old_part); at != std::string_view::npos; at = text.find(old_part)) {
        result.append(text.substr(0, at)).append(new_part);
        text.remove_prefix(at + old_part.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (;;) {
        const std::size_t end = text.find_first_of(separators);
        pieces.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace emberjet
