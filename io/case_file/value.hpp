// The tree of values that describes a case. A case file gives one, and so does Python.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/vec.hpp"

namespace bora::case_file {

/// Of lists and tables within each other.
inline constexpr int deepest_nesting = 32;

/// A function that a caller supplies. It gives `components` numbers, and NaN if it fails.
struct Callback {
  std::function<Vec(Vec position, double time, int components)> call;
  bool uses_place = false, uses_time = false;
};

/// Bytes or doubles in a caller's memory.
struct Array {
  std::shared_ptr<const void> data;
  bool holds_bytes = false;
  std::vector<std::int64_t> shape;        ///< of at most four axes
  std::array<std::int64_t, 4> strides{};  ///< in elements

  double at(std::int64_t i, std::int64_t j, std::int64_t k = 0, std::int64_t l = 0) const {
    const std::int64_t place = i * strides[0] + j * strides[1] + k * strides[2] + l * strides[3];
    return holds_bytes ? static_cast<const std::uint8_t*>(data.get())[place]
                       : static_cast<const double*>(data.get())[place];
  }
};

struct Member;

struct Value {
  using List = std::vector<Value>;
  using Table = std::vector<Member>;  ///< in the order written

  std::variant<Table, List, bool, double, std::string, Callback, Array> data;
  std::string source{};  ///< such as "case.toml, line 4"; empty for a value from Python
};

struct Member {
  std::string key;
  Value value;
};

bool holds_callback(const Value& value);

/// Replaces or adds the value at a dotted key, making any tables on the way. An item of a list is chosen by
/// its place from 0, or by its name.
void set_value(Value& root, std::string_view key, Value value);

}  // namespace bora::case_file
