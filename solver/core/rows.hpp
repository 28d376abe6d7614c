#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/index.hpp"

namespace emberjet {

/// Doubles in the widest vector register, which is also one cache line.
inline constexpr int block_width = 8;

/// A row of numbers per cell, such as its mass fractions. Rows start on a cache line and are padded with zeros to
/// whole blocks, so that kernels run across a row with no remainder.
class Rows {
public:
    Rows() = default;
    Rows(Index rows, int width)
        : rows_(rows),
          width_(width),
          stride_((width + block_width - 1) / block_width * block_width),
          blocks_(static_cast<std::size_t>(rows) * stride_ / block_width) {}

    Index size() const { return rows_; }
    int width() const { return width_; }
    /// Doubles from the start of one row to the next.
    int stride() const { return stride_; }
    int padding() const { return stride_ - width_; }

    double* data() { return reinterpret_cast<double*>(blocks_.data()); }
    const double* data() const { return reinterpret_cast<const double*>(blocks_.data()); }
    std::span<double> operator[](Index row) { return {data() + std::ptrdiff_t{row} * stride_, std::size_t(width_)}; }
    std::span<const double> operator[](Index row) const {
        return {data() + std::ptrdiff_t{row} * stride_, std::size_t(width_)};
    }

private:
    struct alignas(block_width * sizeof(double)) Block {
        double values[block_width] = {};
    };

    Index rows_ = 0;
    int width_ = 0;
    int stride_ = 0;
    std::vector<Block> blocks_;
};

}  // namespace emberjet
