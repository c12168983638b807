// Saves data in one of VTK's XML formats.
#pragma once

#include <filesystem>

class vtkDataObject;
class vtkXMLWriter;

namespace bora {

/// Raw and uncompressed. Throws `MachineError`.
void save_xml(vtkXMLWriter& writer, vtkDataObject& data, const std::filesystem::path& path);

}  // namespace bora
