#include "core/transport.hpp"

namespace bora::mpi {

Library library() { return {}; }
std::string device_pointer_obstacle() { return "this build has no MPI"; }
void start(bool) {}
std::shared_ptr<const Transport> world() { return nullptr; }

int finish(const Outcome& outcome, const std::function<void(bool)>& report) {
  if (!outcome.error.empty()) report(true);
  return outcome.status;
}

}  // namespace bora::mpi
