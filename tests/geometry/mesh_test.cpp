#include "tests/catch.hpp"

#include "tests/geometry/fixtures.hpp"

namespace bora::test {
namespace {

const Grid grid = unit_grid({12, 12, 12});

Soup turned(Soup soup, std::size_t first, std::size_t step) {
  for (std::size_t n = first; n < soup.triangles.size(); n += step)
    std::swap(soup.triangles[n][0], soup.triangles[n][1]);
  return soup;
}

}  // namespace

TEST_CASE("a meshed box equals the shape, with faces on cells, between them or anywhere") {
  const double shift = GENERATE(0.0, 0.5, 0.27);
  const Inside inside = GENERATE(Inside::solid, Inside::fluid);
  const Vec min = Vec{2, 3, 4} + Vec{shift, shift, shift}, max = min + Vec{6, 6, 4};
  CAPTURE(shift, inside);
  CHECK(differences(with_body(grid, Mesh(box_soup(min, max)), inside),
                    with_body(grid, box(min, max), inside)) == 0);
}

TEST_CASE("a mesh with holes, flipped or repeated faces, cracks or T-junctions equals the sound one") {
  const Vec min{2.21, 3.13, 2.68}, max{9.34, 8.42, 9.65};
  const Inside inside = GENERATE(Inside::solid, Inside::fluid);
  Soup soup = box_soup(min, max);
  double tolerance = 1e-6;
  SECTION("a missing triangle") { soup.triangles.erase(soup.triangles.begin() + 3); }
  SECTION("a missing face") { soup.triangles.resize(10); }
  SECTION("every other face flipped") { soup = turned(soup, 0, 2); }
  SECTION("inside out") { soup = turned(soup, 0, 1); }
  SECTION("every face twice") { soup = box_soup(min, max, soup); }
  SECTION("T-junctions") { soup = box_soup(min, max, {}, 3); }
  SECTION("cracks") {
    std::mt19937 random;
    for (Vec& vertex : soup.vertices)
      vertex[static_cast<int>(random() % 3)] += 1e-4 * static_cast<double>(random() % 10);
    tolerance = 2e-3;
  }
  CHECK(differences(with_body(grid, Mesh(soup), inside), with_body(grid, box(min, max), inside), tolerance) ==
        0);
  CHECK_THAT(Mesh(soup).volume(inside), WithinRel(7.13 * 5.29 * 6.97, 1e-3));
}

TEST_CASE("overlapping parts are their union, whichever way each faces") {
  const Inside inside = GENERATE(Inside::solid, Inside::fluid);
  const Vec a{1.2, 1.3, 1.4}, b{7.3, 7.1, 7.2}, c{4.13, 3.24, 2.15}, d{10.26, 6.47, 10.38};
  const Soup soup = turned(box_soup(c, d, box_soup(a, b)), GENERATE(12, 24), 1);
  CHECK(differences(with_body(grid, Mesh(soup), inside), with_body(grid, box(a, b) | box(c, d), inside)) ==
        0);
}

TEST_CASE("a part within a vessel is an obstacle, and within a solid is a cavity only if it faces inwards") {
  const Vec a{1.2, 1.3, 1.4}, b{10.3, 10.1, 10.2}, c{4.1, 3.2, 4.3}, d{7.2, 6.4, 8.3};
  const Soup outwards = box_soup(c, d, box_soup(a, b)), inwards = turned(outwards, 12, 1);
  const Shape hollow = box(a, b) - box(c, d);
  CHECK(differences(with_body(grid, Mesh(outwards), Inside::fluid), with_body(grid, hollow, Inside::fluid)) ==
        0);
  CHECK(differences(with_body(grid, Mesh(inwards), Inside::fluid), with_body(grid, hollow, Inside::fluid)) ==
        0);
  CHECK(differences(with_body(grid, Mesh(inwards)), with_body(grid, hollow)) == 0);
  CHECK(differences(with_body(grid, Mesh(outwards)), with_body(grid, box(a, b))) == 0);
  CHECK(Mesh(outwards).normal(0, Inside::fluid) == Vec{1, 0, 0});
  CHECK(Mesh(outwards).normal(12, Inside::fluid) == Vec{-1, 0, 0});
}

TEST_CASE("a part thinner than a cell blocks the flow, and keeps its volume") {
  const Mesh plate =
      Mesh(box_soup({-9, -0.05, -9}, {9, 0.05, 9})).rotated(15, {1, 0, 2}).translated({6, 6, 6});
  CHECK(report_on(with_body(grid, plate)).components.size() == 2);
  const Mesh fin = plate.scaled(0.45, {6, 6, 6});
  CHECK_THAT(report_on(with_body(grid, fin)).bodies[0].voxel_volume,
             WithinRel(fin.volume(Inside::solid), 0.1));
}

TEST_CASE("a cup stays open, and a baffle parts its vessel") {
  Soup cup = sphere_soup({6, 6, 4}, 4.2, 8);
  std::erase_if(cup.triangles, [&](Triangle t) { return cup.vertices[t[0]].z + cup.vertices[t[2]].z < 8; });
  CHECK(report_on(with_body(grid, Mesh(cup))).fluid_cells == grid.box().count());
  CHECK(Mesh(cup).repairs(Inside::solid) == "1 open piece kept as thin wall");
  CHECK(report_on(with_body(grid, Mesh(sphere_soup({6, 6, 6}, 4.2, 8)).as_sheet())).components.size() == 2);

  // Two boxes that share one face.
  Soup rooms = box_soup({1.2, 1.2, 1.2}, {6.1, 9.2, 9.2}, box_soup({6.1, 1.2, 1.2}, {10.2, 9.2, 9.2}));
  rooms.triangles.erase(rooms.triangles.begin(), rooms.triangles.begin() + 2);
  const GeometryReport report = report_on(with_body(grid, Mesh(rooms), Inside::fluid));
  CHECK(report.components.size() == 2);
  CHECK(report.fluid_cells == 9 * 8 * 8);
}

TEST_CASE("a closed mesh's volume on the grid is within 1% at a tenth of 200 cells") {
  const Mesh mesh =
      GENERATE(Mesh(sphere_soup({12, 12, 12}, 10, 24)), Mesh(box_soup({1.6, 1.6, 1.6}, {22.4, 20.4, 21.4})),
               Mesh(pipe_soup(7, 14, true)).rotated(40, {1, 2, 0}).translated({8, 14, 7}));
  const Inside inside = GENERATE(Inside::solid, Inside::fluid);
  const BodyReport report = report_on(with_body(unit_grid({24, 24, 24}), mesh, inside)).bodies[0];
  CHECK_THAT(report.voxel_volume, WithinRel(*report.mesh_volume, 0.01));
}

TEST_CASE("a vessel's faces on the domain's leave those links to the domain, unless they are named") {
  const Grid channel{3, {10, 6, 6}, {0.0205, 0.0205, 0.0205}, 0.041};
  const std::array<FaceSurface, 6> faces{{{3, 0}, {4, 0}, {2, 1}, {2, 1}, {2, 1}, {2, 1}}};
  Soup soup = box_soup({}, cast<double>(Vec3<float>{0.41f, 0.246f, 0.246f}));
  soup.parts = {"inlet"};
  soup.part_of.assign(12, -1);
  soup.part_of[0] = soup.part_of[1] = 0;
  BodySurface vessel{{"channel", Mesh(soup), Inside::fluid}, body};
  CHECK(differences(Geometry(channel, faces, {vessel}), Geometry(channel, faces), 0) == 0);

  vessel.patches = {{"inlet", patch}};
  const GeometryReport report = report_on(Geometry(channel, faces, {vessel}));
  CHECK(report.surfaces[3].links == 0);
  CHECK(report.surfaces[patch].links == report.surfaces[4].links);
  vessel.patches = {{"outlet", patch}};
  CHECK_THROWS_WITH(Geometry(channel, faces, {vessel}), ContainsSubstring("Its parts are: inlet"));
}

TEST_CASE("a mesh in 2D is its section by the plane z = 0") {
  const Grid plane = unit_grid({12, 12, 1});
  const Inside inside = GENERATE(Inside::solid, Inside::fluid);
  const double bottom = GENERATE(-1.0, 0.0, -2.0);
  const Mesh prism(box_soup({2, 3.5, bottom}, {9.3, 8, bottom + 2}));
  CHECK(differences(with_body(plane, prism, inside), with_body(plane, box({2, 3.5}, {9.3, 8}), inside)) == 0);
  CHECK_THROWS_WITH(with_body(plane, prism.translated({0, 0, 5})), ContainsSubstring("plane z = 0"));
}

TEST_CASE("a pipe's caps or open ends are found, and work as openings at any angle") {
  const bool capped = GENERATE(true, false);
  const Vec start{7, 8, 7}, axis = rotation(35, {-1, 1, 0}, {}).apply({0, 0, 1});
  const Mesh pipe = Mesh(pipe_soup(5, 14, capped)).rotated(35, {-1, 1, 0}).translated(start);
  std::vector<Cap> caps = find_caps(pipe);
  REQUIRE(caps.size() == 2);
  std::ranges::sort(caps, {}, [](const Cap& cap) { return cap.disc.centre.z; });
  CHECK(norm(caps[0].disc.centre - start) < 1e-9);
  CHECK(norm(caps[1].disc.centre - start - 14.0 * axis) < 1e-9);
  CHECK(norm(caps[0].disc.normal + axis) < 1e-9);
  CHECK_THAT(caps[0].area, WithinRel(25 * pi, 0.005));
  CHECK_THAT(caps[0].disc.radius, WithinRel(5.0, 0.02));
  CHECK(caps[0].open == !capped);
  CHECK(find_caps(Mesh(sphere_soup({}, 1, 6))).empty());

  const Grid room = unit_grid({22, 22, 24});
  const Geometry geometry(room, walls, {{{"pipe", pipe, Inside::fluid}, body}},
                          {{"in", caps[0].disc, patch}, {"out", caps[1].disc, other_patch}});
  const BlockGeometry block = geometry.build(room.box(), all_directions);
  int wrong = 0;
  for_each_link(block, [&](Index cell, const CutLink& link) {
    const double along = dot(crossing_of(room, cell, link) - start, axis);
    wrong += link.material != (along < 1e-5 ? patch : along > 14 - 1e-5 ? other_patch : body);
  });
  CHECK(wrong == 0);
  CHECK(std::ranges::count(block.materials, patch) > 50);
}

TEST_CASE("triangles that cannot be a mesh are refused") {
  CHECK_THROWS_WITH(Mesh(Soup{}), ContainsSubstring("no triangles"));
  CHECK_THROWS_WITH(Mesh(Soup{{{}, {1}, {0, 1}}, {{0, 1, 3}}}), ContainsSubstring("vertex 3"));
  CHECK_THROWS_WITH(Mesh(Soup{{{}, {infinity}, {0, 1}}, {{0, 1, 2}}}), ContainsSubstring("finite"));
}

}  // namespace bora::test
