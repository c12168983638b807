// An instant as one VTKHDF image, of which each rank writes its own rows.
#include "io/files.hpp"
#include "io/hdf5_file.hpp"
#include "io/instant_files.hpp"

namespace bora {
namespace {

using Type = Hdf5File::Type;

/// ParaView 5.11 crashes on a flat image, and later readers disagree on the shape of its arrays. So such an
/// image is stored as two equal layers, this share of a spacing apart.
constexpr double layer_gap = 1e-3;

class HdfFiles final : public InstantFiles {
 public:
  HdfFiles(const FieldLayout& layout, Communicator ranks)
      : layout_(layout), ranks_(std::move(ranks)), whole_(layered(layout.selection.nodes)) {}

  std::int64_t copies() const override { return whole_.count() / layout_.selection.nodes.count(); }

  void begin(OutputFolder& folder, const std::string& stem) override {
    name_ = stem + ".hdf";  // the only extension that ParaView 5.11 knows
    path_ = folder.path_of(name_);
    folder.claim({name_});
    offsets_.assign(layout_.quantities.size() + 1, 0);
    ranks_.agree([&] {
      if (ranks_.is_root()) lay_out();
    });
    ranks_.reduce(offsets_, Reduction::max);
  }

  void save(const PieceData& piece) const override {
    const Box& nodes = layout_.pieces[piece.number].nodes;
    SharedFile file(path_);
    for (std::size_t n = 0; n < layout_.quantities.size(); ++n) {
      write_array(file, offsets_[n], nodes, piece.values + layout_.array_offset(n, nodes),
                  facts_of(layout_.quantities[n]).components * layout_.real_bytes());
    }
    write_array(file, offsets_.back(), nodes, std::as_bytes(piece.materials).data(), sizeof(Material));
    file.close();
  }

  std::string end(OutputFolder& /*folder*/) override { return name_; }

 private:
  Box layered(Box nodes) const {
    for (int axis = 0; axis < 3; ++axis) nodes.max[axis] += layout_.selection.nodes.size()[axis] == 1 ? 1 : 0;
    return nodes;
  }

  void lay_out() {
    const Selection& selection = layout_.selection;
    const Index size = whole_.size();
    std::vector spacings(3, selection.spacing);
    for (int axis = 0; axis < 3; ++axis) spacings[axis] *= selection.nodes.size()[axis] == 1 ? layer_gap : 1;

    Hdf5File file(path_, Hdf5File::Mode::create);
    const std::string root = "/VTKHDF", points = root + "/PointData";
    file.add_group(root);
    file.add_group(points);
    file.set_attribute(root, "Version", std::vector<std::int64_t>{1, 0});
    file.set_attribute(root, "Type", "ImageData");
    file.set_attribute(root, "WholeExtent",
                       std::vector<std::int64_t>{0, size.x - 1, 0, size.y - 1, 0, size.z - 1});
    file.set_attribute(root, "Origin",
                       std::vector{selection.origin.x, selection.origin.y, selection.origin.z});
    file.set_attribute(root, "Spacing", spacings);
    file.set_attribute(root, "Direction", std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1});

    const auto add = [&](const char* name, Type type, int components) {
      Hdf5File::Shape shape;
      for (int axis = 2; axis >= 0; --axis) shape.push_back(size[axis]);
      if (components > 1) shape.push_back(components);
      return file.add_array(points + "/" + name, type, shape);
    };
    for (std::size_t n = 0; n < layout_.quantities.size(); ++n) {
      const QuantityFacts& facts = facts_of(layout_.quantities[n]);
      offsets_[n] = add(facts.name, layout_.doubles ? Type::float64 : Type::float32, facts.components);
    }
    offsets_.back() = add("material", Type::uint8, 1);
    file.close();
  }

  void write_array(const SharedFile& file, std::int64_t start, const Box& nodes, const std::byte* values,
                   std::int64_t node_bytes) const {
    const Box stored = layered(nodes);
    if (stored == nodes) return write_runs(file, start, nodes, values, node_bytes);
    std::vector<std::byte> layers;
    for_each_cell(stored, [&](Index node) {
      const std::byte* from = values + nodes.offset(lower(node, nodes.max - Index{1, 1, 1})) * node_bytes;
      layers.insert(layers.end(), from, from + node_bytes);
    });
    write_runs(file, start, stored, layers.data(), node_bytes);
  }

  /// Each is as long as the piece allows.
  void write_runs(const SharedFile& file, std::int64_t start, const Box& nodes, const std::byte* values,
                  std::int64_t node_bytes) const {
    Box starts = nodes;
    std::int64_t run_bytes = node_bytes;
    for (int axis = 0; axis < 3; ++axis) {
      run_bytes *= nodes.size()[axis];
      starts.max[axis] = starts.min[axis] + 1;
      if (nodes.size()[axis] < whole_.size()[axis]) break;
    }
    for_each_cell(starts, [&](Index node) {
      file.write(start + whole_.offset(node) * node_bytes,
                 {values + nodes.offset(node) * node_bytes, static_cast<std::size_t>(run_bytes)});
    });
  }

  const FieldLayout& layout_;
  Communicator ranks_;
  Box whole_;
  std::string name_;
  std::filesystem::path path_;
  std::vector<std::int64_t> offsets_;  ///< in the file, of each quantity and then of the materials
};

}  // namespace

std::unique_ptr<InstantFiles> hdf_files(const FieldLayout& layout, const Communicator& ranks) {
  return std::make_unique<HdfFiles>(layout, ranks);
}

}  // namespace bora
