#include "cli/permeability.hpp"

#include "core/error.hpp"
#include "io/console.hpp"
#include "io/permeability.hpp"

namespace bora {
namespace {

struct SampleRequest {
  std::string path, solid, crop;
  std::optional<double> voxel_size;
  std::vector<std::int64_t> shape;
  ImageFile format;
  bool periodic = false;
  PermeabilityOptions flow;
  RunOptions run;

  void add_to(CommandLine& line) {
    line.argument("IMAGE", path, "a TIFF, PNG or VTI file, a folder of slices, or raw voxels");
    line.heading("The image");
    line.option("voxel-size", voxel_size, "in metres; required", positive);
    line.option("solid", solid, "the values that are solid: one, or LOW:HIGH; required");
    line.option("shape", shape, "of raw voxels: NX NY NZ, with x varying fastest", at_least(1));
    line.option("type", format.type,
                "of raw voxels: uint8, int8, uint16, int16, uint32, int32, float32 or float64");
    line.choice("byte-order", format.byte_order, "of raw voxels",
                {{"little", ByteOrder::little}, {"big", ByteOrder::big}});
    line.option("crop", crop, "the voxels to keep, such as 0:50,0:50,20:70; each upper end is left out");
    line.heading("The flow");
    line.option("periodic", periodic, "the sample repeats along every axis");
    flow.add_to(line);
    run.output = "output/permeability";
    run.add_to(line);
  }

  ImageFile image_file() const {
    ImageFile file = format;
    file.path = path;
    if (shape.size() == 1) throw InputError("--shape takes NX NY NZ, or NX NY for one slice.");
    if (!shape.empty()) file.shape = {shape[0], shape[1], shape.size() == 3 ? shape[2] : 1};
    if (!crop.empty()) file.crop = parse_crop(crop);
    return file;
  }
};

int measure(const SampleRequest& request) {
  const Communicator ranks = Communicator::world();
  std::optional<Image> image;
  std::optional<GreyRange> solid;
  ranks.agree([&] {
    if (!request.voxel_size)
      throw InputError("Give the size of a voxel in metres, such as --voxel-size 1.3e-6.");
    if (!request.solid.empty()) solid = parse_grey_range(request.solid);
    image.emplace(request.image_file());
  });
  Console(ranks.is_root()).print(describe_image(*image, solid));
  if (!solid) throw InputError("Say which of these values are solid, such as --solid 1 or --solid 90:255.");
  measure_permeability("permeability", sample_of(*image, *request.voxel_size, *solid, request.periodic),
                       request.flow, request.run);
  return static_cast<int>(ExitStatus::finished);
}

}  // namespace

Command add_permeability(CommandLine& parent) {
  CommandLine line =
      parent.command("permeability", "measure the permeability of a voxel image, such as a micro-CT scan");
  const auto request = std::make_shared<SampleRequest>();
  request->add_to(line);
  return {line, [request] { return measure(*request); }};
}

}  // namespace bora
