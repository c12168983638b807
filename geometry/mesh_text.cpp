#include "geometry/mesh_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "geometry/text_lines.hpp"

namespace bora {
namespace {

/// Numbers parts in the order of their first faces.
class Parts {
 public:
  void start(std::string_view name) {
    name_ = name;
    current_ = -1;
  }

  void add_face() {
    if (current_ < 0 && !name_.empty()) {
      const auto [place, added] = numbers_.emplace(name_, outline.parts.size());
      if (added) outline.parts.push_back(name_);
      current_ = place->second;
    }
    outline.part_of.push_back(current_);
  }

  MeshOutline outline;

 private:
  std::string name_;
  int current_ = -1;
  std::map<std::string, int> numbers_;
};

constexpr std::size_t stl_header = 84, stl_triangle = 50;

std::uint32_t stl_count(const std::string& bytes) {
  std::uint32_t count = 0;
  if (bytes.size() >= stl_header) std::memcpy(&count, &bytes[stl_header - sizeof count], sizeof count);
  return count;
}

void tidy_binary_stl(std::string& bytes) {
  if (bytes.size() < stl_header)
    throw InputError("It is truncated, or is not an STL file: it ends within the header.");
  const std::size_t held = (bytes.size() - stl_header) / stl_triangle;
  // Programs that stream their triangles leave the count at zero.
  const auto count = stl_count(bytes) == 0 ? static_cast<std::uint32_t>(held) : stl_count(bytes);
  if (held < count) {
    throw InputError(fmt::format(
        "It is truncated, or is not an STL file: its header promises {} triangles, and it holds {}.", count,
        held));
  }
  if (count == 0) throw InputError("The mesh has no triangles.");
  bytes.resize(stl_header + count * stl_triangle);
  // A header that starts with "solid" passes for text, and VTK stops at a normal that is not finite.
  std::fill_n(bytes.begin(), stl_header, '\0');
  std::memcpy(&bytes[stl_header - sizeof count], &count, sizeof count);
  for (std::size_t n = stl_header; n < bytes.size(); n += stl_triangle)
    std::fill_n(&bytes[n], 3 * sizeof(float), '\0');
}

}  // namespace

MeshOutline outline_stl(std::string& bytes) {
  if (bytes.size() == stl_header + stl_count(bytes) * stl_triangle)
    return tidy_binary_stl(bytes), MeshOutline{};
  TextLines lines(bytes);
  const std::string start = lower_case(bytes.substr(0, 4096));
  if (start.find('\0') < 200 || start.find("solid") == std::string::npos)
    return tidy_binary_stl(bytes), MeshOutline{};

  Parts parts;
  std::string tidy = "solid\n";
  int corners = 0;
  bool ended = false;
  while (lines.next()) {
    if (lines.keyword == "vertex") {
      if (++corners > 3) lines.refuse("gives a facet a fourth vertex.");
      tidy.append(corners == 1 ? "facet normal 0 0 0\nouter loop\nvertex " : "vertex ")
          .append(lines.coordinates()) += '\n';
    } else if (lines.keyword == "endfacet") {
      if (std::exchange(corners, 0) != 3) lines.refuse("ends a facet that has fewer than three vertices.");
      tidy += "endloop\nendfacet\n";
      parts.add_face();
      ended = false;
    } else if (lines.keyword == "solid") {
      parts.start(lines.rest);
      ended = false;
    } else if (lines.keyword == "endsolid" ||
               lower_case(std::string(lines.whole.substr(0, 9))) == "end solid") {
      ended = true;
    }
  }
  if (!ended || corners != 0) throw InputError("It is truncated: it does not end with \"endsolid\".");
  bytes = std::move(tidy += "endsolid\n");
  return parts.outline;
}

MeshOutline outline_obj(std::string& bytes) {
  for (const std::string_view continuation : {"\\\n", "\\\r\n"}) {
    for (std::size_t at = 0; (at = bytes.find(continuation, at)) != std::string::npos;) {
      std::fill_n(&bytes[at], continuation.size(), ' ');
    }
  }
  TextLines lines(bytes);
  Parts parts;
  std::string tidy, object;
  std::int64_t vertices = 0, highest = 0;
  while (lines.next()) {
    lines.rest = trimmed(lines.rest.substr(0, lines.rest.find('#')));
    if (lines.keyword == "v") {
      tidy.append("v ").append(lines.coordinates()) += '\n';
      ++vertices;
    } else if (lines.keyword == "f") {
      tidy += 'f';
      int corners = 0;
      for (std::int64_t vertex = 0; !lines.rest.empty(); ++corners) {
        const std::string_view word = take_word(lines.rest);
        if (!parse_number(word.substr(0, word.find('/')), vertex) || vertex == 0 || vertex < -vertices) {
          lines.refuse("names a vertex that does not exist.");
        }
        highest = std::max(highest, vertex);
        fmt::format_to(std::back_inserter(tidy), " {}", vertex < 0 ? vertices + 1 + vertex : vertex);
      }
      if (corners < 3) lines.refuse("gives a face fewer than three vertices.");
      tidy += '\n';
      parts.add_face();
    } else if (lines.keyword == "o" || lines.keyword == "g") {
      if (lines.keyword == "o") object = lines.rest;
      parts.start(lines.rest.empty() ? object : lines.rest);
    }
  }
  if (highest > vertices)
    throw InputError(fmt::format("A face uses vertex {}, but the file has {}.", highest, vertices));
  if (parts.outline.part_of.empty())
    throw InputError("It has no faces: it is truncated, or is not a surface.");
  bytes = std::move(tidy);
  return parts.outline;
}

}  // namespace bora
