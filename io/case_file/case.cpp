#include "io/case_file/case.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/region.hpp"
#include "io/case_file/bodies.hpp"
#include "io/case_file/boundaries.hpp"
#include "io/case_file/fields.hpp"
#include "io/case_file/models.hpp"
#include "io/case_file/outputs.hpp"
#include "io/case_file/toml.hpp"
#include "io/files.hpp"
#include "io/options.hpp"
#include "solver/surfaces.hpp"

namespace bora::case_file {
namespace {

constexpr const char* needs_heat = "needs the table [heat], with a diffusivity.";

void take_scales(Keys& keys, Setup& setup) {
  keys.need("length", setup.scales.length, positive);
  keys.need("velocity", setup.scales.velocity, positive);
}

void take_fluid(Keys& keys, Setup& setup) {
  keys.take("viscosity", setup.fluid.viscosity, positive);
  setup.fluid.rheology = take_rheology(keys);
  if (!setup.fluid.rheology) keys.demand("viscosity");
  keys.take("density", setup.fluid.density, positive);
  keys.take("acceleration", setup.fluid.acceleration);
}

void take_initial(Keys& keys, Setup& setup) {
  keys.take("velocity", setup.initial.velocity, make_grid(setup.domain));
  keys.take("pressure", setup.initial.pressure, make_grid(setup.domain));
  if (const auto temperature = keys.find("temperature")) {
    if (!setup.heat) temperature->refuse(needs_heat);
    read(*temperature, setup.heat->initial, make_grid(setup.domain));
  }
}

void take_numerics(Keys& keys, Setup& setup) {
  keys.take("lattice", setup.numerics.lattice, lattice_words());
  keys.take("wall_rule", setup.numerics.wall_rule, wall_rule_words());
  keys.one_of({"lattice_velocity", "relaxation_time"});
  keys.take("lattice_velocity", setup.numerics.lattice_velocity, positive);
  keys.take("relaxation_time", setup.numerics.relaxation_time, Range{.min = 0.5, .excludes_min = true});
}

void take_forces(Keys& keys, Setup& setup) {
  keys.take("on_bodies", setup.forces.on_bodies);
  keys.take("drag", setup.forces.drag);
  keys.take("lift", setup.forces.lift);
  keys.take("centre", setup.forces.centre);
  keys.take("every", setup.forces.period, positive);
  keys.take("mean_from", setup.forces.mean_from, at_least(0));
}

void take_wall_shear(Keys& keys, Setup& setup) {
  WallShear& shear = setup.wall_shear.emplace();
  keys.take("on", shear.on);
  keys.take("cycle", shear.cycle, positive);
  keys.take("every", shear.period, positive);
}

void take_run(Keys& keys, Setup& setup) {
  keys.take("end_time", setup.stop.time, at_least(0));
  keys.take("steps", setup.stop.steps, at_least(0));
  keys.take("steady_tolerance", setup.stop.steady_tolerance, positive);
  keys.take("wall_time", setup.stop.wall_time, positive);
}

/// The tables that hold plain keys. They are read in this order, once the domain and the surfaces are known.
struct Section {
  const char* key;
  void (*take)(Keys&, Setup&);
};
constexpr std::array sections{
    Section{"fluid", take_fluid},
    Section{"collision", take_collision},
    Section{"turbulence", take_turbulence},
    Section{"heat", take_heat},
    Section{"initial", take_initial},
    Section{"forces", take_forces},
    Section{"numerics", take_numerics},
    Section{"wall_shear", take_wall_shear},
    Section{"run", take_run},
};

/// Each may use those before it.
void read_constants(const Entry& entry, Constants& constants) {
  for (const auto& member : entry.members()) {
    if (constants.size() == 1000) entry.refuse("can hold at most 1000 constants.");
    member.second.locate([&] { check_constant_name(member.first); });
    const auto value = member.second.as<double>();
    constants[member.first] = value;
  }
}

/// A list of tables, or one table alone.
std::vector<Entry> tables_in(const std::optional<Entry>& entry, std::size_t most) {
  if (!entry) return {};
  std::vector<Entry> tables = entry->get<Value::Table>() ? std::vector{*entry} : entry->items();
  if (tables.size() > most) tables[most].refuse("is one too many.");
  return tables;
}

/// From the domain's corners, or else from an image in memory.
int dimensions_of(const Entry& domain, const std::vector<Entry>& bodies) {
  if (const auto min = Keys(domain).find("min")) {
    const auto* list = min->get<Value::List>();
    if (list == nullptr || list->size() < 2 || list->size() > 3) min->expect("a list of 2 or 3 numbers");
    return static_cast<int>(list->size());
  }
  for (const Entry& body : bodies) {
    const auto image = Keys(body).find("image");
    if (image && image->get<Array>() && image->get<Array>()->shape.size() == 2) return 2;
  }
  return 3;
}

bool is_opened(const Setup& setup, int face) {
  return setup.domain.periodic[face / 2] ||
         std::ranges::any_of(setup.boundaries, [&](const Boundary& boundary) {
           return std::ranges::count(boundary.where.faces, static_cast<Face>(face)) > 0;
         });
}

/// Around the bodies that hold the fluid. A face that is a boundary cuts into them instead, so that the fluid
/// meets it before any cap of theirs. All faces lie on an image's own.
void fit_domain(const Entry& entry, Setup& setup) {
  Bounds bounds;
  bool is_image = false;
  for (const Body& body : setup.bodies) {
    is_image |= body.region->is_voxels();
    if (body.inside == Inside::fluid || body.region->is_voxels()) bounds.add(body.region->bounds());
  }
  Domain& domain = setup.domain;
  const Domain around = Domain::around(bounds, domain.spacing);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (!std::isfinite(bounds.size()[axis])) {
      entry.refuse("needs min and max, unless there is an image, or a body with inside = \"fluid\".");
    }
    const double cut = is_image ? 0 : 0.001 * domain.spacing;
    domain.min[axis] = is_image || is_opened(setup, 2 * axis) ? bounds.min[axis] + cut : around.min[axis];
    const double cells = std::floor((bounds.max[axis] - cut - domain.min[axis]) / domain.spacing + 1e-6);
    domain.max[axis] = is_image || is_opened(setup, 2 * axis + 1) ? domain.min[axis] + cells * domain.spacing
                                                                  : around.max[axis];
  }
}

void read_domain(const Entry& entry, Setup& setup) {
  enum class Axis { x, y, z };
  Domain& domain = setup.domain;
  domain.dimensions = entry.context().dimensions;
  Keys keys(entry);
  const bool has_corners = keys.find("min") || keys.find("max");
  if (has_corners) keys.need("min", domain.min);
  if (has_corners) keys.demand("max");
  const auto size = keys.one_of({"spacing", "resolution"});
  if (!size) keys.demand("spacing");
  std::vector<Axis> periodic;
  keys.take("periodic", periodic, domain.dimensions == 2 ? Words{"x", "y"} : Words{"x", "y", "z"});
  for (const Axis axis : periodic) domain.periodic.at(static_cast<int>(axis)) = true;
  keys.take("placement", domain.placement, Words{"centred", "on_faces"});
  keys.finish();

  const auto number = size->second.as<double>(positive);
  domain.spacing = size->first == "spacing" ? number : setup.scales.length / number;
  domain.source = size->second.where();
  if (const auto max = keys.find("max")) {
    const std::vector<Entry> items = max->items(domain.dimensions, "numbers, as min is");
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      read(items[axis], domain.max[axis], Range{.min = domain.min[axis], .excludes_min = true});
    }
  } else {
    fit_domain(entry, setup);
  }
  size->second.locate([&] { return make_grid(domain); });
}

