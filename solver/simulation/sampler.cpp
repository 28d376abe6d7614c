#include "simulation/sampler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "mesh/point_text.hpp"

namespace emberjet {

Sampler::Sampler(const SubMesh& mesh, const SampleSettings& settings)
    : settings_(settings), locations_(locate(mesh, settings.points)) {
    if (std::ranges::any_of(locations_, [](const auto& location) { return location.has_value(); })) return;
    throw InputError(
        fmt::format("\"{}\" at {} m is outside the mesh, which spans {} to {} m; check its position and mesh.scale",
                    settings.name, point_text(settings.points.front()), point_text(mesh.bounds.lower),
                    point_text(mesh.bounds.upper)),
        settings.key);
}

std::vector<Readings> Sampler::sample(const Models& models, const CellFields& fields) {
    const SubMesh& mesh = models.mesh;
    if (mesh.moves()) locations_ = locate(mesh, settings_.points);
    std::vector<Readings> samples(locations_.size(), fields.at(models, 0));
    const std::size_t width = samples.front().size();

    // Only a point's owner offers more than the least number, so a maximum spreads its values.
    std::vector<double> values(samples.size() * width, std::numeric_limits<double>::lowest());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto& location = locations_[i];
        if (!location || location->rank != mesh.communicator.rank()) continue;
        const Readings here = fields.at(models, location->cell);
        for (std::size_t j = 0; j < width; ++j) values[i * width + j] = here[j].value.value();
    }
    mesh.communicator.reduce({}, values);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        for (std::size_t j = 0; j < width; ++j) {
            samples[i][j].value = locations_[i] ? std::optional(values[i * width + j]) : std::nullopt;
        }
    }
    return samples;
}

}  // namespace emberjet
