// Output's work on single cells, as bodies for the loops of either device.
#pragma once

#include "lattice/cell_kernels.hpp"
#include "lattice/output_data.hpp"

namespace bora {

/// The `i`th cell of a box of fewer than 2^32, counted from its corner.
BORA_PORTABLE Index place_in(Vec3<std::uint32_t> size, std::uint32_t i) {
  const std::uint32_t row = i / size.x;
  return {i % size.x, row % size.y, row / size.y};
}

/// Calls `body.operator()<n, a, b>()` for the `n`th covariance, that of axes a and b.
template <int D, class Body>
BORA_PORTABLE void for_each_covariance(Body&& body) {
  unroll<D*(D + 1) / 2>([&]<int N>() { body.template operator()<N, N % D, (N < D ? N : N + 1) % D>(); });
}

/// Adds the `count`th sample to the averages of a run of whole rows, by Welford's method, which does not
/// lose a small variance beside a large mean.
template <class Sc>
struct AverageCells {
  OwnedCells cells;
  Box rows;
  std::int64_t count;
  Coefficients<typename Sc::Real> coefficients;

  BORA_PORTABLE void operator()(std::int64_t i) const {
    using Real = typename Sc::Real;
    constexpr int dimensions = Sc::dimensions, size = average_count(dimensions);
    const Index cell = rows.min + place_in(cast<std::uint32_t>(rows.size()), static_cast<std::uint32_t>(i));
    if (cells.links.word(Slot::of(cells.at(cell))) == solid_word) return;
    const auto state = Sc::load(cells.field, cells.at(cell));
    Real* const stored = static_cast<Real*>(cells.averages) + cells.box.offset(cell) * size;
    std::array<Real, size> old;
    unroll<size>([&]<int I>() { old[I] = count > 1 ? stored[I] : Real(0); });

    const Real share = Real(1) / static_cast<Real>(count);
    Vec3<Real> change = velocity_of(state, coefficients);
    unroll<dimensions>([&]<int A>() {
      change[A] -= old[A];
      stored[A] = old[A] + share * change[A];
    });
    const Real excess = state.excess() - static_cast<Real>(cells.zero_excess);
    stored[dimensions] = old[dimensions] + share * (excess - old[dimensions]);
    for_each_covariance<dimensions>([&]<int N, int A, int B>() {
      const Real before = old[dimensions + 1 + N];
      stored[dimensions + 1 + N] = before + share * ((1 - share) * change[A] * change[B] - before);
    });
  }
};

/// Quantities in SI units. A node that is solid, or is not the block's own, gets zeros.
template <class Sc>
struct SampleNodes {
  using Real = typename Sc::Real;
  static constexpr int dimensions = Sc::dimensions;

  OwnedCells cells;
  NodeRequest to;
  Coefficients<Real> coefficients;

  BORA_PORTABLE void* array(Quantity quantity) const { return to.arrays[static_cast<int>(quantity)]; }

  template <int Components>
  BORA_PORTABLE void put(Quantity quantity, std::int64_t place, double unit,
                         const std::array<Real, Components>& values) const {
    if (!array(quantity)) return;
    for (int n = 0; n < Components; ++n) {
      const double value = unit * values[n];
      if (to.doubles) {
        static_cast<double*>(array(quantity))[Components * place + n] = value;
      } else {
        static_cast<float*>(array(quantity))[Components * place + n] = static_cast<float>(value);
      }
    }
  }

  /// The derivative of the velocity along an axis. It is central, but one-sided beside a wall.
  template <int Axis>
  BORA_PORTABLE Vec3<Real> derivative(std::int64_t index, LinkWord word) const {
    constexpr int up = direction_of(Axis == 0, Axis == 1, Axis == 2);
    const std::int64_t stride = Axis == 0 ? 1 : Axis == 1 ? cells.at.stride_y : cells.at.stride_z;
    const int above = ~word >> up & 1, below = ~word >> opposite(up) & 1;
    const Vec3<Real> difference = velocity_of(Sc::load(cells.field, index + above * stride), coefficients) -
                                  velocity_of(Sc::load(cells.field, index - below * stride), coefficients);
    return above + below == 2 ? Real(0.5) * difference : difference;
  }

