#include "io/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "io/canvas.hpp"

namespace bora {
namespace {

using Align = Canvas::Align;

constexpr int levels = 63;  // odd, so that zero lies within one
constexpr int left = 72, top = 44, right = 122, bottom = 52, bar_width = 18, least_bar = 160, tick = 5;

/// Samples of viridis (van der Walt and Smith, CC0), and of Moreland's cool to warm.
constexpr std::array<Colour, 9> rising{{{68, 1, 84},
                                        {71, 45, 123},
                                        {59, 82, 139},
                                        {44, 114, 142},
                                        {33, 145, 140},
                                        {40, 174, 128},
                                        {94, 201, 98},
                                        {173, 220, 48},
                                        {253, 231, 37}}};
constexpr std::array<Colour, 9> two_sided{{{59, 76, 192},
                                           {98, 130, 234},
                                           {141, 176, 254},
                                           {184, 208, 249},
                                           {221, 221, 221},
                                           {245, 196, 173},
                                           {244, 154, 123},
                                           {222, 96, 77},
                                           {180, 4, 38}}};

std::vector<Colour> shades_of(std::span<const Colour> samples) {
  std::vector<Colour> shades(levels);
  for (int level = 0; level < levels; ++level) {
    const double place = (level + 0.5) / levels * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    for (int channel = 0; channel < 3; ++channel) {
      shades[level][channel] = static_cast<std::uint8_t>(
          std::lerp(samples[below][channel], samples[below + 1][channel], place - std::floor(place)));
    }
  }
  return shades;
}

struct Scale {
  double low = 0, high = 1;
  bool clips_low = false, clips_high = false;

