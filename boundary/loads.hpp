// Measures what crosses a surface's links in the coming step: momentum, for the force, and mass.
#pragma once

#include "boundary/rules.hpp"

namespace bora {

/// The x range of a piece is a range of `input.cells`.
template <class Sc>
struct MeasureCells {
  LoadInput input;
  Coefficients<typename Sc::Real> coefficients;

  BORA_PORTABLE void operator()(const MappedBox& /*piece*/, Index number, Load& total) const {
    using S = typename Sc::Stencil;
    const MeasuredCell cell = input.cells[number.x];
    const CellRules<Sc> rules(cell.boundary, input.rules, coefficients);
    Load load;
    for_each_direction<S>([&]<int I>() {
      if ((cell.measured >> I & 1) == 0) return;
      load.force += 2 * (rules.leaving(I) - S::weight(I) * input.zero_excess) * cast<double>(step_of(I));
    });
    for (std::uint32_t k = 0; k < cell.boundary.link_count; ++k) {
      const Link link = rules.link(k);
      if ((cell.measured >> link.direction & 1) == 0) continue;
      const double change = rules.change(link);
      const Vec c = cast<double>(step_of(link.direction));
      load.force += change * c;
      load.outflow -= change;
      const double area = -6 * S::weight(link.direction) * dot(c, link.normal<double>());
      load.area += area;
      load.excess += area * rules.excess_at(link);
    }
    load.torque = cross(cast<double>(cell.boundary.cell.site), load.force);
    load.outflow = std::rint(load.outflow / input.quantum) * input.quantum;
    total += load;
  }
};

}  // namespace bora
