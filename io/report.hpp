// One web page about a run, which needs no other file and no network.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/simulation.hpp"

namespace bora {

inline constexpr const char* report_file = "report.html";
inline constexpr const char* convergence_file = "convergence.csv";

struct Report {
  std::string name;
  std::string setup, outcome;  ///< as the console showed them
  std::filesystem::path folder;
  std::vector<std::string> files;  ///< the run's, in that folder; pictures and histories among them are shown
};

std::string report_html(const Report& report, const Simulation& simulation);

}  // namespace bora
