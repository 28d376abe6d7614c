#include "io/mechanism/yaml_item.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"

namespace emberjet::mechanism_files {

YamlItem::YamlItem(const YAML::Node& node, Place parent) : node_(node), place_(std::move(parent)) {
    if (!node.IsNull() && !node.Mark().is_null()) place_.line = node.Mark().line + 1;
}

YamlItem YamlItem::load(const std::filesystem::path& file) {
    try {
        return {YAML::Load(read_source(file)), {file.string()}};
    } catch (const YAML::Exception& error) {
        Place{file.string(), std::max(error.mark.line, 0) + 1}.refuse("this is not valid YAML: {}", error.msg);
    }
}

std::vector<std::pair<std::string, YamlItem>> YamlItem::entries() const {
    if (!node_.IsMap()) place_.refuse("expected entries of the form 'key: value'");
    std::vector<std::pair<std::string, YamlItem>> entries;
    std::set<std::string> keys;
    for (const auto& entry : node_) {
        const YamlItem key(entry.first, place_);
        if (!keys.insert(key.text()).second) key.place_.refuse("'{}' is given twice", key.text());
        entries.emplace_back(key.text(), YamlItem(entry.second, key.place_));
    }
    return entries;
}

std::optional<YamlItem> YamlItem::find(const std::string& key) const {
    if (!node_.IsMap()) place_.refuse("expected entries of the form 'key: value'");
    const YAML::Node value = node_[key];
    if (!value.IsDefined()) return std::nullopt;
    return YamlItem(value, place_);
}

YamlItem YamlItem::operator[](const std::string& key) const {
    const std::optional<YamlItem> value = find(key);
    if (!value) place_.refuse("'{}' is missing here", key);
    return *value;
}

std::vector<YamlItem> YamlItem::list() const {
    if (!is_list()) place_.refuse("expected a list");
    std::vector<YamlItem> items;
    for (const YAML::Node& item : node_) items.push_back({item, place_});
    return items;
}

std::string YamlItem::text() const {
    if (!is_text()) place_.refuse("expected a name or a number");
    return node_.Scalar();
}

bool YamlItem::flag(const std::string& key) const {
    const std::optional<YamlItem> value = find(key);
    bool set = false;
    if (value && !YAML::convert<bool>::decode(value->node_, set)) value->place_.refuse("{} must be true or false", key);
    return set;
}

void YamlItem::allow_only(const std::vector<std::string>& keys) const {
    for (const auto& [key, value] : entries()) {
        if (std::ranges::contains(keys, key)) continue;
        value.place_.refuse("'{}' is not supported here; the nearest key that is, is '{}'", key,
                            nearest_name(key, keys));
    }
}

}  // namespace emberjet::mechanism_files
