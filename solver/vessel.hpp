// A body that encloses the fluid, with the ends that can be its openings.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape.hpp"

namespace bora {

struct Vessel {
  Vessel(const Shape& shape, std::vector<Cap> caps)
      : region(shape), bounds(shape.bounds()), ends(std::move(caps)) {}

  /// Its ends are its flat caps and open ends, the largest first. Throws `InputError` if it has fewer than
  /// two.
  explicit Vessel(const Mesh& mesh) : region(mesh), bounds(mesh.bounds()), ends(find_caps(mesh)) {
    if (ends.size() >= 2) return;
    throw InputError(
        "A vessel needs two or more flat caps or open ends, for an inlet and an outlet. Cut its ends flat.");
  }

  std::shared_ptr<const Region> region;
  Bounds bounds;
  std::vector<Cap> ends;
};

}  // namespace bora
