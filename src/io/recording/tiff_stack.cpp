#include "io/recording/tiff_stack.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

namespace auricle::io {
namespace {

struct StackEntries {
  std::map<std::string, std::string> entries;
  Path path;

  [[nodiscard]] std::string text(const std::string& key, const std::string& fallback = "") const {
    return entries.contains(key) ? entries.at(key) : fallback;
  }

  [[nodiscard]] double number(const std::string& key, double fallback) const {
    const std::string entry = text(key);
    std::from_chars(entry.data(), entry.data() + entry.size(), fallback);
    if (!std::isfinite(fallback)) throw damaged_file(path);
    return fallback;
  }

  [[nodiscard]] std::size_t count(const std::string& key, std::size_t fallback = 1) const {
    const double value = number(key, fallback);
    if (value < 1 || value > kMostRecordedFrames) {
      throw InputError(path.string(),
                       fmt::format("the header's {} is {:g}, but must be from 1 to {}", key, value,
                                   kMostRecordedFrames));
    }
    return static_cast<std::size_t>(value);
  }
};

TiffStack imagej_stack(const std::string& description, std::size_t pages,
                       const std::vector<double>& resolution, const Path& path) {
  StackEntries given{.path = path};
  std::istringstream lines(description);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t sign = line.find('=');
    if (sign != std::string::npos) given.entries[line.substr(0, sign)] = line.substr(sign + 1);
  }
  TiffStack stack{.counts = {{'C', given.count("channels")},
                             {'Z', given.count("slices")},
                             {'T', given.count("frames")}},
                  .imagej = true};
  if (stack.pages() == 1) stack.counts['T'] = given.count("images", pages);
  if (given.text("cf") == "0") {  // A straight line, which is how signed values are stored.
    stack.offset = given.number("c0", 0);
    stack.scale = given.number("c1", 1);
  }
  // "inch" is what a printer's resolution turns into. "fps" is only the speed of playback.
  const std::string unit = given.text("unit", "pixel");
  if (!unit.starts_with("pixel") && unit != "inch" && resolution[0] > 0 && resolution[1] > 0) {
    stack.pixel = {{1 / resolution[0], 1 / resolution[1], given.number("spacing", 0)},
                   unit == "\\u00B5m" ? "um" : unit};
  }
  const std::string time_unit = given.text("tunit", "s");
  stack.frame = {{given.number("finterval", 0)}, time_unit == "\\u00B5s" ? "us" : time_unit};
  return stack;
}

TiffStack ome_stack(const pugi::xml_node& pixels, const Path& path) {
  StackEntries given{.path = path};
  for (const pugi::xml_attribute& entry : pixels.attributes())
    given.entries[entry.name()] = entry.value();
  const std::string order = given.text("DimensionOrder", "XYCZT");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string("XYCZT")))
    throw damaged_file(path);
  // Colours that share a page count as channels too.
  const std::size_t colours =
      std::max(pixels.child("Channel").attribute("SamplesPerPixel").as_uint(), 1U);
  TiffStack stack{
      .order = order.substr(2),
      .counts = {{'C', given.count("SizeC") / colours},
                 {'Z', given.count("SizeZ")},
                 {'T', given.count("SizeT")}},
      .pixel = {.unit = given.text("PhysicalSizeXUnit", "µm")},
      .frame = {{given.number("TimeIncrement", 0)}, given.text("TimeIncrementUnit", "s")}};
  for (const std::string key : {"PhysicalSizeX", "PhysicalSizeY", "PhysicalSizeZ"}) {
    const bool same_unit = given.text(key + "Unit", "µm") == stack.pixel.unit;
    stack.pixel.steps.push_back(same_unit ? given.number(key, 0) : 0);
  }
  return stack;
}

/// tifffile notes only the shape of what it was given, and may leave out all pages but the first.
void require_plain_series(const std::string& description, const Path& path) {
  if (!description.starts_with("{\"shape\": [")) return;
  std::istringstream lengths(description.substr(description.find('[') + 1));
  Shape shape;
  char after = ',';
  for (std::size_t length = 0; after == ',' && lengths >> length >> after;) shape.push_back(length);
  const bool colours = !shape.empty() && (shape.back() == 3 || shape.back() == 4);
  if (without_ones(shape).size() > (colours ? 4 : 3) ||
      description.find("\"truncated\": true") != std::string::npos) {
    throw InputError(path.string(),
                     fmt::format("the stack is {}, but does not say which pages are frames",
                                 fmt::join(shape, " x ")),
                     "save it as an ImageJ or OME stack, or as .npy");
  }
}

}  // namespace

std::size_t TiffStack::page(std::size_t channel, std::size_t slice, std::size_t time) const {
  const std::map<char, std::size_t> at{{'C', channel}, {'Z', slice}, {'T', time}};
  return at.at(order[0]) +
         counts.at(order[0]) * (at.at(order[1]) + counts.at(order[1]) * at.at(order[2]));
}

TiffStack describe_stack(const std::string& description, std::size_t pages,
                         const std::vector<double>& resolution, const Path& path) {
  TiffStack stack{.counts = {{'C', 1}, {'Z', 1}, {'T', pages}}};
  pugi::xml_document xml;
  if (description.starts_with("ImageJ=")) {
    stack = imagej_stack(description, pages, resolution, path);
  } else if (xml.load_string(description.c_str()) && xml.child("OME")) {
    stack = ome_stack(xml.child("OME").child("Image").child("Pixels"), path);
  } else {
    require_plain_series(description, path);
  }
  // A stack of one series is a film, even where its writer called the pages slices or channels.
  const std::size_t all = stack.pages();
  if (stack.counts['Z'] == all || stack.counts['C'] == all)
    stack.counts = {{'C', 1}, {'Z', 1}, {'T', all}};
  for (Spacing* spacing : {&stack.pixel, &stack.frame}) {
    auto& steps = spacing->steps;
    steps.erase(std::ranges::find_if(steps, [](double step) { return step <= 0; }), steps.end());
  }
  return stack;
}

}  // namespace auricle::io
