#include "simulation/simulation.hpp"

#include <stdexcept>
#include <utility>

#include "core/constants.hpp"
#include "parallel/traffic.hpp"
#include "simulation/balances.hpp"
#include "simulation/expected_work.hpp"
#include "simulation/load_balance.hpp"
#include "simulation/results.hpp"
#include "simulation/sampler.hpp"
#include "simulation/state_transfer.hpp"
#include "simulation/time_step.hpp"

namespace emberjet {
namespace {

template <class Work>
void timed(double& seconds, Work work) {
    const WorkTimer timer(seconds);
    work();
}

}  // namespace

struct Simulation::State {
    State(const Communicator& ranks, Case input, std::function<Mesh()> loader)
        : communicator(ranks), settings(std::move(input)), load_mesh(std::move(loader)) {}

    SubMesh deal_cells(const CellWeights& weights) const;
    void set_up(SubMesh part);
    void place(Snapshot snapshot);
    std::optional<CellWeights> weights_if_unbalanced();
    void observe(bool new_step);

    Communicator communicator;
    Case settings;
    std::function<Mesh()> load_mesh;
    Gases gases{settings};

    std::unique_ptr<Models> models;
    std::vector<Sampler> probes, lines;
    int partitions = 0;
    LoadBalance load_balance;
    PhaseTimes times;

