// The kinetics kernel and the chemistry of a mesh. They are tested here because they need a mechanism from a file.

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "combustion/combustion_settings.hpp"
#include "combustion/detailed/detailed_chemistry.hpp"
#include "combustion/detailed/ignition.hpp"
#include "combustion/detailed/reactors.hpp"
#include "combustion/detailed/work_sharing.hpp"
#include "core/error.hpp"
#include "parallel/traffic.hpp"
#include "support/instruction_sets.hpp"
#include "support/meshes.hpp"
#include "support/outside_data.hpp"
#include "support/test_mechanism.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

void expect_jacobian_of_differences(const Mechanism& mechanism) {
    Reactors reactors(mechanism, mechanism.species);
    const int species = count(mechanism.species);
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform;
    for (int trial = 0; trial < 6; ++trial) {
        std::vector<double> state(species + 1);
        for (double& value : state) value = std::pow(10, trial / 2.0 - uniform(random) - 1);
        state[species] = 650 + 410 * trial;
        const auto evaluate = [&](std::span<const double> at) {
            return reactors.production_rates(at[species], at.first(species));
        };
        const ProductionRates exact = evaluate(state);
        std::vector<double> scale(species);
        for (int i = 0; i < species; ++i) {
            for (int j = 0; j <= species; ++j) scale[i] = std::max(scale[i], std::abs(exact.jacobian[i][j] * state[j]));
        }
        for (int j = 0; j <= species; ++j) {
            std::vector<double> above = state, below = state;
            above[j] *= 1 + 1e-5;
            below[j] *= 1 - 1e-5;
            const std::vector<double> high = evaluate(above).rates, low = evaluate(below).rates;
            for (int i = 0; i < species; ++i) {
                ASSERT_NEAR(exact.jacobian[i][j] * state[j], (high[i] - low[i]) / 2e-5, 2e-6 * scale[i])
                    << i << " by " << j;
            }
        }
    }
}

std::vector<double> stoichiometric_moles(const Mechanism& mechanism, const char* fuel_name) {
    const auto index = [&](const char* name) { return find_species(mechanism.species, name).value_or(0); };
    const Formula& fuel = mechanism.species[index(fuel_name)].atoms;
    std::vector<double> moles(mechanism.species.size());
    moles[index(fuel_name)] = 1 / (fuel.at("C") + fuel.at("H") / 4);
    moles[index("O2")] = 1;
    moles[index("N2")] = 3.76;
    return moles;
}

double stoichiometric_delay(const Mechanism& mechanism, const char* fuel_name, double temperature) {
    return ignite(mechanism, mechanism.species, stoichiometric_moles(mechanism, fuel_name), temperature, 60e5)
        .delay.value_or(0);
}

/// As a run integrates a cell: in fixed steps, in single precision, with the default tolerances.
double stepped_delay(const Mechanism& mechanism, const char* fuel_name, double temperature, double dt) {
    const SubMesh mesh = test_meshes::box(Communicator::self(), {1, 1, 1});
    const GasMixture mixture(mechanism.species);
    GasState gas(mesh, mixture);
    const std::span<double> fractions = gas.mass_fractions[0];
    std::ranges::transform(stoichiometric_moles(mechanism, fuel_name), mechanism.species, fractions.begin(),
                           std::multiplies(), {}, &Species::molar_mass);
    const double mass = std::accumulate(fractions.begin(), fractions.end(), 0.0);
    for (double& fraction : fractions) fraction /= mass;
    gas.density[0] = 60e5 / (mixture.specific_gas_constant(fractions) * temperature);
    gas.temperature[0] = temperature;
    gas.internal_energy[0] = mixture.internal_energy(fractions, temperature);
    gas.update_properties(mixture, 0);
    DetailedChemistry chemistry(mesh, mixture, {.mechanism = std::make_shared<Mechanism>(mechanism)}, 0);
    int steps = 0;
    for (; gas.temperature[0] < 2300 && steps < 10000; ++steps) chemistry.advance(gas, dt);
    return (steps - 0.5) * dt;
}

