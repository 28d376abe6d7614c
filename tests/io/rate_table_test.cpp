#include <random>

#include "io/case/spreadsheet.hpp"
#include "io/case_fixture.hpp"
#include "io/text.hpp"

namespace emberjet {
namespace {

class RateTable : public CaseFixture {
protected:
    using Points = std::vector<std::pair<double, double>>;

    Points points(const std::string& rate) const {
        Points result;
        const CaseFile file = read(table_case, {"injector.0.rate=" + rate});
        for (const RatePoint& point : file.settings.spray.injectors.at(0).pulses.at(0).rate)
            result.emplace_back(point.time, point.rate);
        return result;
    }
    std::string table_refusal(const std::string& csv) const {
        return refusal(table_case, {"injector.0.rate=" + write("rate.csv", csv).string()});
    }

    const std::string table_case = vessel_case.substr(0, vessel_case.find("duration"));
    const Points clean{{0, 0}, {1e-4, 2.25e-3}, {1.5e-3, 0}};
};

TEST_F(RateTable, EveryOrdinaryWayOfSavingItGivesTheSameBits) {
    for (const char* csv : {
             "time,rate\n0,0\n1e-4,0.00225\n0.0015,0\n",
             "0,0\n1E-04,2.25E-03\n0.0015,0",
             "time_ms,mass_flow_g_per_s\n0,0\n0.1,2.25\n1.5,0\n",
             "TIME_MS,MDOT_G_S\n0,0\n0.1,2.25\n1.5,0\n",
             "\xEF\xBB\xBFInjector 3, 1500 bar;\r\n;\r\nZeit [ms];Rate [g/s]\r\n0;0\r\n0,1;2,250\r\n1,5;0\r\n;\r\n",
             "sep=;\nRail pressure;1500\nt/ms;ROI (mg/ms)\n0;0\n0,1;2,25\n\n1,5;0\nTotal;2,25\n",
             "\"Time, ms\",\"Rate, g/s\"\n\"0\",\"0\"\n\"0,1\",\"2,25\"\n\"1,5\",\"0\"\n",
             "Time\tRate\rus\tg/s\r0\t0\r100\t2.25\r1500\t0\r",
             "# from the rig\n# time [ms]  rate [g/s]\n  0    0\n  0.1  2.25\n# closing\n  1.5  0\n",
             "time [ms]  mass flow [g/s]\n0 0\n0.1 2.25\n1.5 0\n",
             "time in ms, rate in g/s\n0, 0\n0.1, 2.25\n1.5, -0.01\n",
             ",time (ms),rate (g/s),note\n0,0,0,\n1,0.1,2.25,open\n2,1.5,0,\n",
             "time_ms,mass_flow_g_per_s\nms,g/s\n0,0\n0.1,2.25\n1.5,0\n",
             "rate [g/s],time [ms]\n0,0\n2.25,0.1\n0,1.5\n",
             "0 ms,0 g/s\n0.1 ms,2.25 g/s\n1.5 ms,0 g/s\n",
         }) {
        EXPECT_EQ(points(write("rate.csv", csv)), clean) << csv;
    }
    EXPECT_EQ(points("[[0, 0], [0.1 ms, 2.25 g/s], [1.5 ms, 0]]"), clean);
    EXPECT_EQ(points("{time = [0, 1e-4, 1.5 ms], rate = [0, 2.25 g/s, 0]}"), clean);
}

TEST_F(RateTable, BareMillisecondsInTheCaseAreRefusedUnlessADurationStretchesThem) {
    const std::string rate = "injector.0.rate=[[0, 0], [0.1, 1 g/s], [1.5, 0]]";
    EXPECT_THAT(refusal(table_case, {rate}), testing::HasSubstr("1.5 has no unit"));
    EXPECT_NO_THROW(read(table_case, {rate, "injector.0.duration=1.5 ms"}));
}

TEST_F(RateTable, AVolumeRateTakesTheLiquidsDensity) {
    // CoolProp gives 612 kg/m3 for heptane at 373 K.
    EXPECT_NEAR(points(write("rate.csv", "t [ms],flow [mm3/ms]\n0,1\n1,1\n")).at(0).second, 612e-6, 6e-6);
}

TEST_F(RateTable, ADoubtIsNamedWithItsLine) {
    const std::vector<std::pair<const char*, const char*>> examples{
        {"time,rate\n0,0\n0.05,2\n1.5,0\n", "rate.csv:4: in the time column, 1.5 has no unit"},
        {"t [ms],rate [mm]\n0,0\n1,2\n", "rate.csv:2: in the rate column, \"mm\" has the wrong dimension"},
        {"t [ms],rate [g/s]\n0,0\n0.1,n/a\n1.5,0\n", "rate.csv:3: column 2 has \"n/a\""},
        {"t [ms],rate [g/s]\n#DIV/0!,0\n0.1,2\n1.5,0\n", "rate.csv:2: column 1 has \"#DIV/0!\""},
        {"t [ms],rate [g/s]\n0,0\n0.1,2\nNaN,0\n", "rate.csv:4: column 1 has \"NaN\""},
        {"t [ms],rate [g/s]\n0,0\n0.1,2\n1.5,\n", "rate.csv:4: column 2 has nothing"},
        {"t [ms],rate [g/s]\n0,0\n0,1,2,25\n", "rate.csv:3: the row has more numbers"},
        {"t [ms],rate [g/s]\n0,0,0,0\n0,1,2,25\n", "rate.csv:2: "},
        {"t [us]\trate [g/s]\n0\t0\n1,500\t2\n", "rate.csv:3: a comma here may be"},
        {"t [us];rate [g/s]\n0;0,5\n1.500;2\n", "rate.csv:3: the table has both points and commas"},
        {"t [ms],rate [g/s]\n0,0\n2,2\n1,0\n", "rate.csv:4: the time goes back"},
        {"t [ms],rate [g/s]\n0,0\n1,2\n2,-1\n", "rate.csv:4: the rate is negative"},
        {"t [ms],a [g/s],b [g/s]\n0,0,0\n1,2,3\n", "rate.csv:2: there are 3 columns"},
        {"t [ms],rate [%]\n0,0\n1,100\n", "give a mass or a pressure"},
        {"t [ms],rate [g/s]\n0,1\n", "two or more"},
        {"", "no line has two numbers"},
    };
    for (const auto& [csv, message] : examples) EXPECT_THAT(table_refusal(csv), ::testing::HasSubstr(message)) << csv;
    EXPECT_THAT(table_refusal(replaced(std::string(max_table_rows + 1, 'x'), "x", "0,1\n")),
                ::testing::HasSubstr("more than 100000 rows"));
}

using CaseMutation = RateTable;

std::string with_random_damage(std::string text, std::mt19937& random) {
    const std::vector<std::string> pieces{"[",
                                          "]",
                                          "{",
                                          "}",
                                          "\"",
                                          "'",
                                          ",",
                                          ";",
                                          ".",
                                          "=",
                                          "\n",
                                          "\r",
                                          "\t",
                                          " ",
                                          "#",
                                          "-",
                                          "(",
                                          "0",
                                          "9999999999999999999",
                                          "e308",
                                          "nan",
                                          "\xFF",
                                          "\\",
                                          "deg",
                                          "1979-05-27",
                                          "[[",
                                          "/"};
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
        const std::size_t at = random() % (text.size() + 1), length = random() % 12;
        switch (random() % 6) {
            case 0:
                text.erase(at, length);
                break;
            case 1:
                text.insert(at, text.substr(random() % (text.size() + 1), 4 * length));
                break;
            case 2:
                text.replace(at, 1, 1, static_cast<char>(random()));
                break;
            case 3:
                text.erase(at, length == 0 ? text.size() : text.find('\n', at) - at);
                break;
            default:
                text.insert(at, pieces[random() % pieces.size()]);
        }
    }
    return text;
}

/// Any other exception, or a crash, fails the test.
TEST_F(CaseMutation, ADamagedCaseIsRefusedOrResolvesToOneThatReadsBack) {
    std::mt19937 random(2);
    int accepted = 0;
    for (int i = 0; i < 3000; ++i) {
        const std::string text =
            i % 3 == 0 ? engine_case : with_random_damage(i % 2 == 0 ? vessel_case : engine_case, random);
        const std::string override =
            i % 3 == 0 ? with_random_damage("injector.0.pulse.1.rate=[[0 ms, 1], [1 ms, 2]]", random) : "spray.seed=2";
        std::string resolved;
        try {
            resolved = read(text, {override}).resolved_text;
        } catch (const InputError&) {
            continue;
        }
        ++accepted;
        EXPECT_EQ(read(resolved).resolved_text, resolved) << text;
    }
    EXPECT_GT(accepted, 20);
}

TEST_F(CaseMutation, ADamagedRateTableIsRefusedOrStaysInOrder) {
    std::mt19937 random(3);
    int accepted = 0;
    for (int i = 0; i < 1500; ++i) {
        const std::string csv =
            with_random_damage(i % 2 == 0 ? "time_ms,mass_flow_g_per_s\n0,0\n0.1,2.25\n1.4,2\n1.5,0\n"
                                          : "Rig 3;\r\n\"t [ms]\";rate (g/s)\r\n0;0\r\n0,1;2,25\r\n1,5;0\r\n",
                               random);
        try {
            const Points table = points(write("rate.csv", csv));
            ++accepted;
            EXPECT_TRUE(std::ranges::is_sorted(table, {}, &Points::value_type::first)) << csv;
            for (const auto& [time, rate] : table)
                EXPECT_TRUE(time >= 0 && rate >= 0 && std::isfinite(time + rate)) << csv;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), ::testing::HasSubstr("rate.csv"));
        }
    }
    EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace emberjet
