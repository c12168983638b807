// VTK's own writers of these indices need all pieces in one pipeline, and it has none for a series. The names
// in them are Bora's own or come from `file_name_for`, so nothing needs escaping.
#include "io/vtk_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace bora {
namespace {

std::string vtk_file(const char* type, const std::string& attributes, const std::string& body) {
  return fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <{0}{1}>
{2}  </{0}>
</VTKFile>
)",
                     type, attributes, body);
}

std::string extent(const Box& nodes) {
  const auto [min, max] = nodes;
  return fmt::format("{} {} {} {} {} {}", min.x, max.x - 1, min.y, max.y - 1, min.z, max.z - 1);
}

/// What comes before the time in an instant's line, between it and the file, and after that.
struct Entry {
  std::string_view start, middle, end;
};

bool is_json(const std::string& name) { return name.ends_with(".series"); }

Entry entry_of(const std::string& name) {
  return is_json(name) ? Entry{R"(    {"time": )", R"(, "name": ")", R"("})"}
                       : Entry{R"(    <DataSet timestep=")", R"(" part="0" file=")", R"("/>)"};
}

std::string array_line(const std::string& type, const char* name, int components) {
  return fmt::format("      <PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n", type, name,
                     components);
}

std::string point_data(const FieldLayout& layout, const std::string& more_arrays = "") {
  const std::string real = layout.doubles ? "Float64" : "Float32";
  std::string arrays;
  for (const Quantity quantity : layout.quantities)
    arrays += array_line(real, facts_of(quantity).name, facts_of(quantity).components);
  const bool has_velocity = std::ranges::count(layout.quantities, Quantity::velocity) > 0;
  return fmt::format("    <PPointData{}>\n{}{}    </PPointData>\n",
                     has_velocity ? R"( Vectors="velocity")" : "", arrays, more_arrays);
}

}  // namespace

std::string surface_index(const FieldLayout& layout, const std::vector<std::string>& files) {
  std::string body =
      point_data(layout) + "    <PPoints>\n" + array_line("Float32", "Points", 3) + "    </PPoints>\n";
  for (const std::string& file : files) body += fmt::format("    <Piece Source=\"{}\"/>\n", file);
  return vtk_file("PPolyData", R"( GhostLevel="0")", body);
}

std::vector<std::string> pieces_in(const std::string& text) {
  constexpr std::string_view label = " Source=\"";
  std::vector<std::string> files;
  for (std::size_t at = 0; (at = text.find(label, at)) != std::string::npos;) {
    at += label.size();
    files.push_back(text.substr(at, text.find('"', at) - at));
  }
  return files;
}

std::string whole_image_index(const FieldLayout& layout, const std::vector<std::string>& files) {
  std::string body = point_data(layout, array_line("UInt8", "material", 1));
  for (std::size_t n = 0; n < files.size(); ++n) {
    body +=
        fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n", extent(layout.pieces[n].nodes), files[n]);
  }
  const Selection& selection = layout.selection;
  return vtk_file(
      "PImageData",
      fmt::format(R"( WholeExtent="{0}" GhostLevel="0" Origin="{1} {2} {3}" Spacing="{4} {4} {4}")",
                  extent(selection.nodes), selection.origin.x, selection.origin.y, selection.origin.z,
                  selection.spacing),
      body);
}

std::string multiblock_index(const std::vector<std::string>& files) {
  std::string body;
  for (std::size_t n = 0; n < files.size(); ++n) {
    body += fmt::format("    <DataSet index=\"{}\" file=\"{}\"/>\n", n, files[n]);
  }
  return vtk_file("vtkMultiBlockDataSet", "", body);
}

std::string series_index(const std::string& name, const std::vector<Instant>& instants) {
  const Entry entry = entry_of(name);
  std::string body;
  for (const Instant& instant : instants) {
    const char* comma = is_json(name) && &instant != &instants.back() ? "," : "";
    body += fmt::format("{}{}{}{}{}{}\n", entry.start, instant.time, entry.middle, instant.file, entry.end,
                        comma);
  }
  if (!is_json(name)) return vtk_file("Collection", "", body);
  return "{\n  \"file-series-version\": \"1.0\",\n  \"files\": [\n" + body + "  ]\n}\n";
}

std::vector<Instant> instants_in(const std::string& name, const std::string& text) {
  const Entry entry = entry_of(name);
  std::vector<Instant> instants;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(entry.start)) continue;
    double time = 0;
    const auto [stop, error] =
        std::from_chars(line.data() + entry.start.size(), line.data() + line.size(), time);
    const std::string rest = line.substr(stop - line.data());
    const std::size_t end = rest.find('"', entry.middle.size());
    if (error != std::errc{} || !rest.starts_with(entry.middle) || end == std::string::npos) continue;
    instants.push_back({time, rest.substr(entry.middle.size(), end - entry.middle.size())});
  }
  return instants;
}

}  // namespace bora