/// The solver's own checks, on one more body or boundary at a time, so that a refusal has a line.
void check_surfaces(const Setup& whole, const std::vector<Entry>& entries) {
  const Grid grid = make_grid(whole.domain);
  Setup setup;
  for (std::size_t n = 0; n < entries.size(); ++n) {
    if (n < whole.bodies.size()) {
      setup.bodies.push_back(whole.bodies[n]);
    } else {
      setup.boundaries.push_back(whole.boundaries[n - whole.bodies.size()]);
    }
    entries[n].locate([&] { return assign_surfaces(setup, grid); });
  }
}

}  // namespace

Description load(const std::filesystem::path& file) {
  return {parse_toml(read_small_file(file), file.string()), file.parent_path(), file.stem().string()};
}

Case read_case(const Description& description) {
  Context context{description.folder};
  Keys keys(Entry(description.values, "", context));
  for (const char* key : {"domain", "fluid", "scales"}) keys.demand(key);
  for (const char* key : {"name", "constants", "body", "boundary", "porous_zone", "output"}) keys.find(key);
  for (const Section& section : sections) keys.find(section.key);
  keys.finish();

  Case result{description.name, {}};
  Setup& setup = result.setup;
  setup.initial.is_thread_safe = !holds_callback(description.values);
  if (const auto name = keys.find("name")) {
    read(*name, result.name);
    name->locate([&] { return file_name_for(result.name); });
  }
  if (const auto constants = keys.find("constants")) read_constants(*constants, context.constants);
  keys.decider("scales").table([&](Keys& scales) { take_scales(scales, setup); });

  constexpr std::size_t most_tables = 250;
  std::vector<Entry> surfaces = tables_in(keys.find("body"), most_tables);
  context.dimensions = dimensions_of(keys.decider("domain"), surfaces);
  for (const Entry& body : surfaces) setup.bodies.push_back(body.as<Body>());
  if (const auto boundaries = keys.find("boundary")) {
    for (const auto& [label, entry] : boundaries->members()) {
      const Thermal& thermal =
          setup.boundaries.emplace_back(read_boundary(label, entry, setup.bodies)).thermal;
      if ((thermal.temperature || thermal.flux) && !keys.find("heat")) entry.refuse(needs_heat);
      surfaces.push_back(entry);
    }
  }
  read_domain(keys.decider("domain"), setup);
  check_surfaces(setup, surfaces);

  for (const Section& section : sections) {
    if (const auto entry = keys.find(section.key)) entry->table([&](Keys& own) { section.take(own, setup); });
  }
  for (const Entry& zone : tables_in(keys.find("porous_zone"), most_tables))
    setup.porous_zones.push_back(read_porous_zone(zone));
  for (const Entry& output : tables_in(keys.find("output"), most_tables))
    setup.outputs.push_back(output.as<Output>());
  return result;
}

}  // namespace bora::case_file
