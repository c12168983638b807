#include "io/case_file/separation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace bora::case_file {
namespace {

using Sum = std::optional<std::vector<Product>>;
constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t most_products = 32, longest_factor = 1500;
constexpr std::string_view blanks = " \t\r\n";

Sum split(std::string_view text);

Sum if_short(std::vector<Product> products) {
  const auto is_long = [](const Product& it) {
    return it.profile.size() + it.amplitude.size() > longest_factor;
  };
  if (products.size() > most_products || std::ranges::any_of(products, is_long)) return {};
  return products;
}

std::string joined(const std::string& left, char operation, const std::string& right) {
  if (right == "1") return left;
  return left == "1" && operation == '*' ? right : fmt::format("({}){}({})", left, operation, right);
}

Sum operator+(Sum left, const Sum& right) {
  if (!left || !right) return {};
  left->insert(left->end(), right->begin(), right->end());
  return if_short(std::move(*left));
}

/// `operation` is * or /.
Sum combine(const Sum& left, char operation, const Sum& right) {
  if (!left || !right || (operation == '/' && right->size() != 1)) return {};
  std::vector<Product> products;
  for (const Product& a : *left) {
    for (const Product& b : *right) {
      products.push_back(
          {joined(a.profile, operation, b.profile), joined(a.amplitude, operation, b.amplitude)});
    }
  }
  return if_short(std::move(products));
}

Sum one(std::string profile, std::string amplitude) { return {{{std::move(profile), std::move(amplitude)}}}; }
Sum operator-(const Sum& sum) { return combine(one("-1", "1"), '*', sum); }

/// The places of those of `characters` that no bracket encloses.
std::vector<std::size_t> outermost(std::string_view text, std::string_view characters) {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '(') - (text[at] == ')');
    if (depth == 0 && characters.find(text[at]) != none) places.push_back(at);
  }
  return places;
}

/// Whether the + or - that follows `before` joins two terms, and is no sign of a factor or of an exponent.
bool joins_terms(std::string_view before) {
  const std::size_t last = before.find_last_not_of(blanks);
  if (last == none || std::string_view("+-*/^").find(before[last]) != none) return false;
  const std::string_view word = before.substr(before.find_last_of("+-*/^() \t\r\n") + 1);
  return !(word.ends_with('e') || word.ends_with('E')) || word.find_first_of("0123456789.") != 0;
}

/// "condition ? a : b", where the condition is on the place alone or on the time alone.
Sum split_choice(std::string_view text, const std::vector<std::size_t>& marks) {
  int open = 0;
  const std::size_t colon = *std::ranges::find_if(marks.begin(), marks.end() - 1, [&](std::size_t at) {
    return (open += text[at] == '?' ? 1 : -1) == 0;
  });
  const std::string_view condition = text.substr(0, marks[0]);
  const Variables variables = variables_in(condition);
  if (variables.place && variables.time) return {};
  const auto only = [&](bool holds, Sum sum) {
    if (!sum) return sum;
    for (Product& product : *sum) {
      std::string& factor = variables.time ? product.amplitude : product.profile;
      factor = fmt::format("({})?({}):({})", condition, holds ? factor : "0", holds ? "0" : factor);
    }
    return sum;
  };
  return only(true, split(text.substr(marks[0] + 1, colon - marks[0] - 1))) +
         only(false, split(text.substr(colon + 1)));
}

/// Travelling waves: the sine or cosine of a function of the place plus one of the time.
Sum split_wave(std::string_view function, const Sum& phase) {
  if (!phase || (function != "sin" && function != "cos")) return {};
  std::string place = "0", time = "0";
  for (const auto& [profile, amplitude] : *phase) {
    if (amplitude != "1" && variables_in(profile).place) return {};
    (amplitude == "1" ? place : time) += "+(" + joined(profile, '*', amplitude) + ")";
  }
  const auto term = [&](const char* of_place, const char* of_time) {
    return one(fmt::format("{}({})", of_place, place), fmt::format("{}({})", of_time, time));
  };
  return function == "sin" ? term("sin", "cos") + term("cos", "sin")
                           : term("cos", "cos") + -term("sin", "sin");
}

/// Takes the operators from the one that binds least to the one that binds most.
Sum split(std::string_view text) {
  const Variables variables = variables_in(text);
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  if (!variables.time) return one(std::string(text), "1");
  if (!variables.place) return one("1", std::string(text));

  if (const auto marks = outermost(text, "?:"); !marks.empty()) return split_choice(text, marks);
  if (!outermost(text, "<>=&|").empty()) return {};
  std::vector<std::size_t> places = outermost(text, "+-");
  std::erase_if(places, [&](std::size_t at) { return !joins_terms(text.substr(0, at)); });
  if (places.empty()) places = outermost(text, "*/");
  if (!places.empty()) {
    const char operation = text[places.back()];
    const Sum left = split(text.substr(0, places.back())), right = split(text.substr(places.back() + 1));
    return operation == '+'   ? left + right
           : operation == '-' ? left + -right
                              : combine(left, operation, right);
  }
  if (text[0] == '+') return split(text.substr(1));
  if (text[0] == '-') return -split(text.substr(1));
  if (const auto powers = outermost(text, "^"); !powers.empty()) {
    if (text.substr(powers[0]) != "^2") return {};
    const Sum base = split(text.substr(0, powers[0]));
    return combine(base, '*', base);
  }
  const std::size_t bracket = text.find('(');
  if (bracket == none || text.back() != ')') return {};
  const std::string_view inner = text.substr(bracket + 1, text.size() - bracket - 2);
  if (!outermost(inner, ",").empty()) return {};
  return bracket == 0 ? split(inner) : split_wave(text.substr(0, bracket), split(inner));
}

}  // namespace

std::optional<std::vector<Product>> separate(const Formula& formula) {
  const Variables variables = formula.variables();
  Sum sum = split(formula.text());
  return sum && variables.place && variables.time ? if_short(std::move(*sum)) : sum;
}

}  // namespace bora::case_file
