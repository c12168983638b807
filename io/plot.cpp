#include "io/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "io/canvas.hpp"

namespace bora {
namespace {

constexpr double plot_left = 76, plot_top = 10, width = 400, height = 230;
constexpr std::array colours{"#1f6fb2", "#d1561b", "#2a8f4f"};

struct Interval {
  double low = std::numeric_limits<double>::infinity(), high = -low;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double span() const { return high - low; }
  double share(double value) const { return (value - low) / span(); }
};

double height_of(const Plot& plot, double value) { return plot.logarithmic ? std::log10(value) : value; }

std::string grid_of(const Plot& plot, const Interval& across, const Interval& up) {
  std::string svg;
  for (const double mark : round_numbers(across.low, across.high, 6)) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}v{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
        plot_left + width * across.share(mark), plot_top, height, plot_top + height + 17,
        axis_label(mark, across.span()));
  }
  for (const double mark : round_numbers(up.low, up.high, 7)) {
    if (plot.logarithmic && std::abs(mark - std::round(mark)) > 1e-6) continue;
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
        plot_left, plot_top + height * (1 - up.share(mark)), width, plot_left - 6,
        plot.logarithmic ? fmt::format("1e{:.0f}", mark) : axis_label(mark, up.span()));
  }
  return svg + fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", plot_left + width / 2,
                           plot_top + height + 36, escaped(plot.axis));
}

}  // namespace

std::string figure_of(const Plot& plot) {
  Interval across, up;
  const auto first_settled =
      static_cast<std::size_t>(plot.settled_from * static_cast<double>(plot.positions.size()));
  const auto for_each_point = [&](const Plot::Curve& curve, const auto& visit) {
    for (std::size_t n = 0; n < plot.positions.size(); ++n) {
      const double value = height_of(plot, curve.values[n]);
      if (std::isfinite(value) && std::isfinite(plot.positions[n])) visit(n, plot.positions[n], value);
    }
  };
  for (const Plot::Curve& curve : plot.curves) {
    for_each_point(curve, [&](std::size_t n, double position, double value) {
      across.add(position);
      if (n >= first_settled) up.add(value);
    });
  }
  if (!(across.span() > 0) || !std::isfinite(up.span())) return {};
  const double margin = std::max({0.05 * up.span(), 1e-4 * std::abs(up.high), 1e-30});
  up = {up.low - margin, up.high + margin};
  if (plot.logarithmic) up = {std::floor(up.low), std::ceil(up.high)};

  std::string lines, legend;
  for (std::size_t n = 0; const Plot::Curve& curve : plot.curves) {
    const char* colour = colours.at(n++ % colours.size());
    lines += fmt::format(R"(<polyline stroke="{}" points=")", colour);
    for_each_point(curve, [&](std::size_t, double position, double value) {
      lines += fmt::format("{:.1f},{:.1f} ", width * across.share(position),
                           height * std::clamp(1 - up.share(value), -10.0, 10.0));
    });
    lines += "\"/>";
    if (plot.curves.size() > 1)
      legend += fmt::format(R"( <b style="color:{}">{}</b>)", colour, escaped(curve.name));
  }
  // The inner <svg> clips the lines.
  return fmt::format(
      R"(<figure><figcaption>{0}{1}</figcaption><svg viewBox="0 0 500 284" role="img" aria-label="{0}">{2})"
      R"(<svg x="{3}" y="{4}" width="{5}" height="{6}"><rect class="grid" width="{5}" height="{6}"/>{7}</svg></svg></figure>)"
      "\n",
      escaped(plot.title), legend, grid_of(plot, across, up), plot_left, plot_top, width, height, lines);
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return result;
}

}  // namespace bora
