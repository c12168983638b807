// The types of number that binary files hold.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace bora {

struct NumberType {
  std::string_view name;
  std::int64_t bytes;
  void (*decode)(const char* bytes, bool swap, std::span<double> values);

  template <class T>
  static constexpr NumberType of(std::string_view name) {
    return {name, sizeof(T), [](const char* bytes, bool swap, std::span<double> values) {
              for (std::size_t n = 0; n < values.size(); ++n) {
                std::array<char, sizeof(T)> word{};
                std::memcpy(word.data(), bytes + n * sizeof(T), sizeof(T));
                if (swap) std::ranges::reverse(word);
                values[n] = std::bit_cast<T>(word);
              }
            }};
  }
};

inline constexpr std::array number_types{
    NumberType::of<std::uint8_t>("uint8"),   NumberType::of<std::int8_t>("int8"),
    NumberType::of<std::uint16_t>("uint16"), NumberType::of<std::int16_t>("int16"),
    NumberType::of<std::uint32_t>("uint32"), NumberType::of<std::int32_t>("int32"),
    NumberType::of<float>("float32"),        NumberType::of<double>("float64")};

/// Null if there is none of that name.
inline const NumberType* find_number_type(std::string_view name) {
  const auto* found = std::ranges::find(number_types, name, &NumberType::name);
  return found == number_types.end() ? nullptr : found;
}

}  // namespace bora
