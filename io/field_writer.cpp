// A time series of the fields, for ParaView. Each rank writes its own blocks, one piece at a time.
#include <fmt/format.h>

#include "io/files.hpp"
#include "io/image_layout.hpp"
#include "io/vtk_image.hpp"
#include "io/writer.hpp"

namespace bora {
namespace {

class FieldWriter : public Writer {
 public:
  FieldWriter(const FieldOutput& output, const std::string& case_name, const Plan& plan)
      : Writer(file_name_for(case_name) + ".pvd", output.schedule),
        pieces_(cut_into_pieces(plan.grid(), plan.decomposition)),
        doubles_(plan.execution.precision == Precision::fp64) {}

  bool opens_in_paraview() const override { return true; }

  std::int64_t bytes() const override {
    std::int64_t nodes = 0;
    for (const Piece& piece : pieces_) nodes += piece.nodes.count();
    return nodes *
           static_cast<std::int64_t>(4 * (doubles_ ? sizeof(double) : sizeof(float)) + sizeof(Material));
  }

  void write(Simulation& simulation, OutputFolder& folder) override {
    simulation.diagnostics();  // brings the halos and the mean pressure up to date for `read`
    if (subfolder_.empty()) subfolder_ = folder.new_subfolder("fields") + "/";
    const Plan& plan = simulation.plan();
    const std::string stem = fmt::format("step_{:08}", simulation.step());
    const bool single = pieces_.size() == 1;

    std::vector<std::string> files, paths;
    for (std::size_t n = 0; n < pieces_.size(); ++n) {
      files.push_back(single ? stem + ".vti" : fmt::format("{}_{}.vti", stem, n));
      paths.push_back(subfolder_ + files.back());
    }
    folder.claim(paths);
    plan.machine.communicator.agree([&] {
      for (std::size_t n = 0; n < pieces_.size(); ++n)
        write_piece(simulation, pieces_[n], folder.path_of(paths[n]));
    });

    // Each index follows what it names, so a series that is cut short still opens.
    std::string whole = paths[0];
    if (!single && plan.decomposition.dropped == 0) {
      whole = subfolder_ + stem + ".pvti";
      folder.publish(whole, whole_image_index(plan.grid(), pieces_, files, doubles_ ? "Float64" : "Float32"));
    } else if (!single) {
      whole = subfolder_ + stem + ".vtm";
      folder.publish(whole, multiblock_index(files));
    }
    instants_.push_back({simulation.time(), whole});
    folder.publish(file_name(), series_index(instants_));
  }

 private:
  void write_piece(const Simulation& simulation, const Piece& piece,
                   const std::filesystem::path& path) const {
    const Plan& plan = simulation.plan();
    const Block& block = plan.decomposition.blocks[piece.block];
    if (block.rank != plan.machine.communicator.rank()) return;
    if (doubles_) {
      write_image(path, plan.grid(), simulation.read<double>(block, piece.nodes));
    } else {
      write_image(path, plan.grid(), simulation.read<float>(block, piece.nodes));
    }
  }

  std::vector<Piece> pieces_;
  bool doubles_;
  std::string subfolder_;
  std::vector<Instant> instants_;
};

}  // namespace

std::unique_ptr<Writer> make_writer(const FieldOutput& output, const std::string& case_name,
                                    const Plan& plan) {
  return std::make_unique<FieldWriter>(output, case_name, plan);
}

}  // namespace bora
