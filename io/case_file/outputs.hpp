// Reads what a run writes.
#pragma once

#include "io/case_file/entry.hpp"
#include "solver/outputs.hpp"

namespace bora::case_file {

void read(const Entry& entry, Output& output);
void read(const Entry& entry, Quantity& quantity);

}  // namespace bora::case_file
