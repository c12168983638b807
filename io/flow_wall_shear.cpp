// The shear stress on walls, for ParaView.
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include "io/flow_writers.hpp"
#include "io/series_index.hpp"
#include "io/vtk_file.hpp"
#include "solver/wall_shear.hpp"

namespace bora {
namespace {

void set_facets(const std::vector<WallFacet>& facets, vtkPolyData& surface) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkCellArray> cells;
  for (const WallFacet& facet : facets) {
    cells->InsertNextCell(facet.corner_count);
    for (const Vec3<float>& offset : std::span(facet.corners).first(facet.corner_count)) {
      const Vec corner = facet.centre + cast<double>(offset);
      cells->InsertCellPoint(points->InsertNextPoint(corner.x, corner.y, corner.z));
    }
  }
  surface.SetPoints(points);
  if (facets.front().corner_count == 2) return surface.SetLines(cells);
  surface.SetPolys(cells);
}

/// `value` gives a number or a vector for each item.
template <class Item, class Value>
void add_array(vtkPolyData& surface, const char* name, const std::vector<Item>& items, Value value) {
  if (items.empty()) return;
  constexpr bool is_vector =
      std::is_same_v<std::remove_cvref_t<std::invoke_result_t<Value, const Item&>>, Vec>;
  vtkNew<vtkFloatArray> array;
  array->SetName(name);
  array->SetNumberOfComponents(is_vector ? 3 : 1);
  for (const Item& item : items) {
    const Vec tuple{std::invoke(value, item)};
    array->InsertNextTuple(std::array{tuple.x, tuple.y, tuple.z}.data());
  }
  surface.GetCellData()->AddArray(array);
}

void write_surface(const std::filesystem::path& path, const ShearMeter& meter,
                   const std::vector<Vec>& stresses) {
  vtkNew<vtkPolyData> surface;
  set_facets(meter.facets(), *surface);
  add_array(*surface, "wall_shear_stress", stresses, std::identity{});
  add_array(*surface, "mean_wall_shear_stress", meter.cycle_means(), &ShearMean::stress);
  add_array(*surface, "mean_magnitude", meter.cycle_means(), &ShearMean::magnitude);
  add_array(*surface, "oscillatory_index", meter.cycle_means(), &ShearMean::oscillatory_index);
  add_array(*surface, "area", meter.facets(), &WallFacet::area);
  add_array(*surface, "material", meter.facets(),
            [](const WallFacet& it) { return static_cast<double>(it.material); });
  save_xml(*vtkNew<vtkXMLPolyDataWriter>(), *surface, path);
}

class WallShearWriter : public Writer {
 public:
  explicit WallShearWriter(const WallShear& request) : Writer("wall_shear.pvd", {request.period}) {}

  void write(Simulation& simulation, OutputFolder& folder) override {
    const std::optional<std::string> stem = index_.begin(simulation, folder);
    if (!stem) return;
    const std::vector<Vec> stresses = simulation.wall_shear()->stresses();
    const std::string file = *stem + ".vtp";
    folder.claim({file});
    const Communicator& communicator = simulation.plan().machine.communicator;
    communicator.agree([&] {
      if (communicator.is_root()) write_surface(folder.path_of(file), *simulation.wall_shear(), stresses);
    });
    index_.add(file, folder);
  }

  void catch_up(OutputFolder& folder, bool wait) override {
    if (wait) index_.flush(folder);
  }

 private:
  SeriesIndex index_{file_name(), "wall_shear"};
};

}  // namespace

std::unique_ptr<Writer> make_wall_shear_writer(const WallShear& request) {
  return std::make_unique<WallShearWriter>(request);
}

}  // namespace bora
