// VTK's own writers of these indices need all pieces in one pipeline, and it has none for a series. The names
// in them are Bora's own or come from `file_name_for`, so nothing needs escaping.
#include "io/vtk_index.hpp"

#include <fmt/format.h>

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

}  // namespace

std::string whole_image_index(const FieldLayout& layout, const std::vector<std::string>& files) {
  std::string body = "    <PPointData>\n";
  for (const Quantity quantity : layout.quantities) {
    body += fmt::format("      <PDataArray type=\"Float{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                        8 * layout.real_bytes(), facts_of(quantity).name, facts_of(quantity).components);
  }
  body += "      <PDataArray type=\"UInt8\" Name=\"material\"/>\n    </PPointData>\n";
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
