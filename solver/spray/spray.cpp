#include "spray/spray.hpp"

#include <limits>
#include <ranges>

#include "flow/boundaries.hpp"
#include "flow/uniform_gas.hpp"
#include "spray/coupling.hpp"
#include "spray/injector.hpp"
#include "spray/parcel_order.hpp"
#include "spray/penetration.hpp"
#include "spray/transport.hpp"

namespace emberjet {
namespace {

constexpr int most_sub_steps = 64;

std::vector<LiquidTable> tabulate_liquids(const SpraySettings& settings, const GasMixture& mixture,
                                          const std::vector<int>& vapours) {
    const auto tabulate = [&](const InjectorSettings& injector, int vapour) {
        return LiquidTable(injector.liquid, mixture, vapour);
    };
    return {std::from_range, std::views::zip_transform(tabulate, settings.injectors, vapours)};
}

/// Enough that liquid from an open nozzle crosses at most three cells in each.
int count_sub_steps(std::span<const Injector> injectors, double time, double dt) {
    double needed = 1;
    for (const Injector& injector : injectors) {
        if (injector.wait(time) < dt) needed = std::max(needed, std::ceil(dt / (3 * injector.crossing_time(time))));
    }
    return static_cast<int>(std::min<double>(needed, most_sub_steps));
}

}  // namespace

struct Spray::State {
    SprayContext context;
    ParcelTransport transport{context};
    ParcelOrder order;
    Coupling coupling{context};
    PenetrationGauge gauge;
    std::vector<Injector> injectors;
    std::vector<Parcel> parcels;
    std::vector<Launch> launches;
    std::vector<GasJet> jets;
};

Spray::Spray(const SubMesh& mesh, const GasMixture& mixture, const SpraySettings& settings, const FlowSettings& flow,
             const std::vector<int>& vapour_species_of_injector)
    : state_(new State{{mesh, mixture, settings, tabulate_liquids(settings, mixture, vapour_species_of_injector),
                        boundaries_by_patch(mesh, flow), initial_pressure(mixture, flow.initial), flow.gravity,
                        middle_direction(mesh)}}) {
    for (Index number = 0; number < count(settings.injectors); ++number) {
        state_->injectors.emplace_back(state_->context, number);
    }
}

Spray::~Spray() = default;

void Spray::advance(const GasState& gas, std::int64_t step, double time, double dt, GasSources& sources) {
    State& s = *state_;
    sources.clear();
    if (s.injectors.empty()) return;
    for (Injector& injector : s.injectors) injector.prepare(gas, time, dt);
    s.transport.follow_mesh(s.parcels, dt);
    s.coupling.begin_step();

    const int sub_steps = count_sub_steps(s.injectors, time, dt);
    for (int done = 1; done <= sub_steps; ++done) {
        const SprayStep sub_step{s.context.settings.seed, static_cast<std::uint64_t>(step * most_sub_steps + done),
                                 dt / sub_steps};
        const double end = time + dt * (static_cast<double>(done) / sub_steps);
        s.jets.clear();
        for (const Injector& injector : s.injectors) s.jets.push_back(injector.jet(end - sub_step.dt));
        // In this order ranks meet once, when parcels migrate, so that only the sum of this work needs to be balanced.
        s.order.sort(s.parcels);
        s.coupling.exchange(s.parcels, {gas, s.jets, sub_step}, done < sub_steps, sources);
        s.launches.clear();
        for (Injector& injector : s.injectors) injector.inject(end, s.launches);
        for (const auto& [parcel, age] : s.launches) {
            s.context.accounts.injected(parcel);
            s.transport.launch(parcel, age, sub_step);
        }
        s.transport.move(s.parcels, sub_step);
    }
}

std::span<const Parcel> Spray::parcels() const { return state_->parcels; }

double Spray::suggested_step(double time, double courant) const {
    // The gas near a nozzle is slower than the liquid, whose own steps may be longer.
    double step = std::numeric_limits<double>::infinity();
    for (const Injector& injector : state_->injectors) {
        step = std::min(step, injector.wait(time) + 2 * courant * injector.crossing_time(time));
    }
    return step;
}

void Spray::append_sums(std::vector<ExactSum>& sums) const {
    state_->context.accounts.append_sums(state_->parcels, sums);
}

SprayTotals Spray::totals(std::span<const ExactSum> reduced) const { return state_->context.accounts.totals(reduced); }

std::optional<double> Spray::liquid_penetration(std::span<double> maxima) const {
    return state_->gauge.measure(state_->context, state_->injectors, state_->parcels, maxima);
}

void Spray::save(Ledger& ledger) const {
    state_->context.accounts.save(state_->context.mesh.communicator, ledger);
    for (const Injector& injector : state_->injectors) injector.save(ledger);
}

void Spray::restore(std::vector<Parcel> own_parcels, const Ledger& ledger) {
    state_->context.accounts.restore(state_->context.mesh.communicator, ledger);
    for (Injector& injector : state_->injectors) injector.restore(ledger);
    state_->parcels = std::move(own_parcels);
}

}  // namespace emberjet
