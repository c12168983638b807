// Where an image's values come from.
#pragma once

#include "geometry/image.hpp"

namespace bora {

class ImageSource {
 public:
  virtual ~ImageSource() = default;
  virtual void read(const Box& box, const Image::RowVisitor& visit) const = 0;

  Index shape;
  bool whole_slices = false;  ///< whether part of a slice costs as much as all of it
};

/// Refuses sizes that are not positive, or too large to count.
void check_shape(Index shape);

std::shared_ptr<const ImageSource> open_raw(const ImageFile& file);
std::shared_ptr<const ImageSource> open_tiff(const std::filesystem::path& path);
std::shared_ptr<const ImageSource> open_slices(const std::filesystem::path& folder);
std::shared_ptr<const ImageSource> open_vti(const std::filesystem::path& path);

}  // namespace bora
