#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

namespace bora {

std::string file_name_for(std::string_view name) {
  constexpr std::size_t longest = 200;  // of the 255 bytes that file systems allow
  std::string result;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
                       (byte >= 'A' && byte <= 'Z') || byte == '_' || byte >= 0x80;
    const bool plain_inside = !result.empty() && (byte == ' ' || byte == '-' || byte == '.');
    result += plain || plain_inside ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  if (result.empty() || result.size() > longest) {
    throw InputError(fmt::format("The name \"{:.40}\" is too {} to name a file.", name,
                                 result.empty() ? "short" : "long"));
  }
  return result;
}

std::filesystem::path partial_name(const std::filesystem::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".partial");
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path partial = partial_name(path);
  std::ofstream file(partial, std::ios::binary);
  file << text;
  file.close();
  if (!file || std::rename(partial.c_str(), path.c_str()) != 0) {
    const int error = errno;
    std::remove(partial.c_str());
    throw write_error(path, error);
  }
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0 && error != EINVAL) throw write_error(path, error);  // EINVAL: this file system cannot
}

SharedFile::SharedFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw write_error(path_, errno);
}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void SharedFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw write_error(path_, errno);
    offset += written;
    bytes = bytes.subspan(written);
  }
}

void SharedFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw write_error(path_, errno);
}

MachineError write_error(const std::filesystem::path& path, int error) {
  return MachineError(fmt::format(
      "Cannot write {}: {}. {} another folder with --output.", path.string(), std::strerror(error),
      error == ENOSPC || error == EDQUOT || error == EFBIG ? "Free some space, or choose" : "Choose"));
}

}  // namespace bora
