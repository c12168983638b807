// An instant as VTK's XML files, one for each piece.
#include <fmt/format.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkContourFilter.h>
#include <vtkImageData.h>
#include <vtkImageToStructuredGrid.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>

#include "io/instant_files.hpp"
#include "io/vtk_file.hpp"
#include "io/vtk_index.hpp"

namespace bora {
namespace {

/// An array that borrows `values`.
template <class T>
vtkSmartPointer<vtkDataArray> view(const char* name, const void* values, std::int64_t nodes, int components) {
  auto array = vtkSmartPointer<vtkAOSDataArrayTemplate<T>>::New();
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetArray(static_cast<T*>(const_cast<void*>(values)), nodes * components, 1);
  return array;
}

vtkSmartPointer<vtkImageData> image_of(const FieldLayout& layout, const PieceData& piece) {
  const Selection& selection = layout.selection;
  const Box& nodes = layout.pieces[piece.number].nodes;
  const Vec3<int> first = cast<int>(nodes.min), end = cast<int>(nodes.max);
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetExtent(first.x, end.x - 1, first.y, end.y - 1, first.z, end.z - 1);
  image->SetOrigin(selection.origin.x, selection.origin.y, selection.origin.z);
  image->SetSpacing(selection.spacing, selection.spacing, selection.spacing);
  for (std::size_t n = 0; n < layout.quantities.size(); ++n) {
    const QuantityFacts& facts = facts_of(layout.quantities[n]);
    image->GetPointData()->AddArray((
        layout.doubles ? view<double> : view<float>)(facts.name, piece.values + layout.array_offset(n, nodes),
                                                     nodes.count(), facts.components));
  }
  image->GetPointData()->SetActiveVectors(facts_of(Quantity::velocity).name);
  return image;
}

class PieceFiles : public InstantFiles {
 public:
  void begin(OutputFolder& folder, const std::string& stem) override {
    stem_ = stem;
    folder_ = folder.path_of("");
    std::vector<std::string> names;
    for (std::size_t n = 0; n < layout.pieces.size(); ++n) names.push_back(name_of(n));
    folder.claim(names);
  }

  std::string end(OutputFolder& folder) override {
    if (is_one_image_ && layout.pieces.size() == 1) return name_of(0);
    std::vector<std::string> files;
    for (std::size_t n = 0; n < layout.pieces.size(); ++n) files.push_back(path_of(n).filename());
    std::string index = stem_ + (is_one_image_ ? ".pvti" : ".vtm");
    folder.publish(index, is_one_image_ ? whole_image_index(layout, files) : multiblock_index(files));
    return index;
  }

 protected:
  PieceFiles(const FieldLayout& pieces, const char* extension, bool is_one_image)
      : layout(pieces), extension_(extension), is_one_image_(is_one_image) {}

  std::string name_of(std::size_t piece) const {
    return layout.pieces.size() == 1 ? stem_ + extension_ : fmt::format("{}_{}{}", stem_, piece, extension_);
  }
  std::filesystem::path path_of(std::size_t piece) const { return folder_ / name_of(piece); }

  const FieldLayout& layout;

 private:
  std::string extension_, stem_;
  bool is_one_image_;
  std::filesystem::path folder_;
};

class ImageFiles final : public PieceFiles {
 public:
  explicit ImageFiles(const FieldLayout& pieces) : PieceFiles(pieces, ".vti", pieces.is_whole) {}

  void save(const PieceData& piece) const override {
    const vtkSmartPointer<vtkImageData> image = image_of(layout, piece);
    image->GetPointData()->SetActiveScalars(facts_of(Quantity::pressure).name);
    image->GetPointData()->AddArray(
        view<Material>("material", piece.materials.data(), std::ssize(piece.materials), 1));
    save_xml(*vtkNew<vtkXMLImageDataWriter>(), *image, path_of(piece.number));
  }
};

class SurfaceFiles final : public PieceFiles {
 public:
  SurfaceFiles(const FieldLayout& pieces, double level) : PieceFiles(pieces, ".vtp", false), level_(level) {}

  std::string end(OutputFolder& folder) override {
    return layout.pieces.size() == 1 ? name_of(0) : PieceFiles::end(folder);
  }

  void save(const PieceData& piece) const override {
    const Index size = layout.pieces[piece.number].nodes.size(), whole = layout.selection.nodes.size();
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] > 1 || whole[axis] == 1) continue;
      return save_xml(*vtkNew<vtkXMLPolyDataWriter>(), *vtkNew<vtkPolyData>(),
                      path_of(piece.number));  // it has no cells
    }
    const vtkSmartPointer<vtkImageData> image = image_of(layout, piece);
    image->GetPointData()->SetActiveScalars(facts_of(Quantity::q_criterion).name);
    vtkNew<vtkContourFilter> contour;
    // VTK's contours of a flat image would leave out the velocity.
    vtkNew<vtkImageToStructuredGrid> flat;
    flat->SetInputData(image);
    image->GetDataDimension() == 3 ? contour->SetInputData(image)
                                   : contour->SetInputConnection(flat->GetOutputPort());
    contour->SetValue(0, level_);
    contour->ComputeNormalsOff();
    contour->Update();
    save_xml(*vtkNew<vtkXMLPolyDataWriter>(), *contour->GetOutput(), path_of(piece.number));
  }

 private:
  double level_;
};

}  // namespace

std::unique_ptr<InstantFiles> image_files(const FieldLayout& layout) {
  return std::make_unique<ImageFiles>(layout);
}

std::unique_ptr<InstantFiles> surface_files(const FieldLayout& layout, double level) {
  return std::make_unique<SurfaceFiles>(layout, level);
}

}  // namespace bora
