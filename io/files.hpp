// Safe file names, and files that are whole or absent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace bora {

/// A user's name as part of a file name. What a file system or a shell might misread becomes %XX, so no name
/// leaves its folder, and different names stay different. Throws `InputError` if it is empty or too long.
std::string file_name_for(std::string_view name);

/// Where `replace_file` writes before it renames.
std::filesystem::path partial_name(const std::filesystem::path& path);

/// Readers see the old text or the new, even if the process is killed.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// Returns once a file's data, or a folder's names, would survive a power cut.
void sync_to_disk(const std::filesystem::path& path);

/// A file that exists, and of which any number of processes and threads each write their own bytes.
class SharedFile {
 public:
  explicit SharedFile(std::filesystem::path path);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  /// Network file systems report a full disk only here.
  void close();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// `error` is an errno value.
MachineError write_error(const std::filesystem::path& path, int error);

}  // namespace bora
