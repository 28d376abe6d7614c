// Projects a case's parallel efficiency for more ranks than there are cores. Not for detailed chemistry, whose sharing
// of work depends on earlier steps.
//
//   mpirun --oversubscribe -n RANKS bench_scaling CASE.toml NETWORKS [KEY=VALUE]...
//
// In every hundred steps, eleven are recorded, of which ten count. Each rank then replays them alone, and the root
// takes them on one rank. The ranks' events are finally played against each other over each network. That is eight
// numbers: the latency, overhead and bandwidth of ghosts and then of other messages, as bench_ping_pong prints them,
// the ranks, and 1 if they share a node or else 0. Prints a line for each network: the efficiency of stepping, without
// rebalancing.

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <map>
#include <sstream>
#include <thread>

#include "benchmarks/message_trace.hpp"
#include "io/case/case_file.hpp"
#include "io/cgns/load_mesh.hpp"
#include "parallel/node_board.hpp"
#include "simulation/simulation.hpp"

namespace {

using namespace emberjet;
using message_trace::Event, message_trace::Mode, message_trace::tape;

constexpr int repeats = 7;  ///< of each replay

/// The LogGP model.
struct Channel {
    double latency = 0, overhead = 0;  ///< on the way, and of each message at each end [s]
    double bandwidth = 0;              ///< of each end [B/s]

    double cost(double bytes) const { return overhead + bytes / bandwidth; }
};

std::istream& operator>>(std::istream& numbers, Channel& channel) {
    return numbers >> channel.latency >> channel.overhead >> channel.bandwidth;
}

/// With more `ranks` than were traced, the mesh grows with them: each rank keeps its work, and sends twice as many
/// messages, being surrounded.
struct Network {
    Channel ghosts, others;
    double ranks = 0;
    bool one_node = false;

    double reduction_seconds(double bytes) const {
        if (one_node && ranks <= node_board::most_ranks && bytes <= node_board::most_bytes)
            return ghosts.latency + ranks * ghosts.cost(bytes);
        return std::ceil(std::log2(ranks)) * (others.latency + 2 * others.cost(bytes));
    }
};

/// When the last rank ends.
double play_together(const std::vector<std::vector<Event>>& events, const Network& network) {
    const int ranks = count(events);
    const double crowding = network.ranks > ranks ? 2 : 1;
    std::vector<double> clocks(ranks);
    std::vector<std::size_t> next(ranks);
    struct Arrival {
        double time, cost;
    };
    std::map<std::pair<int, int>, std::deque<Arrival>> arrivals;
    const auto channel = [&](const Event& event) { return event.ghosts ? network.ghosts : network.others; };
    const auto cost = [&](const Event& event) { return channel(event).cost(event.bytes); };
    // Returns whether the rank has come to a collective call or to its end, and not to a message that it must wait for.
    const auto run_on = [&](int rank) {
        for (double& clock = clocks[rank];; ++next[rank]) {
            const Event& event = events[rank][next[rank]];
            if (event.kind == Event::send) {
                clock += event.work + crowding * cost(event);
                arrivals[{rank, event.partner}].push_back({clock + channel(event).latency, cost(event)});
            } else if (event.kind == Event::receive) {
                std::deque<Arrival>& queue = arrivals[{event.partner, rank}];
                if (queue.empty()) return false;
                clock = std::max(clock + event.work, queue.front().time) + crowding * queue.front().cost;
                queue.pop_front();
            } else if (event.kind == Event::none) {
                clock += event.work;
            } else {
                return true;
            }
        }
    };
    for (;;) {
        int met = 0;
        for (int rank = 0; rank < ranks; ++rank) met += run_on(rank) ? 1 : 0;
        if (met < ranks) continue;
        double last = 0;
        for (int rank = 0; rank < ranks; ++rank) last = std::max(last, clocks[rank] + events[rank][next[rank]++].work);
        const Event& event = events[0][next[0] - 1];
        if (event.kind == Event::end) return last;
        clocks.assign(ranks, last + network.reduction_seconds(event.bytes));
    }
}

/// Unlike a barrier, leaves the cores to the rank that is being timed.
void sleep_until_all_are_here() {
    MPI_Request request{};
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void take_steps(Simulation& simulation, int steps) {
    for (int step = 0; step < steps && !simulation.finished(); ++step) simulation.advance();
}

/// Events of the same work, with the least time that each part has taken. That leaves out the machine's interruptions.
class BestRun {
public:
    void repeat(Simulation& simulation, int steps) {
        tape.begin(Mode::replay);
        for (int step = 0; step < steps && !simulation.finished(); ++step) {
            simulation.advance();
            tape.note(Event::none, 0, 0, [] {});
            if (step == 0) tape.events.clear();  // it fills the caches, which a rank with its own core never loses
        }
        tape.note(Event::end, 0, 0, [] {});
        if (events.empty()) events = tape.events;
        for (std::size_t i = 0; i < events.size(); ++i) events[i].work = std::min(events[i].work, tape.events[i].work);
        tape.begin(Mode::pass);
    }

    std::vector<Event> events;
};

/// Takes the steps on all ranks together, and on the root also alone. Returns there each rank's events, and last those
/// of the run alone.
std::vector<std::vector<Event>> trace(Simulation& together, std::optional<Simulation>& alone, int steps) {
    const Communicator world = Communicator::world();
    const Snapshot start = together.snapshot().copied(), whole = alone ? alone->snapshot().copied() : Snapshot();
    tape.begin(Mode::record);
    take_steps(together, steps);
    tape.begin(Mode::pass);
    BestRun mine, serial;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        together.restore(start);
        for (int rank = 0; rank < world.size(); ++rank) {
            sleep_until_all_are_here();
            if (rank == world.rank()) mine.repeat(together, steps);
        }
        sleep_until_all_are_here();
        if (alone) {
            alone->restore(whole);
            serial.repeat(*alone, steps);
        }
        sleep_until_all_are_here();
    }
    std::vector<std::vector<Event>> events(world.size());
    events[0] = mine.events;
    events = world.route(events);
    events.push_back(serial.events);
    return events;
}

}  // namespace

int main(int argc, char** argv) try {
    constexpr int period = 100, traced = 11;
    const MpiSession session;
    const Communicator world = Communicator::world();
    const std::vector<std::string> words(argv, argv + argc);
    std::vector<Network> networks;
    std::istringstream numbers(words.at(2));
    for (Network n; numbers >> n.ghosts >> n.others >> n.ranks >> n.one_node;) networks.push_back(n);
    Case settings = read_case(words[1], {words.begin() + 3, words.end()}).settings;
    settings.partition.rebalance = false;  // times on shared cores would mislead it
    const auto mesh = [&] { return load_mesh(settings.mesh, settings.engine).mesh; };

    tape.calibrate(repeats);
    Simulation together(world, settings, mesh);
    std::optional<Simulation> alone;
    if (world.is_root()) alone.emplace(Communicator::self(), settings, mesh);
    double serial_seconds = 0;
    std::vector<double> seconds(networks.size());
    for (take_steps(together, period / 2); !together.finished(); take_steps(together, period - traced)) {
        if (alone) take_steps(*alone, static_cast<int>(together.step() - alone->step()));
        auto events = trace(together, alone, traced);
        if (alone) {
            for (const Event& event : events.back()) serial_seconds += event.work;
            events.pop_back();
            for (std::size_t i = 0; i < networks.size(); ++i) seconds[i] += play_together(events, networks[i]);
        }
        sleep_until_all_are_here();
    }
    for (const double each : seconds) {
        if (world.is_root()) fmt::print("{:.3f}\n", serial_seconds / (world.size() * each));
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
