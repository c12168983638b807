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
  std::optional<std::array<double, 2>> range{};
};

/// The ends of the colour bar for pictures that have no `range`. They are opposite where the values have both
/// signs. A few nodes at a sharp corner must not take all the colours, so a peak far beyond the rest is
/// clipped.
std::array<double, 2> fitted_range(std::vector<float> values);

/// The bytes of a PNG file. A colour bar ends in a point where values lie beyond it.
std::string draw(const Picture& picture);

}  // namespace bora
