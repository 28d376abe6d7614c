#pragma once

#include <filesystem>
#include <vector>

#include "core/constants.hpp"
#include "io/case/case_file.hpp"
#include "io/case/types.hpp"

namespace emberjet {

/// The case being filled in. Tables are read in the order below, so each may use what the earlier ones have set.
struct CaseTarget {
    CaseFile& file;
    Case& settings;
    std::filesystem::path folder;  ///< of the case file, absolute
};

Key engine_key(const CaseTarget& target);
Key mesh_key(const CaseTarget& target);
Key partition_key(const CaseTarget& target);
Key gas_key(const CaseTarget& target);
Key turbulence_key(const CaseTarget& target);
Key boundary_key(const CaseTarget& target);
Key injector_key(const CaseTarget& target);
Key spray_key(const CaseTarget& target);
Key combustion_key(const CaseTarget& target);
Key time_key(const CaseTarget& target);
Key probe_key(const CaseTarget& target);
Key line_key(const CaseTarget& target);
Key catalyst_key(const CaseTarget& target);
Key output_key(const CaseTarget& target);

// Within an injector.
Key fuel_key(Liquid& liquid);
Key liquid_key(Liquid& liquid);

inline constexpr Range crank_angles{"rad", -4 * pi, 4 * pi};
inline constexpr Range gas_velocities{"m/s", -2000, 2000};
inline constexpr Range turbulent_energies{"m2/s2", 1e-12, 1e6};
inline constexpr Range dissipation_rates{"m2/s3", 1e-15, 1e15};

Type<Composition> composition_type(bool by_mole);
/// A length of time, which with an engine may be given in crank degrees.
Type<double> duration_type(const CaseTarget& target, double shortest = 1e-12);
/// A moment of the run, which with an engine may be given as a crank angle.
Type<double> instant_type(const CaseTarget& target);

}  // namespace emberjet
