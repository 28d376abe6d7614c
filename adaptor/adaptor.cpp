#include <fmt/format.h>
#include <vtkAlgorithm.h>
#include <vtkInSituInitializationHelper.h>
#include <vtkInSituPipelinePython.h>
#include <vtkPythonInterpreter.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkTrivialProducer.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "channels.hpp"
#include "cli/catalyst_adaptor.hpp"
#include "core/error.hpp"
#include "live_link.hpp"
#include "parallel/traffic.hpp"
#include "script_guard.hpp"
#include "x_server.hpp"

namespace emberjet {
namespace {

constexpr double default_patience = 20;  // [s]

double patience() {
    const char* text = std::getenv("EMBERJET_CATALYST_WAIT");
    if (text == nullptr) return default_patience;
    char* end = nullptr;
    const double seconds = std::strtod(text, &end);
    if (*end != '\0' || !(seconds >= 0.01 && seconds <= 1e6)) {
        throw InputError(fmt::format("EMBERJET_CATALYST_WAIT is \"{}\"; give seconds, from 0.01 to 1e6", text));
    }
    return seconds;
}

/// Puts back what foreign code may change and the solver relies on: the handling of subnormal numbers, which would
/// alter results, and the signals that ask for a checkpoint.
class SolverEnvironment {
public:
    SolverEnvironment() {
        std::fegetenv(&arithmetic_);
        for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], nullptr, &actions_[i]);
    }
    ~SolverEnvironment() {
        std::fesetenv(&arithmetic_);
        for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &actions_[i], nullptr);
    }
    SolverEnvironment(const SolverEnvironment&) = delete;
    SolverEnvironment& operator=(const SolverEnvironment&) = delete;

private:
    static constexpr std::array signals{SIGTERM, SIGINT, SIGUSR1};
    std::fenv_t arithmetic_{};
    std::array<struct sigaction, signals.size()> actions_{};
};

/// ParaView's in-situ library, from start to end. It is left to run one call at a time, since by itself it would go on
/// to the next script after a failure, and report none.
class InSituSession {
public:
    explicit InSituSession(MPI_Comm world) {
        MPI_Comm_dup(world, &group_);
        unsetenv("PYTHONHOME");  // it would be that of another Python than ParaView's
        std::signal(SIGPIPE, SIG_IGN);
        vtkLogger::EnableUnsafeSignalHandler = false;
        vtkPythonInterpreter::SetRedirectOutput(false);  // or what scripts print to stderr would count as errors
        vtkInSituInitializationHelper::Initialize(MPI_Comm_c2f(group_));
        vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
        vtkInSituInitializationHelper::AddPipeline(call_);
    }
    ~InSituSession() { vtkInSituInitializationHelper::Finalize(); }
    InSituSession(const InSituSession&) = delete;
    InSituSession& operator=(const InSituSession&) = delete;

    static vtkSMProxy* add_channel(const char* name, vtkDataObject* data) {
        auto* proxies = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
        const auto producer = vtk::TakeSmartPointer(proxies->NewProxy("sources", "PVTrivialProducer"));
        vtkNew<vtkSMParaViewPipelineController>()->InitializeProxy(producer);
        vtkTrivialProducer::SafeDownCast(producer->GetClientSideObject())->SetOutput(data);
        vtkInSituInitializationHelper::SetProducer(name, vtkSMSourceProxy::SafeDownCast(producer));
        return producer;
    }

    /// Calls `work` with the step and time set for scripts to read.
    void at(const StateView& state, std::function<void()> work) {
        call_->work = std::move(work);
        vtkInSituInitializationHelper::ExecutePipelines(static_cast<int>(state.step()), state.time());
    }

private:
    struct Call : vtkInSituPipeline {
        static Call* New() {
            auto* call = new Call;
            call->InitializeObjectBase();
            return call;
        }
        bool Execute(int /*step*/, double /*time*/) override {
            work();
            return true;
        }
        std::function<void()> work;
    };

    MPI_Comm group_ = MPI_COMM_NULL;
    vtkNew<Call> call_;
};

class Adaptor;
Adaptor* the_adaptor = nullptr;

class Adaptor final : public CatalystAdaptor {
public:
    Adaptor(const Communicator& communicator, const AdaptorSettings& settings, const StateView& state)
        : world_(MPI_Comm_f2c(communicator.fortran_handle())),
          x_server_(world_),
          guard_(communicator, patience(), settings.before_abort),
          session_(world_),
          channels_(state),
          producers_{InSituSession::add_channel("grid", channels_.grid()),
                     InSituSession::add_channel("particles", channels_.particles())} {
        the_adaptor = this;
        hand_over(state, {.all = true});
        for (const LoadedScript& script : settings.scripts) load(script, settings, state);
        if (settings.live) live_.emplace(world_, *settings.live, patience(), settings.stop_requested);
    }

