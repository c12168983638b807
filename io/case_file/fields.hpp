// Reads the values that vary with place or time.
#pragma once

#include "io/case_file/entry.hpp"
#include "solver/setup.hpp"

namespace bora::case_file {

/// A number, a formula or a callback in t, or a table of one cycle.
void read(const Entry& entry, Signal& signal);
/// A number, a formula or a callback for each component, or one callback for them all.
void read(const Entry& entry, Velocity& velocity);

/// A number, a formula or a callback that does not vary with time.
void read(const Entry& entry, ScalarField& field);
/// These do not vary with time either, and may also be arrays with a value for each node of the grid.
void read(const Entry& entry, ScalarField& field, const Grid& grid);
void read(const Entry& entry, VectorField& field, const Grid& grid);

/// The rows of a CSV file of times and values. Throws `InputError` with the line of any fault.
std::vector<TableRow> parse_table(std::string_view text);

}  // namespace bora::case_file
