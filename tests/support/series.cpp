#include "tests/support/series.hpp"

#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLGenericDataObjectReader.h>
#include <vtkXMLUtilities.h>

#include <array>
#include <stdexcept>

namespace bora::test {
namespace {

template <class T>
T* found(T* pointer, const std::string& what) {
  if (!pointer) throw std::runtime_error("VTK could not read " + what);
  return pointer;
}

void add(vtkDataSet* piece, Snapshot& snapshot) {
  vtkPointData* arrays = piece->GetPointData();
  const auto values = [&](const char* name, vtkIdType n) {
    std::array<double, 6> tuple{};
    if (vtkDataArray* array = arrays->GetArray(name)) array->GetTuple(n, tuple.data());
    return Vec{tuple[0], tuple[1], tuple[2]};
  };
  snapshot.cells += piece->GetNumberOfCells();
  for (vtkIdType n = 0; n < piece->GetNumberOfPoints(); ++n) {
    const double* at = piece->GetPoint(n);
    snapshot.nodes.push_back({{at[0], at[1], at[2]},
                              values("velocity", n),
                              values("pressure", n).x,
                              static_cast<int>(values("material", n).x)});
  }
  for (int number = 0; number < arrays->GetNumberOfArrays(); ++number) {
    vtkDataArray* array = arrays->GetArray(number);
    if (number == 0) snapshot.real = array->GetDataTypeAsString();
    std::vector<double>& all = snapshot.arrays[array->GetName()];
    const int components = array->GetNumberOfComponents();
    for (vtkIdType n = 0; n < array->GetNumberOfValues(); ++n) {
      all.push_back(array->GetComponent(n / components, static_cast<int>(n % components)));
    }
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
    for (vtkDataSet* piece :
         vtkCompositeDataSet::GetDataSets<vtkDataSet>(found(reader->GetOutput(), snapshot.file))) {
      add(piece, snapshot);
    }
  }
  return series;
}

}  // namespace bora::test
