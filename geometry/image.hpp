// Bodies given by voxels, such as a micro-CT scan.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "core/communicator.hpp"
#include "geometry/body.hpp"

namespace bora {

enum class ByteOrder { little, big };

/// A TIFF or PNG file, a folder of TIFF or PNG slices, a VTI file, or raw voxels with x varying fastest.
struct ImageFile {
  std::filesystem::path path;
  std::optional<Index> shape{};  ///< needed for raw voxels, and checked for the others
  std::string type = "uint8";  ///< of raw voxels: uint8, int8, uint16, int16, uint32, int32, float32, float64
  ByteOrder byte_order = ByteOrder::little;  ///< of raw voxels
  std::optional<Box> crop{};
};

class ImageSource;

/// Grey values that are read when they are needed. A cheap handle.
class Image {
 public:
  /// Checks the file, but reads no more than its header.
  explicit Image(const ImageFile& file);
  /// Values in memory, with x varying fastest.
  Image(Index shape, std::vector<std::uint8_t> values);
  explicit Image(std::shared_ptr<const ImageSource> source);

  /// After the crop.
  Index shape() const { return crop_.size(); }

  using RowVisitor = std::function<void(Index first, std::span<const double> values)>;
  /// Visits each row along x of a box of voxels. Safe to call from several threads.
  void read(const Box& box, const RowVisitor& visit) const;
  /// The size of box that is cheapest to read for each voxel.
  Index brick() const;

 private:
  std::shared_ptr<const ImageSource> source_;
  Box crop_;
};

/// Equal spheres that overlap freely, with the value 1 among pores of 0, and periodic along every axis.
/// `radius` is in voxels, and `porosity` is what such a sample has on average.
Image random_spheres(Index shape, double radius, double porosity, std::uint64_t seed = 1);

/// Grey values from `low` to `high`, both included.
struct GreyRange {
  double low = 0, high = 0;
};

/// One value, or LOW:HIGH, of which either end may be left open.
GreyRange parse_grey_range(std::string_view text);
/// Such as 0:50,0:50,20:70.
Box parse_crop(std::string_view text);

/// The voxels whose values lie in `solid`. `corner` is the low corner of the first voxel. A cell takes the
/// voxel that holds its centre, so the spacing need not be the voxel size. Lengths are in metres.
std::shared_ptr<const Region> voxels(Image image, double voxel_size, GreyRange solid, Vec corner = {});

struct HistogramBin {
  GreyRange values;  ///< the lowest and highest that occur in the bin
  std::int64_t count = 0;
};

/// Collective; each rank reads a share. Bins are equally wide and in rising order. Empty ones are left out.
std::vector<HistogramBin> histogram(const Image& image, const Communicator& communicator, int bins = 16);

}  // namespace bora
