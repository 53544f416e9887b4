#include "io/case/presets.hpp"

#include <algorithm>
#include <array>

namespace auricle::io {
namespace {

constexpr Preset kFkPlanar{"fk-planar", R"(# A flat wave crosses a 30 mm sheet. Times are in ms.
[model]
name = "fenton-karma"

[grid]
cells = [100, 100]
spacing = 0.3

[diffusion]
D = 0.1

[initial]
v = 0.99
w = 0.99

[time]
start = -1 # The time before 0 is not recorded.
end = 150

[[stimulus]]
kind = "reset"
value = 0.95
box = { x = [0, 6] }
start = -1

[output]
interval = 1
maps_start = -1

[solver]
tolerance = 0.003
)"};

constexpr Preset kFkSpiral{
    "fk-spiral",
    R"(# A second stimulus across the back of a flat wave starts a spiral. Times are in ms.
[model]
name = "fenton-karma"

[grid]
cells = [100, 100]
spacing = 0.3

[diffusion]
D = 0.1

[initial]
v = 0.99
w = 0.99

[time]
start = -202 # The time before 0 is not recorded.
end = 150

[[stimulus]]
kind = "reset"
value = 0.95
box = { x = [0, 6] }
start = -202

[[stimulus]]
kind = "reset"
value = 0.95
half_space = { point = [0, 15], normal = [0, 1] }
start = -100

[output]
interval = 1

[solver]
tolerance = 0.003
)"};

constexpr Preset kApBreakup{
    "ap-breakup",
    R"(# A second stimulus starts one spiral, which then breaks up. A time unit is 12.9 ms.
[model]
name = "aliev-panfilov"
parameters = { a = 0.05, b = 0.05 }

[grid]
cells = [100, 100]
spacing = 0.25

[diffusion]
D = 0.15

[time]
start = -180 # The time before 0 is not recorded.
end = 150

[[stimulus]]
kind = "clamp"
value = 1
box = { x = [0, 1] }
start = -180
duration = 1

[[stimulus]]
kind = "reset"
value = 1
box = { y = [0, 17] }
start = -95

[output]
interval = 1

[solver]
tolerance = 0.003
)"};

constexpr Preset kShellCentrifugal{
    "shell-centrifugal",
    R"(# A wave spreads from the top of a hollow sphere. A time unit is 12.9 ms.
[model]
name = "aliev-panfilov"

[shell]
radii = [10, 12]
sites = 13669

[diffusion]
D = 0.1

[time]
start = -0.5 # The time before 0 is not recorded.
end = 100

[[stimulus]]
kind = "reset"
value = 1
box = { x = [-0.5, 0.5], y = [-0.5, 0.5], z = [10.3, 11.3] }
start = -0.5

[output]
interval = 0.5
maps_start = -0.5
)"};

constexpr Preset kShellSpiral{
    "shell-spiral",
    R"(# Half of a wave on a hollow sphere is wiped out, and its ends curl. A time unit is 12.9 ms.
[model]
name = "aliev-panfilov"

[shell]
radii = [10, 12]
sites = 13669

[diffusion]
D = 0.1

[time]
start = -40.5 # The time before 0 is not recorded.
end = 60

[[stimulus]]
kind = "reset"
value = 1
box = { x = [-0.5, 0.5], y = [-0.5, 0.5], z = [10.3, 11.3] }
start = -40.5

[[stimulus]]
kind = "reset"
value = 0
half_space = { point = [0, 0, 0], normal = [1, 0, 0] }
start = -0.5

[output]
interval = 0.5
)"};

constexpr std::array kPresets{kFkPlanar, kFkSpiral, kApBreakup, kShellCentrifugal, kShellSpiral};

}  // namespace

const Preset* preset_named(std::string_view name) {
  const auto* found = std::ranges::find(kPresets, name, &Preset::name);
  return found == kPresets.end() ? nullptr : found;
}

std::string preset_names() {
  std::string names;
  for (const Preset& preset : kPresets) names.append(names.empty() ? "" : ", ").append(preset.name);
  return names;
}

}  // namespace auricle::io
