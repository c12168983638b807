#include "tests/catch.hpp"

#include "geometry/disjoint_sets.hpp"
#include "geometry/image.hpp"
#include "tests/geometry/fixtures.hpp"

namespace bora::test {
namespace {

/// The components' sizes, largest first, by following every uncut link of the whole grid.
std::vector<std::int64_t> sizes_by_flooding(const Geometry& geometry, DirectionSet directions) {
  const Grid& grid = geometry.grid();
  const auto facts = facts_of(geometry.build(grid.box(), directions));
  DisjointSets sets(facts.size());
  std::vector<std::int64_t> fluid, sizes(facts.size());
  for (std::int64_t n = 0; n < std::ssize(facts); ++n) {
    if (facts[n].material != fluid_material) continue;
    fluid.push_back(n);
    for_each_in(usable_directions(grid, directions), [&](int d) {
      if (!facts[n].links.contains(d))
        sets.join(n, grid.box().offset(grid.wrap(grid.box().cell(n) + step_of(d))));
    });
  }
  for (std::int64_t n : fluid) ++sizes[sets.find(n)];
  std::erase(sizes, 0);
  std::ranges::sort(sizes, std::greater());
  return sizes;
}

GeometryReport report_in_parts(const Geometry& geometry, DirectionSet directions, std::int64_t side) {
  const Communicator world = Communicator::world();
  Survey all(geometry, directions);
  int turn = 0;
  for (const WrappedBox& part : cut_into_pieces(geometry.grid(), geometry.grid().box(), side)) {
    if (turn++ % world.size() == world.rank())
      all.add(part.box, geometry.build(part.box.grown(geometry.grid().margin(1)), directions));
  }
  return all.total(world);
}

}  // namespace

TEST_CASE("components are those of a flood fill, for any blocks and ranks", "[parallel]") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 12; ++trial) {
    const Grid grid =
        unit_grid({13, 9, trial % 3 == 0 ? 1 : 7}, {trial % 2 == 0, trial % 4 == 0, trial % 3 == 1});
    std::vector<std::uint8_t> values(grid.box().count());
    for (auto& value : values) value = random() % 100;
    const DirectionSet directions = trial % 4 == 1 ? axis_directions(3) : all_directions;
    const Geometry geometry(
        grid, walls,
        {{{"rock", voxels(Image(grid.cells, values), 1, {0, trial < 8 ? 10.0 * trial + 10 : 1})}, body},
         {{"shell", sheet(sphere({6, 4, 0}, 3.3))}, patch}});
    const GeometryReport report = report_in_parts(geometry, directions, 2 + trial % 5);
    std::vector<std::int64_t> sizes;
    for (const Component& component : report.components) sizes.push_back(component.cells);
    CAPTURE(trial);
    CHECK(sizes == sizes_by_flooding(geometry, directions));
    const GeometryReport alone = survey(geometry, directions, Communicator::self());
    CHECK(report.notes == alone.notes);
    CHECK(report.fluid_volume == alone.fluid_volume);
  }
}

TEST_CASE("a sealed pocket is reported with its size, place and walls, and can be filled", "[parallel]") {
  const Geometry geometry =
      with_body(unit_grid({12, 12, 12}), box({2, 2, 2}, {10, 10, 10}) - box({4, 4, 5}, {7, 8, 7}));
  const GeometryReport report = report_in_parts(geometry, all_directions, 5);
  REQUIRE(report.components.size() == 2);
  CHECK(report.components[1].cells == 24);
  CHECK(report.components[1].box == Box{{4, 4, 5}, {7, 8, 7}});
  CHECK(report.components[0].materials[wall]);
  CHECK_FALSE(report.components[1].materials[wall]);
  CHECK_THAT(report.notes.at(0), StartsWith("1 pocket is sealed off"));
  const auto is_pocket = [](const Component& component) { return !component.spans[0]; };
  CHECK(differences(fill_components(geometry, all_directions, Communicator::world(), is_pocket, body),
                    with_body(geometry.grid(), box({2, 2, 2}, {10, 10, 10}))) == 0);
}

TEST_CASE("pores connect along a periodic axis only if they meet their own image", "[parallel]") {
  const Grid grid = unit_grid({12, 12, 1}, {true, false, false});
  const auto spans = [&](const Shape& pores) {
    return report_in_parts(with_body(grid, pores, Inside::fluid), all_directions, 5)
        .components.at(0)
        .spans[0];
  };
  CHECK(spans(box({0, 2}, {12, 4})));
  CHECK_FALSE(spans(box({0, 2}, {7, 4}) | box({5, 2}, {7, 10}) | box({5, 8}, {12, 10})));
  CHECK_FALSE(spans(box({0, 2}, {3, 4}) | box({9, 2}, {12, 4})));
}

TEST_CASE("an empty domain's report equals the one from its blocks") {
  Grid grid = unit_grid({5, 4, GENERATE(1, 3)}, {GENERATE(false, true), false, false});
  grid.placement = GENERATE(Placement::centred, Placement::on_faces);
  const Geometry geometry(grid, {{{5, 1}, {4, 0}, {2, 0}, {3, 0}, {6, 0}, {7, 2}}});
  const GeometryReport quick = report_on(geometry), built = report_in_parts(geometry, all_directions, 3);
  CHECK(quick.components.at(0).materials == built.components.at(0).materials);
  CHECK(quick.components.at(0).spans == built.components.at(0).spans);
  for (int material = 2; material < 8; ++material) {
    CHECK(quick.surfaces[material].links == built.surfaces[material].links);
    CHECK(quick.surfaces[material].bounds.min == built.surfaces[material].bounds.min);
  }
}

