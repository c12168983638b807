// Brings chosen quantities at chosen nodes to the host, one bounded piece at a time.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/exchange.hpp"
#include "solver/selection.hpp"
#include "solver/simulation.hpp"

namespace bora {

/// What is read, and how it lies in memory. It is the same on every rank.
struct FieldLayout {
  /// Throws `InputError` if the plan cannot give the quantities or the view.
  FieldLayout(const Plan& plan, const View& view, std::vector<Quantity> wanted, Seams seams);

  std::int64_t real_bytes() const { return doubles ? 8 : 4; }
  /// Of all quantities at one node.
  std::int64_t node_bytes() const;
  /// A piece holds one array for each quantity in turn. This is where the `n`th starts.
  std::int64_t array_offset(std::size_t n, const Box& nodes) const;
  std::int64_t largest_own_bytes() const;

  Selection selection;
  std::vector<Quantity> quantities;
  bool doubles;
  bool is_whole;  ///< whether the pieces cover the selection, which they may not where blocks were dropped
  std::vector<Piece> pieces;
  std::vector<std::size_t> own;  ///< the places of this rank's pieces
};

/// A piece on the host, in SI units. A node that is not fluid has its wall's velocity, and otherwise zeros.
struct PieceData {
  std::size_t number = 0;  ///< its place in `FieldLayout::pieces`
  std::byte* values = nullptr;
  std::span<const Material> materials;
};

class FieldReader {
 public:
  /// Does not communicate. Both must outlive it.
  FieldReader(Simulation& simulation, const FieldLayout& layout);
  ~FieldReader();

  /// Collective, once at each step that is read. Fetches the planes that this rank shares with others.
  /// Throws `DivergenceError` if it is the first to find that the flow has diverged.
  void prepare();
  /// One of this rank's pieces. The result's materials last as long as the reader.
  PieceData read(std::size_t piece, std::byte* values);
  /// Fills `part` in arrays on the device that cover `whole`.
  void sample(std::size_t block, const Box& part, const Box& whole, std::byte* arrays) const;

 private:
  /// Nodes of a piece that another block than the piece's owns.
  struct Seam {
    std::size_t block;
    Box nodes;
    std::size_t offset = 0;  ///< in the exchange's buffer
  };
  struct Solids {
    std::vector<Material> materials;
    std::vector<std::int64_t> moving;  ///< the nodes whose wall has a velocity
  };

  void plan_seams();
  void copy_seam(const Seam& seam, const Box& whole, std::byte* values) const;
  const Solids& solids_of(std::size_t piece);
  void add_wall_velocities(const Box& nodes, const Solids& solids, std::byte* values) const;

  Simulation& simulation_;
  const FieldLayout& layout_;
  double zero_excess_ = 0;
  std::map<std::size_t, std::vector<Seam>> local_, remote_;  ///< by piece
  std::vector<Seam> sent_;
  std::unique_ptr<Exchange> exchange_;
  std::vector<std::byte> received_;
  Buffer<std::byte> staging_;  ///< on a GPU
  std::map<std::size_t, Solids> solids_;
};

}  // namespace bora
