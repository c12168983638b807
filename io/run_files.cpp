#include "io/run_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/profile.hpp"
#include "io/checkpoint.hpp"
#include "io/console.hpp"
#include "io/report.hpp"
#include "io/summary.hpp"

namespace bora {
namespace {

std::vector<std::string> names_of(const std::vector<std::unique_ptr<Writer>>& writers,
                                  const RunOptions& options) {
  std::vector<std::string> names{summary_file, report_file, convergence_file};
  if (options.checkpoints.possible) names.emplace_back(checkpoint_file);
  if (options.profile) names.emplace_back(trace_file);
  for (const auto& writer : writers) names.push_back(writer->file_name());
  return names;
}

constexpr const char* convergence_header = "time,step,unsteadiness,kinetic_energy,max_speed\n";

void append_convergence(Simulation& simulation, OutputFolder& folder) {
  const Diagnostics flow = simulation.diagnostics();
  const double change = simulation.unsteadiness();
  folder.append(convergence_file, convergence_header,
                fmt::format("{:.14g},{},{},{:.9g},{:.9g}\n", simulation.time(), simulation.step(),
                            std::isfinite(change) ? fmt::format("{:.4g}", change) : "", flow.kinetic_energy,
                            flow.max_speed));
}

}  // namespace

RunFiles::RunFiles(const std::string& case_name, const Plan& plan, const RunOptions& options,
                   const Finish& finish, Earlier earlier)
    : writers_(make_writers(case_name, plan)),
      names_(names_of(writers_, options)),
      disk_(estimate(plan, options, finish)),
      folder_(plan.machine.communicator, options.output, names_, earlier,
              static_cast<std::int64_t>(std::min(disk_.needed, 9e18))) {}

RunFiles::DiskUse RunFiles::estimate(const Plan& plan, const RunOptions& options,
                                     const Finish& finish) const {
  DiskUse use;
  double total = 0, each_second = 0;
  for (const auto& writer : writers_) {
    const auto bytes = static_cast<double>(writer->bytes());
    use.instant += bytes;
    total += bytes * static_cast<double>(times_due(writer->schedule(), plan.units.time, finish.first_step(),
                                                   finish.last_step()));
    each_second += bytes / (steps_between(writer->schedule(), plan.units.time) * plan.units.time);
  }
  use.needed = finish.is_certain() ? total : use.instant;
  std::string text = format_bytes(use.needed);
  if (!finish.is_certain() && each_second > 0) {
    text += fmt::format(", and {} for each second of the flow's time", format_bytes(each_second));
  }
  if (options.checkpoints.possible) {
    const auto bytes = static_cast<double>(checkpoint_bytes(plan));
    text += fmt::format("; a checkpoint takes {}", format_bytes(bytes));
    if (options.checkpoints.leaves_one()) use.needed += bytes;
  }
  use.description = "Disk needed: " + text;
  return use;
}

std::string RunFiles::main_series() const {
  const auto found = std::ranges::find_if(writers_, &Writer::is_main_series);
  return found == writers_.end() ? "" : (*found)->file_name();
}

/// Each history is opened now, which cuts off what it holds past the checkpoint. Its first row might come
/// only after the next one.
std::string RunFiles::begin(double time) {
  std::string report = folder_.begin(time);
  folder_.append(convergence_file, convergence_header, "");
  for (const auto& writer : writers_) writer->begin(folder_);
  return report;
}

template <class Work>
void RunFiles::timed(Work&& work) {
  const PhaseScope phase(Phase::output);
  const Stopwatch clock;
  work();
  seconds_ += clock.elapsed();
}

std::int64_t RunFiles::write_due(Simulation& simulation) {
  const double time_step = simulation.plan().units.time;
  const std::int64_t step = simulation.step();
  std::int64_t next = never;
  timed([&] {
    if (step % simulation.check_interval() == 0) append_convergence(simulation, folder_);
    for (const auto& writer : writers_) {
      writer->catch_up(folder_, false);
      if (next_due(writer->schedule(), time_step, step - 1) == step) writer->write(simulation, folder_);
      next = std::min(next, next_due(writer->schedule(), time_step, step));
    }
  });
  return next;
}

void RunFiles::write_last(Simulation& simulation) {
  timed([&] {
    if (!simulation.has_diverged()) append_convergence(simulation, folder_);
    for (const auto& writer : writers_) {
      if (!simulation.has_diverged() || writer->shows_fields()) writer->write(simulation, folder_);
    }
  });
  catch_up();
}

void RunFiles::catch_up(bool durably) {
  timed([&] {
    for (const auto& writer : writers_) writer->catch_up(folder_, true);
    folder_.flush(durably);
  });
}

}  // namespace bora
