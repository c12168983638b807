// Reads a boundary: where it is, and what happens there.
#pragma once

#include "io/case_file/entry.hpp"
#include "solver/setup.hpp"

namespace bora::case_file {

/// `label` is the table's own key. It names the place, unless keys within do that; it is then the name.
Boundary read_boundary(const std::string& label, const Entry& entry, const std::vector<Body>& bodies);

}  // namespace bora::case_file
