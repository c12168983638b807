#include "tests/catch.hpp"
// Runs porous3d and `bora permeability` as a user would.
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace bora::test {
namespace {

Finished attempt(const Scratch& home, const std::string& name, const std::string& options, int ranks = 0) {
  Command command{{program(name)}, ranks, {"OMP_NUM_THREADS=1"}, home.path(), 300};
  std::istringstream words(options + " --output out");
  for (std::string word; words >> word;) command.arguments.push_back(word);
  return run(command);
}

nlohmann::json summary_in(const Scratch& home) {
  return nlohmann::json::parse(home.read("out/summary.json"));
}

/// 6 x 20 x 4 big-endian words. A slit 8 voxels wide runs along x and z, and another lies beyond y = 12.
void write_slits(const Scratch& home) {
  std::string bytes;
  for (int n = 0; n < 6 * 20 * 4; ++n) {
    const int y = n / 6 % 20;
    bytes += (y >= 2 && y < 10) || (y >= 13 && y < 19) ? std::string{0, 9} : std::string{1, 44};
  }
  home.write("slits.raw", bytes);
}

const std::string slits = "permeability slits.raw --voxel-size 2e-6 --type uint16 --byte-order big ";

}  // namespace

TEST_CASE("porous3d is within 2% of Zick and Homsy from the most open array to touching spheres") {
  const Scratch home;
  const auto [fraction, over_radius_squared] =
      GENERATE(std::pair("0.027", 4.099), std::pair("0.216", 0.1382), std::pair("0.5236", 0.01008));
  const Finished finished =
      attempt(home, "porous3d", std::string("--no-fields --resolution 48 --solid-fraction ") + fraction);
  INFO(finished.out << finished.err);
  CHECK_THAT(finished.out, ContainsSubstring("permeability_over_radius_squared"));
  const nlohmann::json summary = summary_in(home);
  const double radius = 1e-3 * std::cbrt(std::stod(fraction) / 4.18879);
  CHECK(summary["status"] == "converged");
  // Where spheres touch, the cusps hold no cells: that is 1e-3 of the volume.
  CHECK_THAT(summary["porosity"].get<double>(), WithinAbs(1 - std::stod(fraction), 1.5e-3));
  CHECK_THAT(summary["permeability"].get<double>(), WithinRel(over_radius_squared * radius * radius, 0.02));
}

TEST_CASE("bora permeability reads a cropped raw image on any ranks, and says what it did") {
  const Scratch home;
  write_slits(home);
  const Finished finished = attempt(
      home, "bora", slits + "--shape 6 20 4 --solid 256: --crop 1:6,0:12,0:4 --axis z", GENERATE(0, 3));
  INFO(finished.out << finished.err);
  REQUIRE(finished.status == 0);
  for (const char* part : {"300 solid", "not periodic", "The pores connect along z", "k = mu U / G", " mD"})
    CHECK(occurrences(finished.out, part) == 1);
  const nlohmann::json summary = summary_in(home);
  CHECK(summary["status"] == "converged");
  CHECK_THAT(summary["porosity"].get<double>(), WithinRel(8.0 / 12, 1e-12));
  CHECK_THAT(summary["permeability"].get<double>(), WithinRel(8.0 / 12 * 16e-6 * 16e-6 / 12, 0.01));
  CHECK(exists(home / "out/permeability.pvd"));
}

TEST_CASE("bora permeability flags a run that did not converge") {
  const Scratch home;
  write_slits(home);
  const Finished finished =
      attempt(home, "bora", slits + "--shape 6 20 4 --solid 300 " + GENERATE("--steps 40", "--max-steps 40"));
  CHECK_THAT(finished.out, ContainsSubstring("NOT CONVERGED"));
  CHECK(summary_in(home)["status"] == "not_converged");
  CHECK(summary_in(home)["steps"] == 40);
}

TEST_CASE(
    "a permeability run that is restarted on other ranks ends within the tolerance of one that is not") {
  const Scratch home;
  const std::string rock = "--no-fields --resolution 24 --random-spheres 3 --solid-fraction 0.7 ";
  attempt(home, "porous3d", rock + "--tolerance 1e-4");
  const double steady = summary_in(home)["permeability"];
  attempt(home, "porous3d", rock + "--steps 100 --checkpoint");
  const Finished finished = attempt(home, "porous3d", rock + "--restart auto", 2);
  INFO(finished.out << finished.err);
  CHECK(summary_in(home)["status"] == "converged");
  CHECK_THAT(summary_in(home)["permeability"].get<double>(), WithinRel(steady, 0.005));
}

TEST_CASE("bora permeability names the cause of bad input, and writes nothing") {
  const Scratch home;
  write_slits(home);
  for (const auto& [options, cause] : std::map<std::string, std::string>{
           {slits + "--solid 300 --shape 6 20 5", "needs 1200"},
           {slits + "--solid 300", "shape must be given"},
           {slits + "--shape 6 20 4", "which of these values are solid"},
           {slits + "--shape 6 20 4 --solid 90-255", "LOW:HIGH"},
           {slits + "--shape 6 20 4 --solid 0:300", "No cell is fluid"},
           {slits + "--shape 6 20 4 --solid 300 --crop 0:6,0:20", "FROM:TO"},
           {slits + "--shape 6 20 4 --solid 300 --crop 0:7,0:20,0:4", "within the image"},
           {"permeability slits.raw --shape 6 20 8 --solid 1", "--voxel-size"},
           {"permeability absent.tif --voxel-size 1 --solid 1", "does not exist"}}) {
    const Finished finished = attempt(home, "bora", options);
    INFO(options);
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, ContainsSubstring(cause));
    CHECK_FALSE(exists(home / "out"));
  }
}

}  // namespace bora::test
