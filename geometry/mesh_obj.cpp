// Wavefront OBJ: vertices, faces, and the groups or objects that name them.
#include "geometry/mesh_formats.hpp"
#include "geometry/text_lines.hpp"

namespace bora {
namespace {

/// The next word of a statement, which a backslash carries on to the next line.
std::string_view next_word(TextLines& lines) {
  if (lines.rest == "\\" && lines.next()) lines.rest = lines.whole;
  return take_word(lines.rest);
}

void read_face(TextLines& lines, SoupBuilder& mesh) {
  const std::int64_t vertices = std::ssize(mesh.vertices);
  std::vector<std::int64_t> corners;
  for (std::string_view word; !(word = next_word(lines)).empty();) {
    std::int64_t vertex = 0;
    if (!parse_number(word.substr(0, word.find('/')), vertex) || vertex == 0 || vertex < -vertices)
      lines.refuse("names a vertex that does not exist.");
    corners.push_back(vertex < 0 ? vertices + vertex : vertex - 1);
  }
  if (corners.size() < 3) lines.refuse("gives a face fewer than three vertices.");
  mesh.add_face(corners);
}

}  // namespace

Soup parse_obj(std::string_view bytes) {
  TextLines lines(bytes);
  SoupBuilder mesh;
  std::string object;
  while (lines.next()) {
    lines.rest = trimmed(lines.rest.substr(0, lines.rest.find('#')));
    if (lines.keyword == "v") {
      mesh.vertices.push_back(lines.point());
    } else if (lines.keyword == "f") {
      read_face(lines, mesh);
    } else if (lines.keyword == "o" || lines.keyword == "g") {
      if (lines.keyword == "o") object = lines.rest;
      mesh.start_part(lines.rest.empty() ? object : lines.rest);
    }
  }
  Soup soup = std::move(mesh).finish();
  if (soup.triangles.empty()) throw InputError("It has no faces: it is truncated, or is not a surface.");
  return soup;
}

}  // namespace bora
