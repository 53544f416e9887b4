#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "core/progress.hpp"
#include "io/text.hpp"
#include "workflow/outcome.hpp"

namespace auricle::cli {

/// The root of the commands, which lends the chosen job its progress and keeps its outcome.
struct Program : CLI::App {
  Program() : CLI::App("Models of heart tissue from measurements", "auricle") {}

  Progress progress;
  workflow::Outcome outcome;
};

/// An option that takes one word, such as 0,30,0,30, and so cannot swallow the next argument.
template <class T>
CLI::Option* add_comma_list(CLI::App& command, const std::string& name, std::vector<T>& list,
                            const std::string& form, const std::string& help) {
  return command.add_option(name, list, help)
      ->delimiter(',')
      ->transform([](const std::string& item) { return std::string(io::trimmed(item)); })
      ->allow_extra_args(false)
      ->type_name(form);
}

/// Adds -o, --force and --seed.
void add_run_options(CLI::App& command, workflow::RunOptions& options);

/// Makes `job` what the command does, and adds --threads, --quiet and --json. Options that the job
/// reads must outlive this call: let it own them through a `shared_ptr`.
void set_job(CLI::App& command, const std::function<workflow::Outcome(const Progress&)>& job);

void add_mech_commands(CLI::App& mech);
void add_ep_simulate(CLI::App& ep);
void add_ep_fit(CLI::App& ep);
void add_ep_calibrate(CLI::App& ep);
void add_ep_predict(CLI::App& ep);
void add_inspect(CLI::App& app);
void add_example(CLI::App& app);

}  // namespace auricle::cli
