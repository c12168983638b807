#include "io/case_file/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>
#include <omp.h>

#include <algorithm>
#include <mutex>
#include <numbers>
#include <vector>

#include "core/error.hpp"

namespace bora::case_file {
namespace {

constexpr std::size_t longest_formula = 4000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_name(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// muparser would take "x = 1" as an assignment.
bool assigns(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('=', at)) != std::string_view::npos; ++at) {
    if (text.substr(at, 2) == "==") {
      ++at;
    } else if (at == 0 || std::string_view("<>!").find(text[at - 1]) == std::string_view::npos) {
      return true;
    }
  }
  return false;
}

/// A parser reads its variables from fixed addresses, so each thread needs its own.
struct Evaluator {
  Evaluator(const std::string& text, const Constants& constants) {
    parser.DefineVar("x", &position.x);
    parser.DefineVar("y", &position.y);
    parser.DefineVar("z", &position.z);
    parser.DefineVar("t", &time);
    parser.ClearConst();
    parser.DefineConst("pi", std::numbers::pi);
    for (const auto& [name, value] : constants) parser.DefineConst(name, value);
    parser.SetExpr(text);
    parser.Eval();
  }

  Vec position;
  double time = 0;
  mu::Parser parser;
};

std::string describe(const mu::ParserError& error) {
  const std::string& token = error.GetToken();
  if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && !token.empty() && is_in_name(token[0])) {
    return fmt::format("\"{}\" is not x, y, z, t, pi, a constant, or a function followed by (",
                       std::string(token.begin(), std::ranges::find_if_not(token, is_in_name)));
  }
  return error.GetMsg().substr(0, error.GetMsg().find_last_not_of(". ") + 1);
}

}  // namespace

Variables variables_in(std::string_view formula) {
  Variables variables;
  for (auto at = formula.begin(); (at = std::find_if(at, formula.end(), is_in_name)) != formula.end();) {
    const std::string_view name(at, std::find_if_not(at, formula.end(), is_in_name));
    variables.place |= name == "x" || name == "y" || name == "z";
    variables.time |= name == "t";
    at += std::ssize(name);
  }
  return variables;
}

void check_constant_name(const std::string& name) {
  if (name.empty() || name.size() > 64 || is_digit(name[0]) || !std::ranges::all_of(name, is_in_name)) {
    throw InputError("A constant's name is a letter, and then up to 63 letters, digits and _.");
  }
  static const mu::Parser parser;
  const Variables variables = variables_in(name);
  if (variables.place || variables.time || name == "pi" || parser.GetFunDef().contains(name)) {
    throw InputError(fmt::format("\"{}\" already has a meaning in formulas. Choose another name.", name));
  }
}

struct Formula::Evaluators {
  struct alignas(64) Slot {
    std::mutex mutex;
    std::unique_ptr<Evaluator> evaluator;
  };

  std::string text;
  Constants constants;
  std::vector<Slot> slots = std::vector<Slot>(omp_get_num_procs());
};

Formula::Formula(std::string text, const Constants& constants) : evaluators_(std::make_shared<Evaluators>()) {
  if (text.size() > longest_formula) {
    throw InputError(fmt::format("A formula can have at most {} characters.", longest_formula));
  }
  const auto refuse = [given = text](const std::string& reason) {
    return InputError(fmt::format("The formula \"{}\" cannot be read: {}.", given, reason));
  };
  for (std::size_t at = 0; (at = text.find("**")) != std::string::npos;) text.replace(at, 2, "^");
  if (assigns(text)) throw refuse("it holds an =. To compare, write ==");
  if (text.find_first_of(std::string_view("\"\0", 2)) != std::string::npos) throw refuse("it holds text");
  std::erase_if(evaluators_->constants = constants,
                [&](const auto& constant) { return text.find(constant.first) == std::string::npos; });
  try {
    auto& first = evaluators_->slots[0].evaluator = std::make_unique<Evaluator>(text, evaluators_->constants);
    if (first->parser.GetNumResults() != 1) throw refuse("it holds a comma. Write 0.5, not 0,5");
  } catch (const mu::ParserError& error) {
    throw refuse(describe(error));
  }
  evaluators_->text = std::move(text);
}

const std::string& Formula::text() const { return evaluators_->text; }

double Formula::operator()(Vec position, double time) const {
  auto& [mutex, evaluator] = evaluators_->slots[omp_get_thread_num() % evaluators_->slots.size()];
  const std::lock_guard lock(mutex);
  if (!evaluator) evaluator = std::make_unique<Evaluator>(evaluators_->text, evaluators_->constants);
  evaluator->position = position;
  evaluator->time = time;
  return evaluator->parser.Eval();
}

}  // namespace bora::case_file
