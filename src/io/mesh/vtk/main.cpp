// The only code that sees VTK. It is a program of its own: see vtk_loader.cpp.

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vtkCell.h>
#include <vtkCellData.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkIdList.h>
#include <vtkLogger.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkSTLReader.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "io/mesh/vtk/message.hpp"

namespace auricle::io {
namespace {

using geometry::CellKind;

template <class Reader>
vtkSmartPointer<vtkDataSet> read_with(const std::string& path) {
  vtkNew<Reader> reader;
  reader->SetFileName(path.c_str());
  if constexpr (std::is_same_v<Reader, vtkDataSetReader>) {
    reader->ReadAllScalarsOn();
    reader->ReadAllVectorsOn();
    reader->ReadAllNormalsOn();
    reader->ReadAllFieldsOn();
  }
  if constexpr (std::is_same_v<Reader, vtkPLYReader>)
    reader->SetDuplicatePointsForFaceTexture(false);
  reader->Update();
  return vtkDataSet::SafeDownCast(reader->GetOutputDataObject(0));
}

vtkSmartPointer<vtkDataSet> read_data_set(const std::string& path, const std::string& extension) {
  // VTK reports trouble only as text, in which the line after the first gives the cause.
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  vtkNew<vtkStringOutputWindow> messages;
  vtkOutputWindow::SetInstance(messages);
  const std::map<std::string, vtkSmartPointer<vtkDataSet> (*)(const std::string&)> readers{
      {".vtk", read_with<vtkDataSetReader>},     {".vtu", read_with<vtkXMLUnstructuredGridReader>},
      {".vtp", read_with<vtkXMLPolyDataReader>}, {".stl", read_with<vtkSTLReader>},
      {".obj", read_with<vtkOBJReader>},         {".ply", read_with<vtkPLYReader>}};
  vtkSmartPointer<vtkDataSet> data = readers.at(extension)(path);
  std::string cause = messages->GetOutput();
  vtkOutputWindow::SetInstance(nullptr);
  if (data != nullptr && cause.empty()) return data;
  cause.erase(0, cause.find('\n') + 1);
  cause = cause.substr(0, cause.find('\n'));
  if (const auto object = cause.find("): "); object != std::string::npos)
    cause.erase(0, object + 3);
  std::erase_if(cause, [](char c) { return c < ' ' || c > '~'; });  // It quotes the file's bytes.
  throw std::runtime_error("VTK cannot read this file: " + cause.substr(0, 200));
}

CellKind kind_of(int type) {
  switch (type) {  // clang-format off
    case VTK_EMPTY_CELL: case VTK_VERTEX: case VTK_POLY_VERTEX: case VTK_LINE: case VTK_POLY_LINE:
      return CellKind::kIgnored;
    case VTK_TRIANGLE: case VTK_TRIANGLE_STRIP: case VTK_POLYGON: return CellKind::kTriangle;
    case VTK_QUAD: case VTK_PIXEL: return CellKind::kQuadrilateral;
    case VTK_TETRA: return CellKind::kTetrahedron;
    case VTK_PYRAMID: return CellKind::kPyramid;
    case VTK_WEDGE: return CellKind::kPrism;
    case VTK_HEXAHEDRON: case VTK_VOXEL: return CellKind::kHexahedron;
    default: throw std::runtime_error("VTK cell type " + std::to_string(type) +
                                      " is not supported; use linear elements");
  }  // clang-format on
}

/// Returns the cell of `data` that each new one came from, since a polygon becomes several.
std::vector<vtkIdType> copy_cells(vtkDataSet& data, geometry::CellMesh& mesh) {
  std::vector<vtkIdType> sources;
  sources.reserve(data.GetNumberOfCells());
  mesh.kinds.reserve(data.GetNumberOfCells());
  mesh.corners.reserve(4 * data.GetNumberOfCells());
  vtkNew<vtkIdList> ids;
  vtkNew<vtkPoints> unused;
  for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
    const int type = data.GetCellType(cell);
    const CellKind kind = kind_of(type);
    const int corners = corner_count(kind);
    data.GetCellPoints(cell, ids);
    const auto exists = [&](vtkIdType id) { return id >= 0 && id < data.GetNumberOfPoints(); };
    if ((type == VTK_POLYGON || type == VTK_TRIANGLE_STRIP) &&
        std::all_of(ids->begin(), ids->end(), exists)) {
      data.GetCell(cell)->Triangulate(0, ids, unused);
    }
    const vtkIdType pieces = corners == 0 ? 1 : ids->GetNumberOfIds() / corners;
    if (pieces == 0) throw std::runtime_error("element " + std::to_string(cell) + " is degenerate");
    for (vtkIdType i = 0; i < pieces * corners; ++i) {
      // Pixels and voxels list their corners row by row.
      const bool crossed = (type == VTK_PIXEL || type == VTK_VOXEL) && (i & 2) != 0;
      mesh.corners.push_back(std::clamp<vtkIdType>(ids->GetId(crossed ? i ^ 1 : i), -1, INT_MAX));
    }
    mesh.kinds.insert(mesh.kinds.end(), pieces, kind);
    sources.insert(sources.end(), pieces, cell);
  }
  return sources;
}

/// `sources` lists the tuples to take from arrays that have `count`.
void copy_arrays(vtkFieldData& fields, vtkIdType count, const std::vector<vtkIdType>& sources,
                 bool on_cells, std::vector<MeshArray>& arrays) {
  for (int index = 0; index < fields.GetNumberOfArrays(); ++index) {
    vtkDataArray* from = fields.GetArray(index);
    if (from == nullptr || from->GetName() == nullptr || from->GetNumberOfTuples() != count)
      continue;
    MeshArray array{from->GetName(), on_cells, from->GetNumberOfComponents()};
    if (array.components != 1 && array.components != 3) continue;
    for (const vtkIdType source : sources) {
      const double* tuple = from->GetTuple(source);
      array.values.insert(array.values.end(), tuple, tuple + array.components);
    }
    arrays.push_back(std::move(array));
  }
}

/// The OBJ reader gives each face its own points when they have normals or textures of their own.
void join_equal_nodes(geometry::CellMesh& mesh) {
  std::map<std::array<double, 3>, int> numbers;
  const std::vector<geometry::Point> all = std::exchange(mesh.nodes, {});
  for (const geometry::Point& node : all) {
    if (numbers.emplace(node, mesh.nodes.size()).second) mesh.nodes.push_back(node);
  }
  for (int& corner : mesh.corners) {
    if (corner >= 0 && corner < std::ssize(all)) corner = numbers.at(all[corner]);
  }
}

MeshContents read_contents(const std::string& path, const std::string& extension) {
  const vtkSmartPointer<vtkDataSet> data = read_data_set(path, extension);
  if (data->GetNumberOfPoints() > kMostMeshNodes || data->GetNumberOfCells() > kMostMeshCells) {
    throw std::runtime_error("the mesh passes the limit of " + std::to_string(kMostMeshNodes) +
                             " nodes or " + std::to_string(kMostMeshCells) + " elements");
  }
  MeshContents contents;
  contents.cells.nodes.resize(data->GetNumberOfPoints());
  std::vector<vtkIdType> points(contents.cells.nodes.size());
  std::iota(points.begin(), points.end(), 0);
  for (const vtkIdType point : points) data->GetPoint(point, contents.cells.nodes[point].data());
  const std::vector<vtkIdType> cells = copy_cells(*data, contents.cells);
  if (extension == ".obj") {
    join_equal_nodes(contents.cells);
    return contents;
  }
  copy_arrays(*data->GetPointData(), data->GetNumberOfPoints(), points, false, contents.arrays);
  copy_arrays(*data->GetCellData(), data->GetNumberOfCells(), cells, true, contents.arrays);
  return contents;
}

/// Allows far more memory and time than a sound file of this size needs.
void limit_resources(rlim_t file_bytes) {
  const auto limit = [](auto resource, rlim_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_DATA, 200'000'000 + 400 * file_bytes);
  limit(RLIMIT_CPU, 10 + file_bytes / 100'000);
  limit(RLIMIT_CORE, 0);
  setenv("VTK_SMP_BACKEND_IN_USE", "Sequential", 1);  // Threads' stacks would count.
}

VtkMessage read_message(const std::string& path, const std::string& extension) {
  try {
    limit_resources(std::filesystem::file_size(path));
    return {.contents = read_contents(path, extension)};
  } catch (const std::bad_alloc&) {
    return {.error = "the mesh would unpack to more than 200 MB and 400 times the file's size"};
  } catch (const std::exception& failure) {
    return {.error = failure.what()};
  }
}

}  // namespace
}  // namespace auricle::io

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  // VTK prints some of its complaints itself.
  std::FILE* const output = fdopen(dup(STDOUT_FILENO), "wb");
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  auricle::io::VtkMessage message = auricle::io::read_message(argv[1], argv[2]);
  const bool whole = pass_message(message, std::fwrite, output);
  _exit(whole && std::fflush(output) == 0 ? 0 : 1);  // VTK is slow to tear down.
}
