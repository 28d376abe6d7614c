// Production rates and their Jacobian. Compiled per instruction set and precision.
#if defined(EMBERJET_KINETICS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EMBERJET_KINETICS_INL
#undef EMBERJET_KINETICS_INL
#else
#define EMBERJET_KINETICS_INL
#endif

#include "combustion/detailed/rate_constants-inl.hpp"
#include "core/constants.hpp"
#include "core/index.hpp"

HWY_BEFORE_NAMESPACE();
namespace emberjet::HWY_NAMESPACE::EMBERJET_PRECISION {

/// A state is an array of the tables' unknowns, with room after them for their powers.
class LaneKinetics {
public:
    explicit LaneKinetics(const KineticsTables& tables)
        : tables_(tables),
          third_bodies_(tables.third_bodies),
          production_(tables.production),
          negative_jacobian_(tables.negative_jacobian),
          potential_(tables.species),
          energy_(tables.species),
          constants_(4 * tables.reactions),
          log_constants_(2 * tables.reactions),
          progress_(tables.reactions),
          partials_(tables.collision_partial(count(tables.collisions))),
          power_slope_(tables.powers.size()),
          third_body_(tables.collisions.size()),
          later_third_body_(tables.collisions.size()),
          third_body_slope_(tables.collisions.size()) {
        for (const auto& [constant, rate] : tables.fixed_constants)
            set_constant(constant, rate.sign, {all(rate.log_factor), all(0)});
    }

    /// Completes a state from its concentrations, and gives its production rates and a matrix. The species' rows of
    /// the matrix are minus the Jacobian. The last two say that concentrations add up and that energy is constant.
    void linearise(const Lanes& temperature, Lanes* state, Lanes* production, Lanes* matrix) {
        const Temperature t{temperature, all(1) / temperature, logarithm(temperature)};
        Lanes* total_row = matrix + tables_.matrix.row_start[tables_.total()];
        Lanes* energy_row = matrix + tables_.matrix.row_start[tables_.heating()];
        energy_row[tables_.heating()] = evaluate_thermo(t, state);
        energy_row[tables_.total()] = total_row[tables_.heating()] = state[tables_.heating()] = all(0);
        total_row[tables_.total()] = all(1);
        Lanes total = all(0);
        for (int i = 0; i < tables_.species; ++i) {
            total = total + state[i];
            total_row[i] = all(-1);
            energy_row[i] = energy_[i];
        }
        state[tables_.total()] = total;

        evaluate_constants(t, state);
        raise_powers(state);
        for_each_group([&](const auto& group, auto form) HWY_ATTR { differentiate(group, form, state); });
        for (const int factor : tables_.power_factors) {
            partials_[factor] = partials_[factor] * power_slope_[tables_.factors[factor] - tables_.unknowns()];
        }
        for (int i = 0; i < count(tables_.collisions); ++i) {
            partials_[tables_.collision_partial(i)] = progress_[tables_.collisions[i].reaction] * third_body_slope_[i];
        }
        production_.apply(progress_.data(), production);
        negative_jacobian_.apply(partials_.data(), matrix);
    }

    /// Production rates at a state near the linearised one. Rate constants follow temperature by a series in
    /// 1 - T0 / T and follow [M] linearly, which spares every exponential.
    void produce_nearby(Lanes* state, Lanes* production) {
        const Lanes heating = state[tables_.heating()], warming = heating / (all(1) + heating);
        raise_powers(state);
        for_each_group([&](const auto& group, auto form) HWY_ATTR { progress_nearby(group, form, state, warming); });
        third_bodies_.apply(state, later_third_body_.data());
        for (int i = 0; i < count(tables_.collisions); ++i) {
            Lanes& progress = progress_[tables_.collisions[i].reaction];
            progress = progress * hn::MulAdd(later_third_body_[i] - third_body_[i], third_body_slope_[i], all(1));
        }
        production_.apply(progress_.data(), production);
    }

private:
    /// The numbers of forward and reverse factors: as constants, for which loops unroll, or as variables.
    template <int Forward, int Reverse>
    struct FixedForm {
        static constexpr int forward = Forward, reverse = Reverse;
    };
    struct AnyForm {
        int forward, reverse;
    };

    template <class Work>
    HWY_INLINE void for_each_group(const Work& work) const {
        for (const KineticsTables::Group& group : tables_.groups) {
            const auto done_as = [&](auto form) HWY_ATTR {
                if (group.forward != form.forward || group.reverse != form.reverse) return false;
                work(group, form);
                return true;
            };
            if (!(done_as(FixedForm<2, 2>()) || done_as(FixedForm<2, 1>()) || done_as(FixedForm<1, 2>()) ||
                  done_as(FixedForm<1, 1>()) || done_as(FixedForm<2, 0>()) || done_as(FixedForm<1, 0>()) ||
                  done_as(FixedForm<2, 3>()))) {
                work(group, AnyForm{group.forward, group.reverse});
            }
        }
    }

