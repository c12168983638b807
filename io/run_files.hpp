// The files of one run: which there are, when they are due, and the folder that they go into.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "io/timeline.hpp"
#include "io/writer.hpp"

namespace bora {

inline constexpr const char* trace_file = "trace.json";

/// All but the getters is collective.
class RunFiles {
 public:
  /// Checks the outputs, the folder and its disk, and changes no earlier result.
  RunFiles(const std::string& case_name, const Plan& plan, const RunOptions& options, const Finish& finish,
           Earlier earlier);

  OutputFolder& folder() { return folder_; }
  /// Those that lie directly in the folder.
  const std::vector<std::string>& names() const { return names_; }
  /// The one to open in ParaView; empty if there is none.
  std::string main_series() const;
  const std::string& disk_use() const { return disk_.description; }
  /// What one write of every output takes.
  double instant_bytes() const { return disk_.instant; }
  /// Spent in the functions below.
  double seconds() const { return seconds_; }

  /// As `OutputFolder::begin`.
  std::string begin(double time);
  /// Returns the next step at which anything is due.
  std::int64_t write_due(Simulation& simulation);
  /// Writes every output or, of a flow that has diverged, those that show fields. Then does as `catch_up`.
  void write_last(Simulation& simulation);
  /// Waits until all that was written is in its files.
  void catch_up(bool durably = false);

 private:
  struct DiskUse {
    double instant = 0, needed = 0;  ///< bytes
    std::string description{};
  };

  DiskUse estimate(const Plan& plan, const RunOptions& options, const Finish& finish) const;
  template <class Work>
  void timed(Work&& work);

  std::vector<std::unique_ptr<Writer>> writers_;
  std::vector<std::string> names_;
  DiskUse disk_;
  OutputFolder folder_;
  double seconds_ = 0;
};

}  // namespace bora
