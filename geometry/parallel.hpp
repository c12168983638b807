// Loops over OpenMP threads that let exceptions through.
#pragma once

#include <cstdint>
#include <exception>

#include "core/communicator.hpp"

namespace bora {

/// Calls `work(n)` for n from 0 up to `count`, in any order.
template <class Work>
void parallel_for(std::int64_t count, const Work& work) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::int64_t n = 0; n < count; ++n) {
    try {
      work(n);
    } catch (...) {
#pragma omp critical(bora_parallel_for)
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Collective. The same over the threads of all ranks, each of which takes one stretch of the numbers.
template <class Work>
void share_out(std::int64_t count, const Communicator& communicator, const Work& work) {
  const std::int64_t first = count * communicator.rank() / communicator.size();
  const std::int64_t end = count * (communicator.rank() + 1) / communicator.size();
  communicator.agree([&] { parallel_for(end - first, [&](std::int64_t n) { work(first + n); }); });
}

}  // namespace bora
