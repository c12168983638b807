// A line plot as SVG, to go inside a web page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bora {

struct Plot {
  struct Curve {
    std::string name;
    std::vector<double> values;  ///< one for each of `positions`; those that are not finite are left out
  };

  std::string title, axis;
  std::vector<double> positions;
  std::vector<Curve> curves;
  bool logarithmic = false;
  double settled_from = 0;  ///< the share of the points that the range of values need not hold
};

/// A <figure>, or nothing if there are not two points to join.
std::string figure_of(const Plot& plot);

/// Text that stays text in HTML, also in an attribute.
std::string escaped(std::string_view text);

}  // namespace bora
