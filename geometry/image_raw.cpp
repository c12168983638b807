// Voxels with no header.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <utility>

#include "core/error.hpp"
#include "geometry/image_source.hpp"
#include "geometry/input_file.hpp"
#include "geometry/scene.hpp"

namespace bora {
namespace {

template <class T>
constexpr VoxelType type(const char* name) {
  return {name, sizeof(T), [](const char* bytes, bool swap, std::span<double> values) {
            for (double& value : values) {
              std::array<char, sizeof(T)> word{};
              std::memcpy(word.data(), std::exchange(bytes, bytes + sizeof(T)), sizeof(T));
              if (swap) std::ranges::reverse(word);
              value = std::bit_cast<T>(word);
            }
          }};
}

constexpr std::array types{type<std::uint8_t>("uint8"),   type<std::int8_t>("int8"),
                           type<std::uint16_t>("uint16"), type<std::int16_t>("int16"),
                           type<std::uint32_t>("uint32"), type<std::int32_t>("int32"),
                           type<float>("float32"),        type<double>("float64")};

VoxelType type_named(const std::string& name) {
  if (const VoxelType* found = find_voxel_type(lower_case(name))) return *found;
  throw InputError(
      fmt::format("A raw image's type must be uint8, int8, uint16, int16, uint32, int32, float32 or "
                  "float64, not \"{}\".",
                  name));
}

class RawSource final : public ImageSource {
 public:
  explicit RawSource(const ImageFile& file) : file_(file), type_(type_named(file.type)) {
    const auto size = static_cast<std::int64_t>(checked_size(file.path));
    if (!file.shape) {
      refuse_file(file.path,
                  "Its name does not end in .tif, .tiff or .vti, so it is taken as raw voxels, whose shape "
                  "must be given.");
    }
    check_shape(shape = *file.shape);
    const std::int64_t voxels = Box{{}, shape}.count();
    if (size == voxels * type_.bytes) return;
    const auto* fit =
        std::ranges::find(types, size, [&](const VoxelType& other) { return voxels * other.bytes; });
    refuse_file(file.path,
                fmt::format("Its size is {} bytes, but the shape {} x {} x {} of {} needs {}. {}", size,
                            shape.x, shape.y, shape.z, type_.name, voxels * type_.bytes,
                            fit != types.end()
                                ? fmt::format("A data type such as {} would fit.", fit->name)
                                : "Check the shape and the data type, and whether the file is truncated."));
  }

  void read(const Box& box, const Image::RowVisitor& visit) const override {
    const bool swap = (file_.byte_order == ByteOrder::big) != (std::endian::native == std::endian::big);
    std::ifstream in(file_.path, std::ios::binary);
    std::vector<double> values(box.size().x);
    std::vector<char> bytes(values.size() * type_.bytes);
    std::int64_t position = 0;
    for_each_row(box, [&](Index row) {
      const std::int64_t start = Box{{}, shape}.offset(row) * type_.bytes;
      if (start != position) in.seekg(start);  // which empties the stream's buffer
      if (!in.read(bytes.data(), std::ssize(bytes)))
        refuse_file(file_.path, "It changed while it was being read.");
      position = start + std::ssize(bytes);
      type_.decode(bytes.data(), swap, values);
      visit(row, values);
    });
  }

 private:
  ImageFile file_;
  VoxelType type_;
};

}  // namespace

const VoxelType* find_voxel_type(const std::string& name) {
  const auto* found = std::ranges::find(types, name, &VoxelType::name);
  return found == types.end() ? nullptr : found;
}

std::shared_ptr<const ImageSource> open_raw(const ImageFile& file) {
  return std::make_shared<RawSource>(file);
}

}  // namespace bora
