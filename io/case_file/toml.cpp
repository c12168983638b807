#include "io/case_file/toml.hpp"

#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 40
#define TOML_ASSERT(condition) \
  static_cast<void>(0)  // some bad input fails its assertions before it is refused
#undef NDEBUG           // or toml++ would have the compiler assume them
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "core/error.hpp"
#include "geometry/text_lines.hpp"

namespace bora::case_file {
namespace {

using Locator = std::function<std::string(const toml::source_region&)>;

/// toml++ limits the nesting of brackets, but recurses through a key such as a.b.c however long it is.
void refuse_endless_keys(std::string_view text, const std::string& file) {
  constexpr int most_dots = 1000;
  int line = 1, dots = 0;
  for (const char character : text) {
    if (character == '\n') {
      ++line;
      dots = 0;
    } else if (character == '.' && ++dots > most_dots) {
      throw InputError(
          fmt::format("{}, line {}: A line can hold at most {} dots. Break a long list into lines.", file,
                      line, most_dots));
    }
  }
}

Value value_of(const toml::node& node, const Locator& locate, int depth) {
  std::string source = locate(node.source());
  if (depth > deepest_nesting) {
    throw InputError(fmt::format("{}: Values are nested more than {} deep.", source, deepest_nesting));
  }
  if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, child] : *table) entries.emplace_back(&key, &child);
    std::ranges::sort(entries,
                      [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
    Value::Table members;
    for (const auto& [key, child] : entries) {
      members.push_back({std::string(key->str()), value_of(*child, locate, depth + 1)});
    }
    return {std::move(members), std::move(source)};
  }
  if (const toml::array* array = node.as_array()) {
    Value::List items;
    for (const toml::node& item : *array) items.push_back(value_of(item, locate, depth + 1));
    return {std::move(items), std::move(source)};
  }
  if (node.is_string()) return {node.as_string()->get(), std::move(source)};
  if (node.is_boolean()) return {node.as_boolean()->get(), std::move(source)};
  if (node.is_integer()) return {static_cast<double>(node.as_integer()->get()), std::move(source)};
  if (node.is_floating_point()) return {node.as_floating_point()->get(), std::move(source)};
  throw InputError(source + ": No key takes a date or a time of day. Put text in quotes.");
}

/// For the slips that toml++ describes in its own terms.
std::string advice_on(std::string_view text, const toml::source_position& where) {
  for (std::size_t line = 1; line < where.line; ++line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  if (has("\\")) return " Write a path with / between its folders.";
  if (has("“") || has("”") || has("„")) return " Use straight quotes.";
  for (std::size_t at = 1; at + 1 < text.size() && !has("["); ++at) {
    if (text[at] == ',' && is_digit(text[at - 1]) && is_digit(text[at + 1])) return " Write 0.5, not 0,5.";
  }
  return "";
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file) {
  const Locator locate = [&](const toml::source_region& region) {
    return fmt::format("{}, line {}", file, region.begin.line);
  };
  refuse_endless_keys(text, file);
  try {
    Value root = value_of(toml::parse(text), locate, 0);
    root.source = file;
    return root;
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: {}.{}", locate(error.source()), error.description(),
                                 advice_on(text, error.source().begin)));
  }
}

void apply_setting(Value& root, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set takes key=value, such as run.end_time=10, not \"{}\".", setting));
  }
  const std::string_view key = trimmed(setting.substr(0, equals)), text = trimmed(setting.substr(equals + 1));
  const Locator locate = [&](const toml::source_region&) { return fmt::format("--set {}", key); };
  refuse_endless_keys(text, locate({}));
  Value value{std::string(text), locate({})};
  try {
    const toml::table table = toml::parse(fmt::format("value = {}", text));
    const toml::node& node = *table.get("value");
    if (!node.is_date() && !node.is_time() && !node.is_date_time()) value = value_of(node, locate, 0);
  } catch (const toml::parse_error& error) {
    if (text.starts_with('[') || text.starts_with('{')) {
      throw InputError(fmt::format("{}: {}.", value.source, error.description()));
    }
  }
  set_value(root, key, std::move(value));
}

}  // namespace bora::case_file
