#include "io/writer.hpp"

#include <cmath>

#include "core/error.hpp"
#include "io/flow_writers.hpp"

namespace bora {

Writer::Writer(std::string file_name, Schedule schedule)
    : file_name_(std::move(file_name)), schedule_(schedule) {
  const double period = schedule.period.value_or(1);
  if (schedule.period && schedule.steps)
    throw InputError("The schedule of " + file_name_ + " has both a period and a number of steps.");
  if (!(period > 0) || std::isinf(period) || schedule.steps.value_or(1) < 1) {
    throw InputError("The time between writes of " + file_name_ + " must be a finite number above 0.");
  }
}

std::vector<std::unique_ptr<Writer>> make_writers(const std::string& case_name, const Plan& plan) {
  std::vector<std::unique_ptr<Writer>> writers = make_history_writers(plan);
  if (plan.setup.wall_shear) writers.push_back(make_wall_shear_writer(*plan.setup.wall_shear));
  for (const Output& output : plan.setup.outputs) {
    const auto add = [&]<class Kind>(const Kind& kind) {
      if constexpr (!std::is_same_v<Kind, Averaging>) writers.push_back(make_writer(kind, case_name, plan));
    };
    std::visit(add, output);
  }
  return writers;
}

}  // namespace bora
