#include "io/case/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "io/case/toml_text.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

/// Where the first of `marks` stands outside quotes; the text's size if nowhere.
std::size_t find_unquoted(std::string_view text, std::string_view marks) {
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quote != 0) {
            if (text[i] == quote) quote = 0;
        } else if (text[i] == '"' || text[i] == '\'') {
            quote = text[i];
        } else if (marks.contains(text[i])) {
            return i;
        }
    }
    return text.size();
}

/// injector.0.mass, injector[0].mass, boundary."wall 1.a".type
std::vector<std::string> key_parts(std::string_view key) {
    std::vector<std::string> parts;
    while (!key.empty()) {
        const std::size_t end = find_unquoted(key, ".[]");
        const std::string_view part = trimmed(key.substr(0, end));
        const auto quoted = part.starts_with('"') || part.starts_with('\'') ? parse_toml_value(part) : std::nullopt;
        if (!part.empty()) parts.push_back(quoted ? quoted->text : std::string(part));
        key.remove_prefix(std::min(end + 1, key.size()));
    }
    return parts;
}

/// [0 mm, 1 mm] becomes ["0 mm", "1 mm"], and {type = wall} becomes {type = "wall"}.
std::string with_bare_words_quoted(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = find_unquoted(text, "[]{},=");
        const std::string_view word = trimmed(text.substr(0, end)), mark = text.substr(end, 1);
        const bool stays = word.empty() || mark == "=" || parse_toml_value(word);
        result.append(stays ? std::string(word) : toml_inline(text_value(std::string(word)))).append(mark);
        text.remove_prefix(end + mark.size());
    }
    return result;
}

Value override_value(std::string_view text) {
    if (auto value = parse_toml_value(text)) return *value;
    if (!text.starts_with('[') && !text.starts_with('{')) return text_value(std::string(text));
    if (auto value = parse_toml_value(with_bare_words_quoted(text))) return *value;
    throw InputError("the value is not a TOML array or table; write it like [1, 2, 3] or {O2 = 0.21, N2 = 0.79}");
}

void stamp(Value& value, const std::string& origin, int precedence) {
    value.origin = origin;
    value.precedence = precedence;
    for (Value& item : value.items) stamp(item, origin, precedence);
}

std::optional<std::size_t> as_position(const std::string& part) {
    std::size_t position = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), position);
    return error == std::errc() && *end == '\0' ? std::optional(position) : std::nullopt;
}

/// Puts `value` at the end of the path `parts` below `parent`, making tables and arrays on the way.
void place(Value& parent, std::span<const std::string> parts, const Value& value, bool remove) {
    const std::string& part = parts.front();
    if (parent.is_scalar())
        throw InputError(fmt::format("{} is one value, with no {} in it", parent.name, excerpt(part)));
    const auto position = as_position(part);
    // A single [injector] stands for a list of one.
    if (position && parent.kind == Value::Kind::table && std::ranges::any_of(parent.items, &Value::is_scalar)) {
        parent.items = {parent};
        parent.kind = Value::Kind::array;
    }
    auto item = std::ranges::find(parent.items, part, &Value::name);
    if (parent.kind == Value::Kind::array) {
        if (!position || *position > parent.items.size()) {
            throw InputError(
                fmt::format("{0} is a list of {1}, counted from 0; write {0}.0 for the first, or {0}.{1} "
                            "to add one",
                            parent.name, parent.items.size()));
        }
        item = parent.items.begin() + static_cast<std::ptrdiff_t>(*position);
    }
    if (item == parent.items.end()) {
        if (remove)
            throw InputError(fmt::format("the value is empty, and the case has no {} to remove", excerpt(part)));
        const bool holds_list = parts.size() > 1 && parts[1] == "0";
        item = parent.items.insert(item, {.kind = holds_list ? Value::Kind::array : Value::Kind::table, .name = part});
        stamp(*item, value.origin, value.precedence);
    }
    if (parts.size() > 1) {
        place(*item, parts.subspan(1), value, remove);
    } else if (remove) {
        parent.items.erase(item);
    } else {
        *item = value;
        item->name = part;
    }
}

}  // namespace

void apply_overrides(Value& document, const std::vector<std::string>& overrides) {
    constexpr std::size_t most_parts = 10;
    int precedence = 0;
    for (const std::string_view argument : overrides) {
        const Value source{.origin = "--set " + excerpt(argument)};
        source.blame([&] {
            const std::size_t equals = find_unquoted(argument, "=");
            const std::vector<std::string> parts = key_parts(argument.substr(0, equals));
            if (equals == argument.size() || parts.empty() || parts.size() > most_parts) {
                throw InputError("expected KEY=VALUE, such as --set \"gas.temperature=950 K\"");
            }
            const std::string_view text = trimmed(argument.substr(equals + 1));
            Value value = override_value(text);
            stamp(value, source.origin, ++precedence);
            place(document, parts, value, text.empty());
        });
    }
}

}  // namespace emberjet
