#include <fmt/format.h>

#include <numeric>

#include "io/field/formats.hpp"

// A time series for ParaView that stores the mesh once. Each frame is a place in a spool.
namespace auricle::io {
namespace {

/// The folder of raw arrays beside the .xdmf file.
class XdmfArrays {
 public:
  explicit XdmfArrays(const Path& stem) : folder_(stem.string() + "-data") {
    create_directory(folder_);
  }

  /// Stores an array and returns the element that refers to it.
  template <class T>
  std::string item(const std::vector<T>& values, const std::string& lengths) {
    OutputFile file(folder_ / raw_name(++count_));
    file.write(std::span(values));
    file.close();
    return reference<T>(count_, 0, lengths);
  }

  /// Moves a file into the folder, and returns its number.
  std::size_t take(const Path& file) {
    rename(file, folder_ / raw_name(++count_));
    return count_;
  }

  /// The element for values that begin `offset` bytes into file `number`.
  template <class T>
  [[nodiscard]] std::string reference(std::size_t number, std::size_t offset,
                                      const std::string& lengths) const {
    return fmt::format(R"(<DataItem Format="Binary" Endian="Little" NumberType="{}" )"
                       R"(Precision="{}" Dimensions="{}" Seek="{}">{}/{}</DataItem>)",
                       std::is_integral_v<T> ? "Int" : "Float", sizeof(T), lengths, offset,
                       folder_.filename().string(), raw_name(number));
  }

 private:
  static std::string raw_name(std::size_t number) { return fmt::format("{}.raw", number); }

  Path folder_;
  std::size_t count_ = 0;
};

/// The sites' shape with the slowest axis first.
std::string xdmf_lengths(const simulation::Domain& domain) {
  Shape shape = site_shape(domain);
  if (std::holds_alternative<geometry::Grid>(domain)) shape.resize(3, 1);
  return fmt::format("{}", fmt::join(shape.rbegin(), shape.rend(), " "));
}

std::string xdmf_grid(const FieldSet& set, const geometry::Grid& grid, XdmfArrays& arrays) {
  const auto axes = set.axes();
  std::string items;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> places = axis < grid.dimension ? axes[axis].second : std::vector{0.0};
    items += arrays.item(places, std::to_string(places.size()));
  }
  return fmt::format(R"(<Topology TopologyType="3DRectMesh" Dimensions="{}"/>)"
                     R"(<Geometry GeometryType="VXVYVZ">{}</Geometry>)",
                     xdmf_lengths(set.domain), items);
}

std::string xdmf_mesh(const simulation::Domain& domain, XdmfArrays& arrays) {
  const std::vector<geometry::Point> sites = simulation::sites_of(domain);
  geometry::Mesh cloud{.corners = 1, .elements = std::vector<int>(sites.size())};
  std::iota(cloud.elements.begin(), cloud.elements.end(), 0);
  const auto* given = std::get_if<geometry::Mesh>(&domain);
  const geometry::Mesh& mesh = given != nullptr ? *given : cloud;
  std::vector<double> coordinates;
  for (const geometry::Point& site : sites)
    coordinates.insert(coordinates.end(), site.begin(), site.end());
  const std::string elements =
      arrays.item(mesh.elements, fmt::format("{} {}", mesh.element_count(), mesh.corners));
  return fmt::format(
      R"(<Topology TopologyType="{}" NumberOfElements="{}" NodesPerElement="{}">{}</Topology>)"
      R"(<Geometry GeometryType="XYZ">{}</Geometry>)",
      std::array{"Polyvertex", "Polyline", "Triangle", "Tetrahedron"}[mesh.dimension()],
      mesh.element_count(), mesh.corners, elements,
      arrays.item(coordinates, fmt::format("{} 3", sites.size())));
}

}  // namespace

void write_xdmf_fields(const Path& stem, const FieldSet& set) {
  XdmfArrays arrays(stem);
  const auto* grid = std::get_if<geometry::Grid>(&set.domain);
  const std::string layout =
      grid != nullptr ? xdmf_grid(set, *grid, arrays) : xdmf_mesh(set.domain, arrays);
  const std::string lengths = xdmf_lengths(set.domain);
  std::vector<std::size_t> numbers;
  numbers.reserve(set.spools.size());
  for (const Spool& spool : set.spools) numbers.push_back(arrays.take(spool.path));
  // PyVista opens only files that have a time, so the maps get one.
  const std::vector<double> times = set.times.empty() ? std::vector{0.0} : set.times;
  OutputFile file(stem.string() + ".xdmf");
  file.write(
      "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\"><Domain>\n"
      "<Grid Name=\"frames\" GridType=\"Collection\" CollectionType=\"Temporal\">\n");
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    file.write(
        fmt::format("<Grid Name=\"tissue\"><Time Value=\"{:.12g}\"/>{}\n", times[frame], layout));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Spool& spool = set.spools[i];
      const std::size_t place = spool.timed ? frame : 0;
      if (place < spool.first_frame || place >= spool.first_frame + spool.frames) continue;
      const std::size_t offset = (place - spool.first_frame) * set.frame_bytes();
      file.write(fmt::format("<Attribute Name=\"{}\" Center=\"Node\">{}</Attribute>\n", spool.name,
                             arrays.reference<float>(numbers[i], offset, lengths)));
    }
    file.write("</Grid>\n");
  }
  file.write("</Grid></Domain></Xdmf>\n");
  file.close();
}

}  // namespace auricle::io
