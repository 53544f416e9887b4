#include "pinn/field.hpp"

#include <algorithm>

#include "pinn/kernel/crew.hpp"

namespace auricle::pinn {
namespace {

/// Fills `values` from `first_frame` on. A tile holds several frames of each place, so that few
/// places still fill it, and a mesh's nodes are fetched once for all of them.
void predict_frames(const Domain& domain, const Network& network,
                    std::span<const std::optional<Place>> places, std::span<const double> times,
                    Crew& crew, std::vector<std::vector<float>>& values, std::size_t first_frame) {
  constexpr std::size_t kPerTile = Tile::capacity(1);
  const std::size_t samples = places.size() * times.size();
  const std::size_t tiles = (samples + kPerTile - 1) / kPerTile;
  crew.for_each_tile(tiles, [&](std::size_t index, Tile& tile, Workspace& work) {
    const std::size_t first = index * kPerTile;
    const auto place_and_frame = [&](int point) {
      return std::pair((first + point) / times.size(), (first + point) % times.size());
    };
    tile.points = static_cast<int>(std::min(kPerTile, samples - first));
    for (int p = 0; p < tile.points; ++p) {
      const auto [place, frame] = place_and_frame(p);
      domain.write(places[place].value_or(Place{}), start_point(tile, p, times[frame]));
    }
    forward(network, tile, work);
    for (int p = 0; p < tile.points; ++p) {
      const auto [place, frame] = place_and_frame(p);
      for (std::size_t v = 0; v < values.size(); ++v) {
        values[v][(first_frame + frame) * places.size() + place] =
            places[place] ? work.outputs[p][v] : kMissing;
      }
    }
  });
}

}  // namespace

const Network& Field::network_at(double time) const {
  return std::ranges::lower_bound(windows.begin(), windows.end() - 1, time, {},
                                  [](const Window& window) { return window.time.end; })
      ->network;
}

JetRows start_point(Tile& tile, int point, double time) {
  const JetRows rows{tile.inputs[point * tile.channels], tile.inputs.stride(), tile.channels};
  std::fill(rows[0], rows[tile.channels], 0.0F);
  const int time_input = tile.inputs.cols() - 1;
  rows[kValueChannel][time_input] = static_cast<float>(time);
  if (tile.channels > 2) rows[kTimeChannel][time_input] = 1;
  return rows;
}

std::vector<std::vector<float>> predict(const Domain& domain, const Network& network,
                                        std::span<const std::optional<Place>> places, double time) {
  Crew crew(network);
  std::vector values(network.outputs.size(), std::vector<float>(places.size()));
  predict_frames(domain, network, places, {&time, 1}, crew, values, 0);
  return values;
}

std::size_t frames_in_batch(std::size_t places) {
  // A tile then writes a whole cache line of each frame.
  constexpr std::size_t kFewest = Tile::capacity(1) / kLine;
  return std::max(kFewest, (1 << 16) / (places + 1));
}

std::vector<std::vector<float>> predict(const Field& field,
                                        std::span<const std::optional<Place>> places,
                                        std::span<const double> times, int variables,
                                        const Progress& progress) {
  std::vector<std::vector<float>> values(variables);
  for (auto& variable : values) variable.resize(places.size() * times.size());
  Crew crew(field.windows.front().network);
  for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
    const Network& network = field.network_at(times[first]);
    const std::size_t limit = std::min(times.size(), first + frames_in_batch(places.size()));
    while (end < limit && &field.network_at(times[end]) == &network) ++end;
    predict_frames(field.domain, network, places, times.subspan(first, end - first), crew, values,
                   first);
    progress.advance(static_cast<double>(end) / times.size(), "predicting");
  }
  return values;
}

}  // namespace auricle::pinn
