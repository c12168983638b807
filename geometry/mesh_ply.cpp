// VTK's PLY reader trusts the header, so the file is held to it first.
#include <map>

#include "geometry/mesh_text.hpp"
#include "geometry/text_lines.hpp"

namespace bora {
namespace {

struct Property {
  std::size_t bytes = 0;
  std::size_t count_bytes = 0;  ///< above zero for a list
};

struct Element {
  std::uint32_t count = 0;
  std::vector<Property> properties;
};

constexpr std::size_t longest_list = 255;  // VTK holds a face's size in a byte

std::size_t size_of_type(const TextLines& lines, std::string_view type) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = sizes.find(type);
  if (found == sizes.end()) lines.refuse("has a type that PLY does not have.");
  return found->second;
}

/// Checks the lines of text, and returns them with one space between words.
std::string tidy_text(TextLines& lines, const Element& element) {
  std::string tidy;
  for (std::uint32_t n = 0; n < element.count; ++n) {
    if (!lines.next()) throw InputError("It is truncated: it holds less than its header promises.");
    const auto take = [&](auto value) {
      const std::string_view word = take_word(lines.whole);
      if (!parse_number(word, value))
        lines.refuse("lacks a number that the header promises. Write them like 1.5 or -2.5e-3.");
      tidy.append(word) += ' ';
      return value;
    };
    for (const Property& property : element.properties) {
      for (int left = property.count_bytes > 0 ? take(std::uint8_t{}) : 1; left > 0; --left) take(0.0);
    }
    tidy.back() = '\n';
  }
  return tidy;
}

void skip_binary(std::string_view& data, const Element& element, bool big_endian) {
  const auto take = [&](std::size_t bytes) {
    if (bytes > data.size()) throw InputError("It is truncated: it holds less than its header promises.");
    data.remove_prefix(bytes);
    return data.data() - bytes;
  };
  for (std::uint32_t n = 0; n < element.count; ++n) {
    for (const auto& [bytes, count_bytes] : element.properties) {
      std::size_t count = count_bytes > 0 ? 0 : 1;
      const char* digits = take(count_bytes);
      for (std::size_t k = 0; k < count_bytes; ++k) {
        count = count << 8 | static_cast<std::uint8_t>(digits[big_endian ? k : count_bytes - 1 - k]);
      }
      if (count > longest_list) throw InputError("It is damaged, or has a face with more than 255 vertices.");
      take(count * bytes);
    }
  }
}

}  // namespace

MeshOutline outline_ply(std::string& bytes) {
  TextLines lines(bytes);
  if (!lines.next() || lines.keyword != "ply")
    throw InputError("It is not a PLY file: it does not start with \"ply\".");
  std::string format, header, name;
  std::vector<Element> elements;
  while (lines.next() && lines.keyword != "end_header") {
    if (lines.keyword == "format") {
      format = take_word(lines.rest);
    } else if (lines.keyword == "element") {
      name = take_word(lines.rest);
      elements.emplace_back();
      if (!parse_number(lines.rest, elements.back().count)) lines.refuse("needs a count.");
      header += fmt::format("element {} {}\n", name.substr(0, 64), elements.back().count);
    } else if (lines.keyword == "property" && !elements.empty()) {
      std::string_view type = take_word(lines.rest), count_type;
      if (type == "list") {
        count_type = take_word(lines.rest);
        type = take_word(lines.rest);
      }
      auto& properties = elements.back().properties;
      properties.push_back(
          {size_of_type(lines, type), count_type.empty() ? 0 : size_of_type(lines, count_type)});
      // Colours and textures get names that VTK ignores, or it would split vertices by them.
      const bool is_list = !count_type.empty();
      const bool corners =
          is_list && name == "face" && (lines.rest == "vertex_indices" || lines.rest == "vertex_index");
      const bool coordinate = !is_list && (lines.rest == "x" || lines.rest == "y" || lines.rest == "z");
      header += fmt::format("property {}{} {}\n", is_list ? fmt::format("list {} ", count_type) : "", type,
                            corners      ? "vertex_indices"
                            : coordinate ? lines.rest
                                         : "other");
    }
  }
  if (lines.keyword != "end_header") throw InputError("It is truncated: its header does not end.");
  if (header.find(" vertex_indices\n") == std::string::npos) throw InputError("It has no faces.");
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
    throw InputError("Its header names no format that PLY has.");
  }

  std::string tidy = fmt::format("ply\nformat {} 1.0\n{}end_header\n", format, header);
  std::string_view data = lines.unread();
  if (format != "ascii") tidy += data;
  for (const Element& element : elements) {
    if (element.properties.empty()) {
      if (element.count > 0) throw InputError("Its header has an element with no properties.");
    } else if (format == "ascii") {
      tidy += tidy_text(lines, element);
    } else {
      skip_binary(data, element, format == "binary_big_endian");
    }
  }
  bytes = std::move(tidy);
  return {};
}

}  // namespace bora
