// Gathers the facts from every rank, and applies the rules of core/policy.hpp.
#include "core/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/gpu.hpp"
#include "core/host.hpp"
#include "core/launcher.hpp"
#include "core/policy.hpp"

namespace bora {
namespace {

/// Every rank's list. Items hold no spaces.
template <class T>
std::vector<std::vector<T>> gather_lists(const Communicator& ranks, const std::vector<T>& mine) {
  std::vector<std::vector<T>> lists;
  for (const std::string& text : ranks.gather(fmt::format("{}", fmt::join(mine, " ")))) {
    std::istringstream items(text);
    lists.emplace_back(std::istream_iterator<T>(items), std::istream_iterator<T>());
  }
  return lists;
}

void note(Machine& machine, const std::string& line) {
  const std::string agreed = machine.communicator.first(line);
  if (!agreed.empty()) machine.notes.push_back(agreed);
}

/// The first rank's problem, with that rank's name unless every rank has one.
std::string first_problem(const Machine& machine, const std::string& problem) {
  const Communicator& ranks = machine.communicator;
  const bool all = ranks.reduced<std::int64_t>(!problem.empty(), Reduction::min);
  if (all || problem.empty()) return ranks.first(problem);
  return ranks.first(fmt::format("on rank {} ({}) {}", ranks.rank(), machine.host, problem));
}

void choose_threads(Machine& machine, const Communicator& host) {
  const double quota = processor_quota();
  const auto [threads, line] = decide_threads(
      {.processors = gather_lists(host, allowed_processors()),
       .rank = host.rank(),
       .quota = quota,
       .launcher_processors =
           Launcher::find(process_environment).kind == Launcher::Kind::open_mpi ? launcher_processors() : 0,
       .requested = leading_number(process_environment("OMP_NUM_THREADS"))});
  machine.threads = threads;
  omp_set_num_threads(threads);
  set_short_of_quota(host.size() > quota);
  if (machine.device == Device::cpu) note(machine, line);
}

std::vector<gpu::Card> choose_device(Machine& machine, DeviceChoice wish) {
  if (wish == DeviceChoice::cpu) return {};
  const Communicator& ranks = machine.communicator;
  gpu::Survey survey;
  ranks.agree([&] { survey = gpu::survey(); });
  const auto [device, line] =
      decide_device(wish, {.is_gpu_build = gpu::is_built(),
                           .any_rank_has_gpu = ranks.reduced(std::ssize(survey.cards), Reduction::max) > 0,
                           .absence = first_problem(machine, survey.absence),
                           .batch_request = ranks.first(batch_gpu_request(process_environment))});
  machine.device = device;
  note(machine, line);
  return survey.cards;
}

void open_gpu(Machine& machine, const Communicator& host, const std::vector<gpu::Card>& cards) {
  std::vector<std::string> uuids;
  for (const gpu::Card& card : cards) uuids.push_back(card.uuid);
  const auto visible = gather_lists(host, uuids);
  const std::vector<int> places = assign_gpus(visible);
  const int place = places[host.rank()];
  int sharers = 0;
  for (int rank = 0; rank < host.size(); ++rank) sharers += visible[rank][places[rank]] == uuids[place];

  machine.name = cards[place].name;
  machine.gpu_uuid = uuids[place];
  machine.communicator.agree([&] { gpu::open(place); });
  machine.device_memory = gpu::free_memory() / sharers;  // now that all who share the card have opened it
  machine.shared_gpu = machine.communicator.reduced<std::int64_t>(sharers, Reduction::max) > 1;
  note(machine, sharers == 1
                    ? ""
                    : fmt::format("{} ranks on {} share one GPU and take turns on it: one rank for each "
                                  "GPU is faster.",
                                  sharers, machine.host));
}

void choose_halos(Machine& machine, HaloChoice wish) {
  const auto [device_halos, line] =
      decide_device_halos(wish, mpi::library().name, first_problem(machine, mpi::device_pointer_obstacle()));
  machine.device_halos = device_halos;
  note(machine, line);
}

}  // namespace

Machine Machine::choose(const Communicator& communicator, DeviceChoice device, HaloChoice halo) {
  Machine machine;
  machine.communicator = communicator;
  machine.host = host_name();
  const Communicator host = communicator.on_this_host();
  if (communicator.size() > 1) note(machine, library_mismatch(mpi::library()));

  const std::vector<gpu::Card> cards = choose_device(machine, device);
  if (machine.device == Device::gpu) {
    open_gpu(machine, host, cards);
    if (communicator.size() > 1) choose_halos(machine, halo);
  } else if (halo == HaloChoice::device) {
    throw InputError("--halo device needs a GPU, but this run is on the CPU. Leave --halo out.");
  }
  choose_threads(machine, host);

  machine.host_memory = std::min(free_host_memory() / host.size(), free_address_space());
  if (machine.device == Device::cpu) {
    machine.name = processor_name();
    machine.device_memory = machine.host_memory;
  }
  return machine;
}

}  // namespace bora
