#include "cli/catalyst_loader.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/catalyst_adaptor.hpp"
#include "cli/catalyst_files.hpp"
#include "cli/installation.hpp"
#include "cli/schedule.hpp"
#include "core/error.hpp"

namespace emberjet {
namespace {

bool script_due(const CatalystScript& script, const StateView& state) {
    return script.interval ? reached_multiple_of(*script.interval, state)
                           : state.step() % script.every.value_or(1) == 0;
}

LiveAddress parse_live_address(const std::string& text) {
    constexpr int highest_port = 65535;
    LiveAddress address;
    const std::size_t colon = text.find(':');
    const bool port_alone = text.find_first_not_of("0123456789") == std::string::npos;
    const std::string host = port_alone ? "" : text.substr(0, colon);
    const std::string port = port_alone ? text : colon == std::string::npos ? "" : text.substr(colon + 1);
    if (!host.empty()) address.host = host;
    bool valid = address.host.find_first_of(" /?&=") == std::string::npos;
    if (!port.empty()) {
        const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
        valid = valid && error == std::errc() && end == port.data() + port.size();
    }
    if (!valid || address.port < 1 || address.port > highest_port) {
        throw InputError(fmt::format("--live {}: expected HOST:PORT with a port from 1 to {}, such as localhost:22222",
                                     text, highest_port));
    }
    return address;
}

/// The module is never closed: Python and the OpenGL driver cannot be unloaded.
decltype(&emberjet_create_adaptor) load_adaptor() {
    // Global, because Python's extension modules look for the interpreter's symbols there.
    void* module = dlopen(adaptor_file().c_str(), RTLD_LAZY | RTLD_GLOBAL);
    void* entry = module != nullptr ? dlsym(module, "emberjet_create_adaptor") : nullptr;
    if (entry == nullptr) {
        throw InputError(fmt::format(
            "cannot load ParaView: {}. Install it on every node of the job, or run with --no-catalyst", dlerror()));
    }
    return reinterpret_cast<decltype(&emberjet_create_adaptor)>(entry);
}

}  // namespace

Catalyst::Catalyst(const Communicator& communicator, CatalystSettings settings, const StateView& state)
    : state_(&state), scripts_(std::move(settings.scripts)), due_(scripts_.size()) {
    if (scripts_.empty() && !settings.live) return;
    AdaptorSettings adaptor{.output = absolute(settings.output),
                            .module_folder = module_folder(),
                            .pipelines_folder = pipelines_folder(),
                            .before_abort = std::move(settings.before_abort),
                            .stop_requested = std::move(settings.stop_requested),
                            .replay = settings.replay};
    decltype(&emberjet_create_adaptor) create = nullptr;
    communicator.share_errors([&] {
        adaptor.scripts = locate_scripts(scripts_);
        if (settings.live) {
            require_adaptor("Run without --live", "");
            adaptor.live = parse_live_address(*settings.live);
        }
        create = load_adaptor();
    });
    for (const LoadedScript& script : adaptor.scripts) names_.push_back(script.name);
    adaptor_.reset(create(communicator, adaptor, state));
}

Catalyst::~Catalyst() = default;

bool Catalyst::any_due(const StateView& state) const {
    return std::ranges::any_of(scripts_, [&](const CatalystScript& script) { return script_due(script, state); });
}

void Catalyst::observe(const StateView& state, Frames frames) {
    if (!adaptor_) return;
    state_ = &state;
    for (std::size_t i = 0; i < scripts_.size(); ++i) {
        due_[i] = frames == Frames::all || script_due(scripts_[i], state);
    }
    adaptor_->execute(state, due_);
}

void Catalyst::finish() {
    if (adaptor_) adaptor_->finish(*state_);
}

}  // namespace emberjet
