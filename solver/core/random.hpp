#pragma once

#include <Random123/philox.h>

#include <cmath>
#include <cstdint>

#include "core/constants.hpp"

namespace emberjet {

/// Random numbers that depend only on their key, so that any rank draws the same ones (Philox, Salmon et al. 2011).
class KeyedRandom {
public:
    /// `subject` is a parcel's id or a cell's number in the file; `purpose` tells apart the models that draw in one
    /// step.
    KeyedRandom(std::uint64_t seed, std::uint64_t subject, std::uint64_t step, std::uint64_t purpose)
        : counter_{{subject, step, purpose, 0}}, key_{{seed, 0}} {}

    std::uint64_t bits() {
        const std::uint64_t position = drawn_++ % 4;
        if (position == 0) {
            counter_[3] = drawn_;
            batch_ = Generator{}(counter_, key_);
        }
        return batch_[position];
    }
    /// Uniform between 0 and 1, both excluded.
    double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
    /// Standard normal (Box and Muller).
    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * pi * uniform());
    }

private:
    using Generator = r123::Philox4x64;
    Generator::ctr_type counter_;
    Generator::key_type key_;
    Generator::ctr_type batch_{};
    std::uint64_t drawn_ = 0;
};

}  // namespace emberjet
