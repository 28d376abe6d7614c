#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "io/cgns/draft.hpp"

namespace emberjet::cgns {
namespace {

/// A zone's sections, in the order of their element numbers.
class Sections {
public:
    Sections(const Node& zone, PointSpan points, double version) {
        for (const Node* node : zone.labelled("Elements_t")) all_.push_back(decode_section(*node, points, version));
        std::ranges::stable_sort(all_, {}, &Section::first);
        for (const Section& section : all_) {
            last_element_ = std::max(last_element_, section.last());
            if (std::ranges::contains(section.kinds, ElementKind::face)) {
                with_faces_.push_back(&section);
            }
        }
    }

    const std::vector<Section>& all() const { return all_; }
    const std::vector<const Section*>& with_faces() const { return with_faces_; }
    std::int64_t last_element() const { return last_element_; }

    /// The corners of an element, if it is a face.
    std::optional<std::span<const Index>> face(std::int64_t number) const {
        auto after = std::ranges::upper_bound(with_faces_, number, {}, &Section::first);
        if (after == with_faces_.begin()) return {};
        const Section& section = **--after;
        if (after != with_faces_.begin() && number <= after[-1]->last()) {
            throw InputError(fmt::format("sections \"{}\" and \"{}\" both have an element {}", after[-1]->name,
                                         section.name, number));
        }
        if (number > section.last() || section.kinds[number - section.first] != ElementKind::face) return {};
        return section.elements[static_cast<Index>(number - section.first)];
    }

private:
    std::vector<Section> all_;
    std::vector<const Section*> with_faces_;
    std::int64_t last_element_ = 0;
};

/// A negative number stands for a face whose normal points into the cell.
void add_polyhedron(const Sections& sections, std::span<const Index> faces, std::vector<Index>& nodes, Draft& draft) {
    nodes.assign(1, count(faces));
    for (const Index number : faces) {
        const auto face = sections.face(std::abs(number));
        if (!face) {
            throw InputError(fmt::format("cell {} has element {} among its faces, but that is not a face",
                                         count(draft.cells.shapes) + 1, std::abs(number)));
        }
        nodes.push_back(count(*face));
        nodes.insert(nodes.end(), face->begin(), face->end());
        if (number < 0 && !face->empty()) std::reverse(nodes.end() - count(*face) + 1, nodes.end());
    }
    draft.add_cell(CellShape::polyhedron, nodes);
}

void add_listed_cells(const Sections& sections, Draft& draft) {
    std::vector<Index> nodes;
    for (const Section& section : sections.all()) {
        for (Index i = 0; i < count(section.kinds); ++i) {
            if (section.kinds[i] == ElementKind::polyhedron) {
                add_polyhedron(sections, section.elements[i], nodes, draft);
            } else if (section.kinds[i] < ElementKind::polyhedron) {
                draft.add_cell(static_cast<CellShape>(section.kinds[i]), section.elements[i]);
            }
        }
    }
}

/// For a zone that lists faces only, each with the cells on its two sides.
void add_cells_from_parents(const Sections& sections, Draft& draft) {
    struct Side {
        std::int64_t cell;
        Index face;
    };
    std::vector<Side> sides;
    for (const Section* section : sections.with_faces()) {
        const std::size_t faces = section->parents.size() / 2;
        for (std::size_t i = 0; i < faces; ++i) {
            const auto number = static_cast<Index>(section->first + i);
            if (section->parents[i] > 0) sides.push_back({section->parents[i], number});
            if (section->parents[faces + i] > 0) sides.push_back({section->parents[faces + i], -number});
        }
    }
    std::ranges::stable_sort(sides, {}, &Side::cell);
    std::vector<Index> faces, nodes;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        faces.push_back(sides[i].face);
        if (i + 1 < sides.size() && sides[i + 1].cell == sides[i].cell) continue;
        add_polyhedron(sections, faces, nodes, draft);
        faces.clear();
    }
}

void add_section_faces(const Section& section, IndexLists& faces) {
    for (Index i = 0; i < count(section.kinds); ++i) {
        if (section.kinds[i] == ElementKind::face) faces.push_back(section.elements[i]);
    }
}

[[noreturn]] void refuse_number(const Region& region, std::string_view kind, std::int64_t number, std::int64_t last) {
    throw InputError(
        fmt::format("\"{}\" names {} {}, but the zone's are 1 to {}", region.node->name, kind, number, last));
}

/// The numbers in a region's list or range.
std::vector<std::int64_t> region_numbers(const Region& region, std::int64_t limit) {
    for (const char* name : {"ElementList", "PointList"}) {
        if (const Node* list = region.node->find(name)) return list->integers;
    }
    for (const char* name : {"ElementRange", "PointRange"}) {
        const Node* range = region.node->find(name);
        if (range == nullptr || range->integers.size() != 2) continue;
        const auto [first, last] = std::minmax(range->integers[0], range->integers[1]);
        if (first < 0 || last - first >= limit) refuse_number(region, "entry", first < 0 ? first : last, limit);
        std::vector<std::int64_t> numbers(last - first + 1);
        for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = first + static_cast<std::int64_t>(i);
        return numbers;
    }
    return {};
}

/// Points mean vertices unless a location says otherwise, but some writers leave that out for faces too.
bool numbers_elements(const Region& region, const std::vector<std::int64_t>& numbers, const Sections& sections,
                      PointSpan points) {
    if (region.node->find("ElementList") != nullptr || region.node->find("ElementRange") != nullptr) return true;
    if (!region.location.empty() && region.location != "Vertex") return true;
    const auto [first, last] = std::ranges::minmax(numbers);
    if (last > points.size) return sections.face(last).has_value();
    return std::ranges::any_of(sections.with_faces(), [&, first = first, last = last](const Section* section) {
        return section->first == first && section->last() == last && section->kinds.size() == numbers.size();
    });
}

/// Vertices can enclose faces that are not meant, so a section of the same name is the better witness.
void take_vertices(const std::vector<std::int64_t>& numbers, const Sections& sections, PointSpan points,
                   Region& region) {
    for (const std::int64_t number : numbers) {
        if (number < 1 || number > points.size) refuse_number(region, "vertex", number, points.size);
        region.set.vertices.push_back(points.first + static_cast<Index>(number - 1));
    }
    for (const Section* section : sections.with_faces()) {
        if (section->name == region.set.name || section->name == region.node->name) {
            add_section_faces(*section, region.set.faces);
        }
    }
    std::vector<Index> covered = region.set.faces.items;
    std::ranges::sort(covered);
    const auto is_covered = [&](Index vertex) { return std::ranges::binary_search(covered, vertex); };
    if (std::ranges::all_of(region.set.vertices, is_covered)) region.set.vertices.clear();
}

}  // namespace

