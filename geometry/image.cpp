#include "geometry/image.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "geometry/image_source.hpp"
#include "geometry/input_file.hpp"
#include "geometry/scene.hpp"

namespace bora {
namespace {

class MemorySource final : public ImageSource {
 public:
  MemorySource(Index size, std::vector<std::uint8_t> values) : values_(std::move(values)) {
    check_shape(shape = size);
    if (std::ssize(values_) != Box{{}, shape}.count())
      throw InputError("An image needs one value for each voxel of its shape.");
  }

  void read(const Box& box, const Image::RowVisitor& visit) const override {
    std::vector<double> values(box.size().x);
    for_each_row(box, [&](Index row) {
      std::copy_n(&values_[Box{{}, shape}.offset(row)], values.size(), values.begin());
      visit(row, values);
    });
  }

 private:
  std::vector<std::uint8_t> values_;
};

std::shared_ptr<const ImageSource> open_source(const ImageFile& file) {
  const std::string ending = lower_case(file.path.extension());
  if (std::error_code ignored; std::filesystem::is_directory(file.path, ignored))
    return open_slices(file.path);
  if (ending == ".tif" || ending == ".tiff") return open_tiff(file.path);
  return ending == ".vti" ? open_vti(file.path) : open_raw(file);
}

std::string text_of(Index size) { return fmt::format("{} x {} x {}", size.x, size.y, size.z); }

/// Collective. Visits every finite value once, on one of the ranks.
template <class Visit>
void for_each_value(const Image& image, const Communicator& communicator, const Visit& visit) {
  const Index shape = image.shape();
  const std::int64_t end = shape.z * (communicator.rank() + 1) / communicator.size(), step = image.brick().z;
  communicator.agree([&] {
    for (std::int64_t z = shape.z * communicator.rank() / communicator.size(); z < end; z += step) {
      image.read({{0, 0, z}, {shape.x, shape.y, std::min(z + step, end)}},
                 [&](Index, std::span<const double> values) {
                   for (double value : values) {
                     if (std::isfinite(value)) visit(value);
                   }
                 });
    }
  });
}

}  // namespace

void check_shape(Index shape) {
  constexpr std::int64_t most = 1 << 19;
  if (Box{{}, shape}.empty() || std::max({shape.x, shape.y, shape.z}) > most) {
    throw InputError(
        fmt::format("An image's shape is {}, but each size must be from 1 to {}.", text_of(shape), most));
  }
}

Image::Image(const ImageFile& file)
    : source_(open_source(file)), crop_(file.crop.value_or(Box{{}, source_->shape})) {
  const Index whole = source_->shape;
  if (file.shape && *file.shape != whole) {
    refuse_file(file.path,
                fmt::format("Its shape is {}, not {} as given.", text_of(whole), text_of(*file.shape)));
  }
  if (crop_.empty() || intersect(crop_, {{}, whole}) != crop_) {
    throw InputError(
        fmt::format("The crop must hold at least one voxel, and lie within the image's {}.", text_of(whole)));
  }
}

Image::Image(Index shape, std::vector<std::uint8_t> values)
    : source_(std::make_shared<MemorySource>(shape, std::move(values))), crop_{{}, shape} {}

void Image::read(const Box& box, const RowVisitor& visit) const {
  if (box.empty()) return;
  source_->read(box.shifted(crop_.min),
                [&](Index row, std::span<const double> values) { visit(row - crop_.min, values); });
}

Index Image::brick() const {
  return source_->whole_slices ? Index{shape().x, shape().y, 8} : Index{shape().x, 64, 16};
}

std::vector<HistogramBin> histogram(const Image& image, const Communicator& communicator, int bins) {
  double lowest = infinity, highest = -infinity;
  for_each_value(image, communicator, [&](double value) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
  lowest = communicator.reduced(lowest, Reduction::min);
  highest = communicator.reduced(highest, Reduction::max);

  const double per_unit = highest > lowest ? bins / (highest - lowest) : 0;
  std::vector<std::int64_t> counts(bins);
  std::vector<double> lows(bins, infinity), highs(bins, -infinity);
  for_each_value(image, communicator, [&](double value) {
    const auto bin = static_cast<std::size_t>(std::min(bins - 1.0, (value - lowest) * per_unit));
    ++counts[bin];
    lows[bin] = std::min(lows[bin], value);
    highs[bin] = std::max(highs[bin], value);
  });
  communicator.reduce(counts, Reduction::sum);
  communicator.reduce(lows, Reduction::min);
  communicator.reduce(highs, Reduction::max);

  std::vector<HistogramBin> result;
  for (int bin = 0; bin < bins; ++bin) {
    if (counts[bin] > 0) result.push_back({{lows[bin], highs[bin]}, counts[bin]});
  }
  return result;
}

}  // namespace bora
