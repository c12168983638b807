#include "io/canvas.hpp"

#include <fmt/format.h>
#include <png.h>
#include <vtkFreeTypeTools.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkStdString.h>
#include <vtkTextProperty.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bora {

Canvas::Canvas(int width, int height, const std::vector<Colour>& colours)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, white) {
  for (int shade = white; shade <= black; ++shade) {
    const auto level = static_cast<std::uint8_t>(255 - 255 * shade / black);
    palette_.push_back({level, level, level});
  }
  palette_.insert(palette_.end(), colours.begin(), colours.end());
}

void Canvas::fill(int x, int y, int width, int height, int colour) {
  for (int row = y; row < y + height; ++row) {
    for (int column = x; column < x + width; ++column) set(column, row, colour);
  }
}

void Canvas::text(int x, int y, Align align, const std::string& words) {
  constexpr int font_pixels = 14, dots_per_inch = 72;
  vtkNew<vtkTextProperty> style;
  style->SetFontSize(font_pixels);
  style->SetJustification(align == Align::left     ? VTK_TEXT_LEFT
                          : align == Align::centre ? VTK_TEXT_CENTERED
                                                   : VTK_TEXT_RIGHT);
  style->SetVerticalJustificationToCentered();
  vtkNew<vtkImageData> image;
  if (!vtkFreeTypeTools::GetInstance()->RenderString(style, vtkStdString(words), dots_per_inch, image)) {
    throw MachineError("VTK could not draw the labels of a picture.");
  }
  const int* extent = image->GetExtent();
  const auto* pixel = static_cast<const std::uint8_t*>(image->GetScalarPointer());
  for (int up = extent[2]; up <= extent[3]; ++up) {
    for (int right = extent[0]; right <= extent[1]; ++right, pixel += 4) {
      if (const int opacity = pixel[3]; opacity > 0) set(x + right, y - up, (opacity * black + 127) / 255);
    }
  }
}

std::string Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = palette_.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, palette_.data())) {
    throw MachineError(fmt::format("libpng could not make a picture: {}.", image.message));
  }
  bytes.resize(size);
  return bytes;
}

std::vector<double> round_numbers(double low, double high, int most) {
  const double least_step = (high - low) / std::max(most, 1);
  if (!(least_step > 1e-14 * std::abs(low)) || !std::isnormal(least_step)) return {low};
  const double decade = std::pow(10, std::floor(std::log10(least_step))),
               leading = least_step / decade - 1e-9;
  const double step = decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
  std::vector<double> numbers;
  for (auto n = std::llround(std::ceil(low / step - 1e-6)); static_cast<double>(n) <= high / step + 1e-6;
       ++n) {
    numbers.push_back(static_cast<double>(n) * step);
  }
  return numbers;
}

std::string axis_label(double value, double span) {
  const double extra = span > 0 && std::abs(value) > span ? std::log10(std::abs(value) / span) : 0;
  return fmt::format("{:.{}g}", value, 4 + static_cast<int>(std::min(extra, 12.0)));
}

}  // namespace bora
