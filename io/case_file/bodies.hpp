// Reads shapes, meshes and voxel images.
#pragma once

#include "geometry/image.hpp"
#include "geometry/shape.hpp"
#include "io/case_file/entry.hpp"

namespace bora::case_file {

struct Scan {
  Image image;
  double voxel_size = 0;  ///< m
  GreyRange solid;
};

/// A table with the keys of an image body alone.
Scan read_scan(const Entry& entry);

void read(const Entry& entry, Disc& disc);
void read(const Entry& entry, Body& body);
/// A table that holds one shape's key, and any transforms. `take_others` may read more keys.
Shape read_shape(const Entry& entry, const std::function<void(Keys&)>& take_others = {});

}  // namespace bora::case_file
