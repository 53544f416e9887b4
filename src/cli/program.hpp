#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "workflow/outcome.hpp"

namespace auricle::cli {

/// The words are not a command. Like an `InputError`, it is the user's to put right.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs what `words` would on the command line, such as {"mech", "discover", ...}, and prints
/// nothing. The summary is what the command would print. Several threads may call it at once.
[[nodiscard]] workflow::Outcome execute(const std::vector<std::string>& words,
                                        const Progress& progress = {});

/// For a command such as {"ep", "fit"}, each option's `name`, `help`, `default` and if it
/// `repeats`.
[[nodiscard]] io::Json options_of(const std::vector<std::string>& command);

}  // namespace auricle::cli
