// Reads meshes through VTK, which needs a plain file, does not name parts, and takes some truncated files.
#include <fmt/format.h>
#include <unistd.h>
#include <vtkCell.h>
#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>
#include <vtkXMLPolyDataReader.h>
#include <zlib.h>

#include <fstream>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "geometry/input_file.hpp"
#include "geometry/mesh_text.hpp"

namespace bora {
namespace {

namespace fs = std::filesystem;

double metres_in(const std::string& unit) {
  static const std::map<std::string, double> units{{"m", 1},     {"cm", 1e-2},   {"mm", 1e-3},  {"um", 1e-6},
                                                   {"µm", 1e-6}, {"in", 0.0254}, {"ft", 0.3048}};
  const auto found = units.find(lower_case(unit));
  if (found == units.end()) {
    throw InputError(fmt::format("A mesh's unit must be m, cm, mm, um, in or ft, not \"{}\".", unit));
  }
  return found->second;
}

/// The file's bytes, unpacked if they are gzipped.
std::string contents_of(const fs::path& path) {
  constexpr std::size_t limit = std::size_t{8} << 30, chunk = 1 << 20;
  const std::uintmax_t size = checked_size(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string bytes;
  bytes.reserve(size > limit ? 0 : size + chunk);
  for (int got = 1; got > 0;) {
    const std::size_t start = bytes.size();
    if (std::max<std::size_t>(size, start) > limit)
      refuse_file(path, "It holds more than 8 GiB. Simplify the mesh.");
    bytes.resize(start + chunk);
    got = gzread(file.get(), &bytes[start], chunk);
    bytes.resize(start + std::max(got, 0));
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) refuse_file(path, "Its gzip data is truncated or damaged.");
  if (bytes.empty()) refuse_file(path, "The file is empty.");
  return bytes;
}

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& bytes) {
    std::error_code ignored;
    path_ = fs::temp_directory_path(ignored) / "bora-mesh-XXXXXX";
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0 || close(descriptor) != 0 ||
        !(std::ofstream(path_, std::ios::binary) << bytes << std::flush)) {
      unlink(path_.c_str());
      throw MachineError("Cannot write the temporary file " + path_ + ". Set TMPDIR to a folder with room.");
    }
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
};

template <class Reader>
vtkSmartPointer<vtkPolyData> read_as(const char* path) {
  vtkNew<Reader> reader;
  reader->SetFileName(path);
  if constexpr (std::is_same_v<Reader, vtkSTLReader>) reader->MergingOff();  // welding is quicker later
  reader->Update();
  return reader->GetOutput();
}

/// Cuts polygons and strips into triangles, each in the part of the polygon that it came from.
Soup triangulate(vtkPolyData& data, const MeshOutline& outline, double scale) {
  Soup soup{std::vector<Vec>(data.GetNumberOfPoints()), {}, outline.parts, {}};
  for (vtkIdType n = 0; n < data.GetNumberOfPoints(); ++n) {
    const double* point = data.GetPoint(n);
    soup.vertices[n] = scale * Vec{point[0], point[1], point[2]};
  }
  vtkNew<vtkIdList> ids;
  vtkNew<vtkPoints> unused;
  const vtkIdType polygons = data.GetNumberOfPolys(),
                  skipped = data.GetNumberOfVerts() + data.GetNumberOfLines();
  for (vtkIdType n = 0; n < polygons + data.GetNumberOfStrips(); ++n) {
    (n < polygons ? data.GetPolys() : data.GetStrips())->GetCellAtId(n < polygons ? n : n - polygons, ids);
    for (vtkIdType id : *ids) {
      if (id < 0 || id >= data.GetNumberOfPoints())
        throw InputError("A face uses a vertex that the file does not have.");
    }
    if (ids->GetNumberOfIds() > 3) data.GetCell(skipped + n)->Triangulate(0, ids, unused);
    for (vtkIdType first = 0; first + 3 <= ids->GetNumberOfIds(); first += 3) {
      const auto corner = [&](int k) { return static_cast<std::int32_t>(ids->GetId(first + k)); };
      soup.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    soup.part_of.resize(soup.triangles.size(), n < std::ssize(outline.part_of) ? outline.part_of[n] : -1);
  }
  return soup;
}

struct Format {
  MeshOutline (*outline)(std::string& bytes);
  vtkSmartPointer<vtkPolyData> (*read)(const char* path);
};

Format format_of(const fs::path& path) {
  static const std::map<std::string, Format> formats{
      {".stl", {outline_stl, read_as<vtkSTLReader>}},
      {".obj", {outline_obj, read_as<vtkOBJReader>}},
      {".ply", {outline_ply, read_as<vtkPLYReader>}},
      {".vtp", {[](std::string&) { return MeshOutline{}; }, read_as<vtkXMLPolyDataReader>}}};
  const fs::path name = lower_case(path.filename());
  const auto found = formats.find((name.extension() == ".gz" ? name.stem() : name).extension());
  if (found == formats.end())
    refuse_file(path, "A mesh's name must end in .stl, .obj, .ply or .vtp, with or without .gz.");
  return found->second;
}

/// Adds the file's name to any complaint about its contents.
template <class Work>
auto about_file(const fs::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse_file(path, error.what());
  }
}

Soup read_soup(const fs::path& path, double scale) {
  checked_size(path);
  const Format format = format_of(path);
  std::string bytes = contents_of(path);
  const MeshOutline outline = about_file(path, [&] { return format.outline(bytes); });
  const TemporaryFile file(std::exchange(bytes, {}));
  vtkSmartPointer<vtkPolyData> data;
  read_with_vtk(path, [&] { data = format.read(file.path()); });
  if (data->GetNumberOfPolys() < std::ssize(outline.part_of))
    refuse_file(path, "Some of its faces are damaged.");
  Soup soup;
  read_with_vtk(path, [&] { soup = about_file(path, [&] { return triangulate(*data, outline, scale); }); });
  return soup;
}

}  // namespace

Mesh read_mesh(const fs::path& path, const std::string& unit) {
  Soup soup = read_soup(path, metres_in(unit));
  return about_file(path, [&] { return Mesh(std::move(soup)); });
}

}  // namespace bora