    void execute(const StateView& state, const std::vector<bool>& due) override {
        const bool for_client = live_ && live_->wants_data(false);
        if (!for_client && !std::ranges::contains(due, true)) return;
        const SolverEnvironment kept;
        FieldRequest request{.all = for_client};
        for (std::size_t i = 0; i < scripts_.size(); ++i) {
            if (!due[i]) continue;
            request.all = request.all || scripts_[i].fields.all;
            request.names.insert(scripts_[i].fields.names.begin(), scripts_[i].fields.names.end());
        }
        hand_over(state, request);
        for (std::size_t i = 0; i < scripts_.size(); ++i) {
            if (!due[i]) continue;
            call(scripts_[i], state,
                 [&] { return scripts_[i].pipeline->Execute(static_cast<int>(state.step()), state.time()); });
        }
        if (for_client && live_) live_->serve(state.step(), state.time());
    }

    void finish(const StateView& state) override {
        const SolverEnvironment kept;
        hand_over(state, {.all = true});
        if (live_ && live_->wants_data(true)) live_->serve(state.step(), state.time());
        for (Script& script : scripts_) call(script, state, [&] { return script.pipeline->Finalize(); });
    }

    double hand_over_seconds() const { return hand_over_seconds_; }

    // For script_host.py.
    const std::string& provide_display() { return x_server_.provide(); }
    void request_field(const char* name) {
        scripts_.back().fields.all = false;
        scripts_.back().fields.names.insert(name);
    }

private:
    struct Script {
        std::string name;
        vtkSmartPointer<vtkInSituPipelinePython> pipeline = vtkSmartPointer<vtkInSituPipelinePython>::New();
        FieldRequest fields{.all = true};
    };

    void hand_over(const StateView& state, const FieldRequest& request) {
        const ScopedTimer timer(hand_over_seconds_);
        channels_.hand_over(state, request);
        for (vtkSMProxy* producer : producers_) producer->MarkModified(producer);
    }

    std::string attempt(const std::string& subject, const StateView& state, const std::function<bool()>& work) {
        return guard_.run(subject, [&] {
            bool succeeded = false;
            session_.at(state, [&] { succeeded = work(); });
            if (!succeeded) throw RunError("ParaView could not run it");
        });
    }

    void call(const Script& script, const StateView& state, const std::function<bool()>& work) {
        const std::string failure = attempt(
            fmt::format("the Catalyst script \"{}\" failed at step {}", script.name, state.step()), state, work);
        if (!failure.empty()) throw RunError(failure);
    }

    void load(const LoadedScript& script, const AdaptorSettings& settings, const StateView& state) {
        vtkInSituPipelinePython* pipeline = scripts_.emplace_back(Script{script.name}).pipeline;
        std::vector<std::string> arguments{script.file, script.name, settings.output, settings.pipelines_folder,
                                           settings.replay ? "replay" : "run"};
        arguments.insert(arguments.end(), script.args.begin(), script.args.end());
        pipeline->SetFileName((settings.module_folder / "script_host.py").c_str());
        pipeline->SetArguments(arguments);
        const std::string failure = attempt(fmt::format("the Catalyst script {} cannot load", script.file.string()),
                                            state, [&] { return pipeline->Initialize(); });
        if (!failure.empty()) throw InputError(failure, script.key);
    }

    // In this order, so that the display outlives the views.
    MPI_Comm world_;
    XServer x_server_;
    ScriptGuard guard_;
    InSituSession session_;
    Channels channels_;
    std::array<vtkSMProxy*, 2> producers_;
    std::vector<Script> scripts_;
    std::optional<LiveLink> live_;
    double hand_over_seconds_ = 0;
};

}  // namespace
}  // namespace emberjet

emberjet::CatalystAdaptor* emberjet_create_adaptor(const emberjet::Communicator& communicator,
                                                   const emberjet::AdaptorSettings& settings,
                                                   const emberjet::StateView& state) {
    const emberjet::SolverEnvironment kept;
    return new emberjet::Adaptor(communicator, settings, state);
}

// What script_host.py calls, through ctypes.
extern "C" const char* emberjet_provide_display() { return emberjet::the_adaptor->provide_display().c_str(); }
extern "C" void emberjet_request_field(const char* name) { emberjet::the_adaptor->request_field(name); }

/// The time so far in handing data to ParaView, which tests/benchmarks/frames.py reads.
extern "C" double emberjet_hand_over_seconds() { return emberjet::the_adaptor->hand_over_seconds(); }