  int colour(double value) const {
    return Canvas::first_colour +
           static_cast<int>(std::clamp((value - low) / (high - low) * levels, 0.0, levels - 1.0));
  }
};

Scale scale_of(const Picture& picture) {
  const auto [low, high] = picture.range ? *picture.range : fitted_range(picture.values);
  Scale scale{low, high};
  for (const float value : picture.values) {
    scale.clips_low |= value < low;
    scale.clips_high |= value > high;
  }
  return scale;
}

/// Bilinear among the fluid nodes, at a place in spacings from the first node. NaN if the nearest is not
/// fluid.
double value_at(const Picture& picture, double x, double y) {
  const std::int64_t columns = picture.axes[0].nodes, rows = picture.axes[1].nodes;
  x = std::clamp(x, 0.0, static_cast<double>(columns - 1));
  y = std::clamp(y, 0.0, static_cast<double>(rows - 1));
  const auto column = static_cast<std::int64_t>(x), row = static_cast<std::int64_t>(y);
  const double across = x - static_cast<double>(column), up = y - static_cast<double>(row);
  const auto node = [&](bool next_column, bool next_row) {
    return picture
        .values[std::min(row + next_row, rows - 1) * columns + std::min(column + next_column, columns - 1)];
  };
  const double nearest = node(across > 0.5, up > 0.5);
  const auto corner = [&](bool next_column, bool next_row) {
    const double value = node(next_column, next_row);
    return std::isfinite(value) ? value : nearest;
  };
  const auto along = [&](bool next_row) {
    return (1 - across) * corner(false, next_row) + across * corner(true, next_row);
  };
  return std::isfinite(nearest) ? (1 - up) * along(false) + up * along(true) : nearest;
}

void draw_axes(Canvas& canvas, const Picture& picture, std::array<int, 2> size) {
  for (int axis = 0; axis < 2; ++axis) {
    const double low = picture.axes[axis].first - picture.spacing / 2;
    const double span = picture.spacing * static_cast<double>(picture.axes[axis].nodes);
    for (const double mark : round_numbers(low, low + span, size[axis] / (axis == 0 ? 80 : 40))) {
      const int along = std::min(static_cast<int>((mark - low) / span * size[axis]), size[axis] - 1);
      if (axis == 0) {
        canvas.fill(left + along, top + size[1], 1, tick, Canvas::black);
        canvas.text(left + along, top + size[1] + 16, Align::centre, axis_label(mark, span));
      } else {
        canvas.fill(left - tick, top + size[1] - 1 - along, tick, 1, Canvas::black);
        canvas.text(left - tick - 4, top + size[1] - 1 - along, Align::right, axis_label(mark, span));
      }
    }
  }
  canvas.text(left + size[0] / 2, top + size[1] + 36, Align::centre,
              fmt::format("{} (m)", picture.axes[0].name));
  canvas.text(left - tick - 4, top - 22, Align::right, fmt::format("{} (m)", picture.axes[1].name));
}

void draw_bar(Canvas& canvas, const Scale& scale, int x, int length) {
  const double span = scale.high - scale.low;
  for (int row = 0; row < length; ++row) {
    canvas.fill(x, top + row, bar_width, 1, scale.colour(scale.high - span * (row + 0.5) / length));
  }
  for (int inset = 1; inset < bar_width / 2; ++inset) {
    const int width = bar_width - 2 * inset;
    if (scale.clips_high) canvas.fill(x + inset, top - inset, width, 1, scale.colour(scale.high));
    if (scale.clips_low) canvas.fill(x + inset, top + length - 1 + inset, width, 1, scale.colour(scale.low));
  }
  for (const double mark : round_numbers(scale.low, scale.high, std::min(length / 25, 8))) {
    const int y = top + static_cast<int>((scale.high - mark) / span * (length - 1));
    canvas.fill(x + bar_width, y, tick, 1, Canvas::black);
    canvas.text(x + bar_width + tick + 4, y, Align::left, axis_label(mark, span));
  }
}

}  // namespace

std::array<double, 2> fitted_range(std::vector<float> values) {
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return {0, 1};
  const auto percentile = [&](int percent) -> double {
    const auto place = values.begin() + (std::ssize(values) - 1) * percent / 100;
    std::ranges::nth_element(values, place);
    return *place;
  };
  double low = percentile(0), high = percentile(100);
  const bool from_zero = low >= 0 && low <= 0.2 * high;
  if (from_zero) low = 0;
  const double usual_low = from_zero ? 0 : percentile(1), usual_high = percentile(99);
  if (const double span = usual_high - usual_low; span > 0) {
    if (low < usual_low - 2 * span) low = usual_low - span / 2;
    if (high > usual_high + 2 * span) high = usual_high + span / 2;
  }
  const double peak = std::max(-low, high);
  if (peak == 0) return {0, 1};
  if (std::min(-low, high) > 0.2 * peak) return {-peak, peak};
  return {low, std::max(high, low + 1e-5 * peak)};  // so that rounding does not show
}

std::string draw(const Picture& picture) {
  constexpr double most_width = 900, most_height = 480;
  constexpr int least_width = 320;  // for the title
  const auto columns = static_cast<double>(picture.axes[0].nodes),
             rows = static_cast<double>(picture.axes[1].nodes);
  const double zoom = std::min(most_width / columns, most_height / rows);
  const std::array size{static_cast<int>(std::ceil(zoom * columns)),
                        static_cast<int>(std::ceil(zoom * rows))};
  const int bar_length = std::max(size[1], least_bar);

  const Scale scale = scale_of(picture);
  Canvas canvas(left + std::max(size[0], least_width) + right, top + bar_length + bottom,
                shades_of(scale.low == -scale.high ? two_sided : rising));
  for (int y = 0; y < size[1]; ++y) {
    for (int x = 0; x < size[0]; ++x) {
      const double value =
          value_at(picture, (x + 0.5) / size[0] * columns - 0.5, rows - 0.5 - (y + 0.5) / size[1] * rows);
      canvas.set(left + x, top + y, std::isfinite(value) ? scale.colour(value) : Canvas::grey);
    }
  }
  draw_axes(canvas, picture, size);
  draw_bar(canvas, scale, left + size[0] + 16, bar_length);
  canvas.text(left + 12, top - 22, Align::left, picture.title);
  return canvas.png();
}

}  // namespace bora
