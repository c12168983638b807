// How a run went, for programs to read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/flow_report.hpp"
#include "io/run.hpp"
#include "io/timeline.hpp"

namespace bora {

inline constexpr const char* summary_file = "summary.json";

struct Summary {
  std::string name;
  Status status = Status::finished;
  std::string message{};  ///< why it diverged or was stopped
  double setup_seconds = 0, step_seconds = 0, output_seconds = 0, total_seconds = 0;
  std::int64_t timed_steps = 0;  ///< those in `step_seconds`: a batch that diverges is in neither
  std::optional<Diagnostics> diagnostics{};
  Results results{};
  std::optional<FlowReport> flow{};
};

/// Millions of fluid cells updated in each second spent on steps.
double mlups(const Summary& summary, const Simulation& simulation);

/// Collective.
std::string summary_json(const Summary& summary, const Simulation& simulation);

}  // namespace bora
