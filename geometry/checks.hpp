// Checks on the numbers that describe a body.
#pragma once

#include <string>

#include "core/error.hpp"
#include "core/vec.hpp"

namespace bora {

inline bool is_finite(Vec v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

inline void require_finite(Vec value, const std::string& what) {
  if (!is_finite(value)) throw InputError(what + " must be finite.");
}

inline void require_positive(double value, const std::string& what) {
  if (!(value > 0) || !std::isfinite(value)) throw InputError(what + " must be a finite number above zero.");
}

/// `direction` with a length of one.
inline Vec unit_vector(Vec direction, const std::string& what) {
  require_positive(norm(direction), "The length of " + what);
  return direction / norm(direction);
}

}  // namespace bora