    LaneConstant* constants() const { return reinterpret_cast<LaneConstant*>(constants_.data()); }

    /// Sets each species' energy and potential, and returns the heat capacity of a unit of volume over R.
    HWY_INLINE Lanes evaluate_thermo(const Temperature& t, const Lanes* concentration) {
        const Lanes t1 = t.value, t2 = t1 * t1, t3 = t2 * t1, t4 = t2 * t2;
        const Lanes h1 = t1 * all(1. / 2), h2 = t2 * all(1. / 3), h3 = t3 * all(1. / 4), h4 = t4 * all(1. / 5);
        const Lanes s2 = t2 * all(1. / 2), s3 = t3 * all(1. / 3), s4 = t4 * all(1. / 4);
        const Lanes log_volume = t.log + all(std::log(gas_constant / standard_pressure));
        Lanes heat_capacity = all(0);
        for (int i = 0; i < tables_.species; ++i) {
            const NasaRange *range = &tables_.ranges[tables_.first_range[i]],
                            *last = &tables_.ranges[tables_.first_range[i + 1] - 1];
            while (range != last && hn::AllTrue(LaneTag(), t1 > all(range[1].lower))) ++range;
            Lanes cp = all(0), h = cp, s = cp;
            for (auto here = hn::FirstN(LaneTag(), lane_count); !hn::AllFalse(LaneTag(), here); ++range) {
                const auto& a = range->a;
                const auto series = [&](Lanes sum, Lanes x1, Lanes x2, Lanes x3, Lanes x4) HWY_ATTR {
                    sum = hn::MulAdd(all(a[4]), x2, hn::MulAdd(all(a[3]), x1, sum));
                    return hn::MulAdd(all(a[6]), x4, hn::MulAdd(all(a[5]), x3, sum));
                };
                Lanes cp0 = all(a[2]), h0 = hn::MulAdd(all(a[7]), t.inverse, cp0),
                      s0 = hn::MulAdd(cp0, t.log, all(a[8]));
                if (a[0] != 0 || a[1] != 0) {
                    const Lanes second = all(a[0]) * t.inverse * t.inverse, first = all(a[1]) * t.inverse;
                    cp0 = cp0 + second + first;
                    h0 = h0 - second + first * t.log;
                    s0 = s0 - all(0.5) * second - first;
                }
                cp = hn::IfThenElse(here, series(cp0, t1, t2, t3, t4), cp);
                h = hn::IfThenElse(here, series(h0, h1, h2, h3, h4), h);
                s = hn::IfThenElse(here, series(s0, t1, s2, s3, s4), s);
                if (range == last) break;
                here = t1 > all(range[1].lower);
            }
            energy_[i] = h - all(1);
            potential_[i] = h - s + log_volume;
            heat_capacity = hn::MulAdd(concentration[i], cp - all(1), heat_capacity);
        }
        return heat_capacity;
    }

    HWY_INLINE void set_constant(int constant, double sign, const LogConstant& k) {
        constants()[constant] = {all(sign) * exponential(k.log), k.slope};
        log_constants_[constant] = k.log;
    }

    /// k_reverse = k_forward / Kc, from the reaction's changes of potential and energy.
    static HWY_INLINE LaneConstant reverse_constant(const LaneConstant& forward, Lanes log_forward, Lanes potential,
                                                    Lanes energy) {
        return {hn::CopySignToAbs(exponential(log_forward + potential), forward.value), forward.slope - energy};
    }

    HWY_NOINLINE void evaluate_constants(const Temperature t, const Lanes* state) {
        for (const auto& [constant, rate] : tables_.varying_constants)
            set_constant(constant, rate.sign, arrhenius(rate, t));

        third_bodies_.apply(state, third_body_.data());
        LaneConstant* k = constants();
        const Lanes log_molar_pressure = t.log + all(std::log(gas_constant));
        for (int i = 0; i < count(tables_.collisions); ++i) {
            const KineticsTables::Collision& collision = tables_.collisions[i];
            const Lanes third_body = third_body_[i] = hn::Max(third_body_[i], all(1e-20)),
                        log_third_body = logarithm(third_body);
            LogConstant forward = arrhenius(collision.rate, t);
            Lanes order = all(1), &reverse = k[2 * collision.reaction + 1].value;
            if (collision.falloff) {
                order =
                    fall_off(*collision.falloff, arrhenius(collision.low_pressure_rate, t), log_third_body, t, forward);
            } else if (!collision.levels.empty()) {
                order = interpolate(collision.levels, log_third_body + log_molar_pressure, t, forward);
            } else {
                forward.log = forward.log + log_third_body;
                if (collision.explicit_reverse) reverse = reverse * third_body;
            }
            set_constant(2 * collision.reaction, collision.levels.empty() ? collision.rate.sign : 1, forward);
            third_body_slope_[i] = order / third_body;
        }

        for (const auto& [reaction, change] : tables_.equilibria) {
            Lanes potential = all(0), energy = potential;
            for (const auto& [species, amount] : change) {
                potential = hn::MulAdd(all(amount), potential_[species], potential);
                energy = hn::MulAdd(all(amount), energy_[species], energy);
            }
            k[2 * reaction + 1] = reverse_constant(k[2 * reaction], log_constants_[2 * reaction], potential, energy);
        }
    }