TEST_CASE("discs across a pipe keep only the fluid between them", "[parallel]") {
  const Grid grid = unit_grid({30, 14, GENERATE(1, 14)});
  const Vec start{0, 6, grid.dimensions == 3 ? 7.0 : 0.0}, axis = Vec{15, 1, 0} / norm({15, 1, 0});
  const BodySurface pipe{{"pipe", cylinder(start - 5.0 * axis, start + 40.0 * axis, 4.3), Inside::fluid},
                         body};
  const double flip = GENERATE(1.0, -1.0);
  const auto cut = [&](double radius) {
    const std::vector<DiscSurface> discs{{"in", {start + 8.0 * axis, -flip * axis, radius}, patch},
                                         {"out", {start + 19.0 * axis, axis, radius}, other_patch}};
    return cut_off_beyond_discs(Geometry(grid, walls, {pipe}, discs), Communicator::world());
  };
  const GeometryReport report = survey(cut(4.5), all_directions, Communicator::world());
  REQUIRE(report.components.size() == 1);
  CHECK((report.components[0].materials[patch] && report.components[0].materials[other_patch]));
  CHECK(report.fluid_cells ==
        report_on(with_body(grid, cylinder(start + 8.0 * axis, start + 19.0 * axis, 4.3), Inside::fluid))
            .fluid_cells);
  CHECK_THROWS_WITH(cut(2), ContainsSubstring("does not close the vessel"));
}

TEST_CASE("a disc on a face of the domain is an orifice") {
  const Geometry geometry(unit_grid({8, 12, 1}), walls, {}, {{"jet", {{0, 6}, {-1, 0}, 2}, patch}});
  const SurfaceReport jet = report_on(geometry).surfaces[patch];
  CHECK(jet.bounds.min == Vec{0, 4});
  CHECK(jet.bounds.max == Vec{0, 8});
}

TEST_CASE("frontal areas, bounds and centres are those of the true surface", "[parallel]") {
  const Communicator world = Communicator::world();
  const Grid grid = unit_grid({20, 20, 10});
  const Vec centre{10.2, 9.7, 5.1};
  const auto area = [&](const Geometry& geometry, Vec direction = {1, 0, 0}) {
    return frontal_area(geometry, body, direction, world);
  };
  CHECK_THAT(area(with_body(unit_grid({20, 20, 1}), circle(centre, 3.3)), {1, 1, 0}), WithinRel(6.6, 1e-5));
  CHECK_THAT(area(with_body(grid, sphere(centre, 4))), WithinRel(16 * pi, 1e-4));
  CHECK_THAT(area(with_body(grid, signed_distance([=](Vec p) { return norm(p - centre) - 4; }))),
             WithinRel(16 * pi, 1e-3));
  CHECK_THAT(area(with_body(grid, circle(centre, 3))), WithinRel(60.0, 1e-5));
  CHECK_THAT(area(with_body(grid, Mesh(box_soup({8, 8, 2}, {12, 12, 5})).rotated(45, {0, 0, 1}, centre))),
             WithinRel(12 * std::sqrt(2), 1e-4));
  CHECK_THAT(area(with_body(grid, voxels(Image({2, 2, 1}, {1, 0, 0, 0}), 3, {1, 1}, centre))),
             WithinRel(9.0, 1e-4));
  CHECK(norm(report_on(with_body(grid, sphere(centre, 4))).bodies[0].bounds.centre() - centre) < 1e-12);

  // A post that is part of a channel's own mesh.
  const Mesh channel(box_soup({8, 7.2, 0}, {11, 11.3, 10}, box_soup({}, {20, 20, 10})));
  const Geometry geometry(grid, walls,
                          {{{"channel", channel, Inside::fluid}, body, {{circle({10, 10}, 6), patch}}}});
  CHECK_THAT(frontal_area(geometry, patch, {1, 0, 0}, world), WithinRel(41.0, 1e-3));
  CHECK(report_on(geometry).surfaces[body].links == 0);
}

TEST_CASE("a body in the wrong unit, or one that touches no fluid, is refused with the cause", "[parallel]") {
  const Grid grid = unit_grid({10, 10, 10});
  const auto check = [&](const Geometry& geometry) {
    survey(geometry, all_directions, Communicator::world());
  };
  const Mesh cube(box_soup({-3, -3, -3}, {3, 3, 3}));
  CHECK_THROWS_WITH(check(with_body(grid, cube.scaled(1000))),
                    StartsWith("No cell is fluid") && ContainsSubstring("unit is probably wrong"));
  CHECK_THROWS_WITH(check(with_body(grid, cube.scaled(1000), Inside::fluid)),
                    ContainsSubstring("(3000, 3000, 3000) m"));
  CHECK_THROWS_WITH(check(with_body(grid, cube.scaled(1e-3).translated({5.5, 5.5, 5.5}))),
                    ContainsSubstring("unit is probably wrong"));
  CHECK_THROWS_WITH(check(with_body(grid, cube.translated({30, 0, 0}))),
                    ContainsSubstring("touches no fluid"));
  CHECK_THROWS_WITH(with_body(grid, cube.scaled(1e9)), ContainsSubstring("Check its unit"));
  CHECK_THROWS_WITH(check(Geometry(grid, walls, {}, {{"in", {{50, 5, 5}, {1, 0, 0}, 2}, patch}})),
                    ContainsSubstring("disc \"in\""));
  CHECK_THROWS_WITH(check(Geometry(grid, walls, {{{"cube", cube}, body, {{sphere({9, 9, 9}, 1), patch}}}})),
                    ContainsSubstring("chosen region"));
}

}  // namespace bora::test
