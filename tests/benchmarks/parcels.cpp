// Parcel-steps per CPU second, with drag, dispersion, evaporation, break-up and collision, from 1e3 to 1e6 parcels.
#include <fmt/format.h>

#include <ctime>

#include "spray/spray_rig.hpp"

namespace {
using namespace emberjet;

/// A cloud of dodecane in hot, dense gas, with ten parcels in each 0.5 mm cell. A tenth of them are fast enough to
/// break.
void time_cloud(int number) {
    const int side = static_cast<int>(std::round(std::cbrt(number / 10.0)));
    const double size = side * 5e-4;
    SpraySettings settings{.injectors = idle_spray({}).injectors, .wall = WallModel::rebound};
    settings.injectors[0].liquid = built_in_liquid("n-dodecane").value();
    SprayRig rig(test_meshes::box(Communicator::self(), {side, side, side}, {size, size, size}), settings, 900, 22.8,
                 {.turbulence = {.k = 100, .epsilon = 1e6}});
    rig.two_way = false;
    std::vector<Parcel> cloud(number, rig.drops(0, 2e-5, 400, 20));
    KeyedRandom random(1, 0, 0, 0);
    for (int i = 0; i < number; ++i) {
        cloud[i].cell = static_cast<Index>(std::int64_t{i} * rig.mesh.own_cells / number);
        cloud[i].position = rig.mesh.cell_centre[cloud[i].cell] +
                            5e-4 * Vec3{random.uniform() - 0.5, random.uniform() - 0.5, random.uniform() - 0.5};
        cloud[i].velocity = (i % 10 == 0 ? 60 : 10) * Vec3{random.normal(), random.normal(), random.normal()};
        cloud[i].children_left = 2;
    }

    double parcel_steps = 0, seconds = 0;
    while (parcel_steps < 5e6) {
        rig.place(cloud);
        rig.advance(1e-6, 2);
        const std::clock_t start = std::clock();
        for (int step = 0; step < 10; ++step) {
            parcel_steps += count(rig.spray.parcels());
            rig.advance(1e-6);
        }
        seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    fmt::print("{:>8} parcels in a cloud: {:5.2f} million parcel-steps a second\n", number,
               parcel_steps / seconds / 1e6);
}

/// The dense part of a diesel spray, where parcels cross a cell or two in each step.
void time_jet() {
    InjectorSettings injector = heptane_injector({}, 100'000);
    injector.pulses = {{.duration = 2e-3, .pressure = 150e6}};
    SprayRig rig(test_meshes::box(Communicator::self(), {16, 16, 60}, {4e-3, 4e-3, 15e-3}), {.injectors = {injector}},
                 1000, 14.8);
    rig.two_way = false;
    for (double& mass : rig.gas.mass) mass *= 1e3;  // in place of a flow that renews the gas
    double parcel_steps = 0;
    const std::clock_t start = std::clock();
    for (int step = 0; step < 2000; ++step) {
        rig.advance(1e-6);
        parcel_steps += count(rig.spray.parcels());
    }
    fmt::print("{:>8} parcels in a jet:   {:5.2f} million parcel-steps a second\n", rig.spray.parcels().size(),
               parcel_steps * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start) / 1e6);
}

}  // namespace

int main() try {
    const MpiSession session;
    for (const int number : {1'000, 10'000, 100'000, 1'000'000}) time_cloud(number);
    time_jet();
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
