#pragma once

#include <filesystem>
#include <span>

#include "spray/parcel.hpp"

namespace emberjet {

/// Writes parcels as the vertices of a VTK PolyData file, which appears whole or not at all. Throws RunError.
/// CGNS has particles from version 4.5 only, which ParaView 5.11 cannot read.
void write_parcel_file(const std::filesystem::path& file, std::span<const Parcel> parcels, double time);

}  // namespace emberjet
