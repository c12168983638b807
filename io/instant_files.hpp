// The kinds of file in which a series keeps each instant.
#pragma once

#include <memory>
#include <string>

#include "io/output_folder.hpp"
#include "solver/field_reader.hpp"

namespace bora {

/// Writes one instant at a time. The layout that it is made with must outlive it.
class InstantFiles {
 public:
  InstantFiles() = default;
  InstantFiles(const InstantFiles&) = delete;
  InstantFiles& operator=(const InstantFiles&) = delete;
  virtual ~InstantFiles() = default;

  /// How many times the files hold each node of the layout.
  virtual std::int64_t copies() const { return 1; }
  /// Collective. `stem` starts the name of each file, from the output folder.
  virtual void begin(OutputFolder& folder, const std::string& stem) = 0;
  /// Runs on any thread, beside the saving of other pieces.
  virtual void save(const PieceData& piece) const = 0;
  /// Collective, when every piece is saved. Returns the file that stands for the instant.
  virtual std::string end(OutputFolder& folder) = 0;
};

/// A .vti file for each piece. They need shared seams.
std::unique_ptr<InstantFiles> image_files(const FieldLayout& layout);
/// A .vtp file for each piece, of where the Q-criterion is `level`. They need shared seams.
std::unique_ptr<InstantFiles> surface_files(const FieldLayout& layout, double level);
/// One VTKHDF file.
std::unique_ptr<InstantFiles> hdf_files(const FieldLayout& layout, const Communicator& ranks);

}  // namespace bora
