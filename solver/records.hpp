// What a restart needs besides the cells' state, as plain numbers.
#pragma once

#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.hpp"
#include "core/vec.hpp"

namespace bora {

/// Names are made of lower-case letters and underscores. Values may be infinite. Checkpoints store them, so
/// a record keeps its meaning and its order, and a new one needs a default for checkpoints that lack it.
using Records = std::map<std::string, std::vector<double>>;

struct RecordMismatch : InputError {
  explicit RecordMismatch(const std::string& record)
      : InputError("The checkpoint's record \"" + record + "\" does not belong to this set-up."),
        name(record) {}
  std::string name;
};

/// Saves or loads, so that each part lists its numbers once for both.
class Recorder {
 public:
  static Recorder saving(Records& records) { return {&records, nullptr}; }
  static Recorder loading(const Records& records) { return {nullptr, &records}; }

  /// The rows that a table must have before `numbers` is called: those it has `now`, or those to load.
  std::size_t rows(const std::string& name, std::size_t now, std::size_t columns) const {
    return from_ != nullptr ? loaded(name).size() / columns : now;
  }

  /// `list(visit)` calls `visit` on any of the numbers and vectors, in a fixed order.
  template <class List>
  void numbers(const std::string& name, List&& list) {
    const std::vector<double>* source = from_ != nullptr ? &loaded(name) : nullptr;
    std::vector<double> values;
    const auto number = [&]<class T>(T& value) {
      if (source != nullptr && values.size() < source->size())
        value = static_cast<T>((*source)[values.size()]);
      values.push_back(static_cast<double>(value));
    };
    const auto item = [&]<class T>(T& value) {
      if constexpr (std::is_same_v<T, Vec>) {
        for (int axis = 0; axis < 3; ++axis) number(value[axis]);
      } else {
        number(value);
      }
    };
    list([&](auto&... items) { (item(items), ...); });
    if (source == nullptr) {
      (*to_)[name] = std::move(values);
    } else if (values.size() != source->size()) {
      throw RecordMismatch(name);
    }
  }

 private:
  Recorder(Records* to, const Records* from) : to_(to), from_(from) {}

  const std::vector<double>& loaded(const std::string& name) const {
    if (!from_->contains(name)) throw RecordMismatch(name);
    return from_->at(name);
  }

  Records* to_;
  const Records* from_;
};

}  // namespace bora
