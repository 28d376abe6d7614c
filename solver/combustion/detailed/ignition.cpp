#include "combustion/detailed/ignition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "combustion/detailed/reactors.hpp"
#include "core/error.hpp"
#include "thermo/gas_mixture.hpp"

namespace emberjet {

Ignition ignite(const Mechanism& mechanism, const std::vector<Species>& gases, std::span<const double> moles,
                double temperature, double pressure) {
    // The peak of dT/dt is found among intervals that are at most this share of the time and this many kelvins wide.
    constexpr double widest_share = 0.02, widest_rise = 4;
    constexpr ReactorTolerances tolerances{1e-5, 1e-18};

    const GasMixture mixture(gases);
    Rows rows(2, mixture.size());
    std::span<double> fractions = rows[0], next_fractions = rows[1];
    double mass = 0;
    for (int i = 0; i < mixture.size(); ++i) mass += fractions[i] = moles[i] * gases[i].molar_mass;
    for (double& fraction : fractions) fraction /= mass;
    const double density = pressure / (mixture.specific_gas_constant(fractions) * temperature);
    const double energy = mixture.internal_energy(fractions, temperature);

    Reactors reactors(mechanism, gases);
    std::vector<double> record(reactors.record_size());
    double time = 0, interval = 1e-10, lowest = temperature, fastest = 0, fastest_time = 0;
    while (time < longest_ignition_delay) {
        record[ReactorRecord::temperature] = temperature;
        record[ReactorRecord::density] = density;
        std::ranges::copy(fractions, record.begin() + ReactorRecord::fractions);
        reactors.advance(record, interval, tolerances);
        for (int i = 0; i < mixture.size(); ++i)
            next_fractions[i] = fractions[i] + record[ReactorRecord::fractions + i];
        const double rise = mixture.properties(next_fractions, energy, temperature).temperature - temperature;
        if (record[ReactorRecord::steps] == ReactorRecord::failed || !(std::abs(rise) <= widest_rise)) {
            interval /= 4;
            if (interval > 1e-15 * time && interval > 1e-20) continue;
            throw RunError(
                fmt::format("the chemistry did not converge at {:.4g} s and {:.5g} K; check the "
                            "mechanism's rates and units",
                            time, temperature));
        }
        if (rise / interval > fastest && rise > 1e-6) {
            fastest = rise / interval;
            fastest_time = time + interval / 2;
        }
        std::swap(fractions, next_fractions);
        time += interval;
        temperature += rise;
        lowest = std::min(lowest, temperature);
        const bool settled = time > 100 * fastest_time && temperature > lowest + 1 && std::abs(rise) < 1e-6;
        if (settled) break;
        const double growth = std::min(2.0, 0.5 * widest_rise / std::max(std::abs(rise), 1e-3));
        interval = std::min(interval * growth, std::max(widest_share * time, 1e-10));
    }

    Ignition result{std::nullopt, temperature, density * mixture.specific_gas_constant(fractions) * temperature};
    if (temperature > lowest + 10 && fastest_time < 0.9 * longest_ignition_delay) result.delay = fastest_time;
    return result;
}

}  // namespace emberjet
