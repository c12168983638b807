#include "tests/catch.hpp"
// Runs small flows and reads their files back.
#include <nlohmann/json.hpp>
#include <sstream>

#include "geometry/shape.hpp"
#include "io/files.hpp"
#include "solver/selection.hpp"
#include "tests/io/trial.hpp"

using namespace bora;
using namespace bora::test;

namespace {

nlohmann::json summary_of(const Trial& trial) {
  return nlohmann::json::parse(trial.scratch.read("summary.json"));
}

double worst_misplacement(const test::Snapshot& snapshot) {
  double worst = 0;
  for (const test::Node& node : snapshot.nodes) {
    if (node.material == 1) worst = std::max(worst, norm(node.velocity - marked_velocity(node.position)));
  }
  return worst;
}

}  // namespace

TEST_CASE("pieces are bounded, and share exactly one plane") {
  const Grid grid{.cells = {37, 5, 23}, .origin = {}, .placement = Placement::on_faces};
  const std::int64_t most_nodes = GENERATE(1, 30, 500);
  const Selection selection(grid, {.stride = GENERATE(1, 3)});
  const Box squares{{}, selection.nodes.max - Index{1, 1, 1}};
  std::vector<int> drawn(squares.count());
  for (const Piece& piece :
       cut_into_pieces(grid, decompose(grid, 2, 3), selection, most_nodes, Seams::shared)) {
    const Box between{piece.nodes.min, piece.nodes.max - Index{1, 1, 1}};
    REQUIRE(between.count() <= most_nodes);
    for_each_cell(between, [&](Index cell) { ++drawn.at(squares.offset(cell)); });
  }
  CHECK(std::ranges::count(drawn, 1) == squares.count());
}

TEST_CASE("any blocks give one image with every value at its coordinates", "[parallel]") {
  const Index cells = GENERATE(Index{13, 7, 0}, Index{7, 5, 6});
  const Placement placement = GENERATE(Placement::centred, Placement::on_faces);
  Trial trial;
  trial.options.execution.blocks = GENERATE(0, 60);
  const Setup setup = marked_box(cells, placement);
  trial.run(setup);

  const test::Snapshot snapshot = trial.series().at(0);
  const Box nodes = make_grid(setup.domain).nodes();
  const Vec inset =
      placement == Placement::centred ? 0.5 * spacing * Vec{1, 1, cells.z > 0 ? 1.0 : 0.0} : Vec{};
  CHECK(snapshot.real == "double");
  REQUIRE(std::ssize(snapshot.nodes) == nodes.count());
  CHECK(snapshot.nodes.front().position == setup.domain.min + inset);
  CHECK(snapshot.nodes.back().position == setup.domain.max - inset);
  CHECK(std::ranges::count(snapshot.nodes, 1, &test::Node::material) == summary_of(trial)["fluid_cells"]);
  CHECK(worst_misplacement(snapshot) < 1e-14);
}

TEST_CASE("blocks that shrink to the fluid lose none of it from the output", "[parallel]") {
  const Trial trial;
  Setup setup = marked_box({128, 96, 0});
  setup.bodies = {{"pond", circle(setup.domain.min + Vec{2, 2}, 1.4), Inside::fluid}};
  trial.run(setup);

  const test::Snapshot snapshot = trial.series().at(0);
  std::vector<std::pair<double, double>> fluid;
  for (const test::Node& node : snapshot.nodes) {
    if (node.material == 1) fluid.emplace_back(node.position.x, node.position.y);
  }
  std::ranges::sort(fluid);
  CHECK(snapshot.file.extension() == ".vtm");
  CHECK(std::unique(fluid.begin(), fluid.end()) - fluid.begin() == summary_of(trial)["fluid_cells"]);
  CHECK(worst_misplacement(snapshot) < 1e-14);
}

TEST_CASE("a series has the start, each period and the end, once each", "[parallel]") {
  Trial trial;
  trial.options.execution.precision = Precision::fp32;
  Setup setup = marked_box({8, 8, 0});
  const double end = GENERATE(0.25, 0.3);
  setup.stop = at_time(end);
  setup.outputs = {fields(every(0.1))};
  trial.run(setup);

  const std::vector<test::Snapshot> series = trial.series();
  REQUIRE(series.size() == 4);
  for (int n = 0; n < 4; ++n) CHECK_THAT(series[n].time, WithinAbs(std::min(0.1 * n, end), 1e-12));
  CHECK(series.back().real == "float");
  CHECK(summary_of(trial)["time"] == series.back().time);
  CHECK(summary_of(trial)["status"] == "finished");
}

