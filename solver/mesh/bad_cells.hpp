#pragma once

#include <string_view>
#include <vector>

#include "mesh/mesh.hpp"

namespace emberjet {

/// If any cells are listed, throws InputError with their count, the fault, the first few, and the remedy.
void refuse_cells(const CellList& all, std::vector<Index> bad, std::string_view fault, std::string_view remedy);

}  // namespace emberjet
