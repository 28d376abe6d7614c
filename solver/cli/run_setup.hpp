#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/case/case_file.hpp"
#include "io/cgns/read_cgns.hpp"
#include "io/output/checkpoint.hpp"
#include "simulation/simulation.hpp"

namespace emberjet {

// Steps that `run`, `replay` and `check` share. All are collective, and throw InputError on every rank.

CaseFile read_case_on_all_ranks(const Communicator& communicator, const std::filesystem::path& path,
                                const std::vector<std::string>& overrides);

/// Refuses a Catalyst script that does not exist, with the place where the case names it.
void check_case_scripts(const Communicator& communicator, const CaseFile& case_file);

/// `inspect` sees the whole mesh on the root, each time that it is loaded.
std::unique_ptr<Simulation> make_simulation(const Communicator& communicator, const CaseFile& case_file,
                                            const std::function<void(const CgnsMesh&)>& inspect = {});

/// Puts a checkpoint's state into a simulation on the same mesh. `file` names the checkpoint in errors.
void restore_checkpoint(Simulation& simulation, Checkpoint checkpoint, const std::filesystem::path& file);

/// Whether the root rank sees the file.
bool exists_on_root(const Communicator& communicator, const std::filesystem::path& file);

}  // namespace emberjet
