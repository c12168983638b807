// Everything that a case program needs. It brings in no library's headers, so a case builds in seconds.
#pragma once

#include "core/error.hpp"     // IWYU pragma: export
#include "io/curves.hpp"      // IWYU pragma: export
#include "io/program.hpp"     // IWYU pragma: export
#include "io/reference.hpp"   // IWYU pragma: export
#include "solver/vessel.hpp"  // IWYU pragma: export
