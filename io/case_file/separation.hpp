// Rewrites a formula in place and time as a sum of profiles, each times an amplitude. The solver then works
// out the profiles once, and one number for each amplitude at each step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/case_file/formula.hpp"

namespace bora::case_file {

struct Product {
  std::string profile = "1";    ///< a formula without t
  std::string amplitude = "1";  ///< a formula without x, y and z
};

/// Empty if the formula has no such form, or none that is short. It works on the text, by identities alone.
std::optional<std::vector<Product>> separate(const Formula& formula);

}  // namespace bora::case_file
