// What turns each of a set-up's outputs into files.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/output_folder.hpp"
#include "solver/simulation.hpp"

namespace bora {

/// A constructor checks its output against the plan, throws `InputError`, and writes nothing.
class Writer {
 public:
  Writer(std::string file_name, Schedule schedule);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  /// The file that users open, directly in the output folder.
  const std::string& file_name() const { return file_name_; }
  const Schedule& schedule() const { return schedule_; }
  /// Whether it is the one that the last line of a run names.
  virtual bool is_main_series() const { return false; }
  /// Those that do also write a flow that has diverged.
  virtual bool shows_fields() const { return false; }
  /// What one write takes on the disk, if that is much.
  virtual std::int64_t bytes() const { return 0; }

  /// Collective, before the first step.
  virtual void begin(OutputFolder& /*folder*/) {}
  /// Collective. It may leave work to be done in the background.
  virtual void write(Simulation& simulation, OutputFolder& folder) = 0;
  /// Collective. Publishes what the background has finished or, with `wait`, everything.
  virtual void catch_up(OutputFolder& /*folder*/, bool /*wait*/) {}

 private:
  std::string file_name_;
  Schedule schedule_;
};

std::unique_ptr<Writer> make_writer(const FieldOutput& output, const std::string& case_name,
                                    const Plan& plan);
std::unique_ptr<Writer> make_writer(const LineOutput& output, const std::string& case_name, const Plan& plan);
std::unique_ptr<Writer> make_writer(const ProbeOutput& output, const std::string& case_name,
                                    const Plan& plan);
std::unique_ptr<Writer> make_writer(const SurfaceOutput& output, const std::string& case_name,
                                    const Plan& plan);
std::unique_ptr<Writer> make_writer(const PictureOutput& output, const std::string& case_name,
                                    const Plan& plan);

std::vector<std::unique_ptr<Writer>> make_writers(const std::string& case_name, const Plan& plan);

}  // namespace bora
