#include "tests/catch.hpp"
// A run across a network.
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/series.hpp"

using namespace bora;

TEST_CASE("three ranks on two hosts from a host file give what one rank gives") {
  if (!BORA_MPI) BORA_SKIP("this build has no MPI");
  const test::Scratch home;
  home.write("hosts", "alpha\nbeta\nbeta\n");
  const auto run = [&](std::vector<std::string> words, const std::string& folder) {
    words.insert(words.end(), {test::program("cavity3d"), "--device=cpu", "--resolution=23", "--reynolds=50",
                               "--steps=100", "--precision=fp64", "--output", folder});
    const test::Finished job = test::run({words, 0, {"OMP_NUM_THREADS=1"}, home.path()});
    if (job.status == 77) BORA_SKIP("this system allows no network namespaces, or has no `ip`");
    INFO(job.out << job.err);
    REQUIRE(job.status == 0);
    return job.out;
  };
  const std::string two_hosts = BORA_SOURCE_DIR "/tests/support/two_hosts.sh";
  const std::string log = run({two_hosts, BORA_MPIRUN, "--hostfile", "hosts", "-n", "3"}, "three");
  run({}, "one");

  const std::string label = "bytes from beta: ";
  constexpr int smallest_face_bytes = 11 * 23 * 9 * sizeof(double);
  CHECK(std::stoll(log.substr(log.find(label) + label.size())) > 100 * smallest_face_bytes);
  const auto velocities = [&](const char* folder) {
    const test::Snapshot last = test::read_series(home / folder / "cavity3d.pvd").back();
    std::vector<Vec> all;
    for (const test::Node& node : last.nodes) all.push_back(node.velocity);
    return all;
  };
  CHECK((velocities("three") == velocities("one")));
}
