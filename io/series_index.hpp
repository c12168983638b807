// The file that lists a series' instants, and that a restart carries on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/output_folder.hpp"
#include "io/vtk_index.hpp"

namespace bora {

/// All but the constructor is collective.
class SeriesIndex {
 public:
  SeriesIndex(std::string name, std::string subfolder)
      : name_(std::move(name)), subfolder_(std::move(subfolder)) {}

  /// Returns the start of the names of this step's files, or nothing if the series has this step already.
  std::optional<std::string> begin(const Simulation& simulation, OutputFolder& folder);
  /// Lists the file of the instant that was last begun, which must be whole.
  void add(std::string file, OutputFolder& folder);
  /// A long index lags by up to a hundredth until this is called, since rewriting it for each instant would
  /// take time that grows as its square.
  void flush(OutputFolder& folder);

 private:
  void forget_after(double time, OutputFolder& folder);

  std::string name_, subfolder_;
  std::vector<Instant> instants_;
  std::size_t listed_ = 0;  ///< on the disk
  std::optional<double> begun_;
};

}  // namespace bora
