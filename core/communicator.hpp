// The ranks of a run, and what they compute together. A build without MPI has one rank.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bora {

class Transport;

enum class Reduction { sum, min, max };

/// A cheap handle. Every function but `rank` and `size` is collective.
class Communicator {
 public:
  /// Every rank of the job.
  static Communicator world();
  /// This rank alone.
  static Communicator self();
  /// The ranks on this rank's host.
  Communicator on_this_host() const;

  int rank() const;
  int size() const;
  bool is_root() const { return rank() == 0; }

  void barrier() const;
  /// Combines element by element, in place. Every rank gets the same result.
  void reduce(std::span<double> values, Reduction how) const;
  void reduce(std::span<std::int64_t> values, Reduction how) const;
  template <class T>
  T reduced(T value, Reduction how) const {
    reduce(std::span<T>(&value, 1), how);
    return value;
  }
  /// Every rank's bytes, in rank order, on every rank.
  std::vector<std::string> gather(const std::string& bytes) const;
  /// The bytes of rank `from`, on every rank.
  std::string broadcast(std::string bytes, int from = 0) const;
  /// The text of the lowest rank whose text is not empty, on every rank.
  std::string first(const std::string& text) const;

  /// Runs `work`, which must not communicate. If it throws on any rank, every rank throws the same error.
  void agree(const std::function<void()>& work) const;

  /// Null for a rank that is alone.
  const Transport* transport() const { return transport_.get(); }

 private:
  explicit Communicator(std::shared_ptr<const Transport> transport) : transport_(std::move(transport)) {}
  std::shared_ptr<const Transport> transport_;
};

/// Starts MPI, runs `body`, and returns the exit status for `main`. An exception on any rank ends every rank,
/// with one message and that error's status: ranks that have not left `body` 3 s later are killed. A process
/// that no launcher started with others runs without MPI, and MPI that is running already is left running.
int run_job(int argc, char** argv, const std::function<int()>& body);

}  // namespace bora
