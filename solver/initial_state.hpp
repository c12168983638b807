// Fills a rank's state from the set-up's initial fields.
#pragma once

#include "solver/subdomain.hpp"

namespace bora {

/// Writes every stored cell, halos too, so it does not communicate. The stress starts at what the velocity's
/// gradient implies.
void write_initial_state(Subdomain& subdomain);

}  // namespace bora
