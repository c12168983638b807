// A picture in a palette of colours, with text, that becomes a PNG.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace bora {

using Colour = std::array<std::uint8_t, 3>;

/// Pixels count from the top left. What falls outside is dropped.
class Canvas {
 public:
  /// The palette starts with greys from white to black. The caller's colours follow.
  static constexpr int white = 0, grey = 8, black = 15, first_colour = 16;
  enum class Align { left, centre, right };

  Canvas(int width, int height, const std::vector<Colour>& colours);

  void set(int x, int y, int colour) {
    if (x >= 0 && x < width_ && y >= 0 && y < height_)
      pixels_[y * width_ + x] = static_cast<std::uint8_t>(colour);
  }
  void fill(int x, int y, int width, int height, int colour);
  /// Black UTF-8 text on white, whose middle is at `y`.
  void text(int x, int y, Align align, const std::string& words);

  std::string png() const;

 private:
  int width_, height_;
  std::vector<Colour> palette_;
  std::vector<std::uint8_t> pixels_;
};

/// Round numbers from `low` to `high`, at most `most` + 1 of them, to mark an axis with.
std::vector<double> round_numbers(double low, double high, int most);

/// With just enough digits to tell it from others across `span`.
std::string axis_label(double value, double span);

}  // namespace bora