TEST(Kinetics, JacobianMatchesFiniteDifferences) { expect_jacobian_of_differences(every_form_mechanism()); }

TEST(Kinetics, IgnitionDelaysMatchCanteraOnEveryInstructionSet) {
    const Mechanism mechanism = every_form_mechanism();
    on_every_instruction_set([&] {
        EXPECT_NEAR(stoichiometric_delay(mechanism, "C7H16", 700) / 1.977480e-1, 1, 2e-3);
        EXPECT_NEAR(stoichiometric_delay(mechanism, "C7H16", 1000) / 8.898504e-4, 1, 2e-3);
        EXPECT_NEAR(stoichiometric_delay(mechanism, "C7H16", 1400) / 9.965190e-6, 1, 2e-3);
        EXPECT_NEAR(stepped_delay(mechanism, "C7H16", 1000, 1e-6) / 8.898504e-4, 1, 2e-3);
    });
}

TEST(Kinetics, PublishedMechanismsMatchCantera) {
    SKIP_WITHOUT_OUTSIDE_DATA();
    struct Published {
        const char *folder, *file, *fuel;
        std::array<double, 4> delays;  // by Cantera 3.2 [ms]
    };
    for (const Published& published :
         {Published{"dodecane_yao53_pele", "mechanism.inp", "NC12H26", {0.1885, 0.0780, 0.1373, 0.0554}},
          Published{"heptane_nordin41", "mech_41s168r.dat", "C7H16", {0.3474, 0.1922, 0.3269, 0.0696}},
          Published{"heptane_lu68", "chem.inp", "nc7h16", {0.7657, 0.3219, 0.6408, 0.0802}}}) {
        const std::filesystem::path folder = outside_data("mechanisms") / published.folder;
        const Mechanism mechanism = read_mechanism(folder / published.file, folder / "therm.dat");
        expect_jacobian_of_differences(mechanism);
        const std::array temperatures{800, 900, 1000, 1200};
        for (int i = 0; i < 4; ++i) {
            const double delay = 1e-3 * published.delays[i];
            for (const double dt : {5e-7, 1e-5}) {
                EXPECT_NEAR(stepped_delay(mechanism, published.fuel, temperatures[i], dt), delay,
                            0.005 * delay + dt / 2);
            }
            EXPECT_NEAR(1e3 * stoichiometric_delay(mechanism, published.fuel, temperatures[i]) / published.delays[i], 1,
                        0.01);
        }
    }
}

TEST(Kinetics, SinglePrecisionIsUsedAndAgreesWithDouble) {
    const Mechanism mechanism = every_form_mechanism();
    Reactors reactors(mechanism, mechanism.species);
    std::mt19937 random(3);
    std::uniform_real_distribution<double> uniform;
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<double> single{450 + 2500 * uniform(random), std::pow(100, uniform(random)), 0, 0.02, 0.2, 0.75};
        while (count(single) < reactors.record_size()) single.push_back(std::pow(1e-9, 0.3 + uniform(random)));
        std::vector<double> twice = single;
        reactors.advance(single, 1e-6, {1e-4, 1e-10});
        reactors.advance(twice, 1e-6, {1e-4 * (1 - 1e-15), 1e-10});
        double largest = 0, difference = 0;
        for (int i = ReactorRecord::fractions; i < count(single); ++i) {
            largest = std::max(largest, std::abs(twice[i]));
            difference = std::max(difference, std::abs(single[i] - twice[i]));
        }
        EXPECT_LT(difference, 1e-3 * largest) << trial;
        EXPECT_GT(difference, 1e-10 * largest) << trial;
    }
}

