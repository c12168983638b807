// The folder that a run writes into, and what becomes of the files already there.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"
#include "io/history_file.hpp"

namespace bora {

/// What becomes of the last run's files.
enum class Earlier { move_aside, overwrite, carry_on };

/// A hidden list in the folder names each file before it is written. The next run moves or deletes those
/// files and no others, even if this one was killed. Names are relative to the folder. All but `path_of` is
/// collective.
class OutputFolder {
 public:
  /// Makes the folder, and checks that the run can write `names`, which lie directly in it, and `bytes` of
  /// data. Changes no earlier result. Keeps other runs out while it lives.
  OutputFolder(Communicator ranks, std::filesystem::path path, const std::vector<std::string>& names,
               Earlier earlier, std::int64_t bytes = 0);

  /// Deals with the last run's files; moving them aside means into earlier/<number>. Returns a line that says
  /// what it did, on the root, if there were any. A run that carries on does so from `time`: what its
  /// histories and series hold beyond that is replaced.
  std::string begin(double time = 0);
  std::optional<double> resumed_at() const { return resumed_at_; }

  std::filesystem::path path_of(const std::string& name) const { return path_ / name; }

  /// Makes a folder that holds no other run's files, called `name` if that is free, and returns its name.
  std::string new_subfolder(const std::string& name);
  /// Lists files that any rank is about to write. The root's names count.
  void claim(const std::vector<std::string>& names);
  /// Writes the root's text, replacing the file atomically.
  void publish(const std::string& name, std::string_view text);
  /// Adds the root's rows to a CSV file whose first column is the time. Both texts end in a newline.
  void append(const std::string& name, std::string_view header, std::string_view rows);
  /// Hands the rows that `append` still holds to the system and, if `durably`, to the disk.
  void flush(bool durably = false);

 private:
  template <class Work>
  void on_root(Work&& work);
  void lock_list();
  void check(const std::vector<std::string>& names, std::int64_t bytes) const;
  void add_to_list(const std::vector<std::string>& names);

  Communicator ranks_;
  std::filesystem::path path_;
  Earlier treatment_;
  std::optional<double> resumed_at_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> list_{nullptr, nullptr};  ///< on the root
  std::vector<std::string> earlier_;                                        ///< the last run's files
  std::set<std::string> listed_;
  std::map<std::string, HistoryFile> histories_;
};

}  // namespace bora
