#include "io/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace bora {
namespace {

std::string standard_output_of(int process) {
  std::error_code ignored;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/fd/1", process), ignored).string();
}

int parent_of(int process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

/// Open MPI gives each rank a pseudo-terminal even when mpirun writes to a file, so there it is the
/// launcher's output that counts.
std::string find_terminal() {
  const char* kind = std::getenv("TERM");
  if (!isatty(STDOUT_FILENO) || !kind || std::string_view(kind) == "dumb") return {};
  int process = getpid();
  std::string own = standard_output_of(process);
  if (!std::getenv("OMPI_COMM_WORLD_SIZE")) return own;
  while (process > 0 && standard_output_of(process) == own) process = parent_of(process);
  const std::string launcher = standard_output_of(process);
  return launcher.starts_with("/dev/pts/") || launcher.starts_with("/dev/tty") ? launcher : "";
}

int columns_of(const std::string& terminal) {
  winsize size{};
  if (const int device = open(terminal.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC); device >= 0) {
    ioctl(device, TIOCGWINSZ, &size);
    close(device);
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

void write(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::string log_line(const Progress& progress) {
  const auto& left = progress.outlook.seconds_left;
  return fmt::format(
      "step={}; time={:g}; {}MLUPS={:.0f}; left={}", progress.step, progress.time,
      progress.unsteadiness ? fmt::format("unsteadiness={:.1e}; ", *progress.unsteadiness) : "",
      progress.mlups, left ? format_duration(*left) : "unknown");
}

std::string bar(const Progress& progress, int columns) {
  const auto& left = progress.outlook.seconds_left;
  const std::string text =
      fmt::format("{:3.0f}%  {} left  {:.0f} MLUPS  t={:.4g} s{}", std::floor(100 * progress.outlook.done),
                  left ? format_duration(*left) : "?", progress.mlups, progress.time,
                  progress.unsteadiness ? fmt::format("  change {:.1e}", *progress.unsteadiness) : "");
  const int width = std::clamp(columns - 66, 10, 40);
  const std::string filled(static_cast<std::size_t>(progress.outlook.done * width), '#');
  return fmt::format("[{:.<{}}] {}", filled, width, text).substr(0, columns - 1);
}

// mpirun holds text back until it sees a newline. This ends a line with one, yet stays on that line.
constexpr const char* erase_and_stay = "\033[K\033[A\n";

}  // namespace

Console::Console(bool speaks) : speaks_(speaks), terminal_(speaks ? find_terminal() : "") {}

Console::~Console() { erase_bar(); }

void Console::erase_bar() {
  if (bar_shown_) write(erase_and_stay);
  bar_shown_ = false;
}

void Console::print(const std::string& text) {
  if (!speaks_ || text.empty()) return;
  erase_bar();
  write(text + "\n");
}

void Console::progress(const Progress& progress) {
  const double now = clock_.elapsed();
  if (!speaks_ || (now < next_report_ && !progress.is_last)) return;
  if (terminal_.empty()) {
    print(log_line(progress));
    next_report_ = now + std::clamp(now / 5, 1.0, 60.0);
  } else {
    write(bar(progress, columns_of(terminal_)) + erase_and_stay);
    bar_shown_ = true;
    next_report_ = now + 0.1;
  }
}

std::string format_duration(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds < 9.95) return fmt::format("{:.{}f} s", seconds, seconds < 0.995 ? 2 : 1);
  const double whole = std::round(seconds), minutes = std::round(seconds / 60);
  if (whole < 60) return fmt::format("{:.0f} s", whole);
  if (whole < 3600) return fmt::format("{:.0f} min {:.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
  if (minutes < 48 * 60)
    return fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
  return fmt::format("{:.3g} days", seconds / 86400);
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

}  // namespace bora