TEST(WorkSharing, HandoversPairUpAndEvenTheLoads) {
    std::mt19937 random(2);
    for (const int ranks : {1, 2, 3, 7, 64}) {
        std::vector<double> loads(ranks);
        for (double& load : loads) load = random() % 3 == 0 ? random() % 10000 : 0;
        const double mean = std::accumulate(loads.begin(), loads.end(), 0.0) / ranks;
        std::map<std::pair<int, int>, double> given;
        std::vector<Handover> handovers;
        for (int rank = 0; rank < ranks; ++rank) {
            plan_handovers(loads, rank, 1e-6, handovers);
            double left = loads[rank];
            for (const auto& [partner, amount] : handovers) left -= given[{rank, partner}] = amount;
            EXPECT_NEAR(left, mean, 1e-5);
        }
        EXPECT_LE(count(given), 2 * (ranks - 1));
        for (const auto& [pair, amount] : given) EXPECT_EQ(given.at({pair.second, pair.first}), -amount);
    }
}

/// A row of closed cells with heptane in air and an inert extra species.
struct ReactingRow {
    static constexpr int fuel = 0, oxygen = 1, nitrogen = 2, hydroxyl = 9;

    ReactingRow(const Communicator& ranks, int cells, Closure closure = Closure::well_mixed,
                Mechanism mechanism = every_form_mechanism())
        : mesh(test_meshes::box(ranks, {1, 1, cells})),
          settings{.mechanism = std::make_shared<Mechanism>(std::move(mechanism)), .closure = closure},
          mixture(with_inert(settings.mechanism->species)),
          gas(mesh, mixture),
          chemistry(mesh, mixture, settings, fuel) {}

    static std::vector<Species> with_inert(std::vector<Species> species) {
        species.push_back(alkane_vapour(10));
        return species;
    }

    void fill(Index cell, double temperature, double fuel_fraction) {
        const std::span<double> y = gas.mass_fractions[cell];
        y[fuel] = fuel_fraction;
        y.back() = 0.01;
        y[oxygen] = 0.23 * (0.99 - fuel_fraction);
        y[nitrogen] = 0.77 * (0.99 - fuel_fraction);
        gas.density[cell] = 20;
        gas.temperature[cell] = temperature;
        gas.internal_energy[cell] = mixture.internal_energy(y, temperature);
        gas.update_properties(mixture, cell);
    }

    /// A flame in the first quarter, from lean to rich, and air in the rest.
    void fill_flame() {
        for (Index cell = 0; cell < mesh.own_cells; ++cell) {
            const int i = mesh.file_cell[cell];
            fill(cell, 1100 + 37 * (i % 11), i < mesh.total_cells / 4 ? 0.01 * (1 + i % 13) : 0);
        }
    }

    double element_fraction(Index cell, const char* element) const {
        double moles = 0;
        for (int i = 0; i < mixture.size(); ++i) {
            const Species& species = mixture.species()[i];
            moles += gas.mass_fractions[cell][i] / species.molar_mass * atom_count(species.atoms, element);
        }
        return moles * molar_mass({{element, 1}});
    }

    SubMesh mesh;
    CombustionSettings settings;
    GasMixture mixture;
    GasState gas;
    DetailedChemistry chemistry;
};

