// One step of a CPU thread's march through a strip. Each batch of rows is collided into rings of populations,
// from which the rows that this completes then gather.
#pragma once

#include <algorithm>
#include <type_traits>

#include "lattice/cpu/bounce_back.hpp"
#include "lattice/cpu/loops.hpp"
#include "lattice/ordered/tuned_loops.hpp"

namespace bora::cpu {

template <class Sc>
class March {
  using S = typename Sc::Directions;
  using Word = typename Sc::Format::Word;
  using Real = typename Sc::Real;
  using Compiled = Loops<Sc>;
  using Populations = Rings<S, Real>;
  static constexpr int lanes = Simd<Real>::size, reach = S::dimensions - 2;

 public:
  template <class W>
  struct States {
    W* words;
    Strides strides;

    W* at(std::int64_t x, std::int64_t y, std::int64_t z) const {
      return words + strides(x, y, z) * Sc::stored_size;
    }
  };

  struct Step {
    const typename Compiled::Shared& shared;
    const ordered::TunedLoops* tuned;  ///< null where there are none
    Strip strip;
    States<const Word> source;
    States<Word> destination;
    const void* corrections;
    bool past_cache;
    bool is_alone;               ///< in its pass. Two steps each fetch half of every vector.
    States<const Word> ahead{};  ///< what to fetch while a cell is collided
  };

  /// How far apart the rows are that a strip collides.
  static int pitch_of(const Strip& strip) {
    const Strip collided = strip.widened(lanes);
    return strip.has_whole_rows() ? static_cast<int>(strip.in_arena.row)
                                  : (collided.end - collided.begin + lanes - 1) / lanes * lanes;
  }

  void prepare(const Step& step, int batch_rows) {
    const Strip collided = step.strip.widened(lanes);
    first_ = collided.begin;
    last_ = collided.end;
    pitch_ = pitch_of(step.strip);
    const int plane_rows = step.strip.size.y + 2;
    rings_.prepare(pitch_, plane_rows, batch_rows);
    bounce_.prepare(static_cast<std::size_t>(reach * plane_rows + batch_rows + 1) * pitch_);
    keeps_.fill(step.shared.coefficients.keep);
  }

  /// Takes in the rows from `begin` up to `end` of the plane z. Each completes the row before it, in 3D in
  /// the plane before. To be called for all rows of the strip and of its halo, in order; those further out
  /// are ignored.
  void take(const Step& step, int begin, int end, int z) {
    const Strip& strip = step.strip;
    begin = std::max(begin, -1);
    end = std::min(end, strip.size.y + 1);
    if (begin >= end || z < -reach || z >= strip.size.z + reach) return;
    const auto for_each_line = [&](int y, int last, auto body) {
      for (int count = 0; y < last; y += count) body(y, count = strip.has_whole_rows() ? last - y : 1);
    };
    if (z >= strip.low.z && z <= strip.high.z) {
      for_each_line(std::max(begin, strip.low.y), std::min(end, strip.high.y + 1), [&](int y, int& count) {
        const auto rows = rings_.leaving(y - begin, count);
        emit(step, y, count, z, rows);
      });
    }
    if (z >= reach) {
      for_each_line(std::max(begin, 1), end, [&](int y, int& count) {
        const auto rows = rings_.arriving(y - begin, strip.begin - first_, count);
        gather(step, y - 1, count, z - reach, rows);
      });
    }
    rings_.advance(end - begin);
  }

 private:
  Line line_from(const Strip& strip, int x, int y, int z) const {
    return {strip.in_arena(x, y, z), cast<std::int64_t>(strip.corner) + Index{x, y, z}, pitch_};
  }

  void emit(const Step& step, int y, int count, int z, const typename Populations::LeavingRows& rows) {
    const auto& coefficients = step.shared.coefficients;
    const auto& map = step.shared.map;
    const Strip& strip = step.strip;
    const Line line = line_from(strip, first_, y, z);
    const int cells = (count - 1) * pitch_ + last_ - first_;
    map.prefetch(line.index, cells);
    map.for_each_fluid(line.index, cells, [&](int begin, int end) {
      const Word* const from = step.source.at(first_ + begin, y, z);
      const Word* const ahead = step.ahead.at(first_ + begin, y, z);
      if (coefficients.varies) Compiled::find_keeps(coefficients, line, begin, end, from, keeps_.data());
      if constexpr (std::is_same_v<Real, float>) {
        std::array<Real*, 4> all{keeps_.data()};
        std::ranges::copy(rows, all.begin() + 1);
        if (step.tuned != nullptr)
          return step.tuned->emit[step.is_alone](all.data(), begin, end, from, ahead);
      }
      Compiled::emit(coefficients, rows, begin, end, from, keeps_.data(), ahead, step.is_alone);
    });

    const int own = std::max(y, 0), own_count = std::min(y + count, strip.size.y) - own;
    if (own_count <= 0 || z < 0 || z >= strip.size.z) return;
    bounce_.hold(map, strip.in_arena(strip.begin, own, z), (own_count - 1) * pitch_ + strip.end - strip.begin,
                 rows, (own - y) * pitch_ + strip.begin - first_);
  }

  void gather(const Step& step, int y, int count, int z, const typename Populations::ArrivingRows& rows) {
    const Strip& strip = step.strip;
    const Line line = line_from(strip, strip.begin, y, z);
    const int cells = (count - 1) * pitch_ + strip.end - strip.begin;
    bounce_.send_back(step.shared.map, line.index, cells, rows);
    step.shared.map.for_each_alike(line.index, cells, [&](int begin, int end, bool is_corrected) {
      Word* const to = step.destination.at(strip.begin + begin, y, z);
      if (is_corrected)
        return Compiled::template gather<true>(step.shared, line, rows, begin, end, to, step.corrections,
                                               step.past_cache);
      if constexpr (std::is_same_v<Real, float>) {
        if (step.tuned != nullptr)
          return step.tuned->gather[step.past_cache](rows.data(), begin, end, to, nullptr);
      }
      Compiled::template gather<false>(step.shared, line, rows, begin, end, to, nullptr, step.past_cache);
    });
  }

  /// Of the line that is being collided.
  alignas(cache_line) std::array<Real, Populations::most_batch> keeps_{};
  Populations rings_;
  BounceBack<S, Real> bounce_;
  int first_ = 0, last_ = 0, pitch_ = 0;  ///< of the cells that are collided in each row
};

}  // namespace bora::cpu
