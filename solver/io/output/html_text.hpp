#pragma once

#include <fmt/format.h>

#include <cctype>
#include <string>
#include <string_view>

namespace emberjet {

/// Text that stays text in an element or a quoted attribute.
inline std::string html_text(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        const bool special = std::string_view("&<>\"'").contains(letter);
        escaped += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return escaped;
}

/// A relative path as a URL, which needs no further escaping in a page.
inline std::string url_text(std::string_view path) {
    std::string encoded;
    for (const unsigned char letter : path) {
        const bool plain =
            std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '_' || letter == '-';
        encoded += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
    }
    return encoded;
}

}  // namespace emberjet
