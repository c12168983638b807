// STL, as text or binary. Stored normals are often zero or wrong, so they are not read.
#include <cstring>
#include <utility>

#include "geometry/mesh_formats.hpp"
#include "geometry/text_lines.hpp"

namespace bora {
namespace {

constexpr std::size_t header_bytes = 84, triangle_bytes = 50;

std::size_t promised_triangles(std::string_view bytes) {
  std::uint32_t count = 0;
  if (bytes.size() >= header_bytes) std::memcpy(&count, &bytes[header_bytes - sizeof count], sizeof count);
  return count;
}

/// A binary file's header may start with "solid" too.
bool is_text(std::string_view bytes) {
  if (bytes.size() == header_bytes + promised_triangles(bytes) * triangle_bytes) return false;
  const std::string start = lower_case(std::string(bytes.substr(0, 4096)));
  return is_utf16(bytes) || (start.find('\0') >= 200 && start.find("solid") != std::string::npos);
}

void add_last_triangle(SoupBuilder& mesh) {
  const std::int64_t end = std::ssize(mesh.vertices);
  mesh.add_face(std::array{end - 3, end - 2, end - 1});
}

Soup parse_binary(std::string_view bytes) {
  if (bytes.size() < header_bytes)
    throw InputError("It is truncated, or is not an STL file: it ends within the header.");
  const std::size_t held = (bytes.size() - header_bytes) / triangle_bytes,
                    promised = promised_triangles(bytes);
  if (held < promised) {
    throw InputError(fmt::format(
        "It is truncated, or is not an STL file: its header promises {} triangles, and it holds {}.",
        promised, held));
  }
  // Programs that stream their triangles leave the count at zero.
  const std::size_t count = promised == 0 ? held : promised;
  SoupBuilder mesh;
  mesh.vertices.reserve(3 * count);
  for (std::size_t n = 0; n < count; ++n) {
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), &bytes[header_bytes + n * triangle_bytes], sizeof numbers);
    for (int at : {3, 6, 9}) mesh.vertices.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    add_last_triangle(mesh);
  }
  return std::move(mesh).finish();
}

Soup parse_text(std::string_view bytes) {
  TextLines lines(bytes);
  SoupBuilder mesh;
  int corners = 0;
  bool ended = false;
  while (lines.next()) {
    if (lines.keyword == "vertex") {
      if (++corners > 3) lines.refuse("gives a facet a fourth vertex.");
      mesh.vertices.push_back(lines.point());
    } else if (lines.keyword == "endfacet") {
      if (std::exchange(corners, 0) != 3) lines.refuse("ends a facet that has fewer than three vertices.");
      add_last_triangle(mesh);
      ended = false;
    } else if (lines.keyword == "solid") {
      mesh.start_part(lines.rest);
      ended = false;
    } else if (lines.keyword == "endsolid" ||
               (lines.keyword == "end" && lower_case(std::string(take_word(lines.rest))) == "solid")) {
      ended = true;
    }
  }
  if (!ended || corners != 0) throw InputError("It is truncated: it does not end with \"endsolid\".");
  return std::move(mesh).finish();
}

}  // namespace

Soup parse_stl(std::string_view bytes) { return is_text(bytes) ? parse_text(bytes) : parse_binary(bytes); }

}  // namespace bora
