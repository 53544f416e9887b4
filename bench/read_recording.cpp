// Reads a recording as a fit does, and prints the seconds that reading and then normalising took.
// Usage: read_recording FILE [--normalise]

#include <fmt/format.h>

#include "io/recording/recording.hpp"
#include "workflow/ep_voltage.hpp"

int main(int count, char** words) try {
  using namespace auricle;
  if (count < 2) throw InputError("read_recording", "a file is needed");
  const Stopwatch reading;
  const io::ArrayFile file(words[1]);
  io::ReadingOptions options;
  if (!file.has("t")) options = {.axes = "t,y,x", .pixel_size = {0.1}, .frame_rate = 1000};
  pinn::Recording recording = io::read_recording(file, io::find_layout(file, options));
  fmt::print("{}\n", reading.seconds());
  if (count > 2) {
    const Stopwatch normalising;
    pinn::Units units;
    workflow::convert_voltage({.normalise = "site", .drift = 2, .polarity = "inverted"},
                              cells::model_named("fenton-karma", ""), words[1], recording, units,
                              {});
    fmt::print("{}\n", normalising.seconds());
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
