#include "tests/catch.hpp"

#include "core/error.hpp"
#include "io/permeability.hpp"
#include "tests/support/scratch.hpp"

namespace bora::test {
namespace {

Image image_of(Index shape, const std::function<bool(Index)>& is_solid) {
  std::vector<std::uint8_t> values;
  for_each_cell({{}, shape}, [&](Index voxel) { values.push_back(is_solid(voxel) ? 1 : 0); });
  return {shape, values};
}

Permeability measure(const Image& image, const PermeabilityOptions& options = {}, bool periodic = false,
                     double voxel_size = 1, std::int64_t blocks = 0) {
  const Scratch folder(Communicator::world());
  RunOptions run;
  run.output = folder.path();
  run.outputs.fields = false;
  run.execution.blocks = blocks;
  return measure_permeability("sample", sample_of(image, voxel_size, {1, 1}, periodic), options, run);
}

/// The flow through a slit for each unit of force over viscosity: Poiseuille's parabola, summed over cells.
double slit_conductance(double width) { return width * (width * width + 0.5) / 12; }

/// Grains with no symmetry.
bool is_grain(Index voxel) {
  const auto near = [&](Vec centre, double radius) { return norm(cast<double>(voxel) - centre) < radius; };
  return near({1, 2, 0}, 3.2) || near({7, 6, 5}, 3.6) || near({11, 0, 3}, 2.7);
}

}  // namespace

TEST_CASE("a slit has Poiseuille's permeability along any axis, periodic or not, at any voxel size") {
  const int axis = GENERATE(0, 1, 2), across = (axis + 1) % 3;
  const bool periodic = GENERATE(false, true);
  const double size = std::array{1.0, 1e-6, 3e-9}.at(axis);
  Index shape{4, 4, 4};
  shape[across] = 14;
  const Image slit = image_of(shape, [&](Index voxel) { return voxel[across] < 2 || voxel[across] >= 12; });
  const Permeability result = measure(slit, {.axis = axis}, periodic, size);
  CHECK(result.converged);
  CHECK_THAT(result.porosity, WithinRel(10.0 / 14, 1e-12));
  CHECK_THAT(result.value, WithinRel(slit_conductance(10) / 14 * size * size, 0.002));
  CHECK_THAT(result.millidarcy(), WithinRel(result.value * 1.01325e15, 1e-6));
}

TEST_CASE("walls on the sides make a square duct of a half-filled sample") {
  const Image sample = image_of({4, 32, 16}, [](Index voxel) { return voxel.y >= 16; });
  // Shah and London's friction constant f Re = 14.227 gives k = a² / (2 f Re) for the side a.
  CHECK_THAT(measure(sample, {.sides = Sides::wall}).value, WithinRel(0.5 * 16 * 16 / (2 * 14.227), 0.01));
}

TEST_CASE("a sample that is not periodic equals the periodic one made of its mirror images", "[parallel]") {
  const Index shape{12, 9, 7};
  const Image mirrored =
      image_of({24, 18, 14}, [&](Index voxel) { return is_grain(lower(voxel, Index{23, 17, 13} - voxel)); });
  const PermeabilityOptions options{.axis = GENERATE(0, 2), .tolerance = 1e-4};
  CHECK_THAT(measure(image_of(shape, is_grain), options, false, 1, 11).value,
             WithinRel(measure(mirrored, options, true).value, 2e-4));
}

TEST_CASE("long slits in series settle in half of the pressure's time to diffuse along them") {
  constexpr double length = 600;
  const Image slits = image_of({600, 6, 1}, [](Index voxel) { return voxel.y >= (voxel.x < 300 ? 3 : 5); });
  const Permeability result = measure(slits, {.sides = Sides::wall});
  const double conductance = 2 / (1 / slit_conductance(3) + 1 / slit_conductance(5));
  CHECK(result.converged);
  CHECK_THAT(result.value, WithinRel(conductance / 6, 0.01));
  // With the diffusivity c² k / (porosity ν), an error falls a hundredfold in 4.6 L² / (π² D).
  const double diffusivity = conductance / 4 * 8 / 3;
  CHECK(static_cast<double>(result.steps) < 0.5 * 4.6 * length * length / (9.87 * diffusivity));
}

TEST_CASE("random samples end within the tolerance of their steady state") {
  const auto [porosity, seed] = GENERATE(std::pair(0.25, 1), std::pair(0.5, 2), std::pair(0.9, 3));
  const Image rock = random_spheres({48, 16, 16}, 3, porosity, seed);
  const Permeability quick = measure(rock, {}, true), exact = measure(rock, {.tolerance = 1e-4}, true);
  CHECK((quick.converged && exact.converged && exact.value > 0));
  CHECK_THAT(quick.value, WithinRel(exact.value, PermeabilityOptions{}.tolerance));
}

TEST_CASE("pores that do not connect give no permeability, and pockets add none", "[parallel]") {
  const bool periodic = GENERATE(false, true);
  const Image staircase =
      image_of({12, 8, 3}, [](Index voxel) { return voxel.x == 2 + std::abs(voxel.y - 4); });
  const Permeability blocked = measure(staircase, {}, periodic);
  CHECK((blocked.value == 0 && blocked.connected_porosity == 0 && blocked.steps == 0 && blocked.converged));

  const Image pocketed = image_of({8, 14, 1}, [](Index voxel) {
    const bool pocket = voxel.y == 10 && voxel.x != 4, speck = voxel.y == 12 && voxel.x == 3;
    return !(voxel.y >= 1 && voxel.y < 9) && !pocket && !speck;
  });
  const Permeability result = measure(pocketed, {.tolerance = 1e-3}, periodic);
  CHECK_THAT(result.porosity, WithinRel(72.0 / 112, 1e-12));
  CHECK_THAT(result.connected_porosity, WithinRel(64.0 / 112, 1e-12));
  CHECK_THAT(result.value, WithinRel(slit_conductance(8) / 14, 0.002));
}

TEST_CASE("a permeability that cannot be measured is refused with the cause") {
  const Image flat = image_of({6, 6, 1}, [](Index voxel) { return voxel.y == 0; });
  CHECK_THROWS_WITH(measure(flat, {.axis = 2}), ContainsSubstring("one slice"));
  CHECK_THROWS_WITH(measure(flat, {.sides = Sides::wall}, true), ContainsSubstring("no sides"));
  for (const bool solid : {false, true}) {
    CHECK_THROWS_WITH(measure(image_of({6, 6, 6}, [&](Index) { return solid; })),
                      ContainsSubstring("range of solid values"));
  }
}

}  // namespace bora::test
