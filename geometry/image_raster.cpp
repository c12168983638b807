// Puts a voxel image on a grid.
#include <map>
#include <mutex>

#include "geometry/checks.hpp"
#include "geometry/image.hpp"
#include "geometry/scene.hpp"

namespace bora {
namespace {

/// Which voxels lie in a range, read a brick at a time and kept at a bit each.
class Segmentation {
 public:
  struct Brick {
    Box box;
    std::vector<bool> in_range;
  };

  Segmentation(Image image, GreyRange range)
      : image_(std::move(image)), range_(range), all_{{}, image_.shape()} {}

  /// `brick` is the caller's last one, which saves taking the lock.
  bool in_range(Index voxel, std::shared_ptr<const Brick>& brick) const {
    if (!all_.contains(voxel)) return false;
    if (!brick || !brick->box.contains(voxel)) brick = brick_at(voxel);
    return brick->in_range[brick->box.offset(voxel)];
  }

  Index shape() const { return all_.max; }

 private:
  std::shared_ptr<const Brick> brick_at(Index voxel) const {
    constexpr std::int64_t most_voxels = std::int64_t{1} << 32;  // 512 MiB
    const Index size = image_.brick(), corner{0, voxel.y - voxel.y % size.y, voxel.z - voxel.z % size.z};
    const std::scoped_lock lock(mutex_);
    if (std::ssize(bricks_) * Box{{}, size}.count() > most_voxels) bricks_.clear();
    std::shared_ptr<const Brick>& kept = bricks_[all_.offset(corner)];
    if (kept) return kept;
    Brick brick{intersect(all_, {corner, corner + size}), {}};
    brick.in_range.reserve(brick.box.count());
    image_.read(brick.box, [&](Index, std::span<const double> values) {
      for (double value : values) brick.in_range.push_back(value >= range_.low && value <= range_.high);
    });
    return kept = std::make_shared<Brick>(std::move(brick));
  }

  Image image_;
  GreyRange range_;
  Box all_;
  mutable std::mutex mutex_;
  mutable std::map<std::int64_t, std::shared_ptr<const Brick>> bricks_;
};

class VoxelRaster final : public Raster {
 public:
  /// Cell (0, 0, 0) has its centre at `origin`, and cells are `spacing` apart, both in voxels.
  VoxelRaster(std::shared_ptr<const Segmentation> voxels, Vec origin, double spacing, Inside inside)
      : voxels_(std::move(voxels)), origin_(origin), spacing_(spacing), inside_(inside) {}

  bool is_staircase() const override { return true; }
  Window::State cover(const Box&) const override { return Window::near; }

  std::unique_ptr<Window> window(const Box& box, DirectionSet) const override {
    auto result = std::make_unique<Window>(box);
    std::vector<std::int64_t> columns;
    for (auto x = box.min.x; x < box.max.x; ++x) columns.push_back(voxel_at({static_cast<double>(x)}).x);
    std::shared_ptr<const Segmentation::Brick> brick;
    Window::State* state = result->states.data();
    for_each_row(box, [&](Index row) {
      const Index first = voxel_at(cast<double>(row));
      for (std::int64_t x : columns) {
        const bool within = voxels_->in_range({x, first.y, first.z}, brick);
        *state++ = within == (inside_ == Inside::solid) ? Window::solid : Window::clear;
      }
    });
    return result;
  }

  bool meets(Vec from, Vec to, const Filter& accept) const override {
    std::shared_ptr<const Segmentation::Brick> brick;
    const auto steps = static_cast<std::int64_t>(norm(to - from) * spacing_) + 1;
    for (std::int64_t n = 0; n <= steps; ++n) {
      const Vec point = from + static_cast<double>(n) / static_cast<double>(steps) * (to - from);
      if (voxels_->in_range(voxel_at(point), brick) && accept(point, -1)) return true;
    }
    return false;
  }

 private:
  Index voxel_at(Vec cell) const {
    constexpr double tie = 1e-6;  // a centre between two voxels takes the upper one, despite round-off
    const Vec point = origin_ + spacing_ * cell;
    return cast<std::int64_t>(
        Vec{std::floor(point.x + tie), std::floor(point.y + tie), std::floor(point.z + tie)});
  }

  std::shared_ptr<const Segmentation> voxels_;
  Vec origin_;
  double spacing_;
  Inside inside_;
};

class VoxelRegion final : public Region {
 public:
  VoxelRegion(Image image, double size, GreyRange solid, Vec corner)
      : voxels_(std::make_shared<Segmentation>(std::move(image), solid)), size_(size), corner_(corner) {}

  Bounds bounds() const override { return {corner_, corner_ + size_ * cast<double>(voxels_->shape())}; }
  bool is_voxels() const override { return true; }

  std::unique_ptr<Raster> on(const Grid& grid, Inside inside) const override {
    Vec origin = (grid.origin - corner_) / size_;
    if (grid.dimensions == 2) {
      if (voxels_->shape().z > 1)
        throw InputError("A 2D problem needs an image of one slice. Crop it to one.");
      origin.z = 0.5;
    }
    return std::make_unique<VoxelRaster>(voxels_, origin, grid.spacing / size_, inside);
  }

 private:
  std::shared_ptr<const Segmentation> voxels_;
  double size_;
  Vec corner_;
};

}  // namespace

std::shared_ptr<const Region> voxels(Image image, double voxel_size, GreyRange solid, Vec corner) {
  require_positive(voxel_size, "A voxel's size");
  require_finite(corner, "An image's corner");
  if (!(solid.low <= solid.high)) throw InputError("The range of solid values must run from low to high.");
  return std::make_shared<VoxelRegion>(std::move(image), voxel_size, solid, corner);
}

}  // namespace bora
