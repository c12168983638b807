// What the environment says about the launcher and the batch system that started this process.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/transport.hpp"

namespace bora {

/// The value of a variable, which is empty if it is not set.
using Environment = std::function<std::string(const char* name)>;
std::string process_environment(const char* name);

/// The whole number that a variable's value starts with, or 0.
int leading_number(const std::string& text);

struct Launcher {
  enum class Kind { none, open_mpi, hydra, slurm, other };

  Kind kind = Kind::none;
  std::string name;
  int rank = 0;
  std::optional<int> size;  ///< not every launcher tells

  static Launcher find(const Environment& environment);

  bool needs_mpi() const { return kind != Kind::none && size != 1; }

  /// Why this launcher cannot start a program with this library, and the remedy; or nothing. `joined` is the
  /// number of ranks that MPI found, once it has started.
  std::string conflict_with(const mpi::Library& library, std::optional<int> joined = {}) const;
};

/// This rank's number among those on its host, if the launcher tells. MPI need not have started.
std::optional<int> rank_on_host(const Environment& environment);

/// How to get the right mpirun.
std::string launcher_remedy();

/// A line for the user if the process has loaded another release of MPI than it was built against, or
/// nothing.
std::string library_mismatch(const mpi::Library& library);

/// The setting by which a Slurm, PBS or LSF job shows that it asked for GPUs, or nothing.
std::string batch_gpu_request(const Environment& environment);

}  // namespace bora
