#pragma once

#include <filesystem>

#include "simulation/state_view.hpp"

namespace emberjet {

/// Writes the cell fields to `folder`/gas_STEP.cgns, in the input mesh's cell order, and the parcels to
/// `folder`/parcels_STEP.vtp, in the order of their ids. STEP has six digits. The files are the same for any number
/// of ranks, and each appears whole or not at all. Makes the folder if it is missing.
/// Collective; throws RunError on every rank if the files cannot be written.
void write_merged_fields(const StateView& state, const std::filesystem::path& folder);

}  // namespace emberjet
