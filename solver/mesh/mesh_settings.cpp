#include "mesh/mesh_settings.hpp"

#include <cmath>

#include "core/constants.hpp"

namespace emberjet {

double EngineSettings::piston_travel(double time) const {
    const double crank = stroke / 2, angle = crank_angle(time);
    return crank * (1 - std::cos(angle)) + (rod - std::sqrt(square(rod) - square(crank * std::sin(angle))));
}

}  // namespace emberjet
