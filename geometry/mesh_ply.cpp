// Stanford PLY, as text or binary.
#include <bit>
#include <optional>

#include "geometry/mesh_formats.hpp"
#include "geometry/number_type.hpp"
#include "geometry/text_lines.hpp"

namespace bora {
namespace {

constexpr const char* truncated = "It is truncated: it holds less than its header promises.";

struct Property {
  std::string name;
  const NumberType* type = nullptr;
  const NumberType* count_type = nullptr;  ///< of a list

  bool is_corners() const { return count_type && (name == "vertex_indices" || name == "vertex_index"); }
  /// 0 to 2 for a coordinate.
  std::optional<int> axis() const {
    return name == "x" || name == "y" || name == "z" ? std::optional(name[0] - 'x') : std::nullopt;
  }
};

struct Element {
  std::string name;
  std::uint32_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  std::string format;
  std::vector<Element> elements;
};

std::string take_keyword(TextLines& lines) { return lower_case(std::string(take_word(lines.rest))); }

const NumberType* type_named(const TextLines& lines, const std::string& name) {
  static const std::map<std::string, std::string> older_names{
      {"char", "int8"}, {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"},
      {"int", "int32"}, {"uint", "uint32"}, {"float", "float32"}, {"double", "float64"}};
  const NumberType* type = find_number_type(older_names.contains(name) ? older_names.at(name) : name);
  if (!type) lines.refuse("has a type that PLY does not have.");
  return type;
}

Property read_property(TextLines& lines) {
  Property property;
  std::string type = take_keyword(lines);
  if (type == "list") {
    property.count_type = type_named(lines, take_keyword(lines));
    type = take_keyword(lines);
  }
  property.type = type_named(lines, type);
  property.name = take_keyword(lines);
  return property;
}

Header read_header(TextLines& lines) {
  if (!lines.next() || lines.keyword != "ply")
    throw InputError("It is not a PLY file: it does not start with \"ply\".");
  Header header;
  while (lines.next() && lines.keyword != "end_header") {
    if (lines.keyword == "format") {
      header.format = take_keyword(lines);
    } else if (lines.keyword == "element") {
      header.elements.push_back({take_keyword(lines)});
      if (!parse_number(lines.rest, header.elements.back().count)) lines.refuse("needs a count.");
    } else if (lines.keyword == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(read_property(lines));
    }
  }
  if (lines.keyword != "end_header") throw InputError("It is truncated: its header does not end.");
  if (header.format != "ascii" && header.format != "binary_little_endian" &&
      header.format != "binary_big_endian")
    throw InputError("Its header names no format that PLY has.");
  for (const auto& [name, count, properties] : header.elements) {
    const auto is_coordinate = [](const Property& property) { return property.axis().has_value(); };
    if (name == "vertex" && std::ranges::count_if(properties, is_coordinate) != 3)
      throw InputError("Its vertices need the properties x, y and z.");
  }
  return header;
}

/// The numbers that follow the header.
class Numbers {
 public:
  Numbers(TextLines& lines, const std::string& format)
      : lines_(lines),
        bytes_(lines.unread()),
        is_text_(format == "ascii"),
        swap_((format == "binary_big_endian") != (std::endian::native == std::endian::big)) {}

  void start_record() {
    if (is_text_ && !lines_.next()) throw InputError(truncated);
  }

  double take(const NumberType& type) {
    double value = 0;
    if (!is_text_) {
      if (std::ssize(bytes_) < type.bytes) throw InputError(truncated);
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the type knows its size
      type.decode(bytes_.data(), swap_, {&value, 1});
      bytes_.remove_prefix(type.bytes);
    } else if (!parse_number(take_word(lines_.whole), value)) {
      lines_.refuse("lacks a number that the header promises. Write them like 1.5 or -2.5e-3.");
    }
    return value;
  }

  std::int64_t take_whole(const NumberType& type) {
    const double value = take(type);
    if (!(value >= 0 && value <= 0x1p32) || value != std::floor(value))
      throw InputError("It is damaged: a count or a vertex's number is negative or not whole.");
    return static_cast<std::int64_t>(value);
  }

 private:
  TextLines& lines_;
  std::string_view bytes_;
  bool is_text_, swap_;
};

void read_record(const Element& element, Numbers& numbers, SoupBuilder& mesh) {
  numbers.start_record();
  Vec point;
  std::vector<std::int64_t> corners;
  for (const Property& property : element.properties) {
    const std::optional<int> axis = property.axis();
    for (std::int64_t left = property.count_type ? numbers.take_whole(*property.count_type) : 1; left > 0;
         --left) {
      if (element.name == "face" && property.is_corners()) {
        corners.push_back(numbers.take_whole(*property.type));
      } else if (const double value = numbers.take(*property.type); axis) {
        point[*axis] = value;
      }
    }
  }
  if (element.name == "vertex") mesh.vertices.push_back(point);
  mesh.add_face(corners);
}

}  // namespace

Soup parse_ply(std::string_view bytes) {
  TextLines lines(bytes);
  const Header header = read_header(lines);
  Numbers numbers(lines, header.format);
  SoupBuilder mesh;
  for (const Element& element : header.elements) {
    for (std::uint32_t n = 0; n < element.count && !element.properties.empty(); ++n)
      read_record(element, numbers, mesh);
  }
  return std::move(mesh).finish();
}

}  // namespace bora
