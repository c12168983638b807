// Draws a number on a plane in colour, with axes and a colour bar.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bora {

struct Picture {
  struct Axis {
    char name = 'x';
    std::int64_t nodes = 1;
    double first = 0;  ///< the position of its first node, m
  };

  std::string title;
  std::array<Axis, 2> axes;   ///< to the right, and upwards
  double spacing = 1;         ///< m
  std::vector<float> values;  ///< row by row from the bottom; not finite where there is no fluid
  bool is_signed = false;     ///< whether zero gets the middle colour
  std::optional<std::array<double, 2>> range{};
};

/// The bytes of a PNG file. A colour bar ends in a point where values lie beyond it.
std::string draw(const Picture& picture);

}  // namespace bora