    /// c^n becomes linear in c under a trace, so that its slope is finite and a reactant of any order runs out.
    HWY_INLINE void raise_powers(Lanes* state) {
        const Lanes trace = all(1e-6);  // [mol/m3]
        for (int i = 0; i < count(tables_.powers); ++i) {
            const auto [species, order] = tables_.powers[i];
            const Lanes c = state[species], ratio = exponential(all(order - 1) * logarithm(hn::Max(c, trace)));
            state[tables_.unknowns() + i] = c * ratio;
            power_slope_[i] = hn::IfThenElse(c > trace, all(order) * ratio, ratio);
        }
    }

    /// Returns k times the factors, and stores its derivative by each.
    static HWY_INLINE Lanes mass_action(Lanes k, const int* factor, int factors, const Lanes* state, Lanes* partial) {
        Lanes rate = k;
#pragma GCC unroll 3
        for (int i = 0; i < factors; ++i) {
            Lanes others = rate;
#pragma GCC unroll 2
            for (int j = i + 1; j < factors; ++j) others = others * state[factor[j]];
            partial[i] = others;
            rate = rate * state[factor[i]];
        }
        return rate;
    }

    template <class Form>
    HWY_NOINLINE void differentiate(const KineticsTables::Group group, Form form, const Lanes* state) {
        const int* factor = &tables_.factors[group.first_factor];
        const Lanes *potentials = potential_.data(), *energies = energy_.data();
        const Lanes* log_constant = &log_constants_[2 * group.first_reaction];
        Lanes *partial = &partials_[group.first_factor], *progress = &progress_[group.first_reaction];
        Lanes* heating_partial = &partials_[tables_.heating_partial(group.first_reaction)];
        LaneConstant* k = constants() + 2 * group.first_reaction;
        const int factors = form.forward + form.reverse;
        for (int r = 0; r < group.reactions; ++r, k += 2, factor += factors, partial += factors) {
            Lanes net = mass_action(k[0].value, factor, form.forward, state, partial), by_heating = net * k[0].slope;
            if (form.reverse > 0) {
                if (group.equilibrium) {
                    Lanes potential = potentials[factor[factors - 1]], energy = energies[factor[factors - 1]];
#pragma GCC unroll 4
                    for (int i = 0; i < factors - 1; ++i) {
                        potential =
                            i < form.forward ? potential - potentials[factor[i]] : potential + potentials[factor[i]];
                        energy = i < form.forward ? energy - energies[factor[i]] : energy + energies[factor[i]];
                    }
                    k[1] = reverse_constant(k[0], log_constant[2 * r], potential, energy);
                }
                const Lanes back = mass_action(hn::Neg(k[1].value), factor + form.forward, form.reverse, state,
                                               partial + form.forward);
                net = net + back;
                by_heating = hn::MulAdd(back, k[1].slope, by_heating);
            }
            progress[r] = net;
            heating_partial[r] = by_heating;
        }
    }

    template <class Form>
    HWY_NOINLINE void progress_nearby(const KineticsTables::Group group, Form form, const Lanes* state, Lanes warming) {
        const int* factor = &tables_.factors[group.first_factor];
        const Lanes first = warming, second = first * warming * all(1. / 2), third = second * warming * all(1. / 3);
        const auto one_way = [&](const LaneConstant& k, int factors) HWY_ATTR {
            Lanes rate = k.value;
#pragma GCC unroll 3
            for (int i = 0; i < factors; ++i) rate = rate * state[*factor++];
            return rate * hn::MulAdd(hn::MulAdd(hn::MulAdd(third, k.slope, second), k.slope, first), k.slope, all(1));
        };
        Lanes* progress = &progress_[group.first_reaction];
        const LaneConstant* k = constants() + 2 * group.first_reaction;
        for (int r = 0; r < group.reactions; ++r, k += 2) {
            const Lanes forward = one_way(k[0], form.forward);
            progress[r] = form.reverse > 0 ? forward - one_way(k[1], form.reverse) : forward;
        }
    }

    const KineticsTables& tables_;
    LaneMap third_bodies_, production_, negative_jacobian_;
    LaneArray potential_;  ///< g / RT + ln(RT / p0)
    LaneArray energy_;     ///< u / RT, which is minus the potential's derivative by ln T
    LaneArray constants_, log_constants_, progress_, partials_, power_slope_;
    LaneArray third_body_, later_third_body_;
    LaneArray third_body_slope_;  ///< d ln k / d [M]
};

}  // namespace emberjet::HWY_NAMESPACE::EMBERJET_PRECISION
HWY_AFTER_NAMESPACE();

#endif
