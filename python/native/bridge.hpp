// What the files of the extension module share.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/case_file/case.hpp"
#include "io/options.hpp"
#include "solver/simulation.hpp"

namespace bora::python {

namespace nb = nanobind;

/// Runs `work` while other Python threads go on. If a user's function failed meanwhile, raises its exception.
void without_lock(const std::function<void()>& work);
/// Collective, within `without_lock`. Throws on every rank if any has had a signal such as Ctrl-C's.
void check_for_interrupt(const Communicator& ranks);

/// `object` is as `bora._values.plain` makes it.
case_file::Value value_of(nb::handle object);
RunOptions parse_options(const std::vector<std::string>& arguments);

/// A simulation of Python's own, or one that a run lends to a user's function.
struct Handle {
  /// Refuses one that is closed, or that another thread is using.
  Simulation& get() const;
  /// `without_lock`, with other threads kept out.
  void use(const std::function<void(Simulation&)>& work);
  void close();

  std::shared_ptr<Simulation> simulation;
  bool is_busy = false;
};

void bind_values(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_fields(nb::class_<Handle>& handle);

}  // namespace bora::python
