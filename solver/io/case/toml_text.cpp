#include "io/case/toml_text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "io/text.hpp"

namespace emberjet {
namespace {

std::string formatted(const toml::node& node) {
    std::ostringstream text;
    text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
    return text.str();
}

Value from_toml(const toml::node& node, const std::string& file) {
    Value value;
    if (const auto* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> members;
        for (const auto& [name, member] : *table) members.emplace_back(&name, &member);
        std::ranges::sort(members, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [name, member] : members)
            value.items.emplace_back(from_toml(*member, file)).name = name->str();
    } else if (const auto* array = node.as_array()) {
        value.kind = Value::Kind::array;
        for (const toml::node& item : *array) value.items.push_back(from_toml(item, file));
    } else if (const auto* text = node.as_string()) {
        value = text_value(text->get());
    } else if (const auto* real = node.as_floating_point()) {
        value = number_value(real->get());
    } else {
        value = text_value(formatted(node));
        if (node.is_integer()) value.kind = Value::Kind::number;
        if (node.is_boolean()) value.kind = Value::Kind::boolean;
    }
    value.origin = fmt::format("{}:{}", file, node.source().begin.line);
    return value;
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
void refuse_endless_keys(std::string_view text, const std::string& file) {
    constexpr int most_dots = 500;
    int line = 1, dots = 0;
    for (const char letter : text) {
        if (letter == '\n') ++line;
        dots = letter == '\n' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
        if (dots > most_dots) throw InputError(fmt::format("{}:{}: a key has over {} parts", file, line, most_dots));
    }
}

std::string syntax_remedy(std::string_view line) {
    if (line.contains("\u00a0")) return " Replace its no-break space by a plain one.";
    if (line.contains('\r')) return " Save the file with Unix or Windows line ends.";
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return line.starts_with('[') ? "" : " Write key = value, or # for a comment.";
    const std::string_view value = line.substr(equals + 1);
    if (value.contains("\u201c")) return " Use straight quotes.";
    if (value.contains('\\')) return " Write paths with /.";
    if (value.contains('"') || parse_toml_value(value)) return "";
    return " Names and quantities go in quotes, like \"900 K\", and numbers have a decimal point, like 0.5.";
}

std::string toml_string(const std::string& text) { return formatted(toml::value<std::string>(text)); }

std::string toml_name(const std::string& name) {
    const auto is_bare = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    return !name.empty() && std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

bool is_table(const Value& value) { return value.kind == Value::Kind::table; }
bool is_table_array(const Value& value) {
    return value.kind == Value::Kind::array && !value.items.empty() && std::ranges::all_of(value.items, is_table);
}

void write_table(const Value& table, const std::string& path, bool in_array, std::string& out) {
    const auto has_header = [](const Value& item) { return is_table(item) || is_table_array(item); };
    const bool is_implied = !table.items.empty() && std::ranges::all_of(table.items, has_header);
    if (in_array) {
        out += "\n[[" + path + "]]\n";
    } else if (!path.empty() && !is_implied) {
        out += "\n[" + path + "]\n";
    }
    for (const Value& item : table.items) {
        if (!has_header(item)) out += toml_name(item.name) + " = " + toml_inline(item) + "\n";
    }
    for (const Value& item : table.items) {
        const std::string item_path = (path.empty() ? "" : path + ".") + toml_name(item.name);
        if (is_table(item)) write_table(item, item_path, false, out);
        if (!is_table_array(item)) continue;
        for (const Value& element : item.items) write_table(element, item_path, true, out);
    }
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file) {
    refuse_endless_keys(text, file);
    try {
        Value document = from_toml(toml::parse(text), file);
        document.origin = file;
        return document;
    } catch (const toml::parse_error& error) {
        const auto lines = split_at(text, "\n");
        const std::size_t number = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
        const std::string_view line = trimmed(lines[number - 1]);
        throw InputError(fmt::format("{}:{}: {} is not valid TOML. {}.{}", file, number, excerpt(line),
                                     error.description(), syntax_remedy(line)));
    }
}

std::optional<Value> parse_toml_value(std::string_view text) {
    refuse_endless_keys(text, "--set");
    try {
        const toml::table table = toml::parse("value = " + std::string(text));
        if (table.size() != 1) return std::nullopt;
        return from_toml(*table.get("value"), "");
    } catch (const toml::parse_error&) {
        return std::nullopt;
    }
}

std::string toml_document(const Value& table) {
    std::string out;
    write_table(table, "", false, out);
    return out;
}

std::string toml_inline(const Value& value) {
    if (value.is_scalar()) return value.kind == Value::Kind::text ? toml_string(value.text) : value.text;
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const Value& item : value.items) {
        items.push_back((is_table(value) ? toml_name(item.name) + " = " : "") + toml_inline(item));
    }
    return is_table(value) ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                           : fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace emberjet
