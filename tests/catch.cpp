#include "tests/catch.hpp"

#include <iostream>

namespace bora::test {

void skip(const std::string& reason) {
  std::cout << "\nSKIPPED (" << reason << "): " << Catch::getResultCapture().getCurrentTestName() << '\n';
#ifdef SKIP
  SKIP(reason);
#endif
  throw Catch::TestFailureException();  // before Catch2 3.3: leaves the test and records nothing
}

}  // namespace bora::test
