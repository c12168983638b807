#include "io/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>

#include "core/error.hpp"
#include "core/profile.hpp"
#include "io/console.hpp"
#include "io/describe.hpp"
#include "io/output_folder.hpp"
#include "io/stopwatch.hpp"
#include "io/summary.hpp"
#include "io/timeline.hpp"
#include "io/writer.hpp"

namespace bora {
namespace {

constexpr const char* trace_file = "trace.json";

/// Steps to hand over at once: from check to check, or about a second's work on a large grid, so that
/// progress shows. It comes from the plan and not from the clock, so that all ranks agree.
std::int64_t batch_size(const Simulation& simulation) {
  const Plan& plan = simulation.plan();
  const double updates = (plan.machine.device == Device::gpu ? 5e10 : 2e8) * plan.decomposition.ranks;
  const double steps = std::max(8.0, updates / static_cast<double>(simulation.fluid_cells()));
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(steps)));
}

class Run {
 public:
  Run(const std::string& name, Plan plan, const RunOptions& options, const Hooks& hooks, Stopwatch clock)
      : clock_(clock),
        options_(options),
        hooks_(hooks),
        ranks_(plan.machine.communicator),
        console_(ranks_.is_root()),
        finish_(plan, hooks.settler),
        writers_(make_writers(name, plan)),
        folder_(ranks_, options.output, file_names(), options.overwrite, output_bytes()),
        simulation_(announced(name, std::move(plan))),
        summary_{.name = name} {
    console_.print(describe_materials(simulation_));
    console_.print(folder_.clear_earlier_run());
    console_.print(fmt::format("Writing into {}. {}", options.output, finish_.description()));
    summary_.setup_seconds = clock_.elapsed();
  }

  void to_end() {
    std::exception_ptr divergence;
    try {
      step_and_write();
      summary_.diagnostics = simulation_.diagnostics();
      summary_.flow = report_flow(simulation_);
      if (hooks_.measurement) summary_.results = hooks_.measurement(simulation_);
    } catch (const DivergenceError& error) {
      summary_.status = Status::diverged;
      summary_.message = error.what();
      divergence = std::current_exception();
    }
    summary_.total_seconds = clock_.elapsed();
    folder_.publish(summary_file, summary_json(summary_, simulation_));
    if (divergence) std::rethrow_exception(divergence);

    console_.print(describe_outcome(summary_, simulation_));
    if (options_.profile) report_profile();

    std::string file = summary_file;
    for (const auto& writer : writers_) {
      if (writer->opens_in_paraview()) file = writer->file_name();
    }
    console_.print(fmt::format("{} {}", file == summary_file ? "Results are in" : "Open in ParaView:",
                               folder_.path_of(file).string()));
  }

 private:
  std::vector<std::string> file_names() const {
    std::vector<std::string> names{summary_file};
    if (options_.profile) names.emplace_back(trace_file);
    for (const auto& writer : writers_) names.push_back(writer->file_name());
    return names;
  }

  std::int64_t output_bytes() const {
    std::int64_t bytes = 0;
    for (const auto& writer : writers_) bytes += writer->bytes();
    return bytes;
  }

  Plan announced(const std::string& name, Plan plan) {
    console_.print(describe_plan(name, plan, output_bytes()));
    return plan;
  }

  void report_profile() {
    folder_.claim({trace_file});
    std::string table = finish_profiling(ranks_, folder_.path_of(trace_file));
    if (table.ends_with('\n')) table.pop_back();
    console_.print(table);
  }

  void step_and_write() {
    const std::int64_t batch = batch_size(simulation_);
    const Stopwatch since_first_step;
    for (;;) {
      const std::optional<Status> status = finish_.reached(simulation_, since_first_step.elapsed());
      const Outlook outlook =
          status ? Outlook{1, 0} : finish_.outlook(simulation_, since_first_step.elapsed());
      if (hooks_.observer) hooks_.observer(simulation_, outlook.done);
      if (simulation_.step() > 0) {
        console_.progress({simulation_.step(), simulation_.time(), finish_.unsteadiness(),
                           mlups(summary_, simulation_), outlook, status.has_value()});
      }
      const std::int64_t next_output = write_what_is_due(status.has_value());
      if (status) {
        summary_.status = *status;
        return;
      }
      const std::int64_t step = simulation_.step();
      std::int64_t next =
          std::min({next_output, finish_.next_step(), next_multiple(step, simulation_.check_interval())});
      if (batch < simulation_.check_interval()) next = std::min(next, next_multiple(step, batch));

      const Stopwatch stepping;
      simulation_.advance(next - step);
      summary_.step_seconds += stepping.elapsed();
      summary_.timed_steps = next;
    }
  }

  /// Returns the next step at which anything is due.
  std::int64_t write_what_is_due(bool everything) {
    const double time_step = simulation_.plan().units.time;
    const std::int64_t step = simulation_.step();
    std::int64_t next = never;
    for (const auto& writer : writers_) {
      if (everything || next_due(writer->schedule(), time_step, step - 1) == step) {
        const PhaseScope phase(Phase::output);
        const Stopwatch writing;
        writer->write(simulation_, folder_);
        summary_.output_seconds += writing.elapsed();
      }
      next = std::min(next, next_due(writer->schedule(), time_step, step));
    }
    return next;
  }

  Stopwatch clock_;
  const RunOptions& options_;
  const Hooks& hooks_;
  Communicator ranks_;
  Console console_;
  Finish finish_;
  std::vector<std::unique_ptr<Writer>> writers_;
  OutputFolder folder_;
  Simulation simulation_;
  Summary summary_;
};

}  // namespace

void run_case(const std::string& name, Setup setup, const RunOptions& options, const Hooks& hooks) {
  const Stopwatch clock;
  setup = options.applied_to(std::move(setup));
  Machine machine = Machine::choose(Communicator::world(), options.machine.device, options.machine.halo);
  if (options.profile) start_profiling(machine.communicator);

  Run(name, make_plan(std::move(setup), std::move(machine), options.execution), options, hooks, clock)
      .to_end();
}

}  // namespace bora