  BORA_PORTABLE void put_gradients(std::int64_t place, std::int64_t index, LinkWord word) const {
    std::array<Vec3<Real>, 3> d{};  // d[a][b] is the derivative of component b along axis a
    if (word != solid_word) unroll<dimensions>([&]<int A>() { d[A] = derivative<A>(index, word); });
    const Real stretch = d[0].x * d[0].x + d[1].y * d[1].y + d[2].z * d[2].z;
    const Real crossed = d[0].y * d[1].x + d[0].z * d[2].x + d[1].z * d[2].y;
    const Vec3<Real> shear{d[1].z + d[2].y, d[0].z + d[2].x, d[0].y + d[1].x};
    put<3>(Quantity::vorticity, place, to.rate_unit, {d[1].z - d[2].y, d[2].x - d[0].z, d[0].y - d[1].x});
    put<1>(Quantity::q_criterion, place, to.rate_unit * to.rate_unit, {-stretch / 2 - crossed});
    put<1>(Quantity::strain_rate, place, to.rate_unit, {std::sqrt(2 * stretch + dot(shear, shear))});
  }

  BORA_PORTABLE void put_averages(std::int64_t place, Index cell, bool is_fluid) const {
    std::array<Real, 3> velocity{};
    std::array<Real, 6> stress{};
    Real excess = 0;
    if (is_fluid) {
      const Real* stored =
          static_cast<const Real*>(cells.averages) + cells.box.offset(cell) * average_count(dimensions);
      unroll<dimensions>([&]<int A>() { velocity[A] = stored[A]; });
      excess = stored[dimensions];
      for_each_covariance<dimensions>(
          [&]<int N, int A, int B>() { stress[A == B ? A : 3 + A] = stored[dimensions + 1 + N]; });
    }
    put<3>(Quantity::mean_velocity, place, to.velocity_unit, velocity);
    put<1>(Quantity::mean_pressure, place, to.pressure_unit, {excess});
    put<6>(Quantity::reynolds_stress, place, to.velocity_unit * to.velocity_unit, stress);
  }

  BORA_PORTABLE void operator()(std::int64_t i) const {
    const Index node = place_in(to.size, static_cast<std::uint32_t>(i)), cell = to.first + to.stride * node;
    const std::int64_t place = to.to(node), index = cells.at(cell);
    const LinkWord word = cells.box.contains(cell) ? cells.links.word(Slot::of(index)) : solid_word;
    Vec3<Real> velocity;
    Real excess = 0, temperature = 0, keep = -1;
    if (word != solid_word) {
      const auto state = Sc::load(cells.field, index);
      if constexpr (Sc::has_scalar)
        temperature = static_cast<Real>(to.reference_temperature + state.extra(0));
      if (array(Quantity::viscosity)) keep = coefficients.keep_at(state, cast<std::int32_t>(cell));
      velocity = velocity_of(state, coefficients);
      excess = state.excess() - static_cast<Real>(cells.zero_excess);
    }
    put<3>(Quantity::velocity, place, to.velocity_unit, {velocity.x, velocity.y, velocity.z});
    put<1>(Quantity::pressure, place, to.pressure_unit, {excess});
    if constexpr (Sc::has_scalar) put<1>(Quantity::temperature, place, 1, {temperature});
    put<1>(Quantity::viscosity, place, to.viscosity_unit, {(1 + keep) / (1 - keep) / 6});
    if (array(Quantity::vorticity) || array(Quantity::q_criterion) || array(Quantity::strain_rate)) {
      put_gradients(place, index, word);
    }
    if (cells.averages) put_averages(place, cell, word != solid_word);
  }
};

}  // namespace bora
