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
#include <vtkStructuredGrid.h>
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

 protected:
  PieceFiles(const FieldLayout& pieces, const char* extension) : layout(pieces), extension_(extension) {}

  /// Publishes the file that joins the pieces, and returns its name.
  template <class Text>
  std::string joined(OutputFolder& folder, const char* extension, Text text_of) const {
    std::vector<std::string> files;
    for (std::size_t n = 0; n < layout.pieces.size(); ++n) files.push_back(path_of(n).filename());
    folder.publish(stem_ + extension, text_of(files));
    return stem_ + extension;
  }

  std::string name_of(std::size_t piece) const {
    return layout.pieces.size() == 1 ? stem_ + extension_ : fmt::format("{}_{}{}", stem_, piece, extension_);
  }
  std::filesystem::path path_of(std::size_t piece) const { return folder_ / name_of(piece); }

  const FieldLayout& layout;

 private:
  std::string extension_, stem_;
  std::filesystem::path folder_;
};

class ImageFiles final : public PieceFiles {
 public:
  explicit ImageFiles(const FieldLayout& pieces) : PieceFiles(pieces, ".vti") {}

  std::string end(OutputFolder& folder) override {
    if (!layout.is_whole) return joined(folder, ".vtm", multiblock_index);
    if (layout.pieces.size() == 1) return name_of(0);
    return joined(folder, ".pvti", [&](const auto& files) { return whole_image_index(layout, files); });
  }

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
  SurfaceFiles(const FieldLayout& pieces, double level) : PieceFiles(pieces, ".vtp"), level_(level) {}

  std::int64_t copies() const override { return 0; }

  std::string end(OutputFolder& folder) override {
    if (layout.pieces.size() == 1) return name_of(0);
    return joined(folder, ".pvtp", [&](const auto& files) { return surface_index(layout, files); });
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
    if (image->GetDataDimension() == 3) {
      contour->SetInputData(image);
    } else {  // VTK's contours of a flat image would leave out the velocity
      vtkNew<vtkImageToStructuredGrid> flat;
      flat->SetInputData(image);
      flat->Update();
      flat->GetOutput()->GetPointData()->SetActiveScalars(facts_of(Quantity::q_criterion).name);
      contour->SetInputData(flat->GetOutput());
    }
    contour->SetOutputPointsPrecision(vtkAlgorithm::SINGLE_PRECISION);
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
