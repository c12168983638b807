// Running means and covariances of a rank's cells, kept on its device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/records.hpp"
#include "solver/subdomain.hpp"

namespace bora {

/// What the set-up's `Averaging` takes for each owned cell; 0 if it has none.
std::int64_t averaging_bytes_per_cell(const Plan& plan);

/// The averaging that a run's records belong to, if it had any.
std::optional<Averaging> averaging_in(const Records& records);

class Averages {
 public:
  /// Throws `InputError` if `settings` make no sense.
  Averages(Subdomain& subdomain, const Averaging& settings);

  /// The first step after `step` that is sampled.
  std::int64_t next_sample(std::int64_t step) const;
  void add_sample(double zero_excess);
  std::int64_t samples() const { return samples_; }

  /// As `OwnedCells::averages`.
  void* of(const StoredBlock& block) const;
  /// `part` is whole planes or whole rows of the block's own cells, or some of one row.
  std::vector<double> get(const StoredBlock& block, const Box& part) const;
  void put(const StoredBlock& block, const Box& part, std::span<const double> values);

  void save(Records& records) const;
  /// None, unless the records are of the same averaging.
  std::int64_t samples_in(const Records& records) const;
  void restore(const Records& records) { samples_ = samples_in(records); }

 private:
  std::byte* address(const StoredBlock& block, Index cell) const;

  Subdomain& subdomain_;
  Averaging settings_;
  std::int64_t cell_bytes_, samples_ = 0;
  std::vector<Buffer<std::byte>> blocks_;
};

}  // namespace bora
