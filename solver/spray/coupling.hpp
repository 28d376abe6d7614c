#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spray/collision.hpp"
#include "spray/context.hpp"
#include "spray/parcel_exchange.hpp"

namespace emberjet {

/// All that happens to parcels within their cells: collision, break-up, and the exchange of momentum, heat and vapour.
/// The exchange is implicit in the cell's gas, so liquid that outweighs the gas cannot drive it past equilibrium.
/// The gas is given what the liquid had before less what it has after, so both together are conserved by construction.
class Coupling {
public:
    explicit Coupling(SprayContext& context);

    /// Call before a step's first sub-step.
    void begin_step();
    /// Takes parcels in order of cell and id, removes those that vanish, and appends their children and the sources.
    /// If more sub-steps follow, they will meet the gas as this one leaves it.
    void exchange(std::vector<Parcel>& parcels, const ExchangeStep& now, bool more_follow, GasSources& sources);

private:
    /// A cell's gas as the spray changes it.
    struct CellGas {
        Index cell = no_index;
        double mass = 0;           ///< [kg]
        Vec3 velocity;             ///< [m/s]
        double temperature = 0;    ///< [K]
        double heat_capacity = 0;  ///< at constant volume [J/(kg K)]
    };
    struct Content {
        Vec3 momentum;
        double energy = 0;
    };
    struct DragWork {
        double gravity = 0;            ///< gravity's work on the liquid [J]
        double stirring = 0;           ///< what the jet's parcels lose by slipping along its axis [J]
        double stirring_distance = 0;  ///< the sum of that times their distances from the nozzle [J m]
        double turbulence = 0;         ///< what the gas's eddies gain [J]
    };
    /// One cell on the way through its exchange.
    struct CellExchange {
        std::span<Parcel> parcels;
        Index first = 0, end = 0;  ///< of its parcels' exchanges
        CellGas first_gas, gas;
        Content before;
        DragWork work;
    };

    std::span<ParcelExchange> exchanges_of(const CellExchange& cell) {
        return {exchanges_.begin() + cell.first, exchanges_.begin() + cell.end};
    }
    /// Valid until the next call.
    template <class Condition>
    std::span<ParcelExchange* const> exchanges_where(Condition condition);

    /// Lets a cell's parcels collide, and adds them to the batch.
    void open_cell(std::span<Parcel> parcels, const ExchangeStep& now);
    void exchange_in_batch(const ExchangeStep& now, bool more_follow, GasSources& sources);
    void close_cell(const CellExchange& cell, std::span<const Parcel> children, const ExchangeStep& now,
                    GasSources& sources);

    CellGas cell_gas(std::span<const Parcel> parcels, const GasState& gas) const;
    Reservoir cell_reservoir(const CellGas& cell, const LiquidTable& liquid, const GasState& gas) const;
    void add_content(std::span<const Parcel> parcels, Content& content) const;
    void prepare_stuck(const CellExchange& exchange, const ExchangeStep& now);
    void exchange_momentum(CellExchange& exchange, const ExchangeStep& now);
    /// The tubes' heat comes out of the cell, which must not end colder than the fuel.
    void take_heat_for_tubes(CellExchange& exchange, const ExchangeStep& now);
    /// Each parcel outside a tube gets a part of the gas, in proportion to the heat that it could take in this step.
    void share_out_gas(const CellExchange& exchange);
    /// Applies the results, and adds a source for each vapour. Returns the heat from walls [J].
    double finish_parcels(const CellExchange& exchange, GasSources& sources);
    void remember(CellGas gas, std::span<const GasSource> sources);

    SprayContext& context_;
    std::optional<Collisions> collisions_;
    std::vector<CellExchange> cells_;  ///< of the batch
    std::vector<ParcelExchange> exchanges_;
    std::vector<ParcelExchange*> chosen_;
    std::vector<Parcel> children_;
    std::vector<double> wetted_areas_;  ///< of a cell's faces
    std::vector<CellGas> changed_;      ///< by earlier sub-steps
    std::vector<Index> place_in_changed_;
};

}  // namespace emberjet
