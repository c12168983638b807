// Seeded set-ups, and ways to run them, for tests of agreement.
#pragma once

#include <cmath>
#include <random>

#include "geometry/shape.hpp"
#include "tests/support/flows.hpp"

namespace bora::test {

/// Awkward problems: prime and thin sizes, periodic seams, moving walls, a curved body, a plate of no
/// thickness.
class RandomFlows {
 public:
  explicit RandomFlows(unsigned seed) : random_(seed) {}

  template <class T>
  T pick(std::initializer_list<T> values) {
    return std::data(values)[random_() % values.size()];
  }

  Setup setup() {
    const Lattice lattice = pick({Lattice::d2q9, Lattice::d3q19, Lattice::d3q19, Lattice::d3q27});
    const int dimensions = lattice == Lattice::d2q9 ? 2 : 3;
    const Index cells = dimensions == 2 ? Index{pick({13, 67, 293}), pick({11, 29}), 1}
                                        : Index{pick({11, 37, 71}), pick({11, 19}), pick({2, 7, 13})};
    const std::array periodic{pick({true, false}), pick({true, false, false}),
                              dimensions == 3 && pick({true, false})};
    Setup setup = lattice_setup(dimensions, cells, pick({0.56, 0.8}), periodic);
    setup.numerics.lattice = lattice;
    setup.numerics.wall_rule =
        pick({WallRule::automatic, WallRule::automatic, WallRule::one_cell, WallRule::half_way});
    if (cells.z != 2) setup.domain.placement = pick({Placement::centred, Placement::on_faces});
    setup.fluid.acceleration = pick({Vec{}, Vec{2e-5, -1e-5, 1e-5}});
    setup.initial.velocity = [](Vec at) {
      return 0.02 * Vec{std::sin(at.y + at.z), std::cos(0.7 * at.x), std::sin(at.x + at.y)};
    };
    if (!periodic[1]) setup.boundaries.push_back(moving_wall(Face::ymax, {0.05, 0, 0}));
    const Vec size = setup.domain.max;
    const double depth = dimensions == 3 ? size.z / 2 : 0;
    if (pick({true, false})) setup.bodies.push_back({"ball", sphere({size.x / 2, size.y / 2, depth}, 2.7)});
    if (pick({true, false}))
      setup.bodies.push_back({"plate", box({1.3, 2.25, -1}, {size.x / 2, 2.25, size.z})});
    return setup;
  }

  /// Every kind of opening, meeting walls, mirrors and a body at edges and corners.
  Setup open_setup() {
    Setup open = setup();
    open.domain.periodic = {};
    const Vec size = open.domain.max;
    const double area = size.y * (open.domain.dimensions == 3 ? size.z : 1);
    const Signal pulse = periodic({{0, 0}, {20, 0.02 * area}, {45, 0.01 * area}}, 64);
    const auto gust = [](Vec at, double time) { return Vec{0.02 + 0.01 * std::sin(at.y + time / 9)}; };
    open.boundaries = {
        pick({inlet(Face::xmin, {0.02, 0.001}), inlet(Face::xmin, gust), flow_inlet(Face::xmin, pulse)}),
        pick({outlet(Face::xmax), outlet(Face::xmax).with_sponge(4), windkessel(Face::xmax, 0.01, 900, 0.1)}),
        pick({symmetry(Face::rest), wall(Face::rest).with_force()})};
    const Disc side{{size.x * 0.7, size.y + 1e-9, size.z / 2}, {0, 1}, 2.6};
    open.boundaries.push_back(pick({flow_split(side, 0.3), resistance(side, 0.05), pressure(side, 1e-4)}));
    if (pick({true, false})) open.initial = {};
    open.bodies = {
        {"ball",
         sphere({size.x / 3, pick({1.2, size.y / 2}), open.domain.dimensions == 3 ? size.z / 2 : 0}, 2.7)}};
    if (pick({true, false})) open.wall_shear = {.cycle = 16.0};
    if (!open.wall_shear && pick({true, false})) open.boundaries.push_back(free_slip("ball"));
    return open;
  }

  Execution execution(Precision precision, int ranks) {
    return {.precision = precision,
            .blocks = pick({0, ranks, ranks + 2, 2 * ranks + 5}),
            .steps_per_pass = pick({0, 1, 2, 2}),
            .halo_width = pick({0, 1, 2, 2, 5}),
            .buffers = pick({1, 2, 2}),
            .shared_memory_limit = pick({0, 0, 64 << 10})};
  }

 private:
  std::mt19937 random_;
};

}  // namespace bora::test
