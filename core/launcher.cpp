#include "core/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace bora {
namespace {

constexpr const char* before_version_5 = "4 or older";

/// The name of the first of the variables that is set.
const char* first_set(const Environment& environment, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!environment(name).empty()) return name;
  }
  return nullptr;
}

}  // namespace

std::string process_environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

int leading_number(const std::string& text) {
  return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

Launcher Launcher::find(const Environment& environment) {
  const auto has = [&](const char* name) { return !environment(name).empty(); };
  const auto number = [&](const char* name) { return leading_number(environment(name)); };

  // An mpirun inside a Slurm job passes on Slurm's variables too, so it is looked for first.
  if (has("OMPI_COMM_WORLD_SIZE")) {
    const std::string version = has("OMPI_MCA_orte_hnp_uri") ? before_version_5 : environment("OMPI_VERSION");
    return {Kind::open_mpi, "the mpirun of Open MPI" + (version.empty() ? "" : " " + version),
            number("OMPI_COMM_WORLD_RANK"), number("OMPI_COMM_WORLD_SIZE")};
  }
  if (has("PMI_SIZE") && has("MPI_LOCALNRANKS")) {
    return {Kind::hydra, "the mpirun of MPICH or Intel MPI", number("PMI_RANK"), number("PMI_SIZE")};
  }
  // The shell of `salloc` or `srun --pty` is itself a step, and hands its variables to whatever it starts.
  if (has("SLURM_STEP_NUM_TASKS") && !has("SLURM_PTY_PORT")) {
    return {Kind::slurm, "srun", number("SLURM_PROCID"), number("SLURM_STEP_NUM_TASKS")};
  }
  if (const char* rank = first_set(environment, {"PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID",
                                                 "ALPS_APP_PE", "MV2_COMM_WORLD_RANK"})) {
    return {Kind::other, fmt::format("a launcher that sets {}", rank), number(rank),
            has("PMI_SIZE") ? std::optional(number("PMI_SIZE")) : std::nullopt};
  }
  return {};
}

std::string Launcher::conflict_with(const mpi::Library& library, std::optional<int> joined) const {
  if (!needs_mpi()) return {};
  // A rank above 0 proves that there are others, even where the launcher does not say how many.
  const int started = size.value_or(rank + 1);
  if (library.name.empty()) {
    if (started == 1) return {};
    return fmt::format(
        "This program was built without MPI, so the copies that {} started would each run alone and "
        "overwrite one another's files. Start it by itself, or rebuild with `make PROFILE=gpu_openmpi`.",
        name);
  }
  // Under an older mpirun the ranks of Open MPI 5 do find one another, but crash as they connect their GPUs.
  constexpr std::string_view open_mpi = "Open MPI ";
  const bool foreign = library.name.starts_with(open_mpi) &&
                       (kind == Kind::hydra || (name.ends_with(before_version_5) &&
                                                leading_number(library.name.substr(open_mpi.size())) >= 5));
  if (!foreign && joined.value_or(started) >= started) return {};
  return fmt::format(
      "Wrong launcher: this program uses {} ({}), but was started by {}, so its ranks cannot work together. "
      "{}",
      library.name, library.path, name,
      kind == Kind::slurm
          ? "Give srun the --mpi option that suits this MPI (`srun --mpi=list`), or use its mpirun."
          : launcher_remedy());
}

std::optional<int> rank_on_host(const Environment& environment) {
  const char* name = first_set(environment, {"OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"});
  return name ? std::optional(std::max(0, leading_number(environment(name)))) : std::nullopt;
}

std::string launcher_remedy() {
  return fmt::format(
      "Use the one that the program was built with, {}; `. build/activate` puts it first on PATH.",
      BORA_MPIRUN);
}

std::string library_mismatch(const mpi::Library& library) {
  // Releases that differ in the last number alone stand in for one another.
  const auto series = [](const std::string& name) { return name.substr(0, name.rfind('.')); };
  if (series(library.name) == series(library.built_with)) return {};
  return fmt::format(
      "This program was built against {} but has loaded {} ({}). Take that one off LD_LIBRARY_PATH, or "
      "rebuild against it.",
      library.built_with, library.name, library.path);
}

std::string batch_gpu_request(const Environment& environment) {
  const auto setting = [&](std::initializer_list<const char*> names, bool is_count) -> std::string {
    for (const char* name : names) {
      const std::string value = environment(name);
      // Older versions of Slurm write NoDevFiles for a job without GPUs.
      const bool none = value.empty() || value == "NoDevFiles" || value == "-1" ||
                        (is_count && (value == "0" || value.ends_with(":0")));
      if (!none) return fmt::format("{}={}", name, value);
    }
    return {};
  };
  if (!first_set(environment, {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"})) return {};
  std::string count = setting({"SLURM_GPUS", "SLURM_GPUS_PER_NODE", "SLURM_GPUS_PER_TASK",
                               "SLURM_GPUS_PER_SOCKET", "SLURM_GPUS_ON_NODE", "PBS_NGPUS", "NGPUS"},
                              true);
  if (!count.empty()) return count;
  return setting({"SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "CUDA_VISIBLE_DEVICES_ORIG", "CUDA_VISIBLE_DEVICES"},
                 false);
}

}  // namespace bora
