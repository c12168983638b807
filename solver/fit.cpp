#include "solver/fit.hpp"

#include <array>

namespace bora {
namespace {

constexpr int linear_terms = 4, most_terms = 10;
using Terms = std::array<double, most_terms>;

Terms monomials(Vec r) {
  return {1, r.x, r.y, r.z, r.x * r.x, r.y * r.y, r.z * r.z, r.x * r.y, r.x * r.z, r.y * r.z};
}

}  // namespace

std::vector<double> fit_weights(const std::vector<Vec>& offsets, Fit fit, double (*nearness)(Vec)) {
  const int term_count = fit == Fit::linear ? linear_terms : most_terms;
  std::array<Terms, most_terms> normal{};
  for (const Vec& offset : offsets) {
    const Terms terms = monomials(offset);
    const double weight = nearness(offset);
    for (int i = 0; i < term_count; ++i) {
      for (int j = 0; j < term_count; ++j) normal[i][j] += weight * terms[i] * terms[j];
    }
  }
  // Terms that the points cannot tell apart, as in a gap one cell wide, go to the lower order.
  // A linear fit reaches past its points, so there a slope that they barely show must go too.
  const double slope_penalty = fit == Fit::linear ? 1e-3 * normal[0][0] : 1e-10;
  for (int i = 1; i < term_count; ++i) normal[i][i] += i < linear_terms ? slope_penalty : 1e-7;

  Terms solution{1};
  for (int pivot = 0; pivot < term_count; ++pivot) {
    for (int i = 0; i < term_count; ++i) {
      if (i == pivot) continue;
      const double factor = normal[i][pivot] / normal[pivot][pivot];
      for (int j = pivot; j < term_count; ++j) normal[i][j] -= factor * normal[pivot][j];
      solution[i] -= factor * solution[pivot];
    }
  }
  std::vector<double> weights;
  for (const Vec& offset : offsets) {
    const Terms terms = monomials(offset);
    double sum = 0;
    for (int i = 0; i < term_count; ++i) sum += terms[i] * solution[i] / normal[i][i];
    weights.push_back(nearness(offset) * sum);
  }
  return weights;
}

}  // namespace bora
