// Loops whose counter is known to the compiler.
#pragma once

#include <utility>

#include "core/portable.hpp"

namespace bora {

template <class Body, int... I>
BORA_PORTABLE void unroll(Body& body, std::integer_sequence<int, I...> /*counters*/) {
  (body.template operator()<I>(), ...);
}

/// Calls `body.operator()<i>()` for i from 0 to N - 1. Arrays that only such counters index stay in
/// registers.
template <int N, class Body>
BORA_PORTABLE void unroll(Body&& body) {
  unroll(body, std::make_integer_sequence<int, N>{});
}

}  // namespace bora
