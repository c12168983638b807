// The boundary rules. Each gives the population that arrives along a cut link from the state before the step,
// within one cell.
#pragma once

#include "boundary/link.hpp"
#include "lattice/cell_kernels.hpp"

namespace bora {

/// One cell's rules. In the symbols of docs/method.md, c points along the link into the wall.
template <class Sc>
class CellRules {
  using S = typename Sc::Stencil;
  using Real = typename Sc::Real;
  using Vector = Vec3<Real>;

 public:
  BORA_PORTABLE CellRules(const BoundaryCell& cell, const RuleInput& input, const Coefficients<Real>& coefficients)
      : cell_(cell), input_(input), coefficients_(coefficients), state_(Sc::load(input.field, cell.cell.index)), keep_(coefficients.keep_at(state_, cell.cell.site)) {
    collide<S>(state_, keep_, f_);
  }

  /// The population that arrives along -c, less the one that left along c.
  BORA_PORTABLE Real change(const Link& link) const {
    const Vector c = cast<Real>(step_of(link.direction));
    const Real w = S::template weight<Real>(link.direction);
    const auto wall = static_cast<Real>(link.wall_speed * input_.factors[link.material]);
    // The cell's own density in this term makes a lid's corners spike at high Reynolds numbers.
    if (link.rule == Rule::half_way) return -6 * w * wall;

    const auto q = static_cast<Real>(link.fraction);
    const Real flux = 3 * w * (1 + state_.excess());  // turns a speed along c into a population
    const Real odd = f_[opposite(link.direction)] - f_[link.direction] + flux * dot(c, coefficients_.acceleration);
    const Real relaxed = (1 - keep_) * Real(4.5) * w * stress_along(c);
    if (link.rule == Rule::one_cell) return (q * odd + (1 - q) * relaxed - 2 * flux * wall) / (1 + q);

    const Real kappa = q * (1 + q) > Real(0.5) ? 1 / (q * (1 + q)) : 2;
    const Real here = dot(c, velocity_of(state_, coefficients_));
    if ((cell_.cut >> opposite(link.direction) & 1) != 0) {
      return odd + (1 - kappa * q) * relaxed + kappa * flux * (here - wall);
    }
    const auto next = Sc::load(input_.field, cell_.cell.neighbour(opposite(link.direction)));
    const Real behind = dot(c, velocity_of(next, coefficients_));
    return odd + (1 - kappa * q * (1 + q)) * relaxed + kappa * flux * (here + q * q * (behind - here) - wall);
  }

 private:
  /// c · S · c
  BORA_PORTABLE Real stress_along(Vector c) const {
    Real sum = 0;
    unroll<Sc::dimensions>([&]<int A>() { sum += c[A] * c[A] * state_.normal(A); });
    for_each_pair<Sc::dimensions>([&]<int A, int B>() { sum += 2 * c[A] * c[B] * state_.shear(A, B); });
    return sum;
  }

  const BoundaryCell& cell_;
  const RuleInput& input_;
  const Coefficients<Real>& coefficients_;
  typename Sc::CellState state_;
  Real keep_;
  Populations<Real> f_;
};

/// Sums what each listed cell's rules change into its correction.
template <class Sc>
struct CorrectCells {
  const BoundaryCell* cells;
  RuleInput input;
  Coefficients<typename Sc::Real> coefficients;
  typename Sc::CellCorrection* corrections;

  BORA_PORTABLE void operator()(std::int64_t i) const {
    using Real = typename Sc::Real;
    const BoundaryCell cell = cells[i];
    const CellRules<Sc> rules(cell, input, coefficients);
    typename Sc::CellCorrection correction{};
    auto& sums = correction.sums;
    for (std::uint32_t k = 0; k < cell.link_count; ++k) {
      const Link link = input.links[cell.first_link + k];
      const Real change = rules.change(link);
      const Vec3<Real> c = cast<Real>(step_of(opposite(link.direction)));
      sums.mass() += change;
      unroll<Sc::dimensions>([&]<int A>() {
        sums.first(A) += c[A] * change;
        sums.second(A, A) += c[A] * c[A] * change;
      });
      for_each_pair<Sc::dimensions>([&]<int A, int B>() { sums.second(A, B) += c[A] * c[B] * change; });
    }
    corrections[cell.correction] = correction;
  }
};

}  // namespace bora