TEST(DetailedChemistry, KeepsElementsAndReleasesTheHeatOfReaction) {
    ReactingRow row(Communicator::self(), 52);
    row.fill_flame();
    for (Index cell = 0; cell < 52; ++cell) {
        row.gas.mass_fractions[cell][ReactingRow::hydroxyl] = -1e-8;
        row.gas.update_properties(row.mixture, cell);
    }
    const std::array elements{"C", "H", "O", "N"};
    std::vector<double> before, heat(52);
    std::vector<double> stored(52);
    for (Index cell = 0; cell < 52; ++cell) {
        for (const char* element : elements) before.push_back(row.element_fraction(cell, element));
    }
    const auto chemical_energy = [&](Index cell) {
        double energy = 0;
        for (int i = 0; i < row.mixture.size(); ++i) {
            energy += 20 * row.gas.mass_fractions[cell][i] * row.mixture.species_enthalpy(i, 298.15);
        }
        return energy;
    };
    for (Index cell = 0; cell < 52; ++cell) stored[cell] = chemical_energy(cell);
    for (int step = 0; step < 1000; ++step) {
        row.chemistry.advance(row.gas, 1e-6);
        for (Index cell = 0; cell < 52; ++cell) heat[cell] += 1e-6 * row.gas.heat_release_rate[cell];
    }
    for (Index cell = 0; cell < 52; ++cell) {
        for (int e = 0; e < 4; ++e) EXPECT_NEAR(row.element_fraction(cell, elements[e]), before[4 * cell + e], 1e-13);
        EXPECT_NEAR(heat[cell], stored[cell] - chemical_energy(cell), 1e-3);
        EXPECT_GT(std::ranges::min(row.gas.mass_fractions[cell]), -2e-8);
        EXPECT_EQ(row.gas.mass_fractions[cell].back(), 0.01);
    }
    EXPECT_GT(std::ranges::max(row.gas.temperature), 2800);
}

TEST(DetailedChemistry, FirstOrderDecayIsExponentialAndStirringSlowsIt) {
    Mechanism mechanism = every_form_mechanism();
    mechanism.reactions.resize(1);
    mechanism.reactions[0].forward_orders = {{ReactingRow::fuel, 1}};
    mechanism.reactions[0].rate = {5e5, 0, 0};
    const auto burnt = [&](Closure closure) {
        ReactingRow row(Communicator::self(), 1, closure, mechanism);
        row.fill(0, 1000, 0.02);
        row.gas.k[0] = 10;
        row.gas.epsilon[0] = 2e4;
        row.chemistry.advance(row.gas, 1e-6);
        return 0.02 - row.gas.mass_fractions[0][ReactingRow::fuel];
    };
    const double mixed = 0.02 * (1 - std::exp(-0.5));
    EXPECT_NEAR(burnt(Closure::well_mixed) / mixed, 1, 1e-3);
    const double chemical_time = 1e-6 * (0.02 + 0.23 * 0.97) / (mixed * (1 + 3.5 * 31.998 / 100.205));
    const double mixing_time = CombustionSettings{}.mixing_constant * 10 / 2e4;
    EXPECT_NEAR(burnt(Closure::partially_stirred) / mixed, chemical_time / (chemical_time + mixing_time), 1e-3);
}

TEST(DetailedChemistry, MixingLimitsASpraysHeatReleaseButNotAPremixedCharges) {
    // The heat released in one turbulent time [J/kg].
    const auto heat = [](Closure closure, double fuel, double mixture_fraction, double mixing_time) {
        ReactingRow row(Communicator::self(), 1, closure);
        row.fill(0, 2000, fuel);
        row.gas.mixture_fraction[0] = mixture_fraction;
        row.gas.k[0] = 10;
        row.gas.epsilon[0] = 10 / mixing_time;
        row.chemistry.advance(row.gas, 1e-4);
        return mixing_time * row.gas.heat_release_rate[0] / row.gas.density[0];
    };
    // Heptane takes 11 O2, and decane 15.5. The lean cell is limited by those, and the rich one by its oxygen.
    const double per_oxygen = CombustionSettings{}.greatest_damkoehler * 13.1e6;
    EXPECT_NEAR(heat(Closure::mixing_limited, 0.02, 0.5, 1) /
                    (per_oxygen * (0.02 * 11 / 100.205 + 0.01 * 15.5 / 142.286) * 31.998),
                1, 0.01);
    EXPECT_NEAR(heat(Closure::mixing_limited, 0.08, 0.5, 1) / (per_oxygen * 0.23 * 0.91), 1, 0.01);

    EXPECT_EQ(heat(Closure::mixing_limited, 0.06, 0.5, 1e-4), heat(Closure::well_mixed, 0.06, 0.5, 1e-4));
    EXPECT_EQ(heat(Closure::mixing_limited, 0.06, 0, 1), heat(Closure::well_mixed, 0.06, 0, 1));
}

