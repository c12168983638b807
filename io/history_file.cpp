#include "io/history_file.hpp"

#include <cerrno>
#include <charconv>
#include <fstream>
#include <limits>
#include <sstream>

#include "io/files.hpp"

namespace bora {
namespace {

double leading_number(std::string_view text) {
  double value = std::numeric_limits<double>::quiet_NaN();
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// The bytes of the header and of the whole rows before a time.
std::int64_t bytes_before(const std::filesystem::path& path, double time) {
  std::ifstream file(path, std::ios::binary);
  std::int64_t bytes = 0;
  for (std::string row; std::getline(file, row) && !file.eof(); bytes += std::ssize(row) + 1) {
    if (leading_number(row) >= time * (1 - time_tolerance)) break;
  }
  return bytes;
}

std::vector<std::string> fields_of(const std::string& row) {
  std::vector<std::string> fields;
  std::istringstream stream(row);
  for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
  return fields;
}

}  // namespace

HistoryFile::HistoryFile(std::filesystem::path path, std::string_view header,
                         std::optional<double> resumed_at)
    : path_(std::move(path)), size_(resumed_at ? bytes_before(path_, *resumed_at) : 0) {
  if (!std::ofstream(path_, std::ios::app)) throw write_error(path_, errno);
  std::filesystem::resize_file(path_, size_);
  if (size_ == 0) held_ = header;
  flush();
}

HistoryFile::~HistoryFile() {
  try {
    flush();
  } catch (const MachineError&) {  // NOLINT(bugprone-empty-catch): rows are left only if the run has failed
                                   // already
  }
}

void HistoryFile::append(std::string_view rows) {
  constexpr std::size_t most_held = 1 << 18;
  held_ += rows;
  if (held_.size() > most_held || since_flush_.elapsed() > 1) flush();
}

void HistoryFile::flush() {
  if (held_.empty()) return;
  SharedFile file(path_);
  file.write(size_, std::as_bytes(std::span(held_)));
  file.close();
  size_ += std::ssize(held_);
  held_.clear();
  since_flush_ = {};
}

Columns read_history(const std::filesystem::path& path, std::size_t most_rows) {
  std::ifstream file(path, std::ios::binary);
  std::string header, last;
  std::getline(file, header);
  std::vector<std::string> rows;
  std::size_t stride = 1, count = 0;
  for (std::string row; std::getline(file, row); ++count) {
    if (count % stride != 0) {
      last.swap(row);
      continue;
    }
    last.clear();
    rows.push_back(row);
    if (rows.size() < most_rows) continue;
    for (std::size_t n = 1; 2 * n < rows.size(); ++n) rows[n].swap(rows[2 * n]);
    if (rows.size() % 2 == 0) last = row;
    rows.resize((rows.size() + 1) / 2);
    stride *= 2;
  }
  if (!last.empty()) rows.push_back(last);

  Columns columns{fields_of(header), {}};
  columns.values.resize(columns.names.size());
  for (const std::string& row : rows) {
    std::vector<std::string> fields = fields_of(row);
    fields.resize(columns.names.size());
    for (std::size_t n = 0; n < fields.size(); ++n) columns.values[n].push_back(leading_number(fields[n]));
  }
  return columns;
}

}  // namespace bora
