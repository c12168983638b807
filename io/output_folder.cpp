#include "io/output_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <set>

#include "io/console.hpp"
#include "io/files.hpp"

namespace bora {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_file = ".bora-files";

bool occupied(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void make_writable_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw write_error(path, error.value());
  if (access(path.c_str(), W_OK | X_OK) != 0) throw write_error(path, errno);
}

/// The listed files that are still there. No entry reaches outside the folder, whoever edited the list.
std::vector<std::string> listed_files(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream list(folder / list_file);
  for (std::string name; std::getline(list, name);) {
    const fs::path path(name);
    const bool inside = path.is_relative() && std::find(path.begin(), path.end(), "..") == path.end();
    std::error_code ignored;
    if (inside && fs::is_regular_file(fs::symlink_status(folder / path, ignored))) names.insert(name);
  }
  return {names.begin(), names.end()};
}

/// One more than the highest number, so that the order of the folders is the order of the runs.
fs::path next_numbered_folder(const fs::path& parent) {
  make_writable_folder(parent);
  std::uint32_t highest = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
    const std::string name = entry.path().filename().string();
    std::uint32_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    highest = std::max(highest, number);
  }
  return parent / fmt::format("{:03}", std::uint64_t{highest} + 1);
}

}  // namespace

template <class Work>
void OutputFolder::on_root(Work&& work) {
  ranks_.agree([&] {
    try {
      if (ranks_.is_root()) work();
    } catch (const fs::filesystem_error& error) {
      throw write_error(error.path1(), error.code().value());
    }
  });
}

OutputFolder::OutputFolder(Communicator ranks, fs::path path, const std::vector<std::string>& names,
                           Earlier earlier, std::int64_t bytes)
    : ranks_(std::move(ranks)), path_(std::move(path)), treatment_(earlier) {
  on_root([&] {
    make_writable_folder(path_);
    lock_list();
    earlier_ = listed_files(path_);
    check(names, bytes);
    if (treatment_ == Earlier::move_aside) return;
    // Otherwise a file that is in the way counts as the last run's.
    for (const std::string& name : names) {
      if (occupied(path_of(name))) earlier_.push_back(name);
    }
  });
  ranks_.agree([&] { make_writable_folder(path_); });
}

void OutputFolder::lock_list() {
  list_ = {std::fopen(path_of(list_file).c_str(), "ae"), [](std::FILE* file) { return std::fclose(file); }};
  if (!list_) throw write_error(path_, errno);
  // Other failures mean a file system without locks, as on some clusters, and are no reason to stop.
  if (flock(fileno(list_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(
        fmt::format("Another run is writing into {}. Wait for it, or choose another folder with --output.",
                    path_.string()));
  }
}

void OutputFolder::check(const std::vector<std::string>& names, std::int64_t bytes) const {
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) {
      throw InputError(fmt::format("Two outputs would both write {}. Give them different names.", name));
    }
    if (fs::is_directory(path_of(name))) throw write_error(path_of(name), EISDIR);
    if (treatment_ == Earlier::move_aside && occupied(path_of(name)) &&
        !std::ranges::binary_search(earlier_, name)) {
      throw InputError(fmt::format(
          "{} is in the way, and no run of Bora in that folder wrote it. Move it, choose another folder with "
          "--output, or give --overwrite.",
          path_of(name).string()));
    }
  }
  auto room = static_cast<double>(fs::space(path_).available);
  for (const std::string& name : earlier_)
    room += treatment_ == Earlier::overwrite ? static_cast<double>(fs::file_size(path_of(name))) : 0;
  if (static_cast<double>(bytes) > room) {
    throw MachineError(
        fmt::format("The output needs {}, but the disk of {} has room for {}. Free some space, choose "
                    "another folder with "
                    "--output, or write less with --fields-every, --stride or --no-fields.",
                    format_bytes(static_cast<double>(bytes)), path_.string(), format_bytes(room)));
  }
}

std::string OutputFolder::begin(double time) {
  if (treatment_ == Earlier::carry_on) {
    resumed_at_ = time;
    return {};
  }
  const bool overwrite = treatment_ == Earlier::overwrite;
  std::string report;
  on_root([&] {
    const fs::path aside = earlier_.empty() || overwrite ? "" : next_numbered_folder(path_ / "earlier");
    std::set<fs::path, std::greater<>> subfolders;  // the deepest first
    for (const fs::path name : earlier_) {
      if (overwrite) {
        fs::remove(path_ / name);
      } else {
        fs::create_directories((aside / name).parent_path());
        fs::rename(path_ / name, aside / name);
      }
      for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) subfolders.insert(up);
    }
    for (const fs::path& subfolder : subfolders) rmdir((path_ / subfolder).c_str());  // only if it is empty
    fs::resize_file(path_of(list_file), 0);
    if (earlier_.empty()) return;
    report = overwrite ? "Deleted the last run's files." : "Moved the last run's files to " + aside.string();
    earlier_.clear();
  });
  return report;
}

std::string OutputFolder::new_subfolder(const std::string& name) {
  std::int64_t number = 1;
  const auto numbered = [&] { return number == 1 ? name : fmt::format("{}_{}", name, number); };
  on_root([&] {
    const auto is_ours = [&] {
      return std::ranges::any_of(earlier_,
                                 [&](const std::string& file) { return file.starts_with(numbered() + "/"); });
    };
    while (occupied(path_of(numbered())) && !is_ours()) ++number;
  });
  number = ranks_.reduced(number, Reduction::max);
  ranks_.agree([&] { make_writable_folder(path_of(numbered())); });
  return numbered();
}

void OutputFolder::add_to_list(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name.find('/') == std::string::npos && !listed_.insert(name).second) continue;
    std::fputs((name + "\n").c_str(), list_.get());
  }
  if (std::fflush(list_.get()) != 0 || std::ferror(list_.get())) throw write_error(path_, errno);
}

void OutputFolder::claim(const std::vector<std::string>& names) {
  on_root([&] { add_to_list(names); });
}

void OutputFolder::publish(const std::string& name, std::string_view text) {
  on_root([&] {
    add_to_list({name, partial_name(name).string()});
    replace_file(path_of(name), text);
  });
}

void OutputFolder::append(const std::string& name, std::string_view header, std::string_view rows) {
  on_root([&] {
    if (!histories_.contains(name)) add_to_list({name});
    histories_.try_emplace(name, path_of(name), header, resumed_at_).first->second.append(rows);
  });
}

void OutputFolder::flush(bool durably) {
  on_root([&] {
    for (auto& [name, history] : histories_) {
      history.flush();
      if (durably) sync_to_disk(path_of(name));
    }
  });
}

}  // namespace bora
