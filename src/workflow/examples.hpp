#pragma once

#include "core/embedded.hpp"
#include "workflow/outcome.hpp"

namespace auricle::workflow {

/// The files of examples/, as they were when the program was built.
std::span<const EmbeddedFile> example_files();

struct ExampleOptions {
  io::Path folder = "examples";
  /// Replaces a file that has an example's name and other content.
  bool force = false;
};

Outcome write_examples(const ExampleOptions& options);

}  // namespace auricle::workflow
