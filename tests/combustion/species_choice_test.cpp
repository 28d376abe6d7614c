#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "combustion/combustion.hpp"
#include "combustion/detailed/mechanism.hpp"
#include "combustion/species_choice.hpp"
#include "core/error.hpp"
#include "thermo/builtin_species.hpp"

namespace emberjet {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<NamedSpecies> named_air{{"O2"}, {"n2"}};

std::vector<Liquid> liquids_named(std::initializer_list<const char*> names) {
    std::vector<Liquid> liquids;
    for (const char* name : names) liquids.push_back(built_in_liquid(name).value());
    return liquids;
}

std::vector<std::string> chosen_names(const SpeciesChoice& choice) {
    std::vector<std::string> names(choice.species.size());
    std::ranges::transform(choice.species, names.begin(), &Species::name);
    return names;
}

std::string choice_refusal(const CombustionSettings& settings, const std::vector<Liquid>& fuels,
                           const std::vector<NamedSpecies>& names = named_air) {
    try {
        choose_species(settings, fuels, names);
    } catch (const InputError& error) {
        return error.key() + ": " + error.what();
    }
    return "accepted";
}

CombustionSettings settings_with_heptanes(std::initializer_list<const char*> isomers) {
    Mechanism mechanism{{builtin_species("O2").value()}};
    for (const char* name : isomers) {
        mechanism.species.push_back(alkane_vapour(7));
        mechanism.species.back().name = name;
    }
    return {.model = CombustionModel::detailed, .mechanism = std::make_shared<Mechanism>(mechanism)};
}

TEST(SpeciesChoice, InertRunsCarryOnlyWhatTheyNeed) {
    const SpeciesChoice choice = choose_species({}, liquids_named({"n-heptane", "n-dodecane", "n-heptane"}), named_air);
    EXPECT_THAT(chosen_names(choice), ElementsAre("C7H16", "C12H26", "O2", "N2"));
    EXPECT_THAT(choice.vapours, ElementsAre(0, 1, 0));
    EXPECT_EQ(choose_species({}, {}, named_air).fuel, -1);
}

TEST(SpeciesChoice, ShellCtcWithEmissionsFitsInTwoBlocks) {
    const CombustionSettings settings{.model = CombustionModel::shell_ctc, .emissions = true};
    const std::vector<NamedSpecies> names{{"O2"}, {"N2"}, {"Ar"}, {"He"}, {"CO2"}};
    EXPECT_LE(count(choose_species(settings, liquids_named({"n-dodecane"}), names).species), 2 * block_width);
}

TEST(SpeciesChoice, FindsTheFuelInAMechanism) {
    const std::vector<Liquid> heptane = liquids_named({"n-heptane"});
    const SpeciesChoice choice = choose_species(settings_with_heptanes({"nc7h16"}), heptane, named_air);
    EXPECT_THAT(chosen_names(choice), ElementsAre("O2", "nc7h16", "N2"));
    EXPECT_EQ(choice.fuel, 1);

    CombustionSettings two = settings_with_heptanes({"ic7h16", "nc7h16"});
    EXPECT_THAT(choice_refusal(two, heptane), AllOf(HasSubstr("ic7h16, nc7h16"), HasSubstr("combustion.fuel_species")));
    EXPECT_THAT(choice_refusal(two, liquids_named({"n-dodecane"})),
                HasSubstr("no species with the formula of n-dodecane"));
    two.fuel_species = "NC7H16";
    EXPECT_EQ(choose_species(two, liquids_named({"n-tetradecane"}), named_air).fuel, 2);
    two.fuel_species = "nc7h15";
    EXPECT_THAT(choice_refusal(two, heptane), AllOf(HasSubstr("combustion.fuel_species: "), HasSubstr("'nc7h16'")));
}

TEST(SpeciesChoice, RefusalsNameTheKeyAndTheRemedy) {
    const std::vector<Liquid> heptane = liquids_named({"n-heptane"});
    const CombustionSettings shell{.model = CombustionModel::shell_ctc};
    EXPECT_THAT(choice_refusal({}, heptane, {{"H20O", "boundary.in.mole_fractions"}}),
                AllOf(HasSubstr("boundary.in.mole_fractions: "), HasSubstr("'H2O'")));
    EXPECT_THAT(choice_refusal(settings_with_heptanes({"nc7h16"}), heptane, {{"CH4"}}),
                HasSubstr("the mechanism has no species"));
    EXPECT_THAT(choice_refusal(shell, {}), HasSubstr("no fuel"));
    EXPECT_THAT(choice_refusal(shell, heptane, {{"CH4"}}), HasSubstr("both C7H16 and CH4"));
    EXPECT_THAT(choice_refusal(shell, {{.name = "water", .hydrogen = 2, .oxygen = 1}}), HasSubstr("H2O is not one"));
    EXPECT_THAT(choice_refusal({}, {{.name = "toluene", .carbon = 7, .hydrogen = 8}}),
                HasSubstr("vapour_formation_enthalpy"));
    EXPECT_THAT(choice_refusal({.shell = {{"sped", 1}}}, heptane),
                AllOf(HasSubstr("combustion.shell.sped: "), HasSubstr("mean \"speed\"")));
    EXPECT_THAT(choice_refusal({.ctc = {{"c2", -1}}}, heptane), HasSubstr("combustion.ctc.c2 is -1"));
}

}  // namespace
}  // namespace emberjet
