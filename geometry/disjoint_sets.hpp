// Union-find.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace bora {

/// A set goes by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::int64_t find(std::int64_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(std::int64_t a, std::int64_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  /// Each member's set, with the sets numbered from 0 in the order of their lowest members.
  std::vector<std::int64_t> numbered(std::int64_t& count) {
    std::vector<std::int64_t> numbers(parents_.size());
    count = 0;
    for (std::int64_t n = 0; n < std::ssize(parents_); ++n)
      numbers[n] = find(n) == n ? count++ : numbers[find(n)];
    return numbers;
  }

 private:
  std::vector<std::int64_t> parents_;
};

}  // namespace bora
