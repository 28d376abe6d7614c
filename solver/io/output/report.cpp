#include "io/output/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <set>

#include "core/index.hpp"
#include "io/durable_file.hpp"
#include "io/output/html_text.hpp"
#include "io/output/key_results.hpp"
#include "io/output/report_assets.hpp"
#include "io/output/report_plots.hpp"
#include "io/output/run_cost.hpp"

namespace emberjet {
namespace {

constexpr std::string_view report_opening = R"(<!DOCTYPE html><html lang="en" data-generator="Emberjet">)";

class ReportPage {
public:
    ReportPage(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& page)
        : page_folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(page).parent_path())) {
        std::vector<std::filesystem::path> places;
        for (const std::filesystem::path& folder : folders) {
            runs_.push_back(read_saved_run(folder));
            places.push_back(std::filesystem::canonical(folder));
        }
        names_ = run_names(places);
    }

    std::string html() const {
        const std::string title = html_text(single() ? names_.front() : fmt::format("{} runs compared", runs_.size()));
        return fmt::format(
            "{}\n<head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
            "<link rel=\"icon\" href=\"data:,\"><title>{} · Emberjet</title>\n<style>{}</style></head>\n"
            "<body><header><p>Emberjet</p><h1>{}</h1></header>\n<main>{}{}{}{}{}{}</main>\n"
            "<script>{}</script></body></html>\n",
            report_opening, title, report_style, title, notices(), single() ? result_cards() : comparison(), frames(),
            plots(), details(), cases(), report_script);
    }

private:
    using CellText = std::function<std::string(const SavedRun&)>;

    bool single() const { return runs_.size() == 1; }

    std::string tagged_name(int run) const {
        return fmt::format(R"(<i class="{}"></i>{})", colour_class(run), html_text(names_[run]));
    }

    static CellText text(std::string name) {
        return [name = std::move(name)](const SavedRun& run) {
            return run.texts.contains(name) ? run.texts.at(name) : "";
        };
    }

    static CellText number(std::string name, std::function<std::string(double)> format) {
        return [name = std::move(name), format = std::move(format)](const SavedRun& run) {
            return run.numbers.contains(name) ? format(run.numbers.at(name)) : "";
        };
    }

    static CellText number(std::string name, const char* format, double scale = 1) {
        return number(std::move(name), [=](double value) { return fmt::format(fmt::runtime(format), scale * value); });
    }

    /// Empty if no run has the value.
    std::string row(const std::string& label, const CellText& cell_text) const {
        std::string cells;
        bool any = false;
        for (const SavedRun& run : runs_) {
            const std::string cell = cell_text(run);
            any = any || !cell.empty();
            cells += "<td>" + (cell.empty() ? "–" : html_text(cell)) + "</td>";
        }
        return any ? fmt::format("<tr><th>{}</th>{}</tr>\n", html_text(label), cells) : "";
    }

    std::string table(const char* title, const std::string& rows) const {
        if (rows.empty()) return {};
        std::string names;
        for (int run = 0; !single() && run < count(runs_); ++run) names += "<th>" + tagged_name(run) + "</th>";
        return fmt::format(R"(<div class="sheet"><table><thead><tr><th{}>{}</th>{}</tr></thead>{}</table></div>)",
                           single() ? R"( colspan="2")" : "", title, names, rows);
    }

    std::string notices() const {
        std::string html;
        for (int run = 0; run < count(runs_); ++run) {
            const std::string status = text("status")(runs_[run]), message = text("message")(runs_[run]);
            if (status == "finished") continue;
            html += fmt::format(R"(<div class="notice{}"><b>{} {}.</b>{}</div>)", status == "failed" ? " failed" : "",
                                single() ? "This run" : html_text(names_[run]),
                                status == "failed"    ? "failed"
                                : status == "stopped" ? "stopped before its end"
                                                      : "is still going, or was killed",
                                message.empty() ? "" : "<pre>" + html_text(message) + "</pre>");
        }
        return html;
    }

    std::string result_cards() const {
        std::string cards;
        for (const KeyResult& result : key_results()) {
            const auto found = runs_.front().numbers.find(result.name);
            if (found == runs_.front().numbers.end()) continue;
            cards += fmt::format("<div><dt>{}</dt><dd>{} <small>{}</small></dd></div>", result.label,
                                 result.number(found->second), result.unit);
        }
        return R"(<dl id="results">)" + cards + "</dl>\n";
    }

    std::string comparison() const {
        std::string results, differences;
        for (const KeyResult& result : key_results()) {
            results += row(result.label,
                           number(result.name, [&](double value) { return result.number(value) + ' ' + result.unit; }));
        }
        std::vector<CaseValues> cases;
        cases.reserve(runs_.size());
        for (const SavedRun& run : runs_) cases.push_back(run.case_values);
        for (const std::string& key : differing_keys(cases)) {
            differences += row(key, [&](const SavedRun& run) { return value_text(run.case_values, key); });
        }
        return R"(<section class="stack">)" + table("Results", results) + table("Where the cases differ", differences) +
               "</section>\n";
    }

