// For the few files that call MPI.
#pragma once

#include <mpi.h>

#include <span>

#include "core/transport.hpp"

namespace bora::mpi {

/// Throws a `MachineError`. `doing` follows "while".
void check(int result, const char* doing);

/// Whether the requests were done within `seconds`. Unlike MPI's own waits, it leaves the core to others.
bool wait(std::span<MPI_Request> requests, double seconds);

/// A copy of MPI_COMM_WORLD that keeps our messages apart from others', and returns errors.
MPI_Comm copy_world();

/// Whether a transfer was dropped half-way, after which MPI_Finalize might wait for ever.
bool has_abandoned_messages();

/// Asks the library to take GPU pointers, where that is safe. To be called before MPI starts.
void switch_on_cuda_support();

}  // namespace bora::mpi
