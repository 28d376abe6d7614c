#include "parallel/node_mail.hpp"

namespace emberjet {
namespace {

int mail_openings = 0;

}  // namespace

NodeMail::NodeMail(const Communicator& world, std::span<const Partner> partners)
    : channels_(partners.size()), opening_(++mail_openings) {
    const NodeMemory& memory = NodeMemory::open();
    const auto is_near = [&](const Partner& partner) {
        return partner.rank != world.rank() && memory.room_of(partner.rank) != nullptr;
    };
    std::size_t shares = 0;
    for (const Partner& partner : partners) shares += is_near(partner) ? partner.share : 0;

    // A rank that has come this far has received all earlier mail, so its room is free. It tells each partner its
    // place.
    std::byte* const room = memory.room_of(world.rank());
    std::vector<std::size_t> near;
    std::vector<int> ranks;
    std::vector<std::vector<std::size_t>> offered, granted;
    std::size_t taken = 0;
    for (std::size_t i = 0; i < partners.size(); ++i) {
        if (!is_near(partners[i])) continue;
        const std::size_t size = memory.room_bytes() / (2 * cache_line) * partners[i].share / shares * cache_line;
        channels_[i].in = {room + taken, size};
        channels_[i].in.clear();
        near.push_back(i);
        ranks.push_back(partners[i].rank);
        offered.push_back({taken, size});
        taken += 2 * size;
    }
    world.swap_records(ranks, offered, granted);
    for (std::size_t i = 0; i < near.size(); ++i)
        channels_[near[i]].out = {memory.room_of(ranks[i]) + granted[i][0], granted[i][1]};
}

bool NodeMail::fits(std::size_t partner, std::size_t sent, std::size_t received) const {
    const Channel& channel = channels_[partner];
    return opening_ == mail_openings && cache_line + sent <= channel.out.size &&
           cache_line + received <= channel.in.size;
}

std::byte* NodeMail::outbox(std::size_t partner) const {
    const Channel& channel = channels_[partner];
    return channel.out.of_message(channel.posted + 1) + cache_line;
}

void NodeMail::post(std::size_t partner) {
    Channel& channel = channels_[partner];
    channel.out.publish(++channel.posted);
}

std::byte* NodeMail::arrived(std::size_t partner) const {
    const Channel& channel = channels_[partner];
    return channel.in.holds(channel.posted) ? channel.in.of_message(channel.posted) + cache_line : nullptr;
}

}  // namespace emberjet
