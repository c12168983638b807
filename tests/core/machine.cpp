// The choices that depend on hardware, a launcher or a batch system, made from invented facts.
#include "tests/catch.hpp"

#include <unistd.h>

#include <numeric>

#include "core/host.hpp"
#include "core/launcher.hpp"
#include "core/policy.hpp"

using namespace bora;

namespace {

using Variables = std::map<std::string, std::string>;

Environment with(const Variables& variables) {
  return [=](const char* name) { return variables.contains(name) ? variables.at(name) : ""; };
}

/// A host of 16 processors, on which `ranks` may run on all of them.
ThreadFacts unbound(int ranks) {
  std::vector<int> all(16);
  std::iota(all.begin(), all.end(), 0);
  return {.processors = std::vector(ranks, all), .quota = HUGE_VAL, .launcher_processors = 16};
}

struct FakeRoot {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("bora-root-" + std::to_string(getpid()));

  explicit FakeRoot(const Variables& files) {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((path / name).parent_path());
      std::ofstream(path / name) << text << '\n';
    }
  }
  ~FakeRoot() { std::filesystem::remove_all(path); }
};

const mpi::Library open_mpi{"Open MPI 5.0.10", "/env/libmpi.so.40", "Open MPI 5.0.8"};
const mpi::Library mpich{"MPICH 4.3.0", "/env/libmpi.so.12", "MPICH 4.3.0"};
const Variables under_open_mpi{{"OMPI_COMM_WORLD_SIZE", "4"}, {"OMPI_COMM_WORLD_RANK", "2"}};

}  // namespace

TEST_CASE("a GPU build with no GPU says so and runs on the CPU") {
  const auto decision = decide_device(DeviceChoice::automatic, {true, false, "no driver", ""});
  CHECK(decision.choice == Device::cpu);
  CHECK_THAT(decision.note, ContainsSubstring("no driver"));
  CHECK(decide_device(DeviceChoice::automatic, {true, true, "", ""}).choice == Device::gpu);
}

TEST_CASE("a run that is meant for GPUs takes the CPU only when told to") {
  const DeviceFacts batch_job{GENERATE(true, false), false, "no driver", "SLURM_GPUS=2"};
  CHECK_THROWS_WITH(decide_device(DeviceChoice::automatic, batch_job), ContainsSubstring("SLURM_GPUS=2"));
  CHECK(decide_device(DeviceChoice::cpu, batch_job).choice == Device::cpu);
  CHECK_THROWS_AS(decide_device(DeviceChoice::gpu, {true, false, "no driver", ""}), MachineError);
  CHECK_THROWS_AS(decide_device(DeviceChoice::automatic, {true, true, "rank 3 has none", ""}), MachineError);
}

TEST_CASE("Slurm, PBS and LSF jobs show whether they asked for GPUs") {
  CHECK(batch_gpu_request(with({{"SLURM_JOB_ID", "1"}, {"SLURM_JOB_GPUS", "0"}})) == "SLURM_JOB_GPUS=0");
  CHECK(batch_gpu_request(with({{"SLURM_JOB_ID", "1"}, {"SLURM_GPUS", "h100:2"}})) == "SLURM_GPUS=h100:2");
  CHECK(batch_gpu_request(with({{"PBS_JOBID", "1"}, {"NGPUS", "4"}})) == "NGPUS=4");
  CHECK_FALSE(batch_gpu_request(with({{"LSB_JOBID", "1"}, {"CUDA_VISIBLE_DEVICES", "0"}})).empty());
  CHECK(batch_gpu_request(with({{"SLURM_JOB_ID", "1"}, {"SLURM_GPUS_ON_NODE", "0"}})).empty());
  CHECK(batch_gpu_request(with({{"SLURM_JOB_ID", "1"}, {"CUDA_VISIBLE_DEVICES", "NoDevFiles"}})).empty());
  CHECK(batch_gpu_request(with({{"CUDA_VISIBLE_DEVICES", "0"}})).empty());
}

TEST_CASE("MPI gets device pointers only where it can take them") {
  CHECK(decide_device_halos(HaloChoice::automatic, "Some MPI", "").choice);
  CHECK_FALSE(decide_device_halos(HaloChoice::host, "Some MPI", "").choice);
  const auto fallback = decide_device_halos(HaloChoice::automatic, "Some MPI", "it is switched off");
  CHECK_FALSE(fallback.choice);
  CHECK_THAT(fallback.note, ContainsSubstring("it is switched off"));
  CHECK_THROWS_WITH(decide_device_halos(HaloChoice::device, "Some MPI", "it is switched off"),
                    ContainsSubstring("--halo host"));
}

TEST_CASE("ranks share a GPU only when there are too few") {
  using Names = std::vector<std::string>;
  CHECK(assign_gpus(std::vector(3, Names{"a", "b", "c", "d"})) == std::vector{0, 1, 2});
  CHECK(assign_gpus(std::vector(4, Names{"a", "b"})) == std::vector{0, 1, 0, 1});
  CHECK(assign_gpus({Names{"a"}, Names{"b"}}) == std::vector{0, 0});
  CHECK(assign_gpus({Names{"a", "b"}, Names{"c", "d"}, Names{"a", "b"}, Names{"c", "d"}}) ==
        std::vector{0, 0, 1, 1});
  CHECK(assign_gpus({Names{"a", "b"}, Names{"a"}}) == std::vector{1, 0});
}

