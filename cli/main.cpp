// The `bora` command.
#include <algorithm>

#include "cli/command.hpp"
#include "cli/doctor.hpp"
#include "cli/new.hpp"
#include "cli/permeability.hpp"
#include "cli/run.hpp"
#include "io/program.hpp"

namespace bora {
namespace {

Command add_doctor(CommandLine& parent) {
  CommandLine line = parent.command("doctor", "check this machine, its MPI and its GPUs; also under mpirun");
  const auto machine = std::make_shared<MachineOptions>();
  machine->add_to(line);
  return {line, [machine] { return doctor(Communicator::world(), machine->device, machine->halo); }};
}

}  // namespace
}  // namespace bora

int main(int argc, char** argv) {
  bora::CommandLine line("bora", "Bora, a lattice Boltzmann flow solver");
  const std::vector<bora::Command> commands{
      bora::add_new(line),          bora::add_check(line),  bora::add_run(line),
      bora::add_permeability(line), bora::add_doctor(line),
  };
  return bora::run_command(argc, argv, line, [&] {
    return std::ranges::find_if(commands, [](const auto& command) { return command.line.is_chosen(); })
        ->run();
  });
}
