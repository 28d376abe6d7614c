#include "spray/accounts.hpp"

#include <bit>

#include "core/error.hpp"

namespace emberjet {
namespace {

/// An exact sum's bits, in pieces that a double holds exactly.
using SumWords = std::array<std::uint32_t, sizeof(ExactSum) / sizeof(std::uint32_t)>;
constexpr std::size_t words_per_sum = std::tuple_size_v<SumWords>;

}  // namespace

std::span<const double> ledger_entry(const Ledger& ledger, const std::string& name, std::size_t size) {
    const auto entry = ledger.find(name);
    if (entry == ledger.end() || entry->second.size() != size) {
        throw InputError("the checkpoint has other injectors than the case; restart with the case that wrote it",
                         "injector");
    }
    return entry->second;
}

SprayAccounts::SprayAccounts(std::span<const LiquidTable> liquids, int patches)
    : liquids_(liquids), running_(by_injector + 2 * liquids.size() + patches) {}

void SprayAccounts::injected(const Parcel& parcel) {
    running_[injected_parcels] += 1;
    running_[injected_energy] += energy_of(parcel, liquids_[parcel.injector]);
    running_[by_injector + parcel.injector] += parcel.mass;
}

void SprayAccounts::escaped(const Parcel& parcel) {
    running_[escaped_energy] += energy_of(parcel, liquids_[parcel.injector]);
    running_[by_injector + liquids_.size() + parcel.injector] += parcel.mass;
}

void SprayAccounts::lost(const Parcel& parcel) {
    running_[lost_parcels] += 1;
    escaped(parcel);
}

void SprayAccounts::append_sums(std::span<const Parcel> parcels, std::vector<ExactSum>& sums) const {
    sums.insert(sums.end(), running_.begin(), running_.end());
    const std::size_t first = sums.size();
    sums.resize(first + 4 + liquids_.size());
    const std::span<ExactSum> now = std::span(sums).subspan(first);
    now[0] += static_cast<double>(parcels.size());

    // In runs that stay in the cache from one sum to the next.
    constexpr std::size_t run_size = 256;
    for (std::size_t start = 0; start < parcels.size(); start += run_size) {
        const auto add = [&](ExactSum& sum, auto term) {
            sum.add_each(std::min(run_size, parcels.size() - start), [&](auto i) { return term(parcels[start + i]); });
        };
        add(now[1], [&](const Parcel& p) { return energy_of(p, liquids_[p.injector]); });
        add(now[2], [](const Parcel& p) { return p.stuck() ? 0 : p.droplets * cube(p.diameter); });
        add(now[3], [](const Parcel& p) { return p.stuck() ? 0 : p.droplets * square(p.diameter); });
        for (Index injector = 0; injector < count(liquids_); ++injector) {
            add(now[4 + injector], [&](const Parcel& p) { return p.injector == injector ? p.mass : 0; });
        }
    }
}

SprayTotals SprayAccounts::totals(std::span<const ExactSum> reduced) const {
    const auto values = [&](std::size_t first, std::size_t size) {
        std::vector<double> result(size);
        std::ranges::transform(reduced.subspan(first, size), result.begin(), &ExactSum::value);
        return result;
    };
    const std::size_t injectors = liquids_.size(), by_patch = by_injector + 2 * injectors, now = running_.size();
    return {.parcels = reduced[now].value(),
            .liquid_mass = values(now + 4, injectors),
            .liquid_energy = reduced[now + 1].value(),
            .diameter_cubed = reduced[now + 2].value(),
            .diameter_squared = reduced[now + 3].value(),
            .injected_mass = values(by_injector, injectors),
            .injected_energy = reduced[injected_energy].value(),
            .escaped_mass = values(by_injector + injectors, injectors),
            .escaped_energy = reduced[escaped_energy].value(),
            .wall_heat = values(by_patch, now - by_patch),
            .work = reduced[work].value(),
            .injected_parcels = reduced[injected_parcels].value(),
            .migrated_parcels = reduced[migrated_parcels].value(),
            .lost_parcels = reduced[lost_parcels].value()};
}

void SprayAccounts::save(const Communicator& communicator, Ledger& ledger) const {
    std::vector<ExactSum> sums = running_;
    communicator.reduce(sums);
    std::vector<double>& words = ledger["spray.totals"] = {};
    for (const ExactSum& sum : sums) {
        for (const std::uint32_t word : std::bit_cast<SumWords>(sum)) words.push_back(word);
    }
}

void SprayAccounts::restore(const Communicator& communicator, const Ledger& ledger) {
    const std::span<const double> saved = ledger_entry(ledger, "spray.totals", running_.size() * words_per_sum);
    for (std::size_t i = 0; i < running_.size(); ++i) {
        SumWords words;
        std::ranges::copy(saved.subspan(i * words_per_sum, words_per_sum), words.begin());
        running_[i] = communicator.is_root() ? std::bit_cast<ExactSum>(words) : ExactSum{};
    }
}

}  // namespace emberjet
