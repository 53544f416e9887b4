#include "io/case/stimulus_file.hpp"

#include <climits>

#include "io/text.hpp"

namespace auricle::io {
namespace {

using geometry::Stimulus;

constexpr std::size_t kMostCaseBytes = 50'000'000;
constexpr std::size_t kMostBeats = 10'000'000;

geometry::Box read_box(const TomlValue& table) {
  table.allow_only({"x", "y", "z"});
  geometry::Box box;
  for (const std::string& key : table.keys()) {
    const std::vector<TomlValue> ends = table[key].items(2, 2);
    const int axis = key.front() - 'x';
    box.low[axis] = ends[0].number();
    box.high[axis] = ends[1].number();
    if (box.low[axis] > box.high[axis]) table[key].refuse("the lower end must come first");
  }
  return box;
}

std::vector<double> read_onsets(const TomlValue& table, double duration) {
  std::vector<double> onsets{0};
  table.read("start", onsets.front(), &TomlValue::number);
  const auto interval = [&](const TomlValue& value) {
    if (value.positive() < duration) {
      value.refuse(fmt::format("{:g} is less than the duration, {:g}", value.number(), duration));
    }
    return value.number();
  };
  if (table.find("period") || table.find("count")) {
    const double period = interval(table["period"]);
    const int count = table["count"].integer(1, 1'000'000);
    for (int beat = 1; beat < count; ++beat) onsets.push_back(onsets.front() + beat * period);
  }
  for (const TomlValue& extra : table.list("extra")) {
    onsets.push_back(onsets.back() + interval(extra));
  }
  return onsets;
}

Stimulus read_stimulus(const TomlValue& table) {
  table.allow_only({"kind", "value", "gates", "box", "ball", "half_space", "nodes", "start",
                    "duration", "period", "count", "extra"});
  Stimulus stimulus{.kind = static_cast<Stimulus::Kind>(
                        table["kind"].choice({kStimulusKinds.begin(), kStimulusKinds.end()})),
                    .value = table["value"].number(),
                    .where = table.where()};
  if (std::abs(stimulus.value) > (stimulus.kind == Stimulus::Kind::kCurrent ? 1000 : 3)) {
    table["value"].refuse(fmt::format("{:g} is far too large", stimulus.value),
                          "the potential runs from about 0 to 1, and is not in mV");
  }
  if (const auto key = table.one_of({"box", "ball", "half_space", "nodes"}); key != "nodes") {
    stimulus.place = read_shape(table, key);
  } else {
    auto& nodes = stimulus.place.emplace<geometry::NodeList>();
    for (const TomlValue& node : table.list(key)) nodes.push_back(node.integer(0, INT_MAX));
  }
  if (stimulus.kind != Stimulus::Kind::kReset) {
    stimulus.duration = table["duration"].positive();
    if (table.find("gates")) table["gates"].refuse("only a reset sets gates");
  } else if (table.find("duration")) {
    table["duration"].refuse("a reset takes no time", "use a clamp to hold the potential");
  }
  if (const auto gates = table.find("gates")) {
    for (const std::string& name : gates->keys()) stimulus.gates[name] = (*gates)[name].number();
  }
  stimulus.onsets = read_onsets(table, stimulus.duration);
  return stimulus;
}

}  // namespace

std::string read_case_text(const Path& path) { return read_text(path, kMostCaseBytes); }

std::vector<Stimulus> read_stimuli(const Path& path) {
  const TomlValue document = TomlValue::parse(read_case_text(path), path.string());
  require_case_tables(document);
  return read_stimuli(document);
}

std::vector<Stimulus> read_stimuli(const TomlValue& document) {
  std::vector<Stimulus> stimuli;
  std::size_t beats = 0;
  for (const TomlValue& table : document.list("stimulus")) {
    beats += stimuli.emplace_back(read_stimulus(table)).onsets.size();
    if (beats > kMostBeats) table.refuse(fmt::format("there are more than {} beats", kMostBeats));
  }
  return stimuli;
}

geometry::Shape read_shape(const TomlValue& table, std::string_view key) {
  const TomlValue shape = table[key];
  if (key == "box") return read_box(shape);
  if (key == "ball") {
    shape.allow_only({"centre", "radius"});
    return geometry::Ball{shape["centre"].point(), shape["radius"].positive()};
  }
  shape.allow_only({"point", "normal"});
  return geometry::HalfSpace{shape["point"].point(), read_direction(shape["normal"])};
}

geometry::Point read_direction(const TomlValue& value) {
  if (norm(value.point()) == 0) value.refuse("a direction cannot be zero");
  return value.point();
}

void require_case_tables(const TomlValue& document) {
  document.allow_only({"format_version", "model", "grid", "mesh", "shell", "diffusion", "region",
                       "initial", "stimulus", "time", "output", "solver"});
  if (const auto version = document.find("format_version"); version && version->number() != 1) {
    version->refuse("this release reads format_version 1", "upgrade Auricle");
  }
}

}  // namespace auricle::io
