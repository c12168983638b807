#include "io/interruption.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <limits>

namespace bora {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGUSR1};
constexpr std::array reasons{"", "before its wall time ran out", "on SIGINT", "on SIGTERM", "on SIGUSR1"};
constexpr std::int64_t out_of_time = 1, first_signal = 2;

/// By default, checkpoints are this many seconds apart, and take at most this share of the time.
constexpr double usual_interval = 900, largest_share = 0.05;
/// Bytes a second that are expected of the disk until it has been timed.
constexpr double rank_speed = 1e8, disk_speed = 1e9;

const Stopwatch since_process_start;
std::atomic<std::int64_t> caught = 0;

void on_signal(int signal) { caught = first_signal + (std::ranges::find(signals, signal) - signals.begin()); }

/// In seconds since the process started, less a margin for the launcher and for ending.
double deadline_of(std::optional<double> wall_time) {
  if (const char* end = std::getenv("SLURM_JOB_END_TIME"); end && !wall_time) {
    const double left = std::strtod(end, nullptr) - static_cast<double>(std::time(nullptr));
    if (left > 0) wall_time = since_process_start.elapsed() + left;
  }
  if (!wall_time) return std::numeric_limits<double>::infinity();
  return *wall_time - std::min({0.2 * *wall_time, 1 + 0.02 * *wall_time, 60.0});
}

}  // namespace

Interruption::Interruption(Communicator ranks, const CheckpointOptions& options, double bytes)
    : ranks_(std::move(ranks)),
      interval_(options.interval),
      deadline_(deadline_of(options.wall_time)),
      bytes_(bytes),
      bytes_per_second_(std::min(rank_speed * ranks_.size(), disk_speed)) {
  caught = 0;
  for (std::size_t n = 0; n < signals.size(); ++n) {
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = static_cast<int>(SA_RESTART | (signals[n] == SIGINT ? SA_RESETHAND : 0));
    sigaction(signals[n], &action, &earlier_[n]);
  }
}

Interruption::~Interruption() {
  for (std::size_t n = 0; n < signals.size(); ++n) sigaction(signals[n], &earlier_[n], nullptr);
}

Interruption::Verdict Interruption::poll() {
  std::array<std::int64_t, 2> votes{caught, false};
  if (since_poll_) {  // so every run takes some steps
    longest_batch_ = std::max(longest_batch_, since_poll_->elapsed());
    const double needed = 2 * (longest_batch_ + bytes_ / bytes_per_second_);
    if (votes[0] == 0 && since_process_start.elapsed() + needed >= deadline_) votes[0] = out_of_time;
    const double interval = interval_.value_or(std::max(usual_interval, checkpoint_seconds_ / largest_share));
    votes[1] = interval > 0 && since_attempt_.elapsed() >= interval;
  }
  ranks_.reduce(votes, Reduction::max);
  since_poll_.emplace();
  return {reasons.at(votes[0]), votes[1] != 0};
}

void Interruption::checkpoint_written(double bytes, double seconds) {
  checkpoint_seconds_ = seconds;
  bytes_per_second_ = bytes / seconds;
  since_checkpoint_ = {};
  restart_interval();
}

void Interruption::restart_interval() {
  since_attempt_ = {};
  since_poll_.emplace();
}

}  // namespace bora
