#include "io/mechanism/chemkin_thermo.hpp"

#include <algorithm>
#include <cctype>

namespace emberjet::mechanism_files {
namespace {

std::string_view field_at(const Line& line, std::size_t first, std::size_t width) {
    return trimmed(std::string_view(line.text).substr(std::min(first, line.text.size()), width));
}

const Line& take_line(std::span<const Line>& rest, const Place& entry) {
    if (rest.empty()) entry.refuse("this thermodynamic entry is cut short");
    const Line& line = rest.front();
    rest = rest.subspan(1);
    return line;
}

/// The first numbers of a line. They may touch each other, and need not keep to their columns.
std::vector<double> coefficients_of(const Line& line, std::size_t least, std::size_t most) {
    const std::string_view text = line.text;
    const auto is_in = [&](std::size_t at, std::string_view letters) {
        return at < text.size() && letters.contains(text[at]);
    };
    constexpr std::string_view digits = "0123456789";
    std::vector<double> numbers;
    for (std::size_t start = text.find_first_not_of(' '); start != text.npos && numbers.size() < most;) {
        std::size_t end = std::min(text.find_first_not_of("0123456789.", start + 1), text.size());
        if (is_in(end, "EeDd")) {
            end += is_in(end + 1, "+- ") ? 2 : 1;
            for (int i = 0; i < 3 && is_in(end, digits) && !is_in(end + 1, "."); ++i) ++end;
        }
        const std::string_view word = text.substr(start, end - start);
        const std::optional<double> number = to_number(word);
        if (!number || !word.contains('.')) break;
        numbers.push_back(*number);
        start = text.find_first_not_of(' ', end);
    }
    if (numbers.size() < least) {
        line.place.refuse("expected {} polynomial coefficients, such as 2.50000000E+00, but could read only {}", least,
                          numbers.size());
    }
    return numbers;
}

/// A field of two letters and a number.
void add_atoms(Formula& atoms, const Line& line, std::size_t first, std::size_t width) {
    const std::string_view element = field_at(line, first, 2), number = field_at(line, first + 2, width - 2);
    if (element.empty() || number.empty() || to_number(element) == 0) return;
    if (!to_number(number))
        line.place.refuse("'{}' at column {} is not a number of atoms; this line has fixed columns", number, first + 3);
    atoms[std::string(element)] += required_number(number, line.place);
}

/// The format of McBride and Gordon, NASA RP-1311 (1996), appendix A.
Species read_nasa9(std::span<const Line> entry) {
    const Place& place = entry.front().place;
    entry = entry.subspan(1);
    const Line& header = take_line(entry, place);
    Species species;
    for (int i = 0; i < 5; ++i) add_atoms(species.atoms, header, 10 + 8 * i, 8);
    const double ranges = required_number(field_at(header, 0, 2), header.place);
    for (int i = 0; i < ranges; ++i) {
        const Line& limits = take_line(entry, place);
        NasaRange range{required_number(field_at(limits, 0, 11), limits.place),
                        required_number(field_at(limits, 11, 10), limits.place)};
        std::ranges::copy(coefficients_of(take_line(entry, place), 5, 5), range.a.begin());
        // The third of five fields is unused, and is blank or zero.
        const std::vector<double> rest = coefficients_of(take_line(entry, place), 4, 5);
        std::copy_n(rest.begin(), 2, range.a.begin() + 5);
        std::copy_n(rest.end() - 2, 2, range.a.begin() + 7);
        species.ranges.push_back(range);
    }
    return species;
}

}  // namespace

ThermoSection::ThermoSection(std::span<const Line> lines) : lines_(lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::vector<std::string> words = words_of(lines[i].text);
        if (i == 0 && abbreviates(words[0], "THERMO")) {
            nasa9_ = upper_case(words.back()) == "NASA9";
        } else if (i < 2 && words.size() == 3 &&
                   std::ranges::all_of(words, [](auto& word) { return to_number(word).has_value(); })) {
            for (const std::string& word : words)
                default_temperatures_.push_back(required_number(word, lines[i].place));
        } else {
            // A name that fills its 18 columns touches the date that follows it.
            for (const std::string& name : {words[0], words[0].substr(0, 18)}) {
                by_name_.emplace(name, i);
                by_upper_case_.emplace(upper_case(name), i);
            }
        }
    }
}

std::optional<ThermoSection::Entry> ThermoSection::find(const std::string& name) const {
    auto found = by_name_.find(name);
    if (found == by_name_.end()) {
        found = by_upper_case_.find(upper_case(name));
        if (found == by_upper_case_.end()) return std::nullopt;
    }
    const std::span<const Line> entry = lines_.subspan(found->second);
    Species species = nasa9_ ? read_nasa9(entry) : read_nasa7(entry);
    species.name = name;
    return Entry{std::move(species), entry.front().place};
}

Species ThermoSection::read_nasa7(std::span<const Line> entry) const {
    const Line& header = take_line(entry, entry.front().place);
    const std::string phase = upper_case(field_at(header, 44, 1));
    if (phase == "L" || phase == "S")
        header.place.refuse("this species is a liquid or a solid; only gases are supported");
    if (!phase.empty() && std::isalpha(static_cast<unsigned char>(phase[0])) == 0) {
        header.place.refuse("expected the phase G in column 45; this line has fixed columns");
    }
    Species species;
    const std::string_view fifth = field_at(header, 73, 1);
    const bool fifth_element = !fifth.empty() && std::isalpha(static_cast<unsigned char>(fifth[0])) != 0;
    if (trimmed(header.text).ends_with('&')) {
        const Line& more = take_line(entry, header.place);
        const std::vector<std::string> words = words_of(more.text);
        if (words.size() % 2 != 0) more.place.refuse("expected pairs of an element and its number of atoms");
        for (std::size_t i = 0; i < words.size(); i += 2)
            species.atoms[words[i]] = required_number(words[i + 1], more.place);
    } else {
        for (int i = 0; i < 4; ++i) add_atoms(species.atoms, header, 24 + 5 * i, 5);
        if (fifth_element) add_atoms(species.atoms, header, 73, 5);
    }

    const auto temperature = [&](std::size_t first, std::size_t width, int standard) {
        const std::vector<std::string> words = words_of(field_at(header, first, width));
        if (!words.empty()) return required_number(words[0], header.place);
        if (default_temperatures_.empty()) header.place.refuse("expected a temperature from column {}", first + 1);
        return default_temperatures_[standard];
    };
    const double lowest = temperature(45, 10, 0), highest = temperature(55, 10, 2);
    const double common = temperature(65, fifth_element ? 8 : 10, 1);
    std::vector<double> a;
    for (const std::size_t size : {5, 5, 4}) {
        const std::vector<double> row = coefficients_of(take_line(entry, header.place), size, size);
        a.insert(a.end(), row.begin(), row.end());
    }
    NasaRange cold{lowest, std::min(common, highest)}, hot{std::max(common, lowest), highest};
    std::copy_n(a.begin(), 7, hot.a.begin() + 2);
    std::copy_n(a.begin() + 7, 7, cold.a.begin() + 2);
    if (common > lowest) species.ranges.push_back(cold);
    if (common < highest) species.ranges.push_back(hot);
    return species;
}

}  // namespace emberjet::mechanism_files
