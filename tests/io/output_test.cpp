#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/error.hpp"
#include "io/output/csv_log.hpp"
#include "io/output/output_folder.hpp"
#include "io/output/report.hpp"
#include "io/output/saved_run.hpp"
#include "io/output/svg_plot.hpp"
#include "io/output_scratch.hpp"

namespace emberjet {
namespace {

auto refuses_output(const char* words) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(words)); }

TEST(CsvLog, NumbersReadBackToTheSameBits) {
    const OutputScratch scratch;
    std::mt19937_64 bits(3);
    std::vector<double> times;
    CsvLog log(scratch.path / "history.csv", {{"step"}, {"time"}, {"absent"}});
    while (times.size() < 2000) {
        const auto time = std::bit_cast<double>(bits());
        if (!std::isnormal(time)) continue;
        log.append({{"step", times.size()}, {"time", time}, {"absent"}});
        times.push_back(time);
    }
    log.flush();
    const NumberTable table = read_saved_run(scratch.path).history;
    EXPECT_EQ(table.at("time"), times);
    EXPECT_THAT(table.at("absent"), testing::Each(testing::IsNan()));
}

TEST(CsvLog, GoesOnFromAStepWhereverTheFileWasCut) {
    const OutputScratch scratch;
    const std::string kept = "step,x\n9,0.5\n10,\n", lost = "11,0.25\n12,3\n";
    for (std::size_t length = 0; length <= lost.size(); ++length) {
        scratch.put("log.csv", kept + lost.substr(0, length));
        CsvLog log(scratch.path / "log.csv", {{"step"}, {"x"}});
        EXPECT_TRUE(log.resume_after(10));
        log.append({{"step", 11}, {"x", 7}});
        log.flush();
        EXPECT_EQ(scratch.get("log.csv"), kept + "11,7\n");
    }
    EXPECT_FALSE(CsvLog(scratch.path / "log.csv", {{"step"}, {"x"}}).resume_after(12));
    EXPECT_THAT([&] { CsvLog(scratch.path / "log.csv", {{"step"}, {"y"}}).resume_after(10); },
                refuses_output("log.csv:1"));
}

TEST(CsvLog, NamesStayText) {
    EXPECT_EQ(csv_text("wall_heat_rate"), "wall_heat_rate");
    EXPECT_EQ(csv_text("=1+1"), "'=1+1");
    EXPECT_EQ(csv_text("-z wall"), "'-z wall");
    EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
    EXPECT_EQ(csv_text("@a,\"b\"\n"), "\"'@a,\"\"b\"\" \"");
}

TEST(OutputFolder, FindsTheStepInAName) {
    for (const char* name : {"000120.png", "RenderView1_000120.png", "gas_000120.cgns", "000120.png.partial",
                             "slice_000120/slice_000120_3.vtp"}) {
        EXPECT_EQ(step_in_name(name), 120) << name;
    }
    EXPECT_EQ(step_in_name("1234567.png"), 1234567);
    for (const char* name : {"figure1.png", "000120 (copy).png", "000120_annotated.png", "notes.txt", "000120"}) {
        EXPECT_EQ(step_in_name(name), std::nullopt) << name;
    }
}

