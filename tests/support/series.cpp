#include "tests/support/series.hpp"

#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLGenericDataObjectReader.h>
#include <vtkXMLUtilities.h>

#include <stdexcept>

namespace bora::test {
namespace {

template <class T>
T* found(T* pointer, const std::string& what) {
  if (!pointer) throw std::runtime_error("VTK could not read " + what);
  return pointer;
}

void add(vtkImageData* image, Snapshot& snapshot) {
  const auto array = [&](const char* name) { return found(image->GetPointData()->GetArray(name), name); };
  const auto vector = [](const double* values) { return Vec{values[0], values[1], values[2]}; };
  vtkDataArray *velocity = array("velocity"), *pressure = array("pressure"), *material = array("material");
  snapshot.real = velocity->GetDataTypeAsString();
  snapshot.cells += image->GetNumberOfCells();
  for (vtkIdType n = 0; n < image->GetNumberOfPoints(); ++n) {
    snapshot.nodes.push_back({vector(image->GetPoint(n)), vector(velocity->GetTuple3(n)),
                              pressure->GetTuple1(n), static_cast<int>(material->GetTuple1(n))});
  }
}

}  // namespace

std::vector<Snapshot> read_series(const std::filesystem::path& pvd) {
  const auto root = vtk::TakeSmartPointer(found(vtkXMLUtilities::ReadElementFromFile(pvd.c_str()), pvd));
  vtkXMLDataElement* collection = found(root->FindNestedElementWithName("Collection"), pvd);
  std::vector<Snapshot> series(collection->GetNumberOfNestedElements());
  for (int n = 0; Snapshot& snapshot : series) {
    vtkXMLDataElement* entry = collection->GetNestedElement(n++);
    entry->GetScalarAttribute("timestep", snapshot.time);
    snapshot.file = pvd.parent_path() / entry->GetAttribute("file");
    vtkNew<vtkXMLGenericDataObjectReader> reader;
    reader->SetFileName(snapshot.file.c_str());
    reader->Update();
    for (vtkImageData* image :
         vtkCompositeDataSet::GetDataSets<vtkImageData>(found(reader->GetOutput(), snapshot.file))) {
      add(image, snapshot);
    }
  }
  return series;
}

}  // namespace bora::test
