// Formulas in x, y, z and t.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/vec.hpp"

namespace bora::case_file {

using Constants = std::map<std::string, double>;

struct Variables {
  bool place = false;  ///< x, y or z
  bool time = false;   ///< t
};

Variables variables_in(std::string_view formula);

/// Throws `InputError` unless formulas can call a constant by this name.
void check_constant_name(const std::string& name);

/// A cheap handle, which several threads may call at once.
class Formula {
 public:
  /// Throws `InputError` with what is wrong in the text.
  Formula(std::string text, const Constants& constants);

  double operator()(Vec position, double time = 0) const;
  /// With any ** written as ^.
  const std::string& text() const;
  Variables variables() const { return variables_in(text()); }

 private:
  struct Evaluators;
  std::shared_ptr<Evaluators> evaluators_;
};

}  // namespace bora::case_file
