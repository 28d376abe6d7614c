#include "spray/transport.hpp"

#include "spray/gas_jet.hpp"
#include "spray/wall.hpp"

namespace emberjet {
namespace {

template <class Turn>
void turn_vectors(Parcel& parcel, Turn turn) {
    parcel.velocity = turn(parcel.velocity);
    parcel.eddy_velocity = turn(parcel.eddy_velocity);
    if (!parcel.in_jet()) return;
    parcel.jet_axis = turn(parcel.jet_axis);
    parcel.launch_velocity = turn(parcel.launch_velocity);
}

}  // namespace

ParcelTransport::ParcelTransport(SprayContext& context) : context_(context), mesh_(context.mesh), tracker_(mesh_) {
    for (const HaloLink& link : mesh_.halo.links()) {
        if (link.rank != mesh_.communicator.rank()) partners_.push_back(link.rank);
    }
    std::ranges::sort(partners_);
    partners_.erase(std::unique(partners_.begin(), partners_.end()), partners_.end());
    outboxes_.resize(partners_.size());
}

void ParcelTransport::follow_mesh(std::span<Parcel> parcels, double dt) {
    if (!mesh_.moves()) return;
    tracker_.forget_geometry();
    mesh_step_ = dt;
    for (Parcel& parcel : parcels) {
        if (!parcel.stuck()) continue;
        Vec3 shift;
        double weights = 0;
        for (const Index node : mesh_.face_nodes[mesh_.cell_faces[parcel.cell][parcel.wall_face]]) {
            const double weight = 1 / (norm(mesh_.previous_points[node] - parcel.position) + 1e-30);
            shift += weight * (mesh_.points[node] - mesh_.previous_points[node]);
            weights += weight;
        }
        parcel.position += shift / weights;
    }
}

Vec3 ParcelTransport::destination(Parcel& parcel, const Vec3& displacement) const {
    const Vec3 end = parcel.position + displacement;
    const Symmetry& symmetry = mesh_.symmetry;
    if (!symmetry.axisymmetric) return end;
    const Vec3 &middle = context_.middle, across = cross(symmetry.axis, middle);
    const double x = dot(end - symmetry.origin, middle), y = dot(end - symmetry.origin, across);
    const double radius = std::sqrt(x * x + y * y);
    if (radius == 0) return end;
    const double cosine = x / radius, sine = y / radius;
    turn_vectors(parcel, [&](const Vec3& v) {
        const double a = dot(v, middle), b = dot(v, across);
        return v + (cosine * a + sine * b - a) * middle + (cosine * b - sine * a - b) * across;
    });
    return end + (radius - x) * middle - y * across;
}

bool ParcelTransport::stays(Parcel& parcel, double duration, const SprayStep& step) {
    if (parcel.stuck()) return true;

    if (parcel.in_jet()) follow_jet(parcel, duration);
    const Vec3 end = destination(parcel, duration * parcel.velocity);
    if (tracker_.well_inside(parcel.cell, end)) {
        parcel.position = end;
        return true;
    }
    // A moving face may have passed over the parcel, but not over the cell's centre.
    const bool overtaken = mesh_.moves() && !tracker_.well_inside(parcel.cell, parcel.position);
    Flight flight{parcel, {overtaken ? mesh_.cell_centre[parcel.cell] : parcel.position, end}, duration};
    fly(flight, step);
    return false;
}

void ParcelTransport::fly(Flight& flight, const SprayStep& step) {
    constexpr int most_stalls = 1000, checked_restarts = 2, most_restarts = 10;
    Index& cell = flight.parcel.cell;
    Path& path = flight.path;
    while (norm_squared(path.to - path.from) > 1e-200) {
        const std::optional<Crossing> crossing = tracker_.exit(cell, path);
        if (!crossing && (flight.restarts >= checked_restarts || tracker_.ends_in(cell, path))) break;
        if (!crossing || flight.stalls > most_stalls) {
            // Round-off has led the path astray, as when it runs within a face. Head for its end from the centre.
            if (++flight.restarts > most_restarts) return context_.accounts.lost(flight.parcel);
            flight.duration *= 1 - path.progress;
            flight.stalls = 0;
            path = {mesh_.cell_centre[cell], path.to};
            continue;
        }
        flight.stalls = crossing->progress > path.progress ? 0 : flight.stalls + 1;
        path.progress = std::max(path.progress, crossing->progress);
        const Index face = mesh_.cell_faces[cell][crossing->place];
        const bool goes_on = face >= mesh_.internal_faces()
                                 ? meet_boundary(flight, *crossing, step)
                                 : enter(flight, mesh_.owner[face] == cell ? mesh_.neighbour[face] : mesh_.owner[face]);
        if (!goes_on) return;
    }
    flight.parcel.position = path.to;
    arrivals_.push_back(flight.parcel);
}

bool ParcelTransport::enter(Flight& flight, Index cell) {
    flight.parcel.cell = cell;
    if (cell < mesh_.own_cells) return true;
    const GhostSource& source = mesh_.ghost_sources[cell - mesh_.own_cells];
    flight.parcel.cell = source.cell;
    if (source.transform != no_index) {
        const Transform back = mesh_.transforms[source.transform].inverse();
        flight.path.from = back(flight.path.from);
        flight.path.to = back(flight.path.to);
        turn_vectors(flight.parcel, [&](const Vec3& v) { return back.rotation * v; });
    }
    if (source.rank == mesh_.communicator.rank()) return true;
    outboxes_[std::ranges::lower_bound(partners_, source.rank) - partners_.begin()].push_back(flight);
    context_.accounts.migrated();
    return false;
}

bool ParcelTransport::meet_boundary(Flight& flight, const Crossing& crossing, const SprayStep& step) {
    constexpr int most_bounces = 100;
    Parcel& parcel = flight.parcel;
    const Index face = mesh_.cell_faces[parcel.cell][crossing.place];
    const BoundarySettings& boundary = context_.boundaries[mesh_.boundary_patch[face - mesh_.internal_faces()]];
    if (boundary.type == BoundaryType::inlet || boundary.type == BoundaryType::outlet) {
        context_.accounts.escaped(parcel);
        return false;
    }
    const Vec3 hit = flight.path.from + flight.path.progress * (flight.path.to - flight.path.from);
    parcel.position = hit + 1e-7 * (mesh_.cell_centre[parcel.cell] - hit);

    const Vec3 normal = unit(crossing.normal), &area = mesh_.face_area[face];
    const Vec3 wall_velocity =
        mesh_.moves() ? mesh_.swept_volume[face] / (norm_squared(area) * mesh_step_) * area : Vec3{};
    const double approach = dot(parcel.velocity - wall_velocity, normal);
    if (approach > 0 && boundary.type == BoundaryType::slip) {
        turn_vectors(parcel, [&](const Vec3& v) { return v - 2 * dot(v, normal) * normal; });
        const double wall_speed = dot(wall_velocity, normal);
        parcel.velocity += 2 * wall_speed * normal;
        context_.accounts.worked(-2 * parcel.mass * approach * wall_speed);
    } else if (approach > 0) {
        context_.accounts.worked(hit_wall(parcel, {normal, wall_velocity, crossing.place, boundary.temperature},
                                          context_.settings.wall, context_.liquids[parcel.injector],
                                          step.random(parcel.id, Draw::wall, flight.bounces)));
    }
    // The wall already stands where it ends the step, so the rest of the path is relative to it.
    flight.duration *= parcel.stuck() || ++flight.bounces > most_bounces ? 0 : 1 - flight.path.progress;
    flight.path = {parcel.position, parcel.position};
    if (flight.duration > 0) flight.path.to = destination(parcel, flight.duration * (parcel.velocity - wall_velocity));
    flight.restarts = 0;
    return true;
}

void ParcelTransport::launch(const Parcel& parcel, double age, const SprayStep& step) {
    Parcel moved = parcel;
    if (stays(moved, age, step)) arrivals_.push_back(moved);
}

void ParcelTransport::move(std::vector<Parcel>& parcels, const SprayStep& step) {
    // Those that stay close ranks, and so keep their order.
    auto kept = parcels.begin();
    for (Parcel& parcel : parcels) {
        if (!stays(parcel, step.dt, step)) continue;
        if (&*kept != &parcel) *kept = parcel;
        ++kept;
    }
    parcels.erase(kept, parcels.end());
    const auto take_arrivals = [&] {
        parcels.insert(parcels.end(), arrivals_.begin(), arrivals_.end());
        arrivals_.clear();
    };
    take_arrivals();
    migrate(step);
    take_arrivals();
}

void ParcelTransport::migrate(const SprayStep& step) {
    const auto waiting = [](const std::vector<Flight>& outbox) { return !outbox.empty(); };
    do {
        mesh_.communicator.swap_records<Flight>(partners_, outboxes_, inboxes_);
        for (std::vector<Flight>& outbox : outboxes_) outbox.clear();
        for (std::vector<Flight>& inbox : inboxes_) {
            for (Flight& flight : inbox) fly(flight, step);
        }
    } while (mesh_.communicator.any(std::ranges::any_of(outboxes_, waiting)));
}

}  // namespace emberjet
