#include "io/case_file/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace bora::case_file {
namespace {

bool has_name(const Value& item, std::string_view name) {
  const auto* table = std::get_if<Value::Table>(&item.data);
  return table != nullptr && std::ranges::any_of(*table, [&](const Member& member) {
           const auto* text = std::get_if<std::string>(&member.value.data);
           return member.key == "name" && text != nullptr && *text == name;
         });
}

Value* child_of(Value& parent, std::string_view step, const std::string& source) {
  if (auto* table = std::get_if<Value::Table>(&parent.data)) {
    const auto found = std::ranges::find(*table, step, &Member::key);
    if (found != table->end()) return &found->value;
    return &table->emplace_back(Member{std::string(step), {Value::Table{}, source}}).value;
  }
  if (auto* list = std::get_if<Value::List>(&parent.data)) {
    for (std::size_t n = 0; n < list->size(); ++n) {
      if (std::to_string(n) == step || has_name((*list)[n], step)) return &(*list)[n];
    }
  }
  return nullptr;
}

}  // namespace

bool holds_callback(const Value& value) {
  if (const auto* list = std::get_if<Value::List>(&value.data))
    return std::ranges::any_of(*list, holds_callback);
  if (const auto* table = std::get_if<Value::Table>(&value.data))
    return std::ranges::any_of(*table, holds_callback, &Member::value);
  return std::holds_alternative<Callback>(value.data);
}

void set_value(Value& root, std::string_view key, Value value) {
  if (std::ranges::count(key, '.') >= deepest_nesting) {
    throw InputError(fmt::format("A key can have at most {} parts.", deepest_nesting));
  }
  Value* place = &root;
  for (std::size_t start = 0; start <= key.size();) {
    const std::size_t end = std::min(key.find('.', start), key.size());
    const std::string_view step = key.substr(start, end - start);
    place = child_of(*place, step, value.source);
    if (place == nullptr) {
      throw InputError(fmt::format("{} cannot be set, because {} has no item \"{}\".", key,
                                   key.substr(0, start - 1), step));
    }
    start = end + 1;
  }
  *place = std::move(value);
}

}  // namespace bora::case_file