TEST_CASE("a line has the flow at its points, and odd names stay text", "[parallel]") {
  const std::string name = "a,\"b\" <c>/../d";
  const Trial trial;
  Setup setup = marked_box({16, 16, 0});
  setup.boundaries = {wall(Face::rest).named(name + "\xff")};
  setup.outputs = {line(name, {0.1, 3.2}, {2.1, 4.7})};
  trial.run(setup);

  CHECK_THAT(summary_of(trial)["materials"][1]["name"].get<std::string>(), StartsWith(name));
  std::string text = trial.scratch.read("line_" + file_name_for(name) + ".csv");
  std::ranges::replace(text, ',', ' ');
  std::istringstream rows(text.substr(text.find('\n')));
  int count = 0;
  Vec at, velocity;
  for (double distance = 0, pressure = 0;
       rows >> distance >> at.x >> at.y >> at.z >> velocity.x >> velocity.y >> velocity.z >> pressure;
       ++count) {
    CHECK_THAT(distance, WithinAbs(spacing * count, 1e-12));
    CHECK(norm(velocity - marked_velocity(at)) < 1e-12);
  }
  CHECK(count == 11);
}

TEST_CASE("outputs and ends that cannot work are refused", "[parallel]") {
  const Trial trial;
  Setup setup = marked_box({8, 8, 0});
  const auto refused = [&](std::vector<Output> outputs, const char* cause) {
    setup.outputs = std::move(outputs);
    CHECK_THROWS_WITH(trial.run(setup), ContainsSubstring(cause));
  };
  refused({line("far", {0, 3}, {1e30, 3})}, "the domain spans");
  refused({line("twin", {0, 3}, {1, 3}), line("twin", {0, 2}, {1, 2})}, "different names");
  refused({fields(every(-1))}, "above 0");
  refused({fields(every_steps(0))}, "above 0");
  refused({ProbeOutput{"none", {}}}, "from 1 to");
  refused({ProbeOutput{"lost", {{0, NAN}}}}, "the domain spans");
  refused({FieldOutput{.quantities = {Quantity::reynolds_stress}}}, "--average-from");
  refused({FieldOutput{.view = {.stride = 0}}}, "stride");
  refused({FieldOutput{.view = {.slice = Slice{1, 50}}}}, "holds no node");
  refused({FieldOutput{.view = {.slice = Slice{2, 0}}}}, "across x or y");
  refused({FieldOutput{.view = {.box = {{Vec{0, 3}, Vec{NAN, 4}}}}}}, "holds no node");
  refused({Averaging{.start = -1}}, "Averaging needs");
  setup.stop = {.steps = 1'000'000'000'000};
  refused({fields(every_steps(1))}, "The output needs");
  setup.stop = at_time(NAN);
  refused({}, "end time");
  CHECK_FALSE(exists(trial.scratch / "summary.json"));
}

TEST_CASE("a flow that never settles ends, and says so") {
  const Trial trial;
  Setup setup = marked_box({4, 4, 0});
  setup.domain.periodic = {true, true};
  setup.initial = {};
  setup.fluid.acceleration = {1e-3, 0};  // nothing holds it back
  setup.stop = when_steady();
  trial.run(setup);
  CHECK(summary_of(trial)["status"] == "not_converged");
}

TEST_CASE("a run that diverges ends its series where and when that began", "[parallel]") {
  Trial trial;
  trial.options.checkpoints.interval = GENERATE(0, 1e-9);
  Setup setup = marked_box({40, 24, 0});
  setup.initial = {};
  // At t = 3 s, which is step 300, the lid jumps to several times the speed of sound near x = 6 m.
  const auto patch = [](Vec at) { return Vec{std::abs(at.x - 6) < 0.3 ? 1.0 : 0.0, 0}; };
  setup.boundaries = {moving_wall(
      Face::ymax, Velocity(patch, [](double time) { return time > 3 && time < 3.02 ? 400 : 0.1; }))};
  setup.scales.length = 1000;  // so that the plan, which looks at a few times only, does not see it coming
  setup.stop = at_time(100);
  CHECK_THROWS_AS(trial.run(setup), DivergenceError);
  CHECK(summary_of(trial)["status"] == "diverged");
  CHECK(summary_of(trial)["steps"] == 302);

  const Snapshot last = trial.series().back();
  const Node fastest = std::ranges::max(last.nodes, {}, [](const Node& node) { return norm(node.velocity); });
  CHECK_THAT(last.time, WithinAbs(3.02, 1e-12));
  CHECK(norm(fastest.position - Vec{6, 8}) < 1);
  CHECK_THAT(trial.scratch.read("report.html"),
             ContainsSubstring("step 302") && ContainsSubstring("data:image/png"));
}
