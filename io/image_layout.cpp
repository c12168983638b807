// VTK's own writers of these indices need all pieces in one pipeline, and it has none for .pvd. The file
// names in them are Bora's own, never a user's, so nothing needs escaping.
#include "io/image_layout.hpp"

#include <fmt/format.h>

#include "geometry/statistics.hpp"

namespace bora {
namespace {

void bisect(const Box& box, std::int64_t most_nodes, std::vector<Box>& parts) {
  if (box.count() <= most_nodes) return parts.push_back(box);
  const Index size = box.size();
  int axis = size.z >= size.y ? 2 : 1;
  if (size[axis] == 1 || size.x > 8 * size[axis]) axis = 0;  // rows are contiguous, so they are cut last
  Box low = box, high = box;
  low.max[axis] = high.min[axis] = box.min[axis] + size[axis] / 2;
  bisect(low, most_nodes, parts);
  bisect(high, most_nodes, parts);
}

std::string vtk_file(const char* type, const std::string& attributes, const std::string& body) {
  return fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <{0}{1}>
{2}  </{0}>
</VTKFile>
)",
                     type, attributes, body);
}

std::string extent(const Box& nodes, const Grid& grid) {
  const auto [min, max] = nodes.shifted(-grid.nodes().min);
  return fmt::format("{} {} {} {} {} {}", min.x, max.x - 1, min.y, max.y - 1, min.z, max.z - 1);
}

}  // namespace

std::vector<Piece> cut_into_pieces(const Grid& grid, const Decomposition& decomposition,
                                   std::int64_t most_nodes) {
  std::vector<Piece> pieces;
  for (std::size_t block = 0; block < decomposition.blocks.size(); ++block) {
    std::vector<Box> parts;
    bisect(nodes_of(grid, decomposition.blocks[block].box), most_nodes, parts);
    for (const Box& part : parts) {
      pieces.push_back({intersect({part.min, part.max + grid.margin(1)}, grid.nodes()), block});
    }
  }
  return pieces;
}

std::string whole_image_index(const Grid& grid, const std::vector<Piece>& pieces,
                              const std::vector<std::string>& files, const char* real) {
  std::string body = fmt::format(R"(    <PPointData Scalars="pressure" Vectors="velocity">
      <PDataArray type="{0}" Name="velocity" NumberOfComponents="3"/>
      <PDataArray type="{0}" Name="pressure"/>
      <PDataArray type="UInt8" Name="material"/>
    </PPointData>
)",
                                 real);
  for (std::size_t n = 0; n < pieces.size(); ++n) {
    body +=
        fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n", extent(pieces[n].nodes, grid), files[n]);
  }
  const Vec origin = grid.position(grid.nodes().min);
  return vtk_file(
      "PImageData",
      fmt::format(R"( WholeExtent="{0}" GhostLevel="0" Origin="{1} {2} {3}" Spacing="{4} {4} {4}")",
                  extent(grid.nodes(), grid), origin.x, origin.y, origin.z, grid.spacing),
      body);
}

std::string multiblock_index(const std::vector<std::string>& files) {
  std::string body;
  for (std::size_t n = 0; n < files.size(); ++n) {
    body += fmt::format("    <DataSet index=\"{}\" file=\"{}\"/>\n", n, files[n]);
  }
  return vtk_file("vtkMultiBlockDataSet", "", body);
}

std::string series_index(const std::vector<Instant>& instants) {
  std::string body;
  for (const Instant& instant : instants) {
    body +=
        fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", instant.time, instant.file);
  }
  return vtk_file("Collection", "", body);
}

}  // namespace bora
