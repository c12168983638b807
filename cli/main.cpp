// The `bora` command.
#include "cli/doctor.hpp"
#include "io/program.hpp"

int main(int argc, char** argv) {
  bora::CommandLine line("bora", "Bora, a lattice Boltzmann flow solver");

  bora::MachineOptions machine;
  bora::CommandLine doctor =
      line.command("doctor", "check this machine, its MPI and its GPUs; also under mpirun");
  machine.add_to(doctor);

  return bora::run_command(argc, argv, line, [&] {
    return bora::doctor(bora::Communicator::world(), machine.device, machine.halo);
  });
}
