// The small files that join pieces into an instant, and instants into a series.
#pragma once

#include <string>
#include <vector>

#include "solver/field_reader.hpp"

namespace bora {

/// A .pvti file: one image that the pieces cover.
std::string whole_image_index(const FieldLayout& layout, const std::vector<std::string>& files);

/// The files that the text of a .pvti names.
std::vector<std::string> pieces_in(const std::string& text);

/// A .pvtp file: one surface from its pieces.
std::string surface_index(const FieldLayout& layout, const std::vector<std::string>& files);

/// A .vtm file, for pieces that are not one image.
std::string multiblock_index(const std::vector<std::string>& files);

struct Instant {
  double time = 0;  ///< s
  std::string file;
};

/// The text of the file `name`: a .pvd, or a .series for files that a .pvd cannot list.
std::string series_index(const std::string& name, const std::vector<Instant>& instants);

/// The inverse of `series_index`. Skips lines that it would not have written.
std::vector<Instant> instants_in(const std::string& name, const std::string& text);

}  // namespace bora
