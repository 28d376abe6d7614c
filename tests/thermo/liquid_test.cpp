#include <gtest/gtest.h>

#include "thermo/builtin_species.hpp"
#include "thermo/liquid_table.hpp"

namespace emberjet {
namespace {

struct SpotValue {
    const char* fuel;
    double temperature, density, vapour_pressure, latent_heat, heat_capacity, viscosity, surface_tension;
};

// CoolProp 7.1. Tetradecane: the PPDS correlations, Jasper's surface tension and Poling's heat capacity.
constexpr auto spot_values = std::to_array<SpotValue>({
    {"n-heptane", 300, 677.94, 6674.9, 3.6397e5, 2247.7, 3.8196e-4, 0.019551},
    {"n-heptane", 373, 612.82, 1.0577e5, 3.1582e5, 2565.1, 1.9535e-4, 0.012548},
    {"n-heptane", 450, 528.7, 6.4507e5, 2.4816e5, 2997.7, 1.0701e-4, 0.0058378},
    {"n-heptane", 500, 448.22, 1.5191e6, 1.7787e5, 3548.8, 6.9197e-5, 0.0021116},
    {"n-dodecane", 300, 744.29, 20.833, 3.6038e5, 2218.4, 1.3137e-3, 0.024762},
    {"n-dodecane", 363, 697.54, 1232, 3.2587e5, 2447.2, 5.6355e-4, 0.019319},
    {"n-dodecane", 500, 584.01, 1.2942e5, 2.4941e5, 3009.4, 1.7975e-4, 0.0090885},
    {"n-dodecane", 600, 462.81, 8.0714e5, 1.638e5, 3548.4, 7.6157e-5, 0.0028056},
    {"n-tetradecane", 300, 758.16, 2.3816, 3.641e5, 2216, 2.0018e-3, 0.025967},
});

TEST(Liquid, MatchesIndependentValuesUpToNearTheCriticalPoint) {
    for (const SpotValue& spot : spot_values) {
        SCOPED_TRACE(testing::Message() << spot.fuel << " at " << spot.temperature);
        const Liquid liquid = built_in_liquid(spot.fuel).value();
        const GasMixture mixture({builtin_species(liquid.vapour).value()});
        const LiquidState state = LiquidTable(liquid, mixture, 0).at(spot.temperature);
        EXPECT_NEAR(state.density / spot.density, 1, 0.02);
        EXPECT_NEAR(state.vapour_pressure / spot.vapour_pressure, 1, spot.vapour_pressure < 10 ? 0.1 : 0.02);
        EXPECT_NEAR(liquid_latent_heat(liquid, spot.temperature) / spot.latent_heat, 1, 0.035);
        EXPECT_NEAR(state.heat_capacity / spot.heat_capacity, 1, 0.03);
        EXPECT_NEAR(state.viscosity / spot.viscosity, 1, 0.15);
        EXPECT_NEAR(state.surface_tension, spot.surface_tension, 7e-4);
        // Where the saturated vapour is ideal, the two latent heats are the same.
        if (spot.vapour_pressure < 1e4) {
            EXPECT_NEAR(state.latent_heat / spot.latent_heat, 1, 0.02);
        }
    }
}

TEST(Liquid, EnergyAgreesWithTheVapoursAndHasAnInverse) {
    for (const std::string& name : built_in_liquid_names()) {
        const Liquid liquid = built_in_liquid(name).value();
        const GasMixture mixture({builtin_species(liquid.vapour).value()});
        const LiquidTable table(liquid, mixture, 0);
        EXPECT_TRUE(table.physical());
        for (int kelvin = 100; kelvin < 800; kelvin += 7) {
            const LiquidState state = table.at(kelvin);
            EXPECT_NEAR(table.temperature_at(state.energy, 400), kelvin, 1e-9);
            if (kelvin < table.lowest_temperature() || kelvin > table.highest_temperature()) continue;
            EXPECT_NEAR(state.energy + state.latent_heat, mixture.species_enthalpy(0, kelvin), 1);
        }
    }
}

TEST(Liquid, OwnHeatCapacityReplacesTheEstimate) {
    Liquid liquid = built_in_liquid("n-tetradecane").value();
    liquid.heat_capacity = {353140, 29.13, 0.86116};
    EXPECT_NEAR(liquid_heat_capacity(liquid, 298.15, 0), 2210.2, 2);
    EXPECT_FALSE(built_in_liquid("diesel"));
}

}  // namespace
}  // namespace emberjet
