// The folder that a run writes into, and what becomes of the files already there.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"

namespace bora {

/// A hidden list in the folder names each file before it is written. The next run moves or deletes those
/// files and no others, even if this one was killed. Names are relative to the folder. All but `path_of` is
/// collective.
class OutputFolder {
 public:
  /// Makes the folder, and checks that the run can write `names`, which lie directly in it, and `bytes` of
  /// data. Changes no earlier result. Keeps other runs out while it lives.
  OutputFolder(Communicator ranks, std::filesystem::path path, const std::vector<std::string>& names,
               bool overwrite, std::int64_t bytes = 0);

  /// Moves the last run's files to earlier/<number>, or deletes them if told to overwrite. Returns a line
  /// that says so, on the root, if there were any.
  std::string clear_earlier_run();

  std::filesystem::path path_of(const std::string& name) const { return path_ / name; }

  /// Makes a folder that did not exist, called `name` if that is free, and returns its name.
  std::string new_subfolder(const std::string& name);
  /// Lists files that any rank is about to write. The root's names count.
  void claim(const std::vector<std::string>& names);
  /// Writes the root's text, replacing the file atomically.
  void publish(const std::string& name, std::string_view text);

 private:
  template <class Work>
  void on_root(Work&& work);
  void lock_list();
  void check(const std::vector<std::string>& names, std::int64_t bytes) const;
  void add_to_list(const std::vector<std::string>& names);

  Communicator ranks_;
  std::filesystem::path path_;
  bool overwrite_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> list_{nullptr, nullptr};  ///< on the root
  std::vector<std::string> earlier_;                                        ///< the last run's files
};

}  // namespace bora
