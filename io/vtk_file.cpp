#include "io/vtk_file.hpp"

#include <vtkErrorCode.h>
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

  // VTK would print its own messages, on every rank, beside the one that is thrown here.
  const int display = vtkObject::GetGlobalWarningDisplay();
  vtkObject::GlobalWarningDisplayOff();
  errno = 0;
  const bool written = writer.Write() == 1 && writer.GetErrorCode() == vtkErrorCode::NoError;
  const int error = errno;
  vtkObject::SetGlobalWarningDisplay(display);
  if (!written) throw write_error(path, error != 0 ? error : EIO);
}

}  // namespace bora