TEST(DetailedChemistry, MixingLetsACellWithLittleToBurnGainHalfOfItsHeat) {
    ReactingRow row(Communicator::self(), 1, Closure::mixing_limited);
    row.fill(0, 2000, 1e-3);
    row.gas.mass_fractions[0][ReactingRow::nitrogen] += std::exchange(row.gas.mass_fractions[0].back(), 0);
    row.gas.internal_energy[0] = row.mixture.internal_energy(row.gas.mass_fractions[0], 2000);
    row.gas.update_properties(row.mixture, 0);
    row.gas.mixture_fraction[0] = 0.5;
    row.gas.k[0] = row.gas.epsilon[0] = 10;
    const double enthalpy = row.gas.density[0] * row.gas.heat_capacity[0] * row.gas.temperature[0];
    row.chemistry.advance(row.gas, 1e-4);
    EXPECT_NEAR(row.gas.heat_release_rate[0] / enthalpy, 0.5, 0.005);
}

TEST(DetailedChemistry, SkipsOnlyCellsThatCannotReact) {
    ReactingRow row(Communicator::self(), 5);
    row.fill(0, 1400, 0.9e-6);
    row.fill(1, 440, 0.05);
    row.fill(2, 1400, 1.1e-6);
    row.fill(3, 2500, 0);
    row.fill(4, 600, 0.05);
    std::ranges::fill(row.gas.heat_release_rate, 1);
    row.chemistry.advance(row.gas, 1e-4);
    for (Index cell = 0; cell < 5; ++cell) EXPECT_EQ(row.gas.heat_release_rate[cell] == 0, cell < 2) << cell;
}

TEST(ParallelDetailedChemistry, SharedWorkGivesTheSameBits) {
    const Communicator world = Communicator::world();
    ReactingRow shared(world, 2000), alone(Communicator::self(), 2000);
    shared.fill_flame();
    alone.fill_flame();
    const std::int64_t sent_before = traffic().bytes;
    for (int step = 0; step < 30; ++step) shared.chemistry.advance(shared.gas, 2e-6);
    if (world.size() > 1) {
        EXPECT_GT(traffic().bytes - sent_before, 30 * 10 * 100) << "this rank neither lent nor took cells";
    }
    // A new object at each step remembers no costs, as after a restart.
    for (int step = 0; step < 30; ++step) {
        DetailedChemistry(alone.mesh, alone.mixture, alone.settings, ReactingRow::fuel).advance(alone.gas, 2e-6);
    }
    for (Index cell = 0; cell < shared.mesh.own_cells; ++cell) {
        const Index same =
            std::ranges::find(alone.mesh.file_cell, shared.mesh.file_cell[cell]) - alone.mesh.file_cell.begin();
        EXPECT_TRUE(std::ranges::equal(shared.gas.mass_fractions[cell], alone.gas.mass_fractions[same]));
        EXPECT_EQ(shared.gas.temperature[cell], alone.gas.temperature[same]);
        EXPECT_EQ(shared.gas.heat_release_rate[cell], alone.gas.heat_release_rate[same]);
    }
}

TEST(ParallelDetailedChemistry, ACellThatFailsStopsEveryRank) {
    ReactingRow row(Communicator::world(), 400);
    row.fill_flame();
    for (Index cell = 0; cell < row.mesh.own_cells; ++cell) {
        if (row.mesh.file_cell[cell] == 3) row.gas.mass_fractions[cell][ReactingRow::hydroxyl] = std::nan("");
    }
    EXPECT_THAT([&] { row.chemistry.advance(row.gas, 1e-6); },
                ::testing::ThrowsMessage<RunError>(::testing::HasSubstr("did not converge in cell 4 ")));  // from 1
}

}  // namespace
}  // namespace emberjet
