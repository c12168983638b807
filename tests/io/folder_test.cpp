#include "tests/catch.hpp"
// What a run does to the files that it finds, and to users' names.
#include <set>

#include "io/files.hpp"
#include "io/output_folder.hpp"
#include "tests/support/scratch.hpp"

using namespace bora;
using test::Scratch;

namespace {

OutputFolder open(const std::filesystem::path& path, bool overwrite = false, std::int64_t bytes = 0) {
  return {Communicator::self(),
          path,
          {"summary.json"},
          overwrite ? Earlier::overwrite : Earlier::move_aside,
          bytes};
}

/// Writes `text` into summary.json and into a file of a subfolder.
std::string pretend_run(const Scratch& scratch, const std::string& text, bool overwrite = false) {
  OutputFolder folder = open(scratch.path(), overwrite);
  std::string report = folder.begin();
  const std::string piece = folder.new_subfolder("fields") + "/piece.vti";
  folder.claim({piece, "never_written.vti"});
  scratch.write(piece, text);
  folder.publish("summary.json", text);
  return report;
}

}  // namespace

TEST_CASE("each run moves the last one's files into the next numbered folder") {
  const Scratch scratch;
  CHECK(pretend_run(scratch, "first").empty());
  CHECK_THAT(pretend_run(scratch, "second"), EndsWith("earlier/001"));
  CHECK_THAT(pretend_run(scratch, "third"), EndsWith("earlier/002"));
  for (const std::string name : {"summary.json", "fields/piece.vti"}) {
    CHECK(scratch.read("earlier/001/" + name) == "first");
    CHECK(scratch.read("earlier/002/" + name) == "second");
    CHECK(scratch.read(name) == "third");
  }
}

TEST_CASE("a user's own files stay where they are, with or without leave to overwrite") {
  const bool overwrite = GENERATE(false, true);
  const Scratch scratch;
  pretend_run(scratch, "first");
  scratch.write("notes.txt", "mine");
  scratch.write("fields/picture.png", "mine");
  pretend_run(scratch, "second", overwrite);
  CHECK(scratch.read("notes.txt") == "mine");
  CHECK(scratch.read("fields/picture.png") == "mine");
  CHECK(scratch.read("fields/piece.vti").empty());
  CHECK(scratch.read("fields_2/piece.vti") == "second");
  CHECK(exists(scratch / "earlier") == !overwrite);
}

TEST_CASE("a stranger's file is replaced only with leave to overwrite") {
  const Scratch scratch;
  scratch.write("summary.json", "mine");
  CHECK_THROWS_WITH(pretend_run(scratch, "new"), ContainsSubstring("summary.json is in the way"));
  CHECK(scratch.read("summary.json") == "mine");
  pretend_run(scratch, "new", true);
  CHECK(scratch.read("summary.json") == "new");
}

TEST_CASE("an edited list of files cannot reach outside the folder") {
  const Scratch scratch;
  scratch.write("outside", "mine");
  scratch.write("run/.bora-files", "../outside\n" + (scratch / "outside").string() + "\n\n.\n");
  open(scratch / "run", true).begin();
  CHECK(scratch.read("outside") == "mine");
}

TEST_CASE("two runs cannot share a folder at once") {
  const Scratch scratch;
  const OutputFolder first = open(scratch.path());
  CHECK_THROWS_WITH(open(scratch.path()), ContainsSubstring("Another run"));
}

TEST_CASE("fields that cannot fit on the disk are refused before anything moves") {
  const Scratch scratch;
  pretend_run(scratch, "first");
  CHECK_THROWS_AS(open(scratch.path(), true, std::int64_t{1} << 62), MachineError);
  CHECK(scratch.read("summary.json") == "first");
}

TEST_CASE("any name gives a file name of its own that stays in its folder") {
  CHECK(file_name_for("Düse 2.b") == "Düse 2.b");
  CHECK(file_name_for("=1+1") == "%3D1%2B1");
  CHECK_THROWS_AS(file_name_for(""), InputError);
  CHECK_THROWS_AS(file_name_for(std::string(300, 'a')), InputError);

  std::mt19937 random(3);
  const std::string letters("a./\\%2F\"<,-\n\0", 13);
  std::set<std::string> names, files;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string name(1 + random() % 4, ' ');
    for (char& letter : name) letter = letters[random() % letters.size()];
    const std::string file = file_name_for(name);
    REQUIRE(file.find_first_not_of("0123456789ABCDEFa%.-") == std::string::npos);
    REQUIRE(file[0] != '.');
    names.insert(name);
    files.insert(file);
  }
  CHECK(files.size() == names.size());
}
