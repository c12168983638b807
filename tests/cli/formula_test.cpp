#include "tests/catch.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/error.hpp"
#include "io/case_file/separation.hpp"

using namespace bora;
using namespace bora::case_file;

namespace {

double sum_of(const std::vector<Product>& products, Vec at, double time) {
  double sum = 0;
  for (const auto& [profile, amplitude] : products)
    sum += Formula(profile, {})(at) * Formula(amplitude, {})({}, time);
  return sum;
}

/// Mostly without brackets, so that the operators' precedence matters.
std::string random_formula(std::mt19937& random, int depth) {
  const auto pick = [&](const std::vector<std::string>& list) { return list[random() % list.size()]; };
  if (depth == 0) return pick({"x", "y", "z", "t", "t", "2", "1.5e-1", "3E+0", "pi", "-t", "-x"});
  const std::string a = random_formula(random, depth - 1), b = random_formula(random, random() % depth);
  const std::string pattern =
      pick({"A+B", "A - B", "A*B", "A * B", "A/B", "(A)", "-(A)", "(A)^2", "A^2*B", "sin(A)", "cos(A-B)",
            "(t<1 ? A : B)", "(y>=1 ? A : B)", "max(A, B)", "(A)*(t>1)"});
  std::string text;
  for (const char c : pattern) text += c == 'A' ? a : c == 'B' ? b : std::string(1, c);
  return text;
}

}  // namespace

TEST_CASE("formulas follow the rules of arithmetic") {
  const auto value = [](const char* text) { return Formula(text, {{"U", 7}})({2, 3, 4}, 5); };
  CHECK(value("x + 10*y + 100*z + 1000*t") == 5432);
  CHECK(value("-x^2") == -4);
  CHECK(value("2^3^2") == 512);
  CHECK(value("x**y") == 8);
  CHECK(value("1/2") == 0.5);
  CHECK(value("pi") == std::numbers::pi);
  CHECK(value("t >= 5 ? U : 0") == 7);
  CHECK_THAT(value("log(exp(2))"), WithinRel(2, 1e-15));
}

TEST_CASE("a formula that could be misread is refused") {
  const auto [text, reason] =
      GENERATE(table<std::string, std::string>({{"0,5*y", "Write 0.5"},
                                                {"y=2", "=="},
                                                {"2*speed", "\"speed\""},
                                                {"sin(x", "parenthesis"},
                                                {"", "empty"},
                                                {std::string(5000, '('), "at most"}}));
  CHECK_THROWS_WITH(Formula(text, {}), ContainsSubstring(reason));
}

TEST_CASE("the usual unsteady inflows separate into profiles and amplitudes") {
  const auto [text, count] = GENERATE(table<std::string, std::size_t>({{"4*y*(1-y)*sin(pi*t/8)/0.41^2", 1},
                                                                       {"(1-(y^2+z^2))*(1+0.5*cos(t))", 1},
                                                                       {"y*min(t/2, 1) + 1e-3*z", 2},
                                                                       {"0.1*sin(2*pi*(x-3*t))", 2},
                                                                       {"t < 1 ? y*t : y", 2}}));
  const auto products = separate(Formula(text, {}));
  REQUIRE(products);
  CHECK(products->size() == count);
}

TEST_CASE("a separated formula has the value of the whole") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> number(0.5, 1.5);
  int separated = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const std::string text = random_formula(random, 1 + trial % 4);
    INFO(text);
    const Formula whole(text, {});
    const auto products = separate(whole);
    const Vec at{number(random), number(random), number(random)};
    const double time = number(random), value = whole(at, time);
    if (!products || !(std::abs(value) < 1e4)) continue;
    separated += whole.variables().place && whole.variables().time;
    for (const auto& [profile, amplitude] : *products) {
      REQUIRE(!(variables_in(profile).time || variables_in(amplitude).place));
    }
    const double sum = sum_of(*products, at, time);
    if (std::isfinite(sum))
      REQUIRE_THAT(sum, WithinAbs(value, 1e-8));  // a branch not taken may divide by zero
  }
  CHECK(separated > 150);
}

TEST_CASE("threads can share a formula") {
  const Formula formula("x*x", {});
  std::int64_t wrong = 0;
#pragma omp parallel for num_threads(5) reduction(+ : wrong)
  for (int n = 0; n < 100000; ++n) wrong += formula({static_cast<double>(n)}) != static_cast<double>(n) * n;
  CHECK(wrong == 0);
}
