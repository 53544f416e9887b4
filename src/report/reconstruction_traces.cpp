#include "report/reconstruction_traces.hpp"

#include <nlohmann/json.hpp>

#include "report/film.hpp"
#include "report/sites.hpp"
#include "report/thinning.hpp"

namespace auricle::report {
namespace {

/// A trace is drawn at this many times or more, however few frames were recorded.
constexpr std::size_t kFewestTraceTimes = 300;

}  // namespace

Json reconstruction_traces(const Reconstruction& found, const Canvas& canvas,
                           const std::vector<int>& candidates) {
  const pinn::Recording& recording = found.recording;
  const cells::CellModel& model = found.problem.cells;
  const std::vector<double>& all = recording.times;
  const std::size_t stride = trace_stride(all.size(), found.train_every);
  const std::size_t parts = kFewestTraceTimes / all.size() + 1;
  std::vector<double> times{all.front()};
  for (std::size_t frame = stride; frame < all.size(); frame += stride) {
    for (std::size_t part = 1; part <= parts; ++part) {
      times.push_back(std::lerp(all[frame - stride], all[frame],
                                static_cast<double>(part) / static_cast<double>(parts)));
    }
  }
  const std::vector<int> probes = spread_among(
      recording.sites, candidates, most_traces(times.size() * (model.variables.size() + 2)));
  const std::vector<geometry::Point> positions = picked(recording.sites, probes);
  const Predicted predicted(found, positions, times, model.variables.size());
  Film film;
  std::array<Movie, 2> samples;  // Those that the fit saw, and those held out.
  for (std::size_t t = 0; t < times.size(); ++t) {
    film.add(times[t], predicted.at(t));
    const std::vector<float> none(probes.size(), NAN);
    std::array rows{none, none};
    const std::size_t frame = t / parts * stride;
    for (std::size_t p = 0; t % parts == 0 && p < probes.size(); ++p) {
      const std::size_t sample = recording.index(frame, probes[p]);
      rows[found.is_held_out(sample) ? 1 : 0][p] = recording.values[sample];
    }
    for (const int kind : {0, 1}) samples[kind].add(rows[kind]);
  }
  Json traces = film.json(model);
  traces["recorded"] = samples[0].json();
  traces["held_out"] = samples[1].json();
  traces["positions"] = point_array(positions);
  traces["marks"] = point_array(marks_for(positions, canvas));
  return traces;
}

}  // namespace auricle::report
