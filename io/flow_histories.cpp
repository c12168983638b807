// Forces and flows through openings against time, as CSV.
#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <functional>
#include <span>
#include <utility>

#include "io/files.hpp"
#include "io/flow_writers.hpp"

namespace bora {
namespace {

class HistoryWriter : public Writer {
 public:
  using Columns = std::function<std::string(const Readings&)>;

  HistoryWriter(std::string file_name, const Plan& plan, std::string header, Columns columns)
      : Writer(std::move(file_name),
               every(rows_at_once * static_cast<double>(plan.pace.history_steps) * plan.units.time)),
        header_(std::move(header)),
        columns_(std::move(columns)) {}

  void write(Simulation& simulation, OutputFolder& folder) override {
    const std::span<const Readings> history = simulation.history();
    const std::size_t first = std::exchange(rows_, history.size());
    std::string text;
    for (const Readings& row : history.subspan(first))
      text += fmt::format("{:.14g},{}\n", row.time, columns_(row));
    if (first == 0) return folder.publish(file_name(), "time," + header_ + "\n" + text);
    const Communicator& communicator = simulation.plan().machine.communicator;
    communicator.agree([&] {
      const std::filesystem::path path = folder.path_of(file_name());
      if (communicator.is_root() &&
          !(std::ofstream(path, std::ios::binary | std::ios::app) << text << std::flush)) {
        throw write_error(path, errno);
      }
    });
  }

 private:
  static constexpr double rows_at_once = 32;

  std::string header_;
  Columns columns_;
  std::size_t rows_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Writer>> make_history_writers(const Plan& plan) {
  std::vector<std::unique_ptr<Writer>> writers;
  const auto add = [&](const char* kind, const std::string& name, const char* header,
                       HistoryWriter::Columns columns) {
    writers.push_back(std::make_unique<HistoryWriter>(fmt::format("{}_{}.csv", kind, file_name_for(name)),
                                                      plan, header, std::move(columns)));
  };
  for (std::size_t n = 0; n < plan.force_gauges.size(); ++n) {
    add("forces", plan.force_gauges[n].name, "cd,cl,force_x,force_y,force_z,torque_x,torque_y,torque_z",
        [n](const Readings& row) {
          const auto& [force, torque, cd, cl] = row.forces[n];
          return fmt::format("{},{},{},{},{},{},{},{}", cd, cl, force.x, force.y, force.z, torque.x, torque.y,
                             torque.z);
        });
  }
  const std::vector<const Surface*> openings = plan.openings();
  for (std::size_t n = 0; n < openings.size(); ++n) {
    add("opening", openings[n]->name, "outflow,pressure", [n](const Readings& row) {
      return fmt::format("{},{}", row.openings[n].outflow, row.openings[n].pressure);
    });
  }
  return writers;
}

}  // namespace bora
