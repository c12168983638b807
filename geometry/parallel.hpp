// A loop over OpenMP threads that lets exceptions through.
#pragma once

#include <cstdint>
#include <exception>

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

}  // namespace bora
