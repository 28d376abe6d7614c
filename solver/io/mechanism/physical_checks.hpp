#pragma once

#include <vector>

#include "io/mechanism/equation.hpp"

// Each refuses, at its place in the file, what cannot be physical.
namespace emberjet::mechanism_files {

void check_polynomials(const Species& species, const Place& place);
void check_reference_state(const Species& species, const Place& place);
void balance_elements(Reaction& reaction, const std::vector<Species>& species, const Place& place);
void check_rates(Reaction& reaction, const Place& place);

}  // namespace emberjet::mechanism_files
