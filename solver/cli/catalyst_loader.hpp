#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/case/catalyst_script.hpp"
#include "parallel/communicator.hpp"
#include "simulation/state_view.hpp"

namespace emberjet {

class CatalystAdaptor;

struct CatalystSettings {
    std::vector<CatalystScript> scripts;
    std::filesystem::path output;     ///< the run's folder; frames go to images/SCRIPT/STEP.png under it
    std::optional<std::string> live;  ///< as typed after --live: "HOST:PORT", "HOST", "PORT", or "" for localhost:22222
    /// Called with the traceback on a rank whose script failed while other ranks stay stuck inside it, just before the
    /// job is aborted with exit code 1. It may be called on several ranks, root or not, and must not communicate.
    std::function<void(const std::string&)> before_abort;
    /// Polled while a Live client has paused the run; true on any rank ends the pause. It must not communicate.
    std::function<bool()> stop_requested;
    bool replay = false;  ///< ignore the triggers that scripts set for themselves
};

enum class Frames : std::uint8_t {
    due,  ///< the scripts whose schedule names this step
    all,  ///< every script: for step 0, the run's last step (not an early stop) and a replay
};

/// In-situ visualisation of one run. With no scripts and no Live it loads nothing and does nothing.
/// All calls are collective. A process can have only one that loads ParaView, and it must end before MPI does.
class Catalyst {
public:
    /// Loads ParaView and the scripts, which see `state`. It writes nothing, so call it before making the output
    /// folder. Throws InputError on every rank if a script is missing or cannot load, or the Live address is malformed.
    Catalyst(const Communicator& communicator, CatalystSettings settings, const StateView& state);
    ~Catalyst();

    /// Each script's name, which is that of its folders of frames and extracts.
    const std::vector<std::string>& names() const { return names_; }
    /// Whether any script's schedule names this step.
    bool any_due(const StateView& state) const;

    /// Call after each step. Throws RunError on every rank, with the traceback, if a script fails or cannot write.
    void observe(const StateView& state, Frames frames = Frames::due);
    /// Runs the scripts' catalyst_finalize when the run ends or stops without an error. Throws as observe does.
    void finish();

private:
    const StateView* state_;
    std::vector<CatalystScript> scripts_;
    std::vector<std::string> names_;
    std::vector<bool> due_;
    std::unique_ptr<CatalystAdaptor> adaptor_;
};

}  // namespace emberjet
