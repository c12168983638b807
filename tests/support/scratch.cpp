#include "tests/support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace bora::test {

Scratch::Scratch(Communicator ranks) : ranks_(std::move(ranks)) {
  std::string name = std::filesystem::temp_directory_path() / "bora-test-XXXXXX";
  if (ranks_.is_root() && !mkdtemp(name.data())) throw std::runtime_error("Cannot make " + name);
  path_ = ranks_.gather(name).front();
}

Scratch::~Scratch() {
  ranks_.barrier();
  std::error_code ignored;
  if (ranks_.is_root()) std::filesystem::remove_all(path_, ignored);
}

void Scratch::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << text;
}

std::string Scratch::read(const std::string& name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace bora::test
