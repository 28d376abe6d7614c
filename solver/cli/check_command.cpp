#include "cli/check_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/mesh_remarks.hpp"
#include "cli/readings.hpp"
#include "cli/run_setup.hpp"
#include "core/constants.hpp"
#include "flow/boundaries.hpp"
#include "io/output/case_values.hpp"
#include "mesh/periodic.hpp"
#include "mesh/point_text.hpp"
#include "spray/schedule.hpp"

namespace emberjet {
namespace {

void print_entry(std::string_view label, const std::string& text) { fmt::print("{:<12}{}\n", label, text); }

std::string boundary_text(const BoundarySettings& boundary) {
    if (boundary.type == BoundaryType::slip) return "slip";
    if (boundary.type == BoundaryType::outlet) {
        return boundary.pressure ? fmt::format("outlet at {:.5g} bar", *boundary.pressure / 1e5)
                                 : "outlet at the initial pressure";
    }
    if (boundary.type == BoundaryType::inlet) {
        return boundary.velocity ? fmt::format("inlet at {:.5g} m/s", norm(*boundary.velocity))
                                 : fmt::format("inlet of {:.5g} g/s", boundary.mass_flow.value_or(0) * 1e3);
    }
    return boundary.temperature ? fmt::format("wall at {:.5g} K", *boundary.temperature) : "adiabatic wall";
}

void print_mesh(const SubMesh& mesh, const Case& settings) {
    print_entry("Mesh", fmt::format("{} cells from {} to {}", mesh.total_cells, in_millimetres(mesh.bounds.lower),
                                    in_millimetres(mesh.bounds.upper)));
    if (mesh.symmetry.copies > 1)
        print_entry("", fmt::format("{:.5g} degrees of the whole vessel", 360 / mesh.symmetry.copies));
    const std::vector<BoundarySettings> boundaries = boundaries_by_patch(mesh, settings.flow);
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
        const std::string& name = mesh.patch_names[i];
        const bool is_periodic = is_periodic_patch(settings.mesh, name);
        print_entry(i == 0 ? "Patches" : "", name + ": " + (is_periodic ? "periodic" : boundary_text(boundaries[i])));
    }
}

void print_gas(const Simulation& simulation) {
    const InitialGas& gas = simulation.settings().flow.initial;
    std::vector<std::string> shares;
    shares.reserve(gas.composition.fractions.size());
    for (const auto& [species, share] : gas.composition.fractions)
        shares.push_back(fmt::format("{:.4g} % {}", 100 * share, species));
    const double pressure = reading_named(simulation.history_row(), "pressure").value_or(0);
    print_entry("Gas", fmt::format("{:.5g} K and {:.4g} bar; {} by {}", gas.temperature, pressure / 1e5,
                                   fmt::join(shares, ", "), gas.composition.by_mole ? "mole" : "mass"));
}

std::string pulse_text(const Pulse& pulse) {
    const RateShape shape(pulse, "");
    const std::string amount = pulse.pressure ? fmt::format("{:.5g} bar", *pulse.pressure / 1e5)
                                              : fmt::format("{:.5g} mg", pulse.mass.value_or(shape.integral()) * 1e6);
    return fmt::format(
        "{} from {:.5g} to {:.5g} ms, {}", amount, shape.start() * 1e3, shape.end() * 1e3,
        pulse.rate.empty() ? "at a constant rate" : fmt::format("by a table of {} points", pulse.rate.size()));
}

void print_injectors(const SpraySettings& spray) {
    for (std::size_t i = 0; i < spray.injectors.size(); ++i) {
        const InjectorSettings& injector = spray.injectors[i];
        print_entry(
            fmt::format("Injector {}", i),
            fmt::format("{} at {:.5g} K through {} x {:.4g} mm at {}", injector.liquid.name, injector.temperature,
                        injector.holes, injector.diameter * 1e3, in_millimetres(injector.position)));
        for (const Pulse& pulse : injector.pulses) print_entry("", pulse_text(pulse));
    }
}

void print_schedule(const CaseFile& file) {
    const TimeSettings& time = file.settings.time;
    if (const auto& engine = file.settings.engine) {
        print_entry("Engine", fmt::format("{:.5g} rpm, from {:.5g} to {:.5g} degrees", engine->speed * 30 / pi,
                                          engine->start_angle * 180 / pi, engine->crank_angle(time.end) * 180 / pi));
    }
    print_entry("Time", fmt::format("to {:.5g} ms, in {} {:.4g} us", time.end * 1e3,
                                    time.step ? "steps of" : "adaptive steps of up to",
                                    time.step.value_or(time.max_step) * 1e6));
    for (const SampleSettings& probe : file.settings.probes)
        print_entry("Probe", probe.name + " at " + in_millimetres(probe.points[0]));
    for (const SampleSettings& line : file.settings.lines)
        print_entry("Line", fmt::format("{}, of {} points", line.name, line.points.size()));
    for (const CatalystScript& script : file.catalyst) {
        print_entry("Catalyst", script.interval
                                    ? fmt::format("{} every {:.4g} us", script.script, *script.interval * 1e6)
                                    : fmt::format("{} every {} steps", script.script, script.every.value_or(0)));
    }
}

void print_plan(const CaseFile& file, const Simulation& simulation, const std::vector<std::string>& remarks) {
    print_mesh(simulation.mesh(), file.settings);
    print_gas(simulation);
    print_injectors(file.settings.spray);
    const CaseValues values = case_values(file.resolved_text);
    const auto chosen = [&](const char* key) { return value_text(values, key); };
    print_entry("Models",
                fmt::format("turbulence {}, break-up {}, collision {}, combustion {}", chosen("turbulence.model"),
                            chosen("spray.breakup"), chosen("spray.collision"), chosen("combustion.model")));
    print_schedule(file);
    for (const std::string& remark : remarks) fmt::print("{}\n", remark);
    fmt::print("{} is ready to run.\n", file.path.string());
}

}  // namespace

int check_command(const Communicator& communicator, const CheckOptions& options) {
    CaseFile file = read_case_on_all_ranks(communicator, options.case_file, options.overrides);
    if (options.no_catalyst) file.catalyst.clear();
    check_case_scripts(communicator, file);
    std::vector<std::string> remarks;
    const auto simulation = make_simulation(communicator, file, [&](const CgnsMesh& loaded) {
        remarks = mesh_remarks(loaded.notes, count_regions(loaded.mesh));
    });
    if (!communicator.is_root()) return 0;
    if (options.resolved) {
        fmt::print("{}", file.resolved_text);
    } else {
        print_plan(file, *simulation, remarks);
    }
    return 0;
}

}  // namespace emberjet
