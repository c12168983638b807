#include "io/vtk_file.hpp"

#include <vtkCallbackCommand.h>
#include <vtkErrorCode.h>
#include <vtkExecutive.h>
#include <vtkNew.h>
#include <vtkXMLWriter.h>

#include <cerrno>

#include "io/files.hpp"

namespace bora {

void save_xml(vtkXMLWriter& writer, vtkDataObject& data, const std::filesystem::path& path) {
  writer.SetInputData(&data);
  writer.SetFileName(path.c_str());
  writer.SetDataModeToAppended();
  writer.EncodeAppendedDataOff();
  writer.SetCompressorTypeToNone();
  writer.SetHeaderTypeToUInt64();
  writer.SetBlockSize(1 << 20);

  // VTK would print its own messages, on every rank, beside the one that is thrown here.
  const vtkNew<vtkCallbackCommand> silence;
  writer.AddObserver(vtkCommand::ErrorEvent, silence);
  writer.GetExecutive()->AddObserver(vtkCommand::ErrorEvent, silence);
  errno = 0;
  if (writer.Write() != 1 || writer.GetErrorCode() != vtkErrorCode::NoError) {
    throw write_error(path, errno != 0 ? errno : EIO);
  }
}

}  // namespace bora
