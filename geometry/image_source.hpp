// Where an image's values come from.
#pragma once

#include "geometry/image.hpp"
#include "geometry/input_file.hpp"

namespace bora {

class ImageSource {
 public:
  virtual ~ImageSource() = default;
  virtual void read(const Box& box, const Image::RowVisitor& visit) const = 0;

  Index shape;
  bool whole_slices = false;  ///< whether part of a slice costs as much as all of it
};

inline constexpr const char* in_colour = "It is in colour. Save it as grey values.";

/// A pixel's value, from its samples: grey, or red, green and blue, and then perhaps opacity.
inline double grey_of(const std::filesystem::path& path, std::span<const double> samples) {
  if (samples.size() >= 3 && (samples[1] != samples[0] || samples[2] != samples[0]))
    refuse_file(path, in_colour);
  return samples[0];
}

/// Refuses sizes that are not positive, or too large to count.
void check_shape(Index shape);

std::shared_ptr<const ImageSource> open_raw(const ImageFile& file);
std::shared_ptr<const ImageSource> open_tiff(const std::filesystem::path& path);
/// Whether a name is that of a TIFF or PNG file.
bool is_picture(const std::filesystem::path& path);
std::shared_ptr<const ImageSource> open_picture(const std::filesystem::path& path);
std::shared_ptr<const ImageSource> open_slices(const std::filesystem::path& folder);
std::shared_ptr<const ImageSource> open_vti(const std::filesystem::path& path);

}  // namespace bora
