#include "io/vtk_image.hpp"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLImageDataWriter.h>

#include "io/vtk_file.hpp"

namespace bora {
namespace {

/// An array that borrows `values`.
template <class T>
vtkSmartPointer<vtkDataArray> view(const char* name, std::vector<T>& values, int components) {
  auto array = vtkSmartPointer<vtkAOSDataArrayTemplate<T>>::New();
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetArray(values.data(), static_cast<vtkIdType>(values.size()), 1);
  return array;
}

}  // namespace

template <class Real>
void write_image(const std::filesystem::path& path, const Grid& grid, Fields<Real> fields) {
  const Box extent = fields.box.shifted(-grid.nodes().min);
  const Vec3<int> first = cast<int>(extent.min), end = cast<int>(extent.max);
  const Vec origin = grid.position(grid.nodes().min);

  vtkNew<vtkImageData> image;
  image->SetExtent(first.x, end.x - 1, first.y, end.y - 1, first.z, end.z - 1);
  image->SetOrigin(origin.x, origin.y, origin.z);
  image->SetSpacing(grid.spacing, grid.spacing, grid.spacing);
  image->GetPointData()->SetVectors(view("velocity", fields.velocity, 3));
  image->GetPointData()->SetScalars(view("pressure", fields.pressure, 1));
  image->GetPointData()->AddArray(view("material", fields.material, 1));
  save_xml(*vtkNew<vtkXMLImageDataWriter>(), *image, path);
}

template void write_image(const std::filesystem::path&, const Grid&, Fields<float>);
template void write_image(const std::filesystem::path&, const Grid&, Fields<double>);

}  // namespace bora
