#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace emberjet {

/// A sum whose bits do not depend on the order or grouping of its terms (binned summation, Demmel and Nguyen 2015).
/// Each term is cut at fixed multiples of 32 binary places, and the three highest slices that any term reaches are
/// added as integers. A term is so kept to 2^-64 of the largest one. Holds up to 2^31 terms; a term that is not
/// finite or is beyond 1e280 makes the sum NaN. Trivially copyable, so it can be sent and stored as bytes.
class ExactSum {
public:
    ExactSum& operator+=(double term);
    ExactSum& operator+=(const ExactSum& other);
    /// The same bits as adding the terms one by one, at vector speed.
    void add(std::span<const double> terms);
    void add(std::span<const float> terms);
    /// Adds term(i) for each i below `size`, a batch at a time.
    template <class Term>
    void add_each(std::size_t size, Term term) {
        std::array<double, 512> batch;
        for (std::size_t first = 0; first < size; first += batch.size()) {
            const std::size_t filled = std::min(batch.size(), size - first);
            for (std::size_t i = 0; i < filled; ++i) batch[i] = term(first + i);
            add(std::span<const double>(batch).first(filled));
        }
    }

    double value() const;

    static constexpr int slices = 3;
    using Slices = std::array<std::int64_t, slices>;

private:
    /// Makes room for terms up to `magnitude`; false if the sum is NaN.
    bool reach(double magnitude);
    void raise_to(std::int64_t bin);

    Slices slices_{};
    std::int64_t top_bin_ = 0;
};

}  // namespace emberjet