    Clock clock;
    Surveyor surveyor{settings, gases};
    CellFields fields{settings, gases};
    Results results{settings};
    Survey survey;
    std::optional<Inventory> at_start;
    Readings row;
};

SubMesh Simulation::State::deal_cells(const CellWeights& weights) const {
    return distribute(communicator, load_mesh, settings.mesh, settings.partition, weights);
}

void Simulation::State::set_up(SubMesh part) {
    models.reset();
    models = std::make_unique<Models>(std::move(part), settings, gases);
    probes.clear();
    lines.clear();
    // A point need only be in the cylinder at its largest.
    const bool lowers_piston = settings.engine && settings.probes.size() + settings.lines.size() > 0;
    const auto place_piston = [&](double time) { models->piston->move(models->mesh, time, time); };
    if (lowers_piston) place_piston(settings.engine->time_at(pi));
    for (const SampleSettings& probe : settings.probes) probes.emplace_back(models->mesh, probe);
    for (const SampleSettings& line : settings.lines) lines.emplace_back(models->mesh, line);
    if (lowers_piston) place_piston(0);
    ++partitions;
}

void Simulation::State::place(Snapshot snapshot) {
    if (models->piston) models->piston->move(models->mesh, clock.time, clock.time);
    restore_snapshot(std::move(snapshot), *models);
}

std::optional<CellWeights> Simulation::State::weights_if_unbalanced() {
    const bool wanted = settings.partition.rebalance && settings.partition.method == PartitionMethod::metis;
    if (!wanted || communicator.size() == 1 || clock.step == 0 || clock.step % LoadBalance::steps_between_checks != 0)
        return {};
    return load_balance.check(*models, times, settings.combustion.model == CombustionModel::detailed,
                              (settings.time.end - clock.time) / clock.dt);
}

void Simulation::State::observe(bool new_step) {
    const Survey before = std::exchange(survey, surveyor.survey(*models));
    if (new_step) results.record(clock.time, survey, before, models->mesh.symmetry.copies);
    results.fill_row(clock.step, clock.dt, survey, *models, row);
}

Simulation::Simulation(const Communicator& communicator, Case settings, std::function<Mesh()> load_mesh)
    : state_(std::make_unique<State>(communicator, std::move(settings), std::move(load_mesh))) {
    State& run = *state_;
    {
        const ScopedTimer timer(run.load_balance.partition_seconds());
        run.set_up(run.deal_cells(expected_spray_work(run.settings)));
    }
    run.observe(true);
    run.at_start.emplace(*run.models, run.gases, run.survey.spray);
}

Simulation::~Simulation() = default;

void Simulation::advance() {
    State& run = *state_;
    if (const std::optional<CellWeights> weights = run.weights_if_unbalanced()) rebalance(*weights);
    Models& models = *run.models;
    const Clock now = run.clock, next = next_step(now, run.settings.time, models);

    if (models.piston) timed(run.times.flow, [&] { models.piston->move(models.mesh, now.time, next.time); });
    timed(run.times.spray, [&] { models.spray.advance(models.gas, now.step, now.time, next.dt, models.sources); });
    timed(run.times.flow, [&] { models.flow.advance(models.gas, models.sources, next.dt); });
    run.times.implicit_transport += models.flow.transport().implicit_seconds();
    timed(run.times.chemistry, [&] { models.combustion.advance(models.gas, next.dt); });
    run.clock = next;
    timed(run.times.diagnostics, [&] { run.observe(true); });
}

bool Simulation::rebalance(const CellWeights& weights) {
    State& run = *state_;
    const ScopedTimer timer(run.times.rebalance);
    std::optional<SubMesh> part;
    try {
        part = run.deal_cells(weights);
    } catch (const std::runtime_error&) {  // on all ranks: the file has gone, say, or the root lacks the memory
        return false;
    }
    if (part->fingerprint != mesh().fingerprint) return false;
    Snapshot snapshot = borrow_snapshot(*run.models).copied();
    run.set_up(std::move(*part));
    run.place(std::move(snapshot));
    return true;
}

Snapshot Simulation::snapshot() const {
    const State& run = *state_;
    Snapshot snapshot = borrow_snapshot(*run.models);
    snapshot.ledger["step"] = {static_cast<double>(run.clock.step)};
    snapshot.ledger["time"] = {run.clock.time};
    snapshot.ledger["time_step"] = {run.clock.dt};
    run.results.save(snapshot.ledger);
    run.at_start.value().save(snapshot.ledger);
    return snapshot;
}

void Simulation::restore(Snapshot snapshot) {
    State& run = *state_;
    const Ledger& ledger = snapshot.ledger;
    run.clock = {static_cast<std::int64_t>(ledger.at("step").at(0)), ledger.at("time").at(0),
                 ledger.at("time_step").at(0)};
    run.results.restore(ledger);
    run.at_start.emplace(ledger);
    run.place(std::move(snapshot));
    run.observe(false);
}

Readings Simulation::summary() const {
    const State& run = *state_;
    Readings summary = run.results.summary(run.survey, *run.models);
    const Inventory now(*run.models, run.gases, run.survey.spray);
    for (Reading& balance : balances(run.at_start.value(), now, run.gases, run.survey.spray))
        summary.push_back(std::move(balance));
    return summary;
}

Readings Simulation::wall_heat() const {
    return state_->results.wall_heat(state_->clock.step, state_->clock.dt, state_->survey, *state_->models);
}

bool Simulation::finished() const { return state_->clock.reached(state_->settings.time.end); }
std::string Simulation::state_hash() const {
    return hash_snapshot(state_->communicator, borrow_snapshot(*state_->models));
}
std::vector<Readings> Simulation::probe(int i) const {
    return state_->probes[i].sample(*state_->models, state_->fields);
}
std::vector<Readings> Simulation::line(int i) const { return state_->lines[i].sample(*state_->models, state_->fields); }
const PhaseTimes& Simulation::times() const { return state_->times; }
const Case& Simulation::settings() const { return state_->settings; }
const SubMesh& Simulation::mesh() const { return state_->models->mesh; }
int Simulation::partition_count() const { return state_->partitions; }
std::int64_t Simulation::step() const { return state_->clock.step; }
double Simulation::time() const { return state_->clock.time; }
const Readings& Simulation::history_row() const { return state_->row; }
std::span<const Parcel> Simulation::parcels() const { return state_->models->spray.parcels(); }
std::vector<CellField> Simulation::cell_fields() const { return state_->fields.refresh(*state_->models); }

}  // namespace emberjet
