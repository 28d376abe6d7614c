#include "io/case/key.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/case/toml_text.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

void require_table(const Value& value) {
    if (value.kind != Value::Kind::table) {
        throw value.error(fmt::format("expected one table, written [{}] with its keys below", value.key));
    }
}

void refuse_unknown_keys(const Value& value, const Table& table) {
    std::vector<std::string> names;
    names.reserve(table.keys.size());
    for (const Key& key : table.keys) names.push_back(key.name);
    for (const Value& item : value.items) {
        if (std::ranges::contains(names, item.name)) continue;
        const bool may_be_dotted_name = item.kind == Value::Kind::table && value.key.starts_with("boundary.");
        throw item.error(fmt::format("unknown key; {}{}", offer_choices(item.name, names),
                                     may_be_dotted_name ? ". A patch name with a dot goes in quotes" : ""));
    }
}

void settle_rivals(Value& value, const Table& table) {
    for (const Key& key : table.keys) {
        const Value *own = value.find(key.name), *rival = key.rival.empty() ? nullptr : value.find(key.rival);
        if (own == nullptr || rival == nullptr) continue;
        if (own->precedence == rival->precedence) {
            throw rival->error(fmt::format("give {} or {}, not both", key.name, key.rival));
        }
        value.erase(own->precedence > rival->precedence ? key.rival : key.name);
    }
}

int latest_selection(const Value& value, const Table& table) {
    int latest = 0;
    for (const Key& key : table.keys) {
        const Value* given = key.is_selector ? value.find(key.name) : nullptr;
        if (given != nullptr) latest = std::max(latest, given->precedence);
    }
    return latest;
}

/// The value that the key has in the resolved case, if any.
std::optional<Value> read_key(Value& parent, const Key& key, int selection) {
    Value* given = parent.find(key.name);
    if (key.applies && !key.applies()) {
        const bool is_displaced = given == nullptr || (given->precedence == 0 && selection > 0);
        if (!is_displaced) throw given->error("this key applies only " + key.condition + "; remove it");
        return std::nullopt;
    }
    if (given != nullptr) {
        key.read(*given);
        return *given;
    }
    if (!key.rival.empty() && parent.find(key.rival) != nullptr) return std::nullopt;
    if (key.is_required) {
        throw parent.error(key.sample ? fmt::format("the [{}] table is missing", key.name)
                           : key.rival.empty()
                               ? fmt::format("{} is missing; it takes {}", key.name, replaced(key.takes, "`", ""))
                               : fmt::format("give {} or {}", key.name, key.rival));
    }
    if (key.is_implied) {
        Value table{
            .name = key.name, .key = (parent.key.empty() ? "" : parent.key + ".") + key.name, .origin = parent.origin};
        key.read(table);
        return table;
    }
    if (!key.default_value) return std::nullopt;
    Value value = key.default_value();
    if (value.is_scalar() && value.text.empty()) return std::nullopt;
    value.name = key.name;
    return value;
}

std::string reference_row(const Key& key) {
    std::string by_default = key.default_note.empty() ? "none" : key.default_note;
    if (key.is_required) {
        by_default = key.rival.empty() ? "required" : "this or `" + key.rival + "`";
    } else if (key.default_value && key.default_note.empty()) {
        by_default = "`" + toml_inline(key.default_value()) + "`";
    }
    return fmt::format("| `{}` | {} | {} | {}{}{} |\n", key.name, key.takes, by_default, key.meaning,
                       key.rival.empty() || key.is_required ? "" : " Instead of `" + key.rival + "`.",
                       key.condition.empty() ? "" : " Only " + key.condition + ".");
}

}  // namespace

Key Key::required() && {
    is_required = true;
    return std::move(*this);
}

Key Key::instead_of(std::string other) && {
    rival = std::move(other);
    return std::move(*this);
}

Key Key::otherwise(std::string note) && {
    default_note = std::move(note);
    return std::move(*this);
}

Key Key::only(std::string when, std::function<bool()> test) && {
    condition = std::move(when);
    applies = std::move(test);
    return std::move(*this);
}

Key Key::selector() && {
    is_selector = true;
    return std::move(*this);
}

void read_table(Value& value, const Table& table) {
    require_table(value);
    refuse_unknown_keys(value, table);
    settle_rivals(value, table);
    const int selection = latest_selection(value, table);
    std::vector<Value> resolved;
    for (const Key& key : table.keys) {
        if (auto item = read_key(value, key, selection)) resolved.push_back(std::move(*item));
    }
    value.items = std::move(resolved);
    if (table.finish) table.finish(value);
}

std::string table_reference(const Table& table, const std::string& path) {
    std::string text;
    for (const Key& key : table.keys) {
        if (!key.sample) continue;
        const Table inner = key.sample();
        const std::string inner_path = path.empty() ? key.name : path + "." + key.name;
        text += fmt::format("\n{} `{}`\n\n{}{}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                            path.empty() ? "###" : "####", replaced(key.heading, "{}", inner_path), key.meaning,
                            key.condition.empty() ? "" : " Only " + key.condition + ".");
        for (const Key& member : inner.keys) {
            if (!member.sample) text += reference_row(member);
        }
        text += table_reference(inner, inner_path);
    }
    return text;
}

Key optional_table_key(std::string name, std::string meaning, const std::function<Table()>& declare) {
    return {.name = std::move(name),
            .meaning = std::move(meaning),
            .read = [declare](Value& value) { read_table(value, declare()); },
            .sample = declare,
            .heading = "[{}]"};
}

Key table_key(std::string name, std::string meaning, const std::function<Table()>& declare) {
    Key result = optional_table_key(std::move(name), std::move(meaning), declare);
    result.is_implied = true;
    return result;
}

Key table_list_key(std::string name, std::string meaning, std::size_t most, const std::function<Table()>& declare) {
    const auto read = [declare, most](Value& value) {
        if (value.is_scalar()) throw value.error(fmt::format("expected tables, each written [[{}]]", value.key));
        if (value.kind == Value::Kind::table) {
            value.items = {value};
            value.kind = Value::Kind::array;
            assign_keys(value);
        }
        if (value.items.size() > most) {
            throw value.error(fmt::format("there are {}; the limit is {}", value.items.size(), most));
        }
        for (Value& item : value.items) read_table(item, declare());
    };
    return {.name = std::move(name),
            .meaning = fmt::format("{} At most {}.", meaning, most),
            .read = read,
            .sample = declare,
            .heading = "[[{}]]"};
}

Key named_tables_key(std::string name, std::string meaning, const std::function<Table(const std::string&)>& declare) {
    const auto read = [declare](Value& value) {
        if (value.kind != Value::Kind::table || std::ranges::any_of(value.items, &Value::is_scalar)) {
            throw value.error(fmt::format("expected named tables, each written [{}.NAME]", value.key));
        }
        for (Value& item : value.items) read_table(item, declare(item.name));
    };
    return {.name = std::move(name),
            .meaning = std::move(meaning),
            .read = read,
            .sample = [declare] { return declare("NAME"); },
            .heading = "[{}.NAME]"};
}

}  // namespace emberjet
