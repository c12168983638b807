#include "tests/catch.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "geometry/image.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/support/scratch.hpp"

namespace bora::test {
namespace {

/// A box of 1 x 2 x 3, which has a volume of 6.
const Soup brick = box_soup({}, {1, 2, 3});

template <class T>
std::string bytes_of(T value, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

std::string bytes_of(Vec point, bool big_endian = false) {
  const Vec3<float> single = cast<float>(point);
  return bytes_of(single.x, big_endian) + bytes_of(single.y, big_endian) + bytes_of(single.z, big_endian);
}

std::string text_of(Vec point) { return fmt::format("{:.1f} {:.1f} {:.1f}\n", point.x, point.y, point.z); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string text_stl() {
  std::string text = "solid the inlet\n";
  for (int n = 0; n < 12; ++n) {
    text += n == 2 ? "endsolid the inlet\nsolid wall\n" : "";
    text += " facet normal 0 0 0\n  outer loop\n";
    for (int vertex : brick.triangles[n]) text += "   vertex " + text_of(brick.vertices[vertex]);
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid wall\n";
}

std::string binary_stl() {
  std::string bytes = fmt::format("{:80}", "solid, as some programs start even a binary file") + bytes_of(12);
  for (const Triangle& triangle : brick.triangles) {
    bytes += bytes_of(Vec{std::nan("")});
    for (int vertex : triangle) bytes += bytes_of(brick.vertices[vertex]);
    bytes += "  ";
  }
  return bytes;
}

std::string obj() {
  std::string text = "# quadrilaterals\nmtllib absent.mtl\n";
  for (Vec vertex : brick.vertices) text += "v " + text_of(vertex);
  text += "vn 0 0 1\ng the inlet\nf 1//1 2//1 \\\n 3//1 4//1\no wall\n";
  for (int n = -20; n < 0; n += 4) text += fmt::format("f {} {} {} {}\n", n, n + 1, n + 2, n + 3);
  return text;
}

std::string ply(const std::string& format) {
  const bool text = format == "ascii", big = format == "binary_big_endian";
  std::string bytes =
      "ply\nformat " + format +
      " 1.0\ncomment a brick\nelement vertex 24\nproperty float x\nproperty float y\n"
      "property float z\nelement face 12\nproperty list uchar int vertex_indices\nend_header\n";
  for (Vec vertex : brick.vertices) bytes += text ? text_of(vertex) : bytes_of(vertex, big);
  for (const auto& [a, b, c] : brick.triangles) {
    bytes += text ? fmt::format("3 {} {} {}\n", a, b, c)
                  : '\3' + bytes_of(a, big) + bytes_of(b, big) + bytes_of(c, big);
  }
  return bytes;
}

std::string vtp() {
  std::string points, corners;
  for (Vec vertex : brick.vertices) points += text_of(vertex);
  for (int n = 0; n < 24; ++n) corners += fmt::format("{} ", n);
  return fmt::format(R"(<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="24" NumberOfPolys="6">
    <Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">{}</DataArray></Points>
    <Polys><DataArray type="Int32" Name="connectivity" format="ascii">{}</DataArray>
    <DataArray type="Int32" Name="offsets" format="ascii">4 8 12 16 20 24</DataArray></Polys>
    </Piece></PolyData></VTKFile>)",
                     points, corners);
}

std::map<std::string, std::string> mesh_files() {
  return {{"text.stl", text_stl()},
          {"binary.STL", binary_stl()},
          {"a.obj", obj()},
          {"text.ply", ply("ascii")},
          {"little.ply", ply("binary_little_endian")},
          {"big.ply", ply("binary_big_endian")},
          {"a.vtp", vtp()}};
}

Mesh read_bytes(const Scratch& folder, const std::string& name, const std::string& bytes) {
  folder.write(name, bytes);
  return read_mesh(folder / name, "m");
}

constexpr Box all_voxels{{}, {5, 4, 11}};

std::uint16_t grey_at(Index voxel) { return static_cast<std::uint16_t>(300 * all_voxels.offset(voxel)); }

std::string raw(const Box& box, bool big_endian) {
  std::string bytes;
  for_each_cell(box, [&](Index voxel) { bytes += bytes_of(grey_at(voxel), big_endian); });
  return bytes;
}

/// Big-endian, with 16 bits for each voxel.
std::string tiff(int first_page, int pages) {
  const auto word = [](std::size_t value) { return bytes_of(static_cast<std::uint32_t>(value), true); };
  std::string bytes{'M', 'M', 0, 42};
  for (int z = first_page; z < first_page + pages; ++z) {
    const std::size_t data = bytes.size() + 4;
    bytes += word(data + 40) + raw({{0, 0, z}, {5, 4, z + 1}}, true) + '\0' + '\6';
    for (const auto& [tag, value] : std::map<std::size_t, std::size_t>{
             {256, 5}, {257, 4}, {258, 16}, {262, 1}, {273, data}, {279, 40}}) {
      bytes += word(tag << 16 | 4) + word(1) + word(value);
    }
  }
  return bytes + word(0);
}

std::string vti(bool cells) {
  std::string values;
  for_each_cell(all_voxels, [&](Index voxel) { values += fmt::format("{} ", grey_at(voxel)); });
  return fmt::format(R"(<VTKFile type="ImageData"><ImageData WholeExtent="{0}"><Piece Extent="{0}"><{1}Data>
    <DataArray type="UInt16" Name="grey" format="ascii">{2}</DataArray></{1}Data></Piece></ImageData></VTKFile>)",
                     cells ? "0 5 0 4 0 11" : "1 5 1 4 1 11", cells ? "Cell" : "Point", values);
}

/// Changes, drops or repeats a few stretches of a file.
std::string mutated(std::string bytes, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size(), length = 1 + random() % 12;
    switch (random() % 4) {
      case 0:
        bytes[at] = static_cast<char>(random());
        break;
      case 1:
        bytes[at] = "0123456789-e \n"[random() % 14];
        break;
      case 2:
        bytes.erase(at, length);
        break;
      default:
        bytes.insert(at, bytes.substr(random() % bytes.size(), length));
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("every mesh format gives the same body, gzipped or not, in its stated unit") {
  const Scratch folder;
  for (const auto& [name, bytes] : mesh_files()) {
    CAPTURE(name);
    CHECK_THAT(read_bytes(folder, name, bytes).volume(Inside::solid), WithinRel(6.0, 1e-12));
    gzFile packed = gzopen((folder / (name + ".gz")).c_str(), "wb");
    gzwrite(packed, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(packed);
    CHECK_THAT(read_mesh(folder / (name + ".gz"), "mm").volume(Inside::solid), WithinRel(6e-9, 1e-12));
    CHECK_THROWS_WITH(read_bytes(folder, "cut" + name + ".gz", folder.read(name + ".gz").substr(0, 60)),
                      ContainsSubstring("truncated"));
  }
  CHECK_THROWS_WITH(read_mesh(folder / "a.obj", "furlong"), ContainsSubstring("unit"));
}

TEST_CASE("solids and groups are named parts, however the text was saved") {
  const Scratch folder;
  const std::string name = GENERATE("text.stl", "a.obj"), clean = mesh_files().at(name);
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n"), replaced(clean, "0 ", "0\t"),
        replaced(replaced(clean, "vertex", "VERTEX"), "solid", "SOLID")}) {
    const Mesh mesh = read_bytes(folder, name, text);
    CHECK(mesh.parts() == std::vector<std::string>{"the inlet", "wall"});
    CHECK(mesh.part_of(1) == 0);
    CHECK(mesh.part_of(2) == 1);
    CHECK_THAT(mesh.volume(Inside::solid), WithinRel(6.0, 1e-12));
  }
  CHECK_THROWS_WITH(read_bytes(folder, name, replaced(clean, ".0", ",0")),
                    ContainsSubstring("three numbers"));
}

TEST_CASE("a concave face keeps its area") {
  const Scratch folder;
  const auto area = [&](const std::string& text) {
    const Mesh mesh = read_bytes(folder, "a.obj", text);
    double sum = 0;
    for (std::size_t n = 0; n < mesh.triangles().size(); ++n) sum += mesh.area(n);
    return sum;
  };
  CHECK(area("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4") == 4);
  CHECK(area("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6") == 3);
}

TEST_CASE("a missing, empty or truncated mesh file is refused with the cause") {
  const Scratch folder;
  CHECK_THROWS_WITH(read_mesh(folder / "absent.stl", "m"),
                    ContainsSubstring("absent.stl. The file does not exist"));
  CHECK_THROWS_WITH(read_bytes(folder, "part.step", "ISO"), ContainsSubstring("must end in .stl"));
  for (const auto& [name, bytes] : mesh_files()) {
    CAPTURE(name);
    CHECK_THROWS_WITH(read_bytes(folder, name, ""), ContainsSubstring("empty"));
    CHECK_THROWS_WITH(read_bytes(folder, name, bytes.substr(0, bytes.size() / 2)),
                      ContainsSubstring("truncated"));
  }
}

TEST_CASE("every image format gives the same voxels, cropped or not", "[parallel]") {
  const Scratch folder;
  folder.write("little.raw", raw(all_voxels, false));
  folder.write("big.raw", raw(all_voxels, true));
  folder.write("stack.TIF", tiff(0, 11));
  folder.write("points.vti", vti(false));
  folder.write("cells.vti", vti(true));
  for (int z = 0; z < 11; ++z) folder.write(fmt::format("slices/slice{}.tif", z), tiff(z, 1));
  const Box crop = GENERATE(Box{all_voxels}, Box{{1, 2, 1}, {4, 4, 11}});
  for (const std::string name : {"little.raw", "big.raw", "stack.TIF", "points.vti", "cells.vti", "slices"}) {
    CAPTURE(name);
    const Image image({folder / name, all_voxels.max, "uint16",
                       name == "big.raw" ? ByteOrder::big : ByteOrder::little, crop});
    REQUIRE(image.shape() == crop.size());
    const Grid grid = unit_grid(crop.size());
    std::vector<Material> expected;
    for_each_cell(crop, [&](Index voxel) {
      expected.push_back(grey_at(voxel) >= 9900 && grey_at(voxel) <= 57900 ? body : fluid_material);
    });
    CHECK(with_body(grid, voxels(image, 1, {9900, 57900})).materials(grid.box()) == expected);
    const auto bins = histogram(image, Communicator::world(), 2);
    CHECK(bins.at(0).count == crop.count() / 2);
    CHECK(bins.at(0).values.low == grey_at(crop.min));
  }
}

TEST_CASE("voxels give half-way links, also with several cells to a voxel") {
  const Grid grid = unit_grid({8, 8, 1});
  const auto region = voxels(Image({4, 4, 1}, {0, 0, 0, 0, 0, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0}), 2, {9, 9});
  CHECK(region->is_voxels());
  CHECK(differences(with_body(grid, region), with_body(grid, box({2, 2}, {6, 4})), 0) == 0);
}

TEST_CASE("pores that share only an edge or a corner do not connect") {
  const Grid grid = unit_grid({2, 2, 2});
  const auto pieces = [&](std::vector<std::uint8_t> solid) {
    return report_on(with_body(grid, voxels(Image(grid.cells, std::move(solid)), 1, {1, 1})))
        .components.size();
  };
  CHECK(pieces({0, 1, 1, 0, 1, 1, 1, 1}) == 2);
  CHECK(pieces({0, 1, 1, 1, 1, 1, 1, 0}) == 2);
  CHECK(pieces({0, 0, 1, 1, 1, 1, 0, 0}) == 2);
  CHECK(pieces({0, 0, 1, 0, 1, 1, 1, 0}) == 1);
}

TEST_CASE("random spheres have their porosity, in whatever boxes they are read", "[parallel]") {
  const Image image = random_spheres({70, 80, 50}, 2.5, 0.3);
  const auto bins = histogram(image, Communicator::world());
  REQUIRE(bins.size() == 2);
  CHECK_THAT(static_cast<double>(bins[0].count) / (70 * 80 * 50), WithinAbs(0.3, 0.01));
  CHECK(report_on(with_body(unit_grid(image.shape()), voxels(image, 1, {1, 1}))).fluid_cells ==
        bins[0].count);
  CHECK_THROWS_WITH(random_spheres({8, 8, 8}, 5, 0.3), ContainsSubstring("radius"));
}

TEST_CASE("an image that contradicts itself or its shape is refused with the cause") {
  const Scratch folder;
  const auto open = [&](const std::string& name, const std::string& bytes, std::optional<Index> shape = {}) {
    folder.write(name, bytes);
    histogram(Image({folder / name, shape}), Communicator::self());
  };
  CHECK_THROWS_WITH(open("a.raw", raw(all_voxels, false), all_voxels.max),
                    ContainsSubstring("needs 220. A data type such as uint16"));
  CHECK_THROWS_WITH(open("a.raw", "abc"), ContainsSubstring("shape must be given"));
  CHECK_THROWS_WITH(open("a.tif", ""), ContainsSubstring("empty"));
  CHECK_THROWS_WITH(open("a.tif", tiff(0, 11).substr(0, 500)), ContainsSubstring("truncated"));
  CHECK_THROWS_WITH(open("a.vti", vti(true).substr(0, 500)), ContainsSubstring("truncated"));
  CHECK_THROWS_WITH(open("a.tif", tiff(0, 3), all_voxels.max),
                    ContainsSubstring("5 x 4 x 3, not 5 x 4 x 11"));
  CHECK_THROWS_WITH(Image({.path = folder / "a.tif", .crop = all_voxels}), ContainsSubstring("crop"));
  std::string cells = vti(true);
  folder.write("a.vti", cells.replace(cells.find(" 5400 "), 3, " 5u"));
  CHECK_THROWS_WITH(histogram(Image({folder / "a.vti"}), Communicator::self()), ContainsSubstring("damaged"));
  CHECK_THROWS_WITH(Image({folder / "absent.raw"}), ContainsSubstring("does not exist"));
}

TEST_CASE("ranges are read as written, and any other text is refused as bad input") {
  CHECK((parse_grey_range("-1.5:2e2").low == -1.5 && parse_grey_range("-1.5:2e2").high == 200));
  CHECK((parse_grey_range("7").high == 7 && parse_grey_range(":7").low == -infinity));
  CHECK(parse_crop("0:5, 1:6, 2:7") == Box{{0, 1, 2}, {5, 6, 7}});
  for (const char* text : {":", "9:1", "nan", "1,5", "1:2:3"})
    CHECK_THROWS_AS(parse_grey_range(text), InputError);
  std::mt19937 random(5);
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    try {
      const GreyRange range = parse_grey_range(mutated("90.5:255", random));
      REQUIRE(range.low <= range.high);
      parse_crop(mutated("0:50,0:50,20:70", random));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK((refused > 0 && refused < 500));
}

TEST_CASE("a damaged file is read or refused as bad input, and nothing else") {
  const Scratch folder;
  std::mt19937 random(11);
  auto files = mesh_files();
  files["a.tif"] = tiff(0, 3);
  files["a.vti"] = vti(true);
  const char* asked = std::getenv("BORA_FUZZ_TRIALS");
  for (const auto& [name, bytes] : files) {
    int refused = 0;
    for (int trial = 0; trial < (asked ? std::stoi(asked) : 60); ++trial) {
      folder.write(name, mutated(bytes, random));
      try {
        if (name == "a.tif" || name == "a.vti") {
          histogram(Image({folder / name}), Communicator::self());
        } else {
          const Mesh mesh = read_mesh(folder / name, "m");
          find_caps(mesh);
          with_body(unit_grid({4, 4, 4}), mesh).build({{}, {4, 4, 4}}, all_directions);
        }
      } catch (const InputError&) {
        ++refused;
      }
    }
    CHECK(refused > 0);
  }
}

}  // namespace bora::test
