#include <set>

#include "io/mechanism/chemkin_reactions.hpp"
#include "io/mechanism/chemkin_thermo.hpp"
#include "io/mechanism/formats.hpp"

namespace emberjet::mechanism_files {
namespace {

enum class ChemkinSection { none, elements, species, thermo, reactions, transport };

ChemkinSection section_named(std::string_view word) {
    if (abbreviates(word, "ELEMENTS")) return ChemkinSection::elements;
    if (abbreviates(word, "SPECIES")) return ChemkinSection::species;
    if (abbreviates(word, "THERMO")) return ChemkinSection::thermo;
    if (abbreviates(word, "REACTIONS")) return ChemkinSection::reactions;
    if (abbreviates(word, "TRANSPORT")) return ChemkinSection::transport;
    return ChemkinSection::none;
}

bool is_end_word(std::string_view word) { return upper_case(word) == "END" || upper_case(word) == "ENDOFDATA"; }

/// Takes the lines up to END or to the next section.
std::span<const Line> take_section(std::span<const Line>& rest) {
    std::size_t size = 1;
    for (; size < rest.size(); ++size) {
        const std::string first = words_of(rest[size].text).front();
        if (is_end_word(first) || section_named(first) != ChemkinSection::none) break;
    }
    const std::span<const Line> section = rest.first(size);
    rest = rest.subspan(size);
    return section;
}

class ChemkinFile {
public:
    explicit ChemkinFile(const std::filesystem::path& file) : lines_(read_chemkin_lines(file)), start_{file.string()} {
        for (std::span<const Line> rest = lines_; !rest.empty();) {
            const Line& line = rest.front();
            const std::string first = words_of(line.text).front();
            const ChemkinSection section = section_named(first);
            if (section == ChemkinSection::thermo) {
                thermo_.emplace_back(take_section(rest));
            } else if (section == ChemkinSection::reactions) {
                reactions_.push_back(take_section(rest));
            } else if (section == ChemkinSection::transport) {
                take_section(rest);  // the flow solver has its own transport properties
            } else {
                read_names(line);
                rest = rest.subspan(1);
                continue;
            }
            listing_ = ChemkinSection::none;
        }
        if (species_.empty()) start_.refuse("there is no SPECIES section, so this is not a CHEMKIN mechanism");
    }

    Mechanism build(const std::optional<std::filesystem::path>& thermo_file) {
        const std::vector<Line> thermo_lines = thermo_file ? read_chemkin_lines(*thermo_file) : std::vector<Line>{};
        thermo_.emplace_back(thermo_lines);
        for (const Line& declared : species_) {
            std::optional<ThermoSection::Entry> entry;
            for (auto section = thermo_.begin(); section != thermo_.end() && !entry; ++section) {
                entry = section->find(declared.text);
            }
            if (!entry) {
                declared.place.refuse("{} has no thermodynamic data{}", declared.text,
                                      thermo_file ? " here or in " + thermo_file->string()
                                                  : "; name the file that has them (--thermo, or combustion.thermo)");
            }
            builder_.add_species(std::move(entry->species), entry->place);
        }
        for (const std::span<const Line> section : reactions_) read_chemkin_reactions(section, builder_);
        return builder_.finish(start_);
    }

private:
    /// A line of the lists of elements and species, which may start and end anywhere on it.
    void read_names(const Line& line) {
        if (listing_ == ChemkinSection::none) {
            const std::string first = words_of(line.text).front();
            if (!is_end_word(first) && section_named(first) == ChemkinSection::none) {
                // Published files end with remarks, but a reaction must not be lost among them.
                if (!reactions_.empty() && !line.text.contains('=')) return;
                line.place.refuse(
                    "'{}' is outside the sections ELEMENTS, SPECIES, THERMO and REACTIONS; start a "
                    "comment with !",
                    first);
            }
        }
        for (const SlashedItem& item : slashed_items(line.text, line.place)) {
            const ChemkinSection section = section_named(item.word);
            if (is_end_word(item.word) || section == ChemkinSection::elements || section == ChemkinSection::species) {
                listing_ = section;
            } else if (listing_ == ChemkinSection::elements) {
                if (item.values)
                    builder_.define_element(item.word, required_number(*item.values, line.place) / 1000, line.place);
            } else if (listing_ == ChemkinSection::species && !item.values) {
                if (declared_.insert(item.word).second) species_.push_back({item.word, line.place});
            } else {
                line.place.refuse("did not expect '{}' here", item.word);
            }
        }
    }

    std::vector<Line> lines_;
    Place start_;
    ChemkinSection listing_ = ChemkinSection::none;
    std::vector<Line> species_;
    std::set<std::string> declared_;
    std::vector<ThermoSection> thermo_;
    std::vector<std::span<const Line>> reactions_;
    MechanismBuilder builder_;
};

}  // namespace

Mechanism read_chemkin(const std::filesystem::path& file, const std::optional<std::filesystem::path>& thermo_file) {
    return ChemkinFile(file).build(thermo_file);
}

}  // namespace emberjet::mechanism_files
