#include "cli/training_options.hpp"

namespace auricle::cli {

void add_training_options(CLI::App& command, workflow::TrainingOptions& options) {
  pinn::RecipeOptions& recipe = options.recipe;
  command.option_defaults()->group("The network");
  command
      .add_option_function<std::string>(
          "--recipe",
          [&recipe](const std::string& name) {
            if (name == "paper") recipe.kind = pinn::RecipeOptions::Kind::kPaper;
          },
          "Ours, or that of Chiu et al. (2024)")
      ->check(CLI::IsMember({"default", "paper"}));
  command
      .add_option_function<std::string>(
          "--device", [&recipe](const std::string& name) { recipe.for_gpu = name == "cuda"; },
          "Where the network is trained. auto is the CPU: the GPU's kernels have not run on one "
          "yet")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  command
      .add_option("--steps", recipe.steps,
                  "Training steps for each window of time; more buy accuracy")
      ->check(CLI::Range(1, 100'000'000));
  command.add_option("--batch", recipe.batch, "Equation points in a step")
      ->check(CLI::Range(1, 1 << 20));
  command.add_option("--width", recipe.width, "Neurons in a layer")->check(CLI::Range(1, 1024));
  command.add_option("--depth", recipe.depth, "Hidden layers")->check(CLI::Range(1, 32));
  command
      .add_option("--train-every", options.train_every,
                  "Fit every n-th frame, and test on the others")
      ->check(CLI::Range(1, 1'000'000));
  command.add_flag("--resume", options.resume, "Go on with an interrupted run of the same command");
}

}  // namespace auricle::cli
