// How fast the device copies its own memory.
#pragma once

#include <cstdint>

#include "core/machine.hpp"

namespace bora {

/// Collective. Bytes read plus bytes written in a second, by all ranks at once: the best of several trials.
/// Takes at most half of `free_bytes`.
double copy_bandwidth(const Machine& machine, std::int64_t free_bytes);

}  // namespace bora
