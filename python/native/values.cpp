// Python's objects as a case's values, and Python's functions as the solver's.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <limits>
#include <utility>

#include "core/error.hpp"
#include "python/native/bridge.hpp"

namespace bora::python {
namespace {

using case_file::Value;

/// A user's function may be called within a parallel loop, which no exception can leave. So what it raises
/// waits here, under Python's lock.
std::exception_ptr failure, interrupt;

/// A share in a Python object that can be copied and dropped without the lock.
std::shared_ptr<const nb::object> share(nb::handle object) {
  return {new nb::object(nb::borrow(object)), [](const nb::object* shared) {
            const nb::gil_scoped_acquire lock;
            delete shared;
          }};
}

double number_in(const nb::object& object) { return static_cast<double>(nb::float_(nb::handle(object))); }

Vec numbers_in(const nb::object& result, int components) {
  if (components == 1) return {number_in(result)};
  if (std::cmp_not_equal(nb::len(result), components)) {
    throw InputError("A function for a whole velocity must return one number for each axis.");
  }
  Vec vector;
  for (int axis = 0; axis < components; ++axis) vector[axis] = number_in(result[axis]);
  return vector;
}

/// `variables` names the function's arguments, each by one of the letters x, y, z and t.
case_file::Callback callback_of(nb::handle function, const std::string& variables) {
  const auto call = [function = share(function), variables](Vec position, double time, int components) {
    const nb::gil_scoped_acquire lock;
    while (!failure) {
      try {
        nb::list arguments;
        for (const char name : variables) arguments.append(name == 't' ? time : position[name - 'x']);
        return numbers_in((*function)(*arguments), components);
      } catch (const nb::python_error& error) {
        // After a first Ctrl-C the call is made again, so that the step can end and the flow stays usable.
        (error.matches(PyExc_KeyboardInterrupt) && !interrupt ? interrupt : failure) =
            std::current_exception();
      } catch (const InputError&) {
        failure = std::current_exception();
      }
    }
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    return Vec{unknown, unknown, unknown};
  };
  return {call, variables.find_first_of("xyz") != std::string::npos,
          variables.find('t') != std::string::npos};
}

case_file::Array array_of(nb::handle object) {
  const auto given = nb::cast<nb::ndarray<nb::ro, nb::device::cpu>>(object);
  case_file::Array array{{share(object), given.data()}, given.itemsize() == 1, {}};
  for (std::size_t axis = 0; axis < given.ndim(); ++axis) {
    array.shape.push_back(static_cast<std::int64_t>(given.shape(axis)));
    array.strides.at(axis) = given.stride(axis);
  }
  return array;
}

}  // namespace

Value value_of(nb::handle object) {
  if (nb::isinstance<nb::bool_>(object)) return {nb::cast<bool>(object)};
  if (nb::isinstance<nb::float_>(object)) return {nb::cast<double>(object)};
  if (nb::isinstance<nb::str>(object)) return {nb::cast<std::string>(object)};
  if (nb::isinstance<nb::tuple>(object)) return {callback_of(object[0], nb::cast<std::string>(object[1]))};
  if (nb::isinstance<nb::list>(object)) {
    Value::List items;
    for (const nb::handle item : object) items.push_back(value_of(item));
    return {std::move(items)};
  }
  if (!nb::isinstance<nb::dict>(object)) return {array_of(object)};
  Value::Table members;
  for (const auto [key, item] : nb::borrow<nb::dict>(object)) {
    members.push_back({nb::cast<std::string>(key), value_of(item)});
  }
  return {std::move(members)};
}

void without_lock(const std::function<void()>& work) {
  std::exception_ptr own;
  try {
    const nb::gil_scoped_release unlocked;
    work();
  } catch (...) {
    own = std::current_exception();
  }
  for (const std::exception_ptr& first : {std::exchange(failure, {}), std::exchange(interrupt, {}), own}) {
    if (first) std::rethrow_exception(first);
  }
}

void check_for_interrupt(const Communicator& ranks) {
  std::int64_t must_stop = 0;
  {
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) interrupt = std::make_exception_ptr(nb::python_error());
    must_stop = interrupt || failure;
  }
  if (ranks.reduced(must_stop, Reduction::max) != 0) {
    throw Error(ExitStatus::stopped_early, "Another rank was interrupted.");
  }
}

void bind_values(nb::module_& module) {
  using case_file::Description;
  nb::class_<Description>(module, "Description")
      .def("__init__",
           [](Description* self, nb::handle values, const std::filesystem::path& folder) {
             new (self) Description{value_of(values), folder};
           })
      .def_static("load",
                  [](const std::filesystem::path& file) {
                    Description description = case_file::load(file);
                    description.folder = std::filesystem::absolute(file).parent_path();
                    return description;
                  })
      .def("replaced", [](Description description, const std::string& key, nb::handle value) {
        case_file::set_value(description.values, key, value_of(value));
        return description;
      });
}

}  // namespace bora::python
