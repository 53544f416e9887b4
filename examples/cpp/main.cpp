// Runs both main jobs through the installed library, after `auricle example`.

#include <iostream>
#include <workflow/ep_fit.hpp>
#include <workflow/ep_simulate.hpp>
#include <workflow/mech_commands.hpp>

int main() {
  using namespace auricle::workflow;
  const TableOptions tests{.files = {"examples/atrium-left-synthetic.csv"}};
  std::cout << mech_discover({.data = tests, .run = {"law"}}).result["law"]["formula"] << '\n';

  simulate({.source = "examples/spiral.toml", .run = {"spiral"}});
  FitOptions fit{.run = {"fit"}};
  fit.problem.recording = "spiral/recording.mat";
  fit.problem.model = "fenton-karma";
  fit.training.recipe.steps = 500;  // Too few for a good fit, but quick.
  std::cout << fit_recording(fit).summary;
}
