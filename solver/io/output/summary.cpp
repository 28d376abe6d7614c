#include "io/output/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/durable_file.hpp"

namespace emberjet {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// What users' scripts may rely on, even in the summary of an aborted job.
constexpr std::array promised_results{
    "/ignition_delay",    "/lift_off_length",   "/liquid_length", "/peak_temperature", "/parcels/injected",
    "/parcels/alive",     "/parcels/migrated",  "/parcels/lost",  "/balance/mass",     "/balance/elements",
    "/balance/energy",    "/peak_memory_bytes", "/timings/setup", "/timings/flow",     "/timings/spray",
    "/timings/chemistry", "/timings/catalyst",  "/timings/output"};

template <class Value>
OrderedJson value_or_null(const std::optional<Value>& value) {
    return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson result_json(const Reading& result) {
    constexpr double largest_exact_integer = 9007199254740992.0;
    if (!result.value) return {};
    const double value = *result.value;
    const bool is_count = result.name.starts_with("parcels.");
    if (is_count && std::abs(value) < largest_exact_integer && value == std::trunc(value)) {
        return static_cast<std::int64_t>(value);
    }
    return value;
}

void add_cost(const RunCost& cost, OrderedJson& json) {
    json["peak_memory_bytes"] = cost.peak_memory_bytes;
    json["peak_rank_memory_bytes"] = cost.peak_rank_memory_bytes;
    for (const PhaseCost& phase : cost.phases) {
        json["timings"][phase.name] = phase.seconds;
        json["imbalance"][phase.name] = phase.imbalance;
    }
    json["communication"] = {{"messages", cost.traffic.messages},
                             {"bytes", cost.traffic.bytes},
                             {"reductions", cost.traffic.reductions},
                             {"waiting_seconds", cost.traffic.waiting_seconds}};
}

}  // namespace

void write_summary(const Summary& summary, const std::filesystem::path& file) {
    OrderedJson json;
    json["status"] = summary.status;
    json["message"] = summary.message.empty() ? OrderedJson() : OrderedJson(summary.message);
    json["ranks"] = summary.ranks;
    json["cells"] = summary.cells;
    json["steps"] = summary.steps;
    json["time"] = summary.time;
    for (const Reading& result : summary.results) {
        std::string pointer = "/" + result.name;
        std::ranges::replace(pointer, '.', '/');
        json[OrderedJson::json_pointer(pointer)] = result_json(result);
    }
    json["state_hash"] = value_or_null(summary.state_hash);
    json["restarted_from_step"] = value_or_null(summary.restarted_from_step);
    json["wall_seconds"] = summary.wall_seconds;
    json["total_wall_seconds"] = summary.total_wall_seconds;
    if (summary.cost) add_cost(*summary.cost, json);
    // Looking a key up adds it as null if it is missing.
    for (const char* pointer : promised_results) json[OrderedJson::json_pointer(pointer)];
    replace_file(file, json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n');
}

}  // namespace emberjet
