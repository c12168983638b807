// The CPU sweep's two loops for the plain model in FP32, traced from its cell code.
#pragma once

#include "core/vec.hpp"
#include "lattice/collision.hpp"
#include "lattice/cpu/rings.hpp"
#include "lattice/moments.hpp"
#include "lattice/ordered/machine_code.hpp"

namespace bora::ordered {

/// Takes populations by their direction.
struct Outputs {
  struct Output {
    int place;
    void operator=(Symbol value) const { value.write_to(place); }
  };
  Output operator[](int place) const { return {place}; }
};

inline std::vector<Place> places_in_state(int size) {
  std::vector<Place> places;
  for (int i = 0; i < size; ++i)
    places.push_back({.in = Place::In::state, .offset = i * int{Simd<float>::size}});
  return places;
}

inline std::vector<Place> places_in_rings(cpu::RingPlace (*place_of)(int), int first_row = 0) {
  std::vector<Place> places;
  for (int i = 0; i < direction_count; ++i)
    places.push_back({Place::In::row, first_row + place_of(i).row, place_of(i).offset});
  return places;
}

/// Collides the state into `LeavingRows`. A row before those has the share of the stress to keep.
template <class S>
Loop emit_loop(bool fetches_whole) {
  State<S::dimensions, Symbol> state;
  Loop loop{new_trace(), places_in_state(state.size), places_in_rings(cpu::Rings<S, float>::leaving_place, 1),
            state.size};
  loop.inputs.push_back({Place::In::row});
  loop.lines = lines_in(state.size * sizeof(Simd<float>) / (fetches_whole ? 1 : 2));
  for (int i = 0; i < state.size; ++i) state.values[i] = {loop.trace, i};
  const Outputs f;
  collide<S>(state, Symbol(loop.trace, state.size), f);
  return loop;
}

/// Sums `ArrivingRows` into the state.
template <class S>
Loop gather_loop(Vec3<float> acceleration, bool past_cache) {
  State<S::dimensions, Symbol> state;
  Loop loop{new_trace(), places_in_rings(cpu::Rings<S, float>::arriving_place), places_in_state(state.size),
            state.size};
  loop.past_cache = past_cache;
  Populations<Symbol> f;
  for (int i = 0; i < direction_count; ++i) f[i] = {loop.trace, i};
  Vec3<Symbol> push;
  for (int axis = 0; axis < 3 && acceleration != Vec3<float>{}; ++axis) {
    push[axis] = {loop.trace, direction_count + axis};
    loop.inputs.push_back({.value = acceleration[axis]});
  }
  Sums<S::dimensions, Symbol> sums;
  begin_sums<S>(f, sums);
  end_sums<S>(f, sums);
  finish(sums, push, state);
  for (int i = 0; i < state.size; ++i) state.values[i].write_to(i);
  return loop;
}

}  // namespace bora::ordered