void add_unstructured_zone(const Node& zone, PointSpan points, double version, std::vector<Region> regions,
                           Draft& draft) {
    const Sections sections(zone, points, version);
    const Index cells_before = count(draft.cells.shapes);
    add_listed_cells(sections, draft);
    if (count(draft.cells.shapes) == cells_before) add_cells_from_parents(sections, draft);

    std::int64_t elements = 0;
    for (const Section& section : sections.all()) elements += count(section.kinds);
    // Some writers count faces and edges among the cells, so only a zone that falls short even of that has lost some.
    if (elements < zone.integers[1]) {
        throw InputError(fmt::format("it declares {} cells, but its sections hold {}", zone.integers[1],
                                     count(draft.cells.shapes) - cells_before));
    }

    for (Region& region : regions) {
        const std::vector<std::int64_t> numbers = region_numbers(region, std::max<std::int64_t>(elements, points.size));
        if (numbers.empty()) continue;
        if (numbers_elements(region, numbers, sections, points)) {
            for (const std::int64_t number : numbers) {
                if (number < 1 || number > sections.last_element()) {
                    refuse_number(region, "element", number, sections.last_element());
                }
                if (const auto face = sections.face(number)) region.set.faces.push_back(*face);
            }
        } else {
            take_vertices(numbers, sections, points, region);
        }
        draft.sets.push_back(std::move(region.set));
    }
    for (const Section* section : sections.with_faces()) {
        draft.sets.push_back({.name = section->name, .source = Source::section, .zone = count(draft.first_cells) - 1});
        add_section_faces(*section, draft.sets.back().faces);
    }
}

}  // namespace emberjet::cgns
