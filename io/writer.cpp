#include "io/writer.hpp"

#include <cmath>

#include "core/error.hpp"
#include "io/flow_writers.hpp"

namespace bora {

Writer::Writer(std::string file_name, Schedule schedule)
    : file_name_(std::move(file_name)), schedule_(schedule) {
  const double period = schedule.period.value_or(1);
  if (!(period > 0) || std::isinf(period)) {
    throw InputError("The time between writes of " + file_name_ + " must be a finite number above 0.");
  }
}

std::vector<std::unique_ptr<Writer>> make_writers(const std::string& case_name, const Plan& plan) {
  std::vector<std::unique_ptr<Writer>> writers = make_history_writers(plan);
  if (plan.setup.wall_shear) writers.push_back(make_wall_shear_writer(*plan.setup.wall_shear));
  for (const Output& output : plan.setup.outputs) {
    writers.push_back(
        std::visit([&](const auto& kind) { return make_writer(kind, case_name, plan); }, output));
  }
  return writers;
}

}  // namespace bora