TEST_CASE("threads fit the processors that each rank has") {
  CHECK(decide_threads(unbound(1)).choice == 16);
  CHECK(decide_threads(unbound(3)).choice == 5);
  CHECK(decide_threads(unbound(40)).choice == 1);

  ThreadFacts facts = unbound(2);
  facts.requested = 3;
  CHECK(decide_threads(facts).choice == 3);
  CHECK(decide_threads(facts).note.empty());
  facts.quota = 4.5;
  CHECK(decide_threads(facts).choice == 2);
  CHECK_THAT(decide_threads(facts).note, ContainsSubstring("OMP_NUM_THREADS=3"));

  facts = unbound(2);
  facts.processors = {{0}, {1}};
  CHECK(decide_threads(facts).choice == 1);
  CHECK_THAT(decide_threads(facts).note, ContainsSubstring("--bind-to none"));
}

TEST_CASE("the tightest control group limits memory and processors") {
  const std::string memory = "MemTotal: 9000 kB\nMemAvailable:    8000 kB";
  SECTION("version 2") {
    const FakeRoot root({{"proc/meminfo", memory},
                         {"proc/self/cgroup", "0::/job/step"},
                         {"sys/fs/cgroup/job/memory.max", "5000"},
                         {"sys/fs/cgroup/job/memory.current", "3000"},
                         {"sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 1500\nactive_file 500"},
                         {"sys/fs/cgroup/job/cpu.max", "max 100000"},
                         {"sys/fs/cgroup/job/step/memory.max", "max"},
                         {"sys/fs/cgroup/job/step/cpu.max", "250000 100000"}});
    CHECK(free_host_memory(root.path) == 4000);
    CHECK(processor_quota(root.path) == 2.5);
  }
  SECTION("version 1, in a container that sees its own group as the top") {
    const FakeRoot root({{"proc/meminfo", memory},
                         {"proc/self/cgroup", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "5000"},
                         {"sys/fs/cgroup/memory/memory.usage_in_bytes", "3000"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
    CHECK(free_host_memory(root.path) == 2000);
    CHECK(processor_quota(root.path) == 0.5);
  }
  SECTION("none") {
    const FakeRoot root(Variables{{"proc/meminfo", memory}});
    CHECK(free_host_memory(root.path) == 8000 * 1024);
    CHECK(std::isinf(processor_quota(root.path)));
  }
}

TEST_CASE("MPI starts only under a launcher with several ranks") {
  CHECK(Launcher::find(with(under_open_mpi)).needs_mpi());
  CHECK(Launcher::find(with({{"SLURM_STEP_NUM_TASKS", "4"}})).needs_mpi());
  CHECK(Launcher::find(with({{"PALS_RANKID", "0"}})).needs_mpi());
  CHECK_FALSE(Launcher::find(with({})).needs_mpi());
  CHECK_FALSE(
      Launcher::find(with({{"OMPI_COMM_WORLD_SIZE", "1"}, {"SLURM_STEP_NUM_TASKS", "4"}})).needs_mpi());
  CHECK_FALSE(Launcher::find(with({{"SLURM_JOB_ID", "1"}, {"SLURM_NTASKS", "4"}})).needs_mpi());
  CHECK_FALSE(Launcher::find(with({{"SLURM_STEP_NUM_TASKS", "4"}, {"SLURM_PTY_PORT", "9"}})).needs_mpi());
}

TEST_CASE("a rank's place on its host comes from mpirun before Slurm") {
  CHECK(rank_on_host(with({{"OMPI_COMM_WORLD_LOCAL_RANK", "3"}, {"SLURM_LOCALID", "0"}})) == 3);
  CHECK(rank_on_host(with({{"SLURM_LOCALID", "1"}})) == 1);
  CHECK_FALSE(rank_on_host(with({})));
}

TEST_CASE("a launcher whose ranks would each run alone is refused") {
  const Launcher mpirun = Launcher::find(with(under_open_mpi));
  CHECK(mpirun.rank == 2);
  CHECK(mpirun.conflict_with(open_mpi, 4).empty());
  CHECK_THAT(mpirun.conflict_with(mpich, 1), StartsWith("Wrong launcher"));
  CHECK_THAT(mpirun.conflict_with({}), ContainsSubstring("built without MPI"));

  const Launcher hydra =
      Launcher::find(with({{"PMI_SIZE", "2"}, {"PMI_RANK", "0"}, {"MPI_LOCALNRANKS", "2"}}));
  CHECK(hydra.conflict_with(mpich).empty());
  CHECK_THAT(hydra.conflict_with(open_mpi), StartsWith("Wrong launcher"));
  CHECK_THAT(Launcher::find(with({{"SLURM_STEP_NUM_TASKS", "4"}})).conflict_with(open_mpi, 1),
             ContainsSubstring("--mpi"));
}

TEST_CASE("the mpirun of Open MPI 4 is refused for Open MPI 5 before MPI starts") {
  const Launcher old =
      Launcher::find(with({{"OMPI_COMM_WORLD_SIZE", "2"}, {"OMPI_MCA_orte_hnp_uri", "1.0;tcp"}}));
  CHECK_THAT(old.conflict_with(open_mpi), StartsWith("Wrong launcher"));
  CHECK(old.conflict_with({"Open MPI 4.1.6", "/usr/lib/libmpi.so.40", "Open MPI 4.1.6"}).empty());
}

TEST_CASE("another release of MPI than the program was built against is named") {
  CHECK(library_mismatch(open_mpi).empty());
  CHECK_THAT(library_mismatch({"Open MPI 4.1.6", "/usr/lib/libmpi.so.40", "Open MPI 5.0.10"}),
             ContainsSubstring("Open MPI 4.1.6 (/usr/lib/libmpi.so.40)"));
}
