#include "solver/readings.hpp"

#include <algorithm>
#include <cmath>

namespace bora {
namespace {

void add_scaled(const Readings& row, double weight, Readings& sum) {
  for (std::size_t n = 0; n < row.forces.size(); ++n) {
    sum.forces[n].force += weight * row.forces[n].force;
    sum.forces[n].torque += weight * row.forces[n].torque;
    sum.forces[n].cd += weight * row.forces[n].cd;
    sum.forces[n].cl += weight * row.forces[n].cl;
  }
  for (std::size_t n = 0; n < row.openings.size(); ++n) {
    sum.openings[n].outflow += weight * row.openings[n].outflow;
    sum.openings[n].pressure += weight * row.openings[n].pressure;
  }
}

/// The top of the parabola through the highest row from `first` to `last` and its neighbours.
template <class Value>
double peak(std::size_t first, std::size_t last, Value&& value) {
  std::size_t top = first;
  for (std::size_t n = first; n < last; ++n) top = value(n) > value(top) ? n : top;
  const double before = value(top - 1), after = value(top + 1), bend = before + after - 2 * value(top);
  const bool is_summit = bend < 0 && std::max(before, after) <= value(top);
  return value(top) - (is_summit ? (after - before) * (after - before) / (8 * bend) : 0);
}

}  // namespace

void record_history(Recorder& recorder, const Plan& plan, std::vector<Readings>& history) {
  const Readings blank{0, std::vector<Force>(plan.force_gauges.size()),
                       std::vector<OpeningFlow>(plan.openings().size())};
  history.resize(
      recorder.rows("history", history.size(), 1 + 8 * blank.forces.size() + 2 * blank.openings.size()),
      blank);
  recorder.numbers("history", [&](auto&& visit) {
    for (Readings& row : history) {
      visit(row.time);
      for (Force& it : row.forces) visit(it.force, it.torque, it.cd, it.cl);
      for (OpeningFlow& it : row.openings) visit(it.outflow, it.pressure);
    }
  });
}

MeanReadings mean_since(std::span<const Readings> history, double from) {
  const Readings& last = history.back();
  from = std::max(from, history.front().time);
  if (from >= last.time) return {last, last.time};
  MeanReadings mean{
      {last.time, std::vector<Force>(last.forces.size()), std::vector<OpeningFlow>(last.openings.size())},
      from};
  for (std::size_t n = history.size() - 1; n > 0 && history[n].time > from; --n) {
    const double width = history[n].time - history[n - 1].time,
                 inside = std::min(width, history[n].time - from);
    const double weight = inside / (last.time - from), earlier = inside / width / 2;
    add_scaled(history[n - 1], weight * earlier, mean);
    add_scaled(history[n], weight * (1 - earlier), mean);
  }
  return mean;
}

Cycle last_cycle(std::span<const Readings> history, std::size_t gauge, const Scales& scales) {
  if (history.empty()) return {};
  const auto cd = [&](std::size_t n) { return history[n].forces[gauge].cd; };
  const auto cl = [&](std::size_t n) { return history[n].forces[gauge].cl; };
  const double level = mean_since(history, history.back().time / 2).forces[gauge].cl;
  std::vector<std::size_t> rises;
  double widest_swing = 0;
  for (std::size_t n = history.size() - 1; n > history.size() / 2; --n) {
    if (cl(n - 1) < level && cl(n) >= level) rises.push_back(n);
    widest_swing = std::max(widest_swing, cl(n) - level);
  }
  if (rises.size() < 3) return {};
  const auto time_of = [&](std::size_t n) {
    return std::lerp(history[n - 1].time, history[n].time, (level - cl(n - 1)) / (cl(n) - cl(n - 1)));
  };
  const double period = time_of(rises[0]) - time_of(rises[1]);
  const Cycle cycle{period, scales.length / scales.velocity / period, peak(rises[1], rises[0], cd),
                    peak(rises[1], rises[0], cl)};
  // Noise does not repeat itself, and the sound of a flow's start dies away.
  const bool repeats = std::abs((time_of(rises[1]) - time_of(rises[2])) / period - 1) < 0.25;
  const bool lasts = history.back().time - time_of(rises[0]) < 2 * period;
  const double least = std::max(0.3 * widest_swing, 1e-3 * std::max(std::abs(cycle.peak_cd), 1.0));
  return repeats && lasts && cycle.peak_cl - level > least ? cycle : Cycle{};
}

}  // namespace bora
