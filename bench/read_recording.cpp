// Reads a recording as a fit does, and prints the seconds that reading and then normalising took.
// Usage: read_recording FILE AXES [--normalise]

#include <fmt/format.h>

#include "io/recording/recording.hpp"
#include "workflow/ep_voltage.hpp"

int main(int count, char** words) try {
  using namespace auricle;
  if (count < 3) throw InputError("read_recording", "a file and its axes are needed");
  const Stopwatch reading;
  const io::ArrayFile file(words[1]);
  const io::ReadingOptions options{.axes = words[2], .pixel_size = {0.1}, .frame_rate = 1000};
  pinn::Recording recording = io::read_recording(file, io::find_layout(file, options));
  fmt::print("{}\n", reading.seconds());
  if (count > 3) {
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