TEST(OutputFolder, RemovesOnlyWhatRunsWrote) {
    const OutputScratch scratch;
    const auto prepare = [&](EarlierResults policy, std::vector<std::string> tables, std::optional<std::int64_t> step) {
        OutputFolder(scratch.path, "elsewhere.toml", policy).prepare(std::move(tables), {"flame"}, step);
    };
    prepare(EarlierResults::refuse, {"history.csv", "probes/old.csv"}, {});
    const std::vector<std::string> early = {"checkpoint.h5", "history.csv", "probes/old.csv",
                                            "images/flame/000010.png"},
                                   late = {"summary.json", "images/flame/000011.png", "fields/gas_000020.cgns"},
                                   users = {"notes.txt",
                                            "probes/measured.csv",
                                            "images/flame/film.mp4",
                                            "images/photo_202401.png",
                                            "images/flame/film_20270104.mp4",
                                            "images/flame-old/000020.png",
                                            "fields/mine_000021.cgns"};
    for (const auto& names : {early, late, users}) {
        for (const std::string& name : names) scratch.put(name);
    }
    scratch.put("history.csv", "step,time\n0,0\n20,1\n");
    const auto expect_present = [&](const std::vector<std::string>& names, bool present) {
        for (const std::string& name : names) EXPECT_EQ(scratch.has(name), present) << name;
    };

    EXPECT_THAT([&] { prepare(EarlierResults::refuse, {}, {}); }, refuses_output("--overwrite"));
    EXPECT_THAT([&] { prepare(EarlierResults::overwrite, {"probes/measured.csv"}, {}); },
                refuses_output("measured.csv"));
    expect_present(late, true);
    prepare(EarlierResults::resume, {"history.csv"}, 10);
    expect_present(early, true);
    expect_present(late, false);
    prepare(EarlierResults::overwrite, {"history.csv"}, {});
    expect_present(early, false);
    expect_present(users, true);
    OutputFolder folder(scratch.path, "elsewhere.toml", EarlierResults::overwrite);
    EXPECT_THAT([&] { folder.prepare({}, {"flame-old"}, {}); }, refuses_output("flame-old/000020.png is in the way"));
}

TEST(OutputFolder, LeavesUsersCaseFilesAlone) {
    const OutputScratch scratch;
    scratch.put("case.toml");
    for (const EarlierResults policy : {EarlierResults::overwrite, EarlierResults::resume}) {
        EXPECT_THAT([&] { OutputFolder(scratch.path, scratch.path / "." / "case.toml", policy); },
                    refuses_output("its own case file"));
        EXPECT_THAT([&] { OutputFolder(scratch.path, "other.toml", policy); },
                    refuses_output("case.toml is in the way"));
    }
}

TEST(Report, NamesRunsByTheEndsOfTheirPaths) {
    using testing::ElementsAre;
    EXPECT_THAT(run_names({"/a/cold", "/a/hot"}), ElementsAre("cold", "hot"));
    EXPECT_THAT(run_names({"/a/cold/output", "/a/hot/output"}), ElementsAre("cold/output", "hot/output"));
    EXPECT_THAT(run_names({"/output"}), ElementsAre("/output"));
    EXPECT_THAT(run_names({"/run", "/a/run"}), ElementsAre("/run", "a/run"));
}

TEST(SvgPlot, ThinningKeepsPeaksGapsAndEnds) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 50; ++trial) {
        std::vector<double> values(10 + random() % 30000);
        for (double& value : values) value = std::uniform_real_distribution(0.0, 1.0)(random);
        const std::size_t third = values.size() / 3 - 1;
        const std::size_t peak = 2 + random() % third, gap = peak + 1 + random() % third, dip = gap + 1;
        values[0] = values[gap] = NAN;
        values[peak] = 2;
        values[dip] = -1;
        const std::vector<std::size_t> rows = rows_to_draw(values, 100);
        EXPECT_LE(rows.size(), 203U);
        EXPECT_TRUE(std::ranges::is_sorted(rows));
        EXPECT_THAT(rows, testing::IsSupersetOf({std::size_t{1}, peak, gap, dip, values.size() - 1}));
    }
}

TEST(SvgPlot, DrawsAnyValuesWithinItsFrame) {
    for (const std::vector<double>& y : std::vector<std::vector<double>>{
             {0, 0, 0}, {5, 5, 5 + 1e-15}, {NAN, 1, INFINITY}, {-1e290, 0, 1e290}, {1e-310, 0, 2e-310}}) {
        const std::string figure = plot_figure({"t", "x", "y", {{"c", {0, 1, 2}, y}}});
        EXPECT_THAT(figure, testing::ContainsRegex(R"( d="M[0-9]{2,3}\.[0-9]{2} [0-9]{2,3}\.[0-9]{2}h0)"));
        EXPECT_THAT(figure, testing::Not(testing::ContainsRegex("nan|inf")));
    }
    EXPECT_EQ(plot_figure({"t", "x", "y", {{"c", {0, 1}, {NAN, NAN}}}}), "");
}

}  // namespace
}  // namespace emberjet
