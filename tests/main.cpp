#include "tests/catch.hpp"

#include "core/communicator.hpp"
#include "core/error.hpp"
#include "tests/support/process.hpp"

int main(int argc, char** argv) {
  return bora::run_job(argc, argv, [&] {
    if (argc == 3 && std::string_view(argv[1]) == "--scenario") return bora::test::play(argv[2]);

    Catch::Session session;
    const bool is_parallel = bora::Communicator::world().size() > 1;
    // Ranks must take the tests in one order and draw the same random numbers. One that has left a test early
    // is out of step with the rest, so it stops there.
    const std::array<const char*, 3> defaults{argv[0], "--order=decl", "--rng-seed=1"};
    session.applyCommandLine(static_cast<int>(defaults.size()), defaults.data());
    if (is_parallel) session.configData().abortAfter = 1;

    const int status = session.run(argc, argv);
    if (status != 0 && is_parallel) throw bora::Error(bora::ExitStatus{status}, "The tests failed.");
    return status;
  });
}
