// The options that change and add to a set-up's outputs.
#pragma once

#include <optional>
#include <vector>

#include "io/command_line.hpp"
#include "solver/setup.hpp"

namespace bora {

/// What is empty leaves the set-up as it is.
struct OutputOptions {
  bool fields = true;

  // Of the main series.
  std::optional<Schedule> fields_every;
  std::vector<Quantity> quantities;
  std::vector<double> box;  ///< the coordinates of its lowest corner, then of its highest
  std::optional<Slice> slice;
  std::optional<std::int64_t> stride;
  std::optional<FieldFormat> format;

  std::vector<std::vector<double>> probes;
  std::optional<Schedule> probes_every, pictures_every;
  std::vector<Quantity> pictures;
  std::optional<double> forces_every;  ///< s
  std::optional<double> average_from;  ///< s
  std::optional<double> q_surface;     ///< 1/s²

  void add_to(CommandLine& command_line);
  /// Unless `fields` is off, leaves a main series and at least one picture.
  void apply_to(Setup& setup) const;
};

}  // namespace bora
