#include "cli/commands.hpp"

#include <memory>

#include "core/threads.hpp"

namespace auricle::cli {

void add_run_options(CLI::App& command, workflow::RunOptions& options) {
  command.add_option("-o,--output", options.folder, "The run's folder")->required();
  command.add_flag("--force", options.force, "Replace the run in that folder");
  command.add_option("--seed", options.seed, "Seed of the random numbers")->capture_default_str();
  command.add_option("--fingerprint", options.fingerprint)->group("");  // For Python's reuse=True.
}

void set_job(CLI::App& command, const std::function<workflow::Outcome(const Progress&)>& job) {
  struct Shared {
    int threads = 0;
    bool quiet = false;
    bool json = false;
  };
  const auto shared = std::make_shared<Shared>();
  command.option_defaults()->group("Options");
  command.add_option("--threads", shared->threads, "Most threads to use (default: every core)")
      ->check(CLI::Range(1, 4096));
  command.add_flag("--quiet", shared->quiet, "Show no progress");
  command.add_flag("--json", shared->json, "Print the result as JSON");
  CLI::App* root = &command;
  while (root->get_parent() != nullptr) root = root->get_parent();
  command.callback([&program = dynamic_cast<Program&>(*root), shared, job] {
    const Progress progress = shared->quiet
                                  ? Progress{.stop_requested = program.progress.stop_requested}
                                  : program.progress;
    with_threads(shared->threads, [&] { program.outcome = job(progress); });
    if (shared->json) program.outcome.summary = io::to_text(program.outcome.result);
  });
}

}  // namespace auricle::cli