    /// A run's series of frames, with each one's name and clock reading for the script. A long series is thinned.
    std::string frame_figure(int run, const std::string& series) const {
        constexpr std::size_t most_frames = 2000;
        const SavedRun& saved = runs_[run];
        if (!saved.frames.contains(series) || !saved.history.contains("step")) return {};
        const ShownColumn clock = report_clock(runs_);
        const std::vector<double>&steps = saved.history.at("step"), &readings = saved.history.at(clock.name);
        const auto& images = saved.frames.at(series);
        const std::size_t stride = (images.size() + most_frames - 1) / most_frames;
        std::string list, last;
        std::size_t left = images.size();
        for (const auto& [step, file] : images) {
            const auto found = std::ranges::lower_bound(steps, static_cast<double>(step));
            if (--left % stride != 0 || found == steps.end()) continue;
            last = url_text(file.filename().string());
            list += fmt::format("{}{},{:.7g}", list.empty() ? "" : " ", last,
                                clock.scale * readings[found - steps.begin()]);
        }
        if (list.empty()) return {};
        const std::string folder =
            url_text(std::filesystem::relative(images.begin()->second.parent_path(), page_folder_).string()) + '/';
        return fmt::format(R"(<figure data-folder="{0}" data-frames="{1}"><img src="{0}{2}" alt="{3}">)"
                           "<figcaption>{4}{5}</figcaption></figure>\n",
                           folder, list, last, html_text(series), single() ? "" : tagged_name(run),
                           stride > 1 ? fmt::format(" one frame in {}", stride) : "");
    }

    std::string frames() const {
        std::set<std::string> all_series;
        for (const SavedRun& run : runs_) {
            for (const auto& series : run.frames) all_series.insert(series.first);
        }
        std::string choices, views;
        for (const std::string& series : all_series) {
            std::string figures;
            for (int run = 0; run < count(runs_); ++run) figures += frame_figure(run, series);
            if (figures.empty()) continue;
            choices += fmt::format("<option{}>{}</option>", series == "overview" ? " selected" : "", html_text(series));
            views += R"(<div class="view">)" + figures + "</div>";
        }
        if (views.empty()) return {};
        return fmt::format(R"(<section id="frames" data-unit="{}"><h2>Frames</h2>{}<div class="controls">)"
                           R"(<button>Play</button><input type="range" min="0" aria-label="Frame"><output></output>)"
                           R"(<select aria-label="Script">{}</select></div></section>)",
                           report_clock(runs_).label, views, choices);
    }

    std::string plots() const {
        std::string figures;
        for (const Plot& plot : report_plots(runs_, names_)) figures += plot_figure(plot);
        return R"(<section><h2>History</h2><div class="tiles">)" + figures + "</div></section>\n";
    }

    std::string details() const {
        const std::string size =
            row("Status", text("status")) + row("Simulated time", number("time", "{:.6g} ms", 1e3)) +
            row("Steps", number("steps", "{:.0f}")) + row("Cells", number("cells", "{:.0f}")) +
            row("Ranks", number("ranks", "{:.0f}")) + row("Wall time", number("total_wall_seconds", clock_time_text)) +
            row("Peak memory", number("peak_memory_bytes", "{:.0f} MB", 1e-6)) +
            row("Restarted from step", number("restarted_from_step", "{:.0f}"));
        std::string checks, timings;
        for (const std::string name : {"mass", "elements", "energy"}) {
            checks += row("Drift of " + name, number("balance." + name, "{:.1e}"));
        }
        for (const std::string name : {"injected", "alive", "migrated", "lost"}) {
            checks += row("Parcels " + name, number("parcels." + name, "{:.0f}"));
        }
        checks += row("State hash begins", [](const SavedRun& run) { return text("state_hash")(run).substr(0, 16); });
        for (const std::string phase : phase_names) {
            timings += row(phase, [&](const SavedRun& run) {
                const bool parallel = run.numbers.contains("ranks") && run.numbers.at("ranks") > 1;
                return number("timings." + phase, "{:.2f} s")(run) +
                       (parallel ? number("imbalance." + phase, ", imbalance {:.0f} %", 100)(run) : "");
            });
        }
        timings += row("waiting for other ranks", number("communication.waiting_seconds", "{:.2f} s"));
        if (size.empty()) return {};
        return fmt::format(R"(<section><h2>Run</h2><div class="{}">{}{}{}</div></section>)",
                           single() ? "tiles" : "stack", table("Size", size), table("Conservation", checks),
                           table("Time per phase", timings));
    }

    std::string cases() const {
        std::string html;
        for (int run = 0; run < count(runs_); ++run) {
            if (runs_[run].case_text.empty()) continue;
            html += fmt::format("<details{}><summary>{}/case.toml</summary><pre>{}</pre></details>\n",
                                single() ? " open" : "", html_text(names_[run]), html_text(runs_[run].case_text));
        }
        return html.empty() ? "" : R"(<section><h2>Case</h2><div class="stack">)" + html + "</div></section>";
    }

    std::filesystem::path page_folder_;
    std::vector<SavedRun> runs_;
    std::vector<std::string> names_;
};

}  // namespace

std::vector<std::string> run_names(const std::vector<std::filesystem::path>& folders) {
    std::vector<std::filesystem::path> rest = folders, tails(folders.size());
    const std::size_t distinct = std::set(folders.begin(), folders.end()).size();
    do {
        for (std::size_t i = 0; i < rest.size(); ++i) {
            if (!rest[i].has_relative_path()) {
                tails[i] = folders[i];
                continue;
            }
            tails[i] = tails[i].empty() ? rest[i].filename() : rest[i].filename() / tails[i];
            rest[i] = rest[i].parent_path();
        }
    } while (std::set(tails.begin(), tails.end()).size() < distinct || std::ranges::contains(tails, "output"));
    return {tails.begin(), tails.end()};
}

void write_report(const std::vector<std::filesystem::path>& folders, const std::filesystem::path& page) {
    replace_file(page, ReportPage(folders, page).html());
}

bool is_report(const std::filesystem::path& file) {
    std::string opening(report_opening.size(), ' ');
    std::ifstream(file).read(opening.data(), static_cast<std::streamsize>(opening.size()));
    return opening == report_opening;
}

}  // namespace emberjet
